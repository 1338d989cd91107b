//! Linking as Windows projects do.

use super::*;
use nvtxide_tests::dep;

#[test]
#[ignore = "make test-windows"]
fn microsofts_kind_of_linker_takes_the_import_libraries() {
    let out = scratch();
    let (object, program) = (out.path().join("app.obj"), out.path().join("app.exe"));
    let mut clang = command("clang");
    clang.args(["--target=x86_64-pc-windows-msvc", "-c", "-o"]).arg(&object);
    clang.arg(repo("tests-c/windows/no_runtime.c")).quietly();
    for library in ["lib/nvtxide.lib", "lib/nvToolsExt64_1.lib"] {
        let mut link = command("lld-link");
        link.args(["-nodefaultlib", "-entry:start", "-subsystem:console", "-opt:ref"]);
        link.arg(format!("-out:{}", program.display())).arg(&object).arg(tree(library)).quietly();
        assert_eq!(record_with(&mut wine(&program)).lines(), ["PushPop 0 linked"]);
    }
}

#[test]
#[ignore = "make test-windows"]
fn the_cmake_packages_and_the_old_layout_work() {
    for version in ["oldest", "newest"] {
        let out = scratch();
        let cmake = || command(dep(&format!("cmake/{version}/cmake/data/bin/cmake")));
        let mut configure = cmake();
        configure.arg("-S").arg(repo("tests-c/windows/project")).arg("-B").arg(out.path());
        configure
            .args(["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"]);
        let targets = tree("lib/cmake/nvtxide/cuda-targets.cmake");
        configure.arg(format!("-DCMAKE_PROJECT_INCLUDE={}", targets.display()));
        configure.arg(format!("-DCMAKE_PREFIX_PATH={}", tree("").display()));
        configure.env("NVTOOLSEXT_PATH", tree("")).succeed();
        cmake().arg("--build").arg(out.path()).succeed();

        let runs =
            [("nvtx3", "bin"), ("shared", "bin"), ("toolkit", "bin/x64"), ("old", "bin/x64")];
        for (name, folder) in runs.into_iter().chain([("static", "include")]) {
            let mut program = bare_wine(out.path().join(format!("{name}.exe")));
            program.env("WINEPATH", dos(tree(folder)));
            assert_eq!(record_with(&mut program).lines(), ["PushPop 0 step"], "{name}");
        }
    }
}

#[test]
#[ignore = "make test-windows"]
fn the_headers_take_the_dll_from_beside_the_program_and_not_from_the_working_folder() {
    let out = scratch();
    std::fs::copy(tree("bin/nvtxide.dll"), out.path().join("nvtxide.dll")).unwrap();
    let mut elsewhere = bare_wine(host(Way::Headers));
    elsewhere.arg("steps").current_dir(&out).env("WINEPATH", ";;.").env("NVTXIDE_OUTPUT", "trace");
    assert!(elsewhere.succeed().stderr.contains("nvtxide.dll was not found"));

    std::fs::copy(host(Way::Headers), out.path().join("beside.exe")).unwrap();
    assert_eq!(record_with(bare_wine(out.path().join("beside.exe")).arg("steps")).count("step"), 3);
}

#[test]
#[ignore = "make test-windows"]
fn pkg_config_links_the_dll_and_the_archive() {
    let out = scratch();
    let script = r#"cc="x86_64-w64-mingw32-gcc $0"
        $cc -DNVTX_NO_IMPL $(pkg-config --cflags --libs nvtxide) -o shared.exe
        $cc -static $(pkg-config --static --cflags --libs nvtxide) -o static.exe"#;
    let mut shell = command("sh");
    shell.args(["-ec", script]).arg(repo("tests-c/windows/project/app.c"));
    shell.current_dir(&out).env("PKG_CONFIG_PATH", tree("lib/pkgconfig")).succeed();
    assert_eq!(record_with(&mut wine(out.path().join("shared.exe"))).count("step"), 1);
    assert_eq!(record_with(&mut bare_wine(out.path().join("static.exe"))).count("step"), 1);
}
