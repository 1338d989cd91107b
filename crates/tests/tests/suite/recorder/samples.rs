//! The stored traces of each format. They are never recorded anew: each later version must read these
//! very files.

use super::events::{VARIED, assert_lines};
use super::*;
use nvtxide_tests::repo;

fn sample(name: &str) -> Seen {
    Seen::of(repo("crates/reader/samples").join(name))
}

fn common_lines() -> Vec<&'static str> {
    [&VARIED[..], &payloads::FIELDS, &payloads::COUNTERS, &payloads::DEFERRED, &control::PAUSES]
        .concat()
}

#[test]
fn format_1_reads_whole() {
    let seen = sample("format-1");
    assert_lines(&seen, &common_lines());
    assert_eq!(seen.losses(), "");
}

/// The events of some processes, by the order in which those started.
fn part(whole: &str, positions: &[usize]) -> Seen {
    let mut seen = sample(whole);
    seen.processes.sort_by_key(|process| process.start_ns);
    let indices = Vec::from_iter(positions.iter().map(|&at| seen.processes[at].index));
    seen.rows.retain(|row| indices.contains(&row.thread.process));
    seen
}

#[test]
fn format_2_reads_whole_from_a_folder_and_from_a_packed_file() {
    for name in ["format-2", "format-2-packed/run.nvtxide"] {
        let seen = sample(name);
        assert_eq!((seen.processes.len(), seen.rows.len(), &*seen.losses()), (14, 85, ""));
        let mut resources = seen.processes.iter().flat_map(|process| &process.resources);
        assert!(resources.any(|it| (&*it.kind, &*it.name) == ("pthread mutex", "queue")));
        assert_eq!(seen.count("locks:lock"), 3);
        assert!(seen.unkept().contains(&("nvtxMemHeapReset", 2)));

        assert_lines(&part(name, &[0, 2, 3, 4, 5]), &common_lines());
        assert_eq!(counters::levels(&part(name, &[6])), counters::LEVELS);
        let around_a_pause = [counters::STEPS[0], counters::STEPS[2]].concat();
        assert_eq!(counters::levels(&part(name, &[7])), around_a_pause);
        for clock in ["high_res", "late_sync", "by_scope", "microseconds", "in the child"] {
            let duration_ns = seen.first(&format!("data:{clock}")).duration_ns.unwrap();
            assert!(duration_ns.abs_diff(100_000_000) < 100_000, "{clock}");
        }
        let nested_and_halved = [
            "PushPop 0 data:outer 100 20 in gpu/stream 7",
            "PushPop 1 data:inner 80 80 in gpu/stream 7",
            "PushPop 0 data:next 10 10 in gpu/stream 7",
            "PushPop 0 data:outer 100 70 in none",
            "PushPop 1 data:inner 30 30 in none",
            "StartEnd 0 data:first 20 20 in none",
            "StartEnd 0 data:second 50 50 in none",
        ];
        assert_eq!(deferred::timed(&part(name, &[9, 10])), nested_and_halved);
        assert_eq!(deferred::timed(&part(name, &[13])), deferred::SESSIONS);
    }
}

#[test]
fn a_flight_recorder_of_format_2_has_its_newest_events() {
    let seen = sample("format-2-flight");
    assert!(seen.losses().starts_with("Overwritten: the oldest 688 KiB"), "{}", seen.losses());
    assert_eq!(seen.count("data:heap"), 8044);
    assert_eq!(counters::levels(&seen).last(), Some(&"heap 20000 bytes"));
}
