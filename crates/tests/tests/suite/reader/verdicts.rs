//! What the outputs make of runs whose every time is given.

use super::*;
use nvtxide_tests::{Run, command, prefix, scratch};
use serde_json::{Value, json};

const MS: u32 = 1_000_000;

/// Ranges that follow each other, by name and milliseconds.
fn run_of(ranges: impl IntoIterator<Item = (&'static str, u32)>) -> Forged {
    let mut file = Forged::default();
    file.begin_block(1, 0);
    for (name, ms) in ranges {
        file.blob(1, Blob::Name, 0, name.as_bytes());
        file.event(1, after(0, Action::Push, NameRef::Slot(0)));
        file.event(1, after(ms * MS, Action::Pop, NameRef::None));
    }
    file
}

#[test]
fn a_rank_that_waits_for_the_straggler_is_none_itself() {
    let folder = scratch();
    for (rank, step) in
        [(0, [("compute", 10), ("barrier", 21)]), (1, [("compute", 30), ("barrier", 1)])]
    {
        let file = Forged { rank: Some(rank), ..run_of(step.repeat(10)) };
        file.write(&folder.path().join(format!("{rank}.nvtxide")));
    }
    let mut stats = command(prefix("bin/nvtxide"));
    stats.arg("stats").arg(folder.path()).args(["--by-rank", "--format", "json"]);
    let stats: Value = serde_json::from_str(&stats.quietly()).unwrap();
    let late = json!({"rank": 1, "domain": null, "name": "compute", "total_ns": 300 * MS, "typical_ns": 100 * MS});
    assert_eq!(stats["stragglers"], json!([late]));
}

#[test]
fn a_single_call_is_judged_by_how_steady_the_machine_was() {
    let folder = scratch();
    let fails = |steps: &[(&'static str, u32)], slower_ms| {
        let mut diff = command(prefix("bin/nvtxide"));
        for ms in [100, slower_ms] {
            let path = folder.path().join(format!("{ms}.nvtxide"));
            run_of([("load", ms), ("step", 200)].into_iter().chain(steps.repeat(20))).write(&path);
            diff.args((ms == 100).then_some("diff")).arg(path);
        }
        diff.args(["--fail-above", "10", "--name", "load"]).finish().status.code() == Some(1)
    };
    let (steady, stalled) = ([("step", 10)], [("step", 10), ("step", 10), ("step", 25)]);
    assert!(fails(&steady, 120));
    assert!(!fails(&stalled, 130));
    assert!(fails(&stalled, 200));
    assert!(fails(&[("step", 10), ("uneven", 1), ("uneven", 40)], 120));
}

#[test]
fn lost_time_slices_are_no_regression_if_the_machine_was_busy_before_too() {
    let folder = scratch();
    let fails = |runs: [[u32; 4]; 2]| {
        let mut diff = command(prefix("bin/nvtxide"));
        diff.args(["diff", "--fail-above", "10"]);
        for (name, calls) in ["before.nvtxide", "after.nvtxide"].into_iter().zip(runs) {
            run_of(calls.map(|ms| ("step", ms)).repeat(50)).write(&folder.path().join(name));
            diff.arg(folder.path().join(name));
        }
        diff.finish().status.code() == Some(1)
    };
    assert!(!fails([[5, 5, 5, 9], [5, 9, 9, 9]]));
    assert!(fails([[5, 5, 5, 5], [5, 9, 9, 9]]));
    assert!(fails([[5, 5, 5, 9], [6, 6, 6, 10]]));
}

#[test]
fn a_cut_range_whose_name_is_lost_still_ends_in_perfetto() {
    let mut file = run_of([]);
    file.event(1, after(0, Action::Push, NameRef::String(9)));
    file.note(1, Note::Epoch { epoch: 2, since_ns: 5 });
    file.event(1, after(10, Action::Pop, NameRef::None));
    let folder = scratch();
    file.write(&folder.path().join("one.nvtxide"));
    let mut export = command(prefix("bin/nvtxide"));
    export.current_dir(&folder).args(["export", ".", "-o", "out.pftrace"]).quietly();
    let slices = crate::outputs::perfetto_rows(
        &folder.path().join("out.pftrace"),
        ["select name, dur from slice"],
    );
    assert_eq!(slices, [json!([["(unknown)", 10]])]);
}
