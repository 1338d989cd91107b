//! Every worker is in the trace, under its own name.

use super::*;
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_capture_range_holds_for_a_worker_that_never_meets_it() {
    for pattern in ["step #", "step *@train"] {
        let settings = [("NVTXIDE_CAPTURE_RANGE", pattern), ("NVTXIDE_CAPTURE_COUNT", "3")];
        let (seen, _folder) = recorded("workers", "loader", &settings);
        let labels = Vec::from_iter(seen.rows.iter().map(|row| &*row.label));
        assert_eq!(
            labels,
            ["train:step 0", "load", "train:step 2", "load", "train:step 4", "load"]
        );
    }
    let elsewhere = [("NVTXIDE_CAPTURE_RANGE", "step 0@default")];
    assert_eq!(recorded("workers", "loader", &elsewhere).0.rows.len(), 0);
}

#[test]
fn a_thread_has_its_nvtx_name_or_else_the_systems_and_never_anothers() {
    let (seen, _folder) = recorded("workers", "thread_names", &[]);
    assert_eq!(seen.rows.len(), 6);
    for row in &seen.rows {
        assert_eq!(row.thread.name.as_deref().unwrap_or_default(), row.label);
    }
}

#[test]
fn a_process_has_its_latest_name() {
    let (seen, _folder) = recorded("workers", "retitled_child", &[]);
    let commands = Vec::from_iter(seen.processes.iter().map(|process| &*process.command));
    assert_eq!(commands, ["workers", "data_worker"]);
}

#[test]
fn a_forked_worker_that_drops_its_privileges_is_recorded_or_named_as_the_cause() {
    let is_root = command("id").arg("-u").quietly().trim() == "0";
    assert!(is_root || std::env::var_os("CI").is_none(), "this test needs root");
    if !is_root {
        return eprintln!("SKIPPED: only root can drop privileges");
    }
    let (seen, folder) = recorded("workers", "drops_privileges", &[]);
    let counts = ["early:unprivileged", "step", "parent"].map(|label| seen.count(label));
    assert_eq!((counts, seen.processes.len(), seen.losses()), ([2, 60_000, 30_000], 3, "".into()));
    assert_eq!(folder.path().metadata().unwrap().permissions().mode() & 0o002, 0);

    let (folder, settings) =
        (scratch(), [("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")]);
    linked("workers", "drops_privileges", &folder).envs(settings).succeed();
    let cause = "forked processes that lost permission for the folder";
    assert_eq!(Seen::of(&folder).unkept(), [(cause, 2)]);
}

#[test]
fn a_grandchild_has_a_categorys_latest_name() {
    let (seen, _folder) = recorded("workers", "category_renamed_and_back", &[]);
    assert_eq!(seen.first("grandchild").category.as_deref(), Some("A"));
}

#[test]
fn a_signal_handler_may_resume_in_the_middle_of_a_paused_call() {
    let (seen, _folder) = recorded("workers", "resumed_by_signals", &[]);
    assert_eq!((seen.count("handler"), seen.findings.strays.len()), (500, 0));
}
