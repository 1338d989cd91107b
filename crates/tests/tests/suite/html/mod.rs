//! The viewer's page, in headless browsers. The `.mjs` files beside this one hold the checks.
//!
//! Between them, the two runs of `everyday.mjs` cover both browsers, both themes and both sources
//! of a page. `make test-browsers` adds the other two pairings.

use nvtxide_tests::{Build, Nvtx, Run, command, dep, prefix, repo, scratch};
use std::path::PathBuf;
use std::sync::LazyLock;

static SCENES: LazyLock<PathBuf> = LazyLock::new(|| {
    let scenes = Build::new("tests-cpp/report_scenes.cpp", Nvtx::Shared).arg("-O1");
    scenes.program(env!("CARGO_TARGET_TMPDIR"))
});

#[track_caller]
fn check(script: &str, browser: &str, source: &str) {
    let out = scratch();
    let mut node = command("node");
    node.arg(repo("crates/tests/tests/suite/html").join(script)).current_dir(&out);
    node.env("NODE_PATH", dep("browsers/node_modules"));
    node.env("TEST_COMMAND", prefix("bin/nvtxide")).env("TEST_SCENES", &*SCENES);
    node.env("TEST_BROWSER", browser).env("TEST_SOURCE", source).succeed();
}

#[test]
fn an_exported_page_works_in_chromium() {
    check("everyday.mjs", "chromium", "file");
}

#[test]
fn a_served_page_works_in_firefox() {
    check("everyday.mjs", "firefox-esr", "server");
}

#[test]
#[ignore = "make test-browsers"]
fn a_served_page_works_in_chromium() {
    check("everyday.mjs", "chromium", "server");
}

#[test]
#[ignore = "make test-browsers"]
fn an_exported_page_works_in_firefox() {
    check("everyday.mjs", "firefox-esr", "file");
}

#[test]
fn large_traces_are_shown_whole_or_say_what_is_merged() {
    check("large.mjs", "chromium", "file");
}
