//! PaddlePaddle, which opens `libnvToolsExt.so` by name.

use super::*;
use tempfile::TempDir;

fn with_job(mut python: Command, plant: &str) -> Command {
    python.arg(repo("crates/tests/tools/paddle-job.py")).arg(plant);
    python.env("PYTHONPATH", dep("extra-paddle/python"));
    python
}

fn recorded(plant: &str) -> TempDir {
    let trace = scratch();
    let mut record = nvtxide("record");
    record.arg("-o").arg(trace.path()).args(["--", "python3"]);
    with_job(record, plant).succeed();
    trace
}

#[test]
#[ignore = "make test-real"]
fn alone_it_misses_the_library() {
    let ran = with_job(command("python3"), "").finish();
    assert!(!ran.status.success() && ran.stderr.contains("libnvToolsExt.so"), "{ran:?}");
}

#[test]
#[ignore = "make test-real"]
fn a_stall_and_a_regression_are_named() {
    let [clean, again, stall, regression] = ["", "", "stall", "regression"].map(recorded);
    assert_eq!(
        columns(&list("stats", clean.path(), "--sort name", "ranges"), "name count"),
        json!([["backward", 30], ["data", 30], ["forward", 30], ["optimizer", 30], ["step #", 30]])
    );

    assert_eq!(columns(&stalled_steps(stall.path()), "index cause"), json!([[12, "data"]]));
    assert_eq!(json!(stalled_steps(clean.path())), json!([]));

    assert_optimizer_regressed(clean.path(), regression.path());
    assert_eq!(regressions(clean.path(), again.path()), [""; 0]);
}
