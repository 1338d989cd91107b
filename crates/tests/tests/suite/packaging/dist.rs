//! The packages of `make dist`, and `pip install` from git.

use super::workspace::{Cmake, SharedTarget, Workspace, git_url, setting};
use super::*;
use nvtxide_tests::{dep, repo};
use std::env::consts::ARCH;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

const NAME: &str = concat!("nvtxide-", env!("CARGO_PKG_VERSION"));

fn package(suffix: &str) -> PathBuf {
    static BUILT: LazyLock<()> = LazyLock::new(|| {
        let _target = SharedTarget::take();
        let workspace = Workspace::with_rust(Cmake::Newest);
        workspace.shell(r#"cd "$0"; rm -rf dist; make dist"#).arg(repo("")).succeed();
    });
    *BUILT;
    repo(format!("dist/{NAME}-{suffix}"))
}

/// A command that runs on glibc 2.28 itself, with every symbol bound at the start.
fn on_old_glibc(program: &Path) -> Command {
    let folders = [dep("glibc/sysroot/lib64"), dep("glibc/env/lib")];
    let mut loader = command(folders[0].join("ld-2.28.so"));
    loader.arg("--library-path").arg(std::env::join_paths(folders).unwrap()).arg(program);
    loader.env("LD_BIND_NOW", "1");
    loader
}

fn assert_runs_on_old_glibc(workspace: &Workspace, tree: &Path) {
    let script = r#"find "$0/bin" "$0/lib" -type f -executable -exec objdump -p {} + |
        grep -oP "\b$1\K[0-9]+" | sort -n | tail -n 1"#;
    // Systems with glibc 2.28 have the C++ library of gcc 8.
    for (series, limit) in [("GLIBC_2.", 28), ("GLIBCXX_3.4.", 25), ("CXXABI_1.3.", 11)] {
        let newest = workspace.shell(script).arg(tree).arg(series).quietly();
        assert!(newest.trim().parse::<u32>().unwrap() <= limit, "{series}{newest}");
    }

    let version = on_old_glibc(&tree.join("bin/nvtxide")).arg("--version").quietly();
    assert_eq!(version.trim().replace(' ', "-"), NAME);

    let script = r#"old=(--sysroot "$1" -B "$1/usr/lib64" -L "$2" -I "$0/include")
        cc "${old[@]}" app.c -o shared -L"$0/lib" -Wl,-rpath,"$0/lib",--no-as-needed -lnvToolsExt -ldl "$3"
        cc "${old[@]}" app.c -o static "$0/lib/libnvtxide.a" -lpthread -ldl "$3""#;
    let tool = nvtxide_tests::log_tool_build(&["-DSTATIC", "-isystem"]);
    let tool = tool.arg(dep("glibc/sysroot/usr/include")).object(workspace.path(""));
    let mut link = workspace.shell(script);
    link.arg(tree).args([dep("glibc/sysroot"), dep("glibc/env/lib"), tool]).succeed();
    for program in ["shared", "static"] {
        assert_eq!(steps_in(&on_old_glibc(&workspace.path(program)).quietly()), 1);
    }
}

/// As PaddlePaddle does. This loader aborts on some libraries that older and newer ones open.
fn assert_opens_on_debian_11(workspace: &Workspace, tree: &Path) {
    let script =
        r#"cc --sysroot "$0" -B "$0/usr/lib64" -L "$0/usr/lib64" dlopen.c -o old-dlopen -ldl"#;
    workspace.shell(script).arg(dep("glibc/sysroot")).quietly();
    let glibc = dep(&format!("debian-11/root/lib/{ARCH}-linux-gnu"));
    let mut loader = command(glibc.join("ld-2.31.so"));
    loader.arg("--library-path").arg(std::env::join_paths([glibc, tree.join("lib")]).unwrap());
    assert_eq!(recorded_steps(loader.arg(workspace.path("old-dlopen"))), 1);
}

fn assert_has_notices(tree: &Path) {
    let notices = fs::read_to_string(tree.join("share/nvtxide/THIRD-PARTY-NOTICES")).unwrap();
    // Crates of the library, the command and the C++ reader, and words of their licence files.
    let wanted =
        ["\nlibloading ", "\nparquet ", "\ncxx ", "Boost Software License", "Apache Arrow"];
    for words in wanted {
        assert!(notices.contains(words), "{words}");
    }
    assert!(!notices.contains("\ncbindgen "), "only what is shipped is listed");
}

/// Installs into a new virtual environment.
fn pip_install(workspace: &Workspace, add_arguments: impl Fn(&mut Command)) {
    workspace.command("python3").args(["-m", "venv", "--without-pip", "venv"]).quietly();
    let mut pip = workspace.command("python3");
    add_arguments(pip.args(["-m", "pip", "--python", "venv/bin/python", "install"]));
    pip.succeed();
}

fn ask(workspace: &Workspace, flag: &str) -> PathBuf {
    let mut python = workspace.command(workspace.path("venv/bin/python"));
    python.args(["-m", "nvtxide", flag]).quietly().trim_end().into()
}

fn assert_python_package_works(workspace: &Workspace) {
    for (flag, file) in [
        ("--include-dir", "nvtx3/nvtx3.hpp"),
        ("--header-only-dir", "nvtx3/nvToolsExt.h"),
        ("--cmake-dir", "cuda-targets.cmake"),
        ("--pkgconfig-dir", "nvtxide.pc"),
    ] {
        assert!(ask(workspace, flag).join(file).is_file(), "{flag}");
    }
    let tree = ask(workspace, "--prefix");
    assert_has_notices(&tree);
    let settings = [setting("CMAKE_PREFIX_PATH", tree)];
    let built = workspace.build("find-nvtxide", &settings);
    assert_works(built.join("shared"), Some("libnvtxide.so.1"));

    let libraries = ask(workspace, "--library-dir");
    let script = r#"cc dlopen.c -o dlopen -ldl
        cc app.c -o linked -I"$0/../include" -L"$0" -Wl,-rpath,"$0" -lnvtxide
        cc -shared -o reader -L"$0" -Wl,--no-as-needed -lnvtxide_trace"#;
    workspace.shell(script).arg(&libraries).quietly();
    assert_eq!(needed_by(&workspace.path("reader"))[0], "libnvtxide_trace.so.1");
    assert_is_recorded(&workspace.path("linked"));
    let names = ["libnvToolsExt", "libnvtx3interop", "libnvtxide"];
    let mut paths =
        [".so", ".so.1"].map(|end| names.map(|name| libraries.join(name.to_owned() + end)));
    for _ in 0..paths.as_flattened().len() {
        paths.as_flattened_mut().rotate_left(1);
        let mut nest = command(workspace.path("dlopen"));
        nest.args(paths.as_flattened()).env("NVTX_INJECTION64_PATH", log_tool());
        assert_eq!(steps_in(&nest.quietly()), 6);
    }

    assert_records(workspace, &workspace.path("venv/bin/nvtxide"), &libraries);
}

/// The library hears a program built with NVIDIA's headers, through the command or by its name.
fn assert_records(workspace: &Workspace, nvtxide: &Path, libraries: &Path) {
    let script = r#"cc app.c -o prebuilt -I"$1" -ldl
        "$0" record -o trace -- ./prebuilt
        NVTX_INJECTION64_PATH=$2/libnvtxide.so NVTXIDE_OUTPUT=injected ./prebuilt
        for trace in trace injected; do "$0" stats $trace --format csv; done"#;
    let headers = nvtxide_tests::Nvtx::Nvidia.include_dir();
    let stats = workspace.shell(script).args([nvtxide, &headers, libraries]).succeed().stdout;
    assert_eq!(stats.matches(",step,1,").count(), 2, "{stats}");
}

#[test]
fn the_binary_tarball_works_anywhere() {
    let workspace = Workspace::without_rust(Cmake::Oldest);
    workspace.command("tar").arg("-xf").arg(package(&format!("linux-{ARCH}.tar.gz"))).quietly();
    let tree = workspace.path(&format!("{NAME}-linux-{ARCH}"));

    assert_has_notices(&tree);
    assert_runs_on_old_glibc(&workspace, &tree);
    assert_opens_on_debian_11(&workspace, &tree);
    assert_records(&workspace, &tree.join("bin/nvtxide"), &tree.join("lib"));
    let built = workspace.build("find-library", &[setting("CMAKE_PREFIX_PATH", tree)]);
    assert_is_recorded(&built.join("app"));
}

#[test]
fn the_wheel_gives_paths_one_state_and_the_command() {
    let workspace = Workspace::without_rust(Cmake::Newest);
    let wheel = package(&format!("py3-none-manylinux_2_28_{ARCH}.whl"));
    pip_install(&workspace, |pip| _ = pip.arg("--no-index").arg(&wheel));

    assert_python_package_works(&workspace);
    assert_runs_on_old_glibc(&workspace, &ask(&workspace, "--prefix"));

    let inherited_through = |nvtxide: PathBuf| {
        let mut record = workspace.command(nvtxide);
        record.env_clear().args(["record", "--", "/bin/sh", "-c"]);
        record.arg("grep SigIgn /proc/self/status; echo $LC_CTYPE").succeed().stdout
    };
    let direct = inherited_through(ask(&workspace, "--prefix").join("bin/nvtxide"));
    assert_eq!(inherited_through(workspace.path("venv/bin/nvtxide")), direct);
}

#[test]
fn pip_installs_from_git() {
    let workspace = Workspace::with_rust(Cmake::Newest);
    let url = format!("git+{}", git_url(&workspace.source_repository("source")));
    let target = SharedTarget::take();
    pip_install(&workspace, |pip| {
        pip.args(["--no-cache-dir", &url]);
        pip.env("CARGO", target.cargo()).env("CARGO_TARGET_DIR", target.folder());
    });
    drop(target);
    assert_python_package_works(&workspace);
}

/// The one vendored build that starts from nothing.
#[test]
fn the_source_tarball_builds_offline_and_only_the_library() {
    let workspace = Workspace::with_rust(Cmake::Oldest);
    workspace.command("tar").arg("-xf").arg(package("source.tar.gz")).quietly();
    let list_source = || command("find").arg(workspace.path(NAME)).quietly();
    let source_before = list_source();

    let settings = [setting("NVTX_SOURCE", workspace.path(NAME))];
    fs::create_dir(workspace.path("no crates")).unwrap();
    let mut configure = workspace.configure("add-subdirectory", &settings);
    configure
        .env("CARGO_HOME", workspace.path("no crates"))
        .env("CARGO_NET_OFFLINE", "true")
        .succeed();
    let built = workspace.build_folder("add-subdirectory");
    workspace.command("cmake").arg("--build").arg(&built).succeed();
    let log = fs::read_to_string(built.join("nvtx/nvtxide-build.log")).unwrap();

    // The command's crates are there too, for `make install`.
    let mut fetch = workspace.command("cargo");
    fetch.args(["fetch", "--frozen"]).env("CARGO_HOME", workspace.path("no crates"));
    fetch.current_dir(workspace.path(NAME)).succeed();

    super::vendored::assert_every_target_works(&built);
    assert!(list_source() == source_before, "the build wrote into the source");
    let lines = log.lines().filter_map(|line| line.trim().strip_prefix("Compiling "));
    let mut crates: Vec<_> = lines.map(|line| line.split(' ').next().unwrap()).collect();
    crates.sort_unstable();
    // Users compile these inside their own builds, so think twice before adding one.
    crates.retain(|name| !name.starts_with("nvtxide"));
    let wanted = ["bytemuck", "cfg-if", "libc", "libloading", "once_cell", "twox-hash"];
    assert_eq!(crates, wanted);
}
