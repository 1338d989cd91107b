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
    let late = json!({"rank": 1, "domain": null, "name": "compute", "total_ns": 300 * MS, "typical_ns": 100 * MS, "late_calls": 10, "cost_ns": 200 * MS});
    assert_eq!(stats["stragglers"], json!([late]));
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
