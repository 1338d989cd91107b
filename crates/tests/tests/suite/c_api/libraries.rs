//! The library files: what they export, and that they stand in for NVIDIA's.

use super::run_under;
use nvtxide_tests::*;
use std::collections::BTreeSet;
use std::path::Path;

fn defined_symbols(file: &Path, table: &str) -> BTreeSet<String> {
    let listing = command("nm").args([table, "--defined-only"]).arg(file).succeed().stdout;
    let names = listing.lines().filter_map(|line| line.split(' ').nth(2)?.split('@').next());
    names.map(String::from).collect()
}

pub fn exported_functions(library: &Path) -> BTreeSet<String> {
    let mut names = defined_symbols(library, "--dynamic");
    names.retain(|name| name.starts_with("nvtx"));
    names
}

#[test]
fn exports_are_nvidias_and_our_prefixed_names() {
    let [v2, v3] = [Nvtx::NvidiaV2, Nvtx::NvidiaInterop].map(|nvtx| nvtx.library().unwrap());
    let theirs = &exported_functions(&v2) | &exported_functions(&v3);
    assert_eq!(theirs.len(), 106);

    let entries = ["InitializeInjectionNvtx2", "InitializeInjectionNvtxExtension"];
    for (file, table, others) in [
        ("libnvtxide.so", "--dynamic", &[][..]),
        ("libnvtxide.a", "--extern-only", &[]),
        ("libnvToolsExt.so", "--dynamic", &["libnvToolsExt.so.1"]),
        ("libnvtx3interop.so", "--dynamic", &["libnvtx3interop.so.1"]),
    ] {
        let mut ours = defined_symbols(&prefix("lib").join(file), table);
        for entry in entries {
            assert_eq!(ours.remove(entry), table == "--dynamic", "{file}: {entry}");
        }
        assert!(ours.remove("nvtxwGetInterface"), "{file}");
        ours.retain(|name| !name.starts_with("nvtxide") && !others.contains(&name.as_str()));
        assert_eq!(ours, theirs, "{file}");
    }
}

#[test]
fn binaries_linked_to_nvidias_libraries_run_on_ours() {
    let out = scratch();
    for (nvtx, switch) in [(Nvtx::NvidiaV2, "-DCORE_ONLY"), (Nvtx::NvidiaInterop, "-DALL")] {
        let build = Build::new("tests-c/every_call.c", nvtx).with_cuda();
        let program = build.args([switch, "-Wl,--enable-new-dtags"]).program(&out);
        let mut on_ours = command(&program);
        on_ours.env("LD_LIBRARY_PATH", prefix("lib")).env("LD_BIND_NOW", "1");
        on_ours.env("NVTX_INJECTION64_PATH", log_tool());
        assert_eq!(on_ours.quietly(), run_under(log_tool(), &program));
        assert!(on_ours.env("NVTXIDE_LOG", "1").succeed().stderr.contains("nvtxide: attached"));
    }
}

#[test]
fn a_program_links_against_a_library_built_with_nvidias() {
    let out = scratch();
    for (nvtx, name) in [(Nvtx::NvidiaV2, "nvToolsExt"), (Nvtx::NvidiaInterop, "nvtx3interop")] {
        // Built with no run path, as it would arrive from another machine.
        let prebuilt = out.path().join(format!("libplugin-{name}.so"));
        let mut compile = Build::new("tests-c/clients/plugin.c", nvtx).command();
        compile
            .args(["-shared", "-fPIC", "-o"])
            .arg(&prebuilt)
            .arg(nvtx.library().unwrap())
            .succeed();

        let build = Build::new("tests-c/clients/plugin_host.c", Nvtx::Unlinked).arg(&prebuilt);
        let program = build.arg("-L").arg(prefix("lib")).arg(format!("-l{name}")).program(&out);
        let mut run = command(program);
        run.env("LD_LIBRARY_PATH", prefix("lib")).env("NVTX_INJECTION64_PATH", log_tool());
        assert_eq!(run.quietly(), "nvtxRangePushA \"host\"\nnvtxMarkA \"plugin\"\nnvtxRangePop\n");
    }
}

#[test]
fn all_names_share_one_state() {
    let out = scratch();
    let program = Build::new("tests-c/attach/every_name.c", Nvtx::Unlinked).program(&out);
    let names =
        ["nvToolsExt.so", "nvToolsExt.so.1", "nvtx3interop.so", "nvtx3interop.so.1", "nvtxide.so"];
    let paths = names.map(|name| prefix(&format!("lib/lib{name}")));
    assert_eq!(command(program).args(paths).quietly(), "1 2 3 4 5 ");
}

#[test]
fn the_archive_links_beside_another_rust_archive() {
    let out = scratch();
    let (source, other) = (out.path().join("other.rs"), out.path().join("libother.a"));
    let rust = r#"#[no_mangle] pub extern "C" fn plugin_work() {
        println!("caught {}", std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err());
    }"#;
    std::fs::write(&source, rust).unwrap();
    let rustc = ["--crate-type=staticlib", "--edition=2021", "-o"];
    command("rustc").args(rustc).arg(&other).arg(source).succeed();

    let ours = prefix("lib/libnvtxide.a");
    for archives in [[&ours, &other], [&other, &ours]] {
        let host = Build::new("tests-c/clients/plugin_host.c", Nvtx::Unlinked).args(archives);
        let output = run_under(log_tool(), &host.program(&out));
        assert_eq!(output, "nvtxRangePushA \"host\"\ncaught true\nnvtxRangePop\n");
    }
}
