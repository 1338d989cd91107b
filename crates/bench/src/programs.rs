//! Building the programs in benches/.

use nvtxide_tests::{Build, Nvtx, Run, command, dep, repo};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A command line, to which jobs are appended.
pub type Program = Vec<OsString>;

pub struct Programs {
    folder: TempDir,
    harness: PathBuf,
    built: RefCell<HashMap<String, PathBuf>>,
}

impl Programs {
    pub fn new() -> Self {
        let folder = on_disk();
        let harness = Build::new("benches/harness.c", Nvtx::Unlinked).object(&folder);
        Self { folder, harness, built: RefCell::default() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A program of workloads.
    pub fn get(&self, source: &str, nvtx: Nvtx) -> Program {
        self.link(Build::new(Path::new("benches").join(source), nvtx))
    }

    pub fn dlsym(&self, nvtx: Nvtx) -> Program {
        let library = format!("-DLIBRARY={:?}", nvtx.library().unwrap());
        self.link(Build::new("benches/dlsym.c", Nvtx::Unlinked).arg(library))
    }

    pub fn python(&self) -> Program {
        let mut path = OsString::from("PYTHONPATH=");
        path.push(fetched("bench-python").join("python"));
        vec!["env".into(), path, "python3".into(), repo("benches/pypi_nvtx.py").into()]
    }

    pub fn tracy(&self) -> Program {
        let tracy = fetched("bench-tracy");
        let build = peer("tracy.cpp", &tracy.join("include")).arg(tracy.join("client.o"));
        self.link(build.args(["-std=c++17", "-DTRACY_ENABLE"]))
    }

    pub fn perfetto(&self) -> Program {
        let sdk = fetched("bench-perfetto");
        let build = peer("perfetto.c", &sdk.join("perfetto-sdk-sys/libperfetto_c"));
        self.link(build.arg(sdk.join("sdk.o")).args(["-lstdc++", "-lm"]))
    }

    pub fn lttng(&self) -> Program {
        fetched("bench-lttng");
        self.link(peer("lttng.c", &repo("benches/peers")).arg("-llttng-ust"))
    }

    fn link(&self, build: Build) -> Program {
        let build = build.arg(&self.harness);
        let mut built = self.built.borrow_mut();
        let key = format!("{build:?}");
        vec![built.entry(key).or_insert_with(|| build.program(&self.folder)).clone().into()]
    }
}

fn peer(source: &str, include: &Path) -> Build {
    let build = Build::new(Path::new("benches/peers").join(source), Nvtx::Unlinked);
    build.args(["-DNDEBUG", "-isystem"]).arg(include)
}

/// Peers are fetched by the sections that need them: Perfetto takes minutes to compile.
fn fetched(recipe: &str) -> PathBuf {
    command(repo("scripts/fetch-deps.sh")).arg(recipe).succeed();
    dep(recipe)
}

/// A temporary folder beside the build, since /tmp may be held in memory.
pub fn on_disk() -> TempDir {
    TempDir::with_prefix_in("bench-", repo("build")).unwrap()
}
