//! What recording costs in disk and in memory, and blocks that stand alone.

use super::*;

fn folder_size(folder: impl AsRef<Path>) -> u64 {
    let entries = std::fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}

fn sized_run(scenario: &str, number: u64, settings: &[(&str, &str)]) -> (String, TempDir) {
    let folder = scratch();
    let mut run = linked("sizes", scenario, &folder);
    (run.arg(number.to_string()).envs(settings.iter().copied()).quietly(), folder)
}

#[test]
fn a_fork_costs_the_same_however_much_its_parent_has_named() {
    let [(_, small), (_, large)] =
        [2000, 8000].map(|it| sized_run("forks_among_new_names", it, &[]));
    assert!(folder_size(&large) < 5 * folder_size(&small));
    let seen = Seen::of(&large);
    assert_eq!(seen.count("loader:worker"), 40);
    assert!(seen.all("loader:worker").all(|row| row.category.as_deref() == Some("request 7")));
}

#[test]
fn a_flight_recorder_spends_its_size_on_the_newest_events_whatever_their_names() {
    let settings = [("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")];
    let (_, folder) = sized_run("new_names", 100_000, &settings);
    let rows = Seen::of(&folder).rows;
    assert!(trace_size(&folder) <= 1 << 20 && rows.len() > 18_000, "{}", rows.len());
    for (row, number) in rows.iter().rev().zip((0..100_000).rev()) {
        assert_eq!(row.label, format!("request {number}"));
    }
}

#[test]
fn a_process_of_one_range_takes_under_16_kb() {
    let (_, folder) = sized_run("one_range", 0, &[]);
    assert!(folder_size(&folder) < 9000 && Seen::of(&folder).count("d:step") == 1);
}

#[test]
fn a_range_takes_under_12_bytes() {
    let (_, folder) = sized_run("plain", 400_000, &[]);
    assert!(folder_size(&folder) < 11 * 400_000);
    assert_eq!(Seen::of(&folder).count("thirteen byte"), 400_000);
}

#[test]
fn a_thread_with_few_events_takes_under_64_kb() {
    let (bytes, folder) = sized_run("idle_threads", 50, &[]);
    assert!(bytes.parse::<u32>().unwrap() < 64_000, "{bytes}");
    assert_eq!(Seen::of(&folder).count("step"), 50 * 20);
}

#[test]
fn the_padding_of_a_struct_stays_out_of_the_trace() {
    let (_, folder) = sized_run("padded_struct", 0, &[]);
    assert_eq!(Seen::of(&folder).lines(), ["Mark 0  {small=-3 large=1099511627776}"]);
    let bytes = std::fs::read(&trace_files(&folder)[0]).unwrap();
    assert!(!bytes.windows(6).any(|it| it == b"SECRET"));
}
