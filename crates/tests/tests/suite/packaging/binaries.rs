//! What must hold of the library files on every architecture.

use super::*;
use nvtxide_tests::{Build, Nvtx, repo};

#[test]
fn the_stripped_library_is_under_800_kb() {
    let out = scratch();
    let stripped = out.path().join("stripped.so");
    command("strip").arg(prefix("lib/libnvtxide.so.1")).arg("-o").arg(&stripped).quietly();
    let size = stripped.metadata().unwrap().len();
    assert!(size < 800_000, "{size} bytes");
}

#[test]
fn a_library_with_the_archive_exports_nothing_of_ours() {
    let out = scratch();
    let library = Build::new("crates/tests/packaging/step.cpp", Nvtx::Static).shared_library(&out);
    assert_exports_only_step(&library);
    let program = Build::new("crates/tests/packaging/call_step.cpp", Nvtx::Unlinked).arg(library);
    assert_works(program.program(&out), None);
}

#[test]
fn the_command_records_each_kind_of_program() {
    let nvtxide = || command(prefix("bin/nvtxide"));
    for nvtx in [Nvtx::Shared, Nvtx::Static, Nvtx::Nvidia] {
        let out = scratch();
        let trace = out.path().join("trace");
        // Under emulation, the program has a qemu of its own.
        let app = command(Build::new("crates/tests/packaging/app.c", nvtx).program(&out));
        let mut record = nvtxide();
        record.args(["record", "-o"]).arg(&trace).arg("--");
        record.arg(app.get_program()).args(app.get_args()).succeed();
        let stats = nvtxide().args(["stats", "--format", "csv"]).arg(trace).quietly();
        assert!(stats.contains(",step,1,"), "{nvtx:?}: {stats}");
    }
}

/// CMake users compile these inside their own builds.
#[test]
fn the_library_needs_few_crates() {
    let mut cargo = command(env!("CARGO"));
    cargo.args(["tree", "--frozen", "--package=nvtxide", "--edges=no-dev", "--prefix=none"]);
    let tree = cargo.current_dir(repo("")).succeed().stdout;
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    let others =
        std::collections::BTreeSet::from_iter(names.filter(|it| !it.starts_with("nvtxide")));
    let expected = ["bytemuck", "cfg-if", "libc", "libloading", "once_cell", "twox-hash"];
    assert_eq!(Vec::from_iter(others), expected);
}
