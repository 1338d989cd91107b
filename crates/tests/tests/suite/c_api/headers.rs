//! The C headers compile everywhere, and obey NVTX's switches.

use nvtxide_tests::*;
use std::collections::BTreeSet;
use std::path::Path;

fn all_headers(nvtx: Nvtx) -> Build {
    Build::new("tests-c/all_headers.c", nvtx).with_cuda()
}

fn symbols(object: &Path) -> String {
    command("nm").arg(object).succeed().stdout
}

fn compiles_strictly(compiler: Compiler) {
    let c = ["c90", "c99", "c11", "c17"].map(|standard| ("c", standard));
    let cpp = ["c++98", "c++11", "c++14", "c++17", "c++20"].map(|standard| ("c++", standard));
    for (language, standard) in c.into_iter().chain(cpp) {
        for mode in ["-DPLAIN", "-DNVTX_SUPPORT_ENV_VARS=0", "-DNVTX_NO_IMPL", "-DNVTX_DISABLE"] {
            let mut compile = compiler.command(false);
            compile.args(["-x", language, &format!("-std={standard}"), mode, "-DCALL"]);
            compile.args(all_headers(Nvtx::Unlinked).command().get_args());
            compile.args(["-fsyntax-only", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wundef"]);
            compile.arg(if language == "c" { "-Wmissing-prototypes" } else { "-Wold-style-cast" });
            compile.quietly();
        }
    }
}

#[test]
fn gcc_gives_no_warning_in_any_standard() {
    compiles_strictly(Compiler::Gcc);
}

#[test]
fn clang_gives_no_warning_in_any_standard() {
    compiles_strictly(Compiler::Clang);
}

#[test]
fn gccs_later_passes_give_no_warning() {
    let out = scratch();
    all_headers(Nvtx::Unlinked).compiler(Compiler::Gcc).args(["-DCALL", "-fanalyzer"]).object(&out);
    let calls = Build::new("tests-c/every_call.c", Nvtx::Unlinked).with_cuda();
    calls.compiler(Compiler::Gcc).arg("-Winline").object(&out);
}

#[test]
fn each_header_stands_alone() {
    for folder in ["include", "include/nvtx3", "include/nvtxw3"] {
        let headers = std::fs::read_dir(prefix(folder)).unwrap().map(|entry| entry.unwrap().path());
        for header in headers.filter(|path| path.extension() == Some("h".as_ref())) {
            Build::new(header, Nvtx::Unlinked).with_cuda().command().arg("-fsyntax-only").quietly();
        }
    }
}

#[test]
fn the_headers_take_no_name_from_the_program_that_nvidias_leave() {
    let macros = |nvtx: Nvtx| {
        let build = all_headers(nvtx).arg("-I").arg(nvtx.include_dir().join("nvtx3"));
        let definitions = build.command().args(["-E", "-dM"]).quietly();
        let names = definitions.lines().filter_map(|line| line.split([' ', '(']).nth(1));
        BTreeSet::from_iter(names.map(str::to_owned))
    };
    let nvidias = macros(Nvtx::Nvidia);
    for nvtx in [Nvtx::Shared, Nvtx::HeaderOnly] {
        let mut added = &macros(nvtx) - &nvidias;
        added.retain(|name| !name.to_uppercase().trim_start_matches('_').starts_with("NVT"));
        assert_eq!(added, BTreeSet::new(), "{nvtx:?}");
    }
}

#[test]
fn disabled_calls_leave_no_symbol() {
    let out = scratch();
    for compiler in Compiler::BOTH {
        for level in ["-O0", "-O2"] {
            let build = all_headers(Nvtx::Unlinked).compiler(compiler);
            let object = build.args(["-DNVTX_DISABLE", "-DCALL", level]).object(&out);
            let symbols = symbols(&object);
            let names: Vec<_> = symbols.lines().filter(|line| !line.contains(".L")).collect();
            assert!(matches!(names[..], [only] if only.ends_with("T use")), "{symbols}");
        }
    }
}

#[test]
fn calling_needs_no_library() {
    let out = scratch();
    for compiler in Compiler::BOTH {
        let build = all_headers(Nvtx::Unlinked).compiler(compiler);
        let library = build.args(["-O0", "-Wl,--no-undefined", "-DCALL"]).shared_library(&out);
        let symbols = symbols(&library);
        assert!(symbols.contains("w nvtxideResolve") && !symbols.contains("U nvtx"), "{symbols}");
    }
}

#[test]
fn no_impl_gives_plain_declarations() {
    let out = scratch();
    let object = all_headers(Nvtx::Unlinked).args(["-DNVTX_NO_IMPL", "-DCALL"]).object(&out);
    let symbols = symbols(&object);
    assert!(symbols.contains("U nvtxRangePushA") && !symbols.contains("nvtxide"), "{symbols}");
}
