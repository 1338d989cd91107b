//! NVTXW's headers: the helpers against NVIDIA's, and the loader, which NVIDIA does not ship.

use nvtxide_tests::*;
use std::fs;

#[test]
fn a_backend_hears_from_the_helpers_what_it_would_from_nvidias() {
    let out = scratch();
    let heard = |nvtx, compiler| {
        let build = Build::new("tests-c/writer_helpers.c", nvtx).compiler(compiler);
        command(build.args(["-O0", "-Wno-address"]).program(&out)).quietly()
    };
    let original = heard(Nvtx::Nvidia, Compiler::Gcc);
    for sent in ["'timestampBegin'", "[77686f6c65]", "'k' is '=l='", "-> 1\n", "-> 2\n"] {
        assert!(original.contains(sent), "{sent} is not in:\n{original}");
    }
    for compiler in Compiler::BOTH {
        for (ours, theirs) in heard(Nvtx::Unlinked, compiler).split('\n').zip(original.split('\n'))
        {
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
fn the_loader_looks_in_the_specified_order() {
    let out = scratch();
    let source = Build::new("tests-c/writer_loading.c", Nvtx::Unlinked).arg("-O0");
    let backend = |name: &str, result: u32| {
        let switches = [format!("-DBACKEND=\"{name}\""), format!("-DRESULT={result}")];
        let built = source.clone().args(switches).shared_library(&out);
        let library = built.with_file_name("libnvtxw3.so");
        fs::rename(built, &library).unwrap();
        library
    };
    let [first, second, old] = [backend("first", 0), backend("second", 0), backend("old", 6)];
    let program = source.clone().arg("-std=c90").program(&out);
    let run = || command(&program);
    let loaded = |name| format!("{name}: finalized, 0 success\n");

    assert!(run().quietly().starts_with("3 no backend was found"));
    assert_eq!(run().arg(&first).env("NVTXW3_LIBRARY", "").quietly(), loaded("first"));
    assert_eq!(run().arg(&first).env("NVTXW3_LIBRARY", &second).quietly(), loaded("second"));
    let missing = run().arg(&first).env("NVTXW3_LIBRARY", "/no/such/backend.so").quietly();
    assert!(missing.starts_with("4 ") && missing.contains("/no/such/backend.so"), "{missing}");
    assert!(run().arg("libm.so.6").quietly().starts_with("5 "));
    assert!(run().arg(&old).quietly().starts_with("old: finalized, 6 "));

    let mut searching = run();
    assert_eq!(searching.current_dir(first.parent().unwrap()).quietly(), loaded("first"));
    assert_eq!(
        searching.env("LD_LIBRARY_PATH", second.parent().unwrap()).quietly(),
        loaded("second")
    );
    fs::copy(&first, program.with_file_name("libnvtxw3.so")).unwrap();
    assert_eq!(searching.quietly(), loaded("first"));
}
