//! A user's machine in a scratch folder: consumer projects, an installed tree, a copy of the source.

use nvtxide_tests::{Run, command, dep, prefix, repo, scratch};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug)]
pub enum Cmake {
    Oldest,
    Newest,
}

impl Cmake {
    pub const BOTH: [Self; 2] = [Self::Oldest, Self::Newest];

    fn folder(self) -> PathBuf {
        dep(&format!("cmake/{}/cmake/data/bin", format!("{self:?}").to_lowercase()))
    }
}

/// The checkout's target folder, for one test at a time: builds with different flags put their
/// results under the same names.
pub struct SharedTarget(#[expect(dead_code)] MutexGuard<'static, ()>);

impl SharedTarget {
    pub fn take() -> Self {
        static IN_USE: Mutex<()> = Mutex::new(());
        Self(IN_USE.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn folder(&self) -> PathBuf {
        repo(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
    }

    pub fn cargo(&self) -> PathBuf {
        repo("crates/tests/packaging/reusing-cargo.sh")
    }

    pub fn cmake_settings(&self) -> [OsString; 2] {
        [setting("NVTXIDE_CARGO", self.cargo()), setting("NVTXIDE_CARGO_TARGET_DIR", self.folder())]
    }
}

pub fn setting(name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([OsStr::new(&format!("-D{name}=")), value.as_ref()])
}

pub fn git_url(repository: &Path) -> String {
    format!("file://{}", repository.display())
}

pub struct Workspace {
    folder: TempDir,
    search_path: OsString,
}

impl Workspace {
    pub fn with_rust(cmake: Cmake) -> Self {
        Self::new(cmake, |_| true)
    }

    pub fn without_rust(cmake: Cmake) -> Self {
        Self::new(cmake, |program| !["cargo", "rustc"].map(OsStr::new).contains(&program))
    }

    fn new(cmake: Cmake, is_available: fn(&OsStr) -> bool) -> Self {
        let folder = scratch();
        command("cp").arg("-R").arg(repo("crates/tests/packaging/.")).arg(folder.path()).quietly();
        let mut search_path = vec![cmake.folder()];
        for (index, bin) in env::split_paths(&env::var_os("PATH").unwrap()).enumerate() {
            let programs = || fs::read_dir(&bin).into_iter().flatten().map(Result::unwrap);
            if programs().all(|program| is_available(&program.file_name())) {
                search_path.push(bin);
                continue;
            }
            // Rust may share its folder with the C compiler.
            let rest = folder.path().join(format!("bin-{index}"));
            fs::create_dir(&rest).unwrap();
            for program in programs().filter(|program| is_available(&program.file_name())) {
                std::os::unix::fs::symlink(program.path(), rest.join(program.file_name())).unwrap();
            }
            search_path.push(rest);
        }
        Self { folder, search_path: env::join_paths(search_path).unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = command(program);
        for inherited in ["CARGO", "MAKEFLAGS", "MFLAGS", "MAKELEVEL"] {
            command.env_remove(inherited);
        }
        command.env("PATH", &self.search_path).current_dir(self.folder.path());
        command
    }

    pub fn shell(&self, script: &str) -> Command {
        let mut shell = self.command("bash");
        shell.args(["-ec", script]);
        shell
    }

    /// The tree under test, at a path with a space. `make install` makes the same copy.
    pub fn moved_tree(&self) -> PathBuf {
        self.command("cp").arg("-RP").arg(prefix(".")).arg("moved tree").quietly();
        self.path("moved tree")
    }

    /// A git repository of the tracked files as they are now, committed or not.
    pub fn source_repository(&self, name: &str) -> PathBuf {
        let script = r#"mkdir "$1"
            git -C "$0" ls-files -z | tar -C "$0" --null -T - -c | tar -C "$1" -x
            cd "$1"
            git init -qb main && git add -A
            git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm source"#;
        self.shell(script).arg(repo("")).arg(name).succeed();
        self.path(name)
    }

    pub fn configure(&self, project: &str, settings: &[OsString]) -> Command {
        let mut cmake = self.command("cmake");
        cmake.args(["-Werror=dev", "-S", project, "-B"]).arg(self.build_folder(project));
        cmake.args(settings);
        cmake
    }

    pub fn build_folder(&self, project: &str) -> PathBuf {
        self.path(&format!("build {project}"))
    }

    /// Configures and builds a project, and returns its build folder.
    #[track_caller]
    pub fn build(&self, project: &str, settings: &[OsString]) -> PathBuf {
        self.configure(project, settings).succeed();
        self.command("cmake").arg("--build").arg(self.build_folder(project)).succeed();
        self.build_folder(project)
    }
}
