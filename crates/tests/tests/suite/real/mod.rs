//! Real frameworks with planted faults, which the verbs must name: `make test-real`.
//!
//! Each plant is far larger than what a busy machine adds, and no test expects an exact time.

mod paddle;
mod pytorch;

use crate::outputs::{columns, items, json, nvtxide};
use nvtxide_tests::{Run, command, dep, repo, scratch};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

/// The list of this name in a verb's JSON.
fn list(verb: &str, trace: &Path, flags: &str, name: &str) -> Vec<Value> {
    let mut verb = nvtxide(verb);
    verb.arg(trace).args(flags.split_whitespace()).arg("--format=json");
    items(&json(&verb.quietly())[name]).to_vec()
}

/// Each call of `step` after the warm-up in which `data`, or a range inside it, took 1.5 s too long.
fn stalled_steps(trace: &Path) -> Vec<Value> {
    let is_stall = |excess: &Value| {
        excess["path"][0] == "data" && excess["excess_ns"].as_u64().unwrap() > 1_500_000_000
    };
    let mut calls = list("slowest", trace, "step", "calls");
    calls.retain(|call| call["warm_up"] == false && items(&call["excess"]).iter().any(is_stall));
    calls
}

/// The ranges for which `diff` fails, sorted.
fn regressions(before: &Path, after: &Path) -> Vec<String> {
    let ran =
        nvtxide("diff").args([before, after]).args(["--fail-above=500", "--format=json"]).finish();
    let output = json(&ran.stdout);
    let failed = items(&output["ranges"]).iter().filter(|row| row["verdict"] == "REGRESSION");
    let mut names = Vec::from_iter(failed.map(|row| row["name"].as_str().unwrap().to_owned()));
    names.sort();
    assert_eq!(ran.status.code(), Some(i32::from(!names.is_empty())), "{ran:?}");
    names
}

/// The step that holds the optimizer may be blamed too.
#[track_caller]
fn assert_optimizer_regressed(before: &Path, after: &Path) {
    let mut names = regressions(before, after);
    names.retain(|name| name != "step #");
    assert_eq!(names, ["optimizer"]);
}
