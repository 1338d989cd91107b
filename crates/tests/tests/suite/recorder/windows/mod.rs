//! The Windows tree, built with mingw and run under Wine. Linux's reader reads what it records.

mod differential;
mod guarantees;
mod packages;
mod verbs;

use super::*;
use nvtxide_tests::repo;
use std::sync::LazyLock;

/// A path in the tree that `make test-windows` builds.
fn tree(path: &str) -> PathBuf {
    let path = repo("build/windows/prefix").join(path);
    assert!(path.exists(), "{} is missing: run `make test-windows`", path.display());
    path
}

/// How a program gets its NVTX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Nvidia,
    Headers,
    /// The inline functions, and the archive.
    Archive,
    /// These three call exported functions.
    ArchiveExports,
    Dll,
    OldDll,
}

/// Builds a program, or with `-shared` a DLL, once for all tests.
fn mingw(source: &str, way: Way, flags: &[&str]) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, Arc<OnceLock<PathBuf>>>> = Mutex::new(BTreeMap::new());
    let stem = Path::new(source).file_stem().unwrap().display();
    let key = format!("windows-{stem}-{way:?}{}", flags.concat().replace('/', "_"));
    let once = BUILT.lock().unwrap().entry(key.clone()).or_default().clone();
    let build = || {
        let extension = if flags.contains(&"-shared") { "dll" } else { "exe" };
        let output = fresh_folder(&key).join(format!("{stem}.{extension}"));
        compiler(source, way).args(flags).arg("-o").arg(&output).succeed();
        output
    };
    once.get_or_init(build).clone()
}

fn compiler(source: &str, way: Way) -> Command {
    let driver = if source.ends_with(".cpp") { "g++" } else { "gcc" };
    let mut cc = command(format!("x86_64-w64-mingw32-{driver}"));
    cc.current_dir(repo("")).args(["-Wall", "-Wextra", "-Werror", "-static", source, "-I"]);
    cc.arg(if way == Way::Nvidia { Nvtx::Nvidia.include_dir() } else { tree("include") });
    cc.arg("-isystem").arg(nvtxide_tests::dep("nvidia/cuda/nvidia/cu13/include"));
    // OpenCL's headers are among the system's.
    cc.args(["-DCL_TARGET_OPENCL_VERSION=300", "-idirafter", "/usr/include"]);
    match way {
        Way::Nvidia | Way::Headers => &mut cc,
        Way::Archive => cc.arg("-Wl,--undefined=nvtxideArchive").arg(tree("lib/libnvtxide.a")),
        Way::ArchiveExports => cc.arg("-DNVTX_NO_IMPL").arg(tree("lib/libnvtxide.a")),
        Way::Dll => cc.arg("-DNVTX_NO_IMPL").arg(tree("lib/nvtxide.lib")),
        Way::OldDll => cc.arg("-DNVTX_NO_IMPL").arg(tree("lib/x64/nvToolsExt64_1.lib")),
    };
    cc.args(["-Wl,--exclude-libs=libnvtxide.a", "-lntdll", "-luserenv", "-lws2_32"]);
    cc
}

fn host(way: Way) -> PathBuf {
    mingw("tests-c/windows/host.cpp", way, &["-municode"])
}

/// As a Windows program names it.
fn dos(path: impl AsRef<Path>) -> String {
    format!("Z:{}", path.as_ref().display()).replace('/', "\\")
}

/// Runs a program that finds none of our DLLs by their names.
fn bare_wine(program: impl AsRef<OsStr>) -> Command {
    let in_prefix = |program: &str| {
        let mut wine = command(program);
        wine.env("WINEPREFIX", repo("build/windows/wine")).env("WINEDEBUG", "-all");
        // With these, Wine would offer to download .NET and a browser.
        wine.env("WINEDLLOVERRIDES", "mscoree,mshtml=").env("LC_ALL", "C.UTF-8");
        wine
    };
    static STARTED: OnceLock<()> = OnceLock::new();
    STARTED.get_or_init(|| {
        std::fs::create_dir_all(repo("build/windows/wine")).unwrap();
        in_prefix("wineserver").arg("--persistent=30").finish();
        in_prefix("wine").arg("wineboot").succeed();
        let stand_in = mingw("tests-c/windows/bcryptprimitives.c", Way::Nvidia, &["-shared"]);
        let system = repo("build/windows/wine/drive_c/windows/system32/bcryptprimitives.dll");
        if !system.exists() {
            std::fs::copy(stand_in, system).unwrap();
        }
    });
    let mut wine = in_prefix("wine");
    wine.arg(program);
    wine
}

/// Runs a program with the tree's `bin` on its path.
fn wine(program: impl AsRef<OsStr>) -> Command {
    static BIN: LazyLock<String> = LazyLock::new(|| dos(tree("bin")));
    let mut wine = bare_wine(program);
    wine.env("WINEPATH", &*BIN);
    wine
}

/// Runs `program` to record into a new folder, whose name has a space and another script.
fn record_with(program: &mut Command) -> Seen {
    let out = scratch();
    let folder = out.path().join("a след 跡");
    let said = program.env("NVTXIDE_OUTPUT", dos(&folder)).succeed().stderr;
    // Wine itself may complain of a thread that the process's exit has stopped.
    assert!(said.lines().all(|line| line.starts_with("wine client error")), "{said}");
    let seen = Seen::of(&folder);
    assert_eq!(seen.losses(), "");
    seen
}
