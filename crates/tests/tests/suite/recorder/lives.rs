//! Nothing is lost, and the host is not harmed, however it lives and dies.

use super::*;
use std::collections::BTreeSet;

fn numbers(text: &str) -> Vec<u64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn every_returned_call_outlives_the_process() {
    for death in ["9", "11", "exit", "exec"] {
        let folder = scratch();
        let ran = linked("lives", "dies", &folder).arg(death).current_dir(&folder).finish();
        let seen = Seen::of(&folder);
        assert!(!ran.status.success());
        assert_eq!((seen.count("step"), seen.losses()), (30_000, String::new()), "{death}");
        assert_eq!(seen.first("last words").line(), "PushPop 0 last words open");
    }
}

#[test]
fn durations_agree_with_the_monotonic_clock_after_a_kill() {
    let folder = scratch();
    let bounds = numbers(&linked("lives", "timed", &folder).finish().stdout);
    let duration = Seen::of(&folder).first("timed").duration_ns.unwrap();
    assert!(
        (bounds[0] * 999 / 1000..=bounds[1] * 1001 / 1000).contains(&duration),
        "{duration} {bounds:?}"
    );
}

#[test]
fn forked_children_record_apart_with_inherited_names() {
    let (seen, _folder) = recorded("lives", "forks", &[]);
    assert_eq!(BTreeSet::from_iter(seen.processes.iter().map(|process| process.pid)).len(), 11);
    let counts = ["step", "parent", "early:inherited", "child"].map(|label| seen.count(label));
    assert_eq!((counts, seen.rows.len()), ([100_000, 1, 10, 10], 100_021));
    assert_eq!(seen.first("early:inherited").category.as_deref(), Some("lasting"));
    assert!(
        seen.all("child")
            .all(|row| row.depth == 1 && row.thread.tid == seen.processes[row.thread.process].pid)
    );
}

#[test]
fn short_threads_share_one_small_file() {
    let (seen, folder) = recorded("lives", "short_threads", &[]);
    assert_eq!(BTreeSet::from_iter(seen.all("step").map(|row| row.thread.id)).len(), 2000);
    assert!(trace_files(&folder).len() == 1 && trace_size(&folder) < 1 << 20);
}

#[test]
fn calls_from_signal_handlers_are_kept() {
    let folder = scratch();
    let expected = numbers(&linked("lives", "interrupted", &folder).quietly());
    let seen = Seen::of(&folder);
    assert_eq!(expected, ["handler", "step"].map(|label| seen.count(label) as u64));
    assert!(
        seen.findings.strays.is_empty() && seen.rows.iter().all(|row| row.duration_ns.is_some())
    );
}

#[test]
fn the_hosts_descriptors_folder_and_errno_stay_its_own() {
    let folder = scratch();
    linked("lives", "reuses_descriptors", "relative").current_dir(&folder).quietly();
    assert_eq!(Seen::of(folder.path().join("relative")).count("step"), 50_000);
}

#[test]
fn a_limit_on_file_size_stops_the_recording_alone() {
    let (seen, _folder) = recorded("lives", "size_limit", &[]);
    assert!(seen.losses().starts_with("Stopped") && seen.losses().contains("ulimit -f"));
    assert!((20_000..200_000).contains(&seen.count("step")));
    assert_eq!(seen.first("job").line(), "PushPop 0 job cut open");
}

#[test]
fn a_folder_that_cannot_be_made_costs_one_line() {
    let ran = linked("events", "plain", "/dev/null/trace").succeed();
    assert!(
        ran.stderr.starts_with("nvtxide: cannot record into") && ran.stderr.lines().count() == 1
    );
}

#[test]
fn a_running_trace_reads_as_it_was_when_opened() {
    let folder = scratch();
    let mut writer = linked("lives", "until_killed", &folder).spawn().unwrap();
    let mut readings = Vec::new();
    while readings.len() < 3 && writer.try_wait().unwrap().is_none() {
        let trace = Trace::open(&folder, &Filter::default()).ok();
        readings.extend(trace.filter(|trace| trace.size() > 200_000));
    }
    let counts = Vec::from_iter(readings.iter().map(|trace| Seen::read(trace).rows.len()));
    writer.kill().unwrap();
    writer.wait().unwrap();
    assert_eq!(counts.len(), 3);
    for (trace, count) in readings.iter().zip(counts) {
        let seen = Seen::read(trace);
        assert_eq!((seen.count("step"), seen.losses()), (count, String::new()));
    }
}
