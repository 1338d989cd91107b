//! The HTML report, in headless Chromium. `browse.mjs` holds what is checked in the page.

use nvtxide_tests::{Build, Nvtx, Run, command, dep, prefix, repo, scratch};
use std::path::PathBuf;
use std::sync::LazyLock;

static SCENES: LazyLock<PathBuf> = LazyLock::new(|| {
    let scenes = Build::new("tests-cpp/report_scenes.cpp", Nvtx::Shared).arg("-O1");
    scenes.program(env!("CARGO_TARGET_TMPDIR"))
});

#[track_caller]
fn check(scene: &str, export_flags: &[&str], checks: &str) {
    let out = scratch();
    let (trace, page) = (out.path().join("trace"), out.path().join("report.html"));
    command(&*SCENES).arg(scene).env("NVTXIDE_OUTPUT", &trace).quietly();
    let mut export = command(prefix("bin/nvtxide"));
    export.arg("export").arg(&trace).arg("-o").arg(&page).args(export_flags).succeed();
    assert!(page.metadata().unwrap().len() < 20_000_000);

    let mut browse = command("node");
    browse.arg(repo("crates/tests/tests/suite/html/browse.mjs")).arg(&page).arg(checks);
    browse.env("NODE_PATH", dep("web/node_modules")).succeed();
}

#[test]
fn the_page_sorts_searches_zooms_and_shows_details() {
    check("small", &[], "small");
}

#[test]
fn an_empty_selection_gives_a_working_page() {
    check("small", &["--from", "1000s"], "empty");
}

#[test]
fn names_stay_text() {
    check("hostile", &[], "hostile");
}

#[test]
fn ten_million_ranges_are_merged_but_a_stall_is_kept() {
    check("flood", &[], "flood");
}

#[test]
fn endless_long_names_still_fit() {
    check("names", &[], "names");
}

#[test]
fn deep_unclosed_ranges_on_many_threads_still_fit() {
    check("threads", &[], "threads");
}
