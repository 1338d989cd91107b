//! What the numbers of a counter's samples stand for.

use super::*;
use serde_json::json;

pub const LEVELS: [&str; 13] = [
    "heat (gpu 0) 30 -",
    "heat (gpu 1) 90 -",
    "power 250 W",
    "heap 100 bytes",
    "heap 200 bytes",
    "heap NaN bytes",
    "heap 150 bytes",
    "load 0.2 -",
    "net.received 5 bytes",
    "net.count 6 packets",
    "net.received 0 bytes",
    "net.count 0 packets",
    "queue.length 6 -",
];

/// Those of the three steps of the scenario `steps`.
pub const STEPS: [[&str; 6]; 3] = [
    [
        "heap 100 bytes",
        "net.level 7 -",
        "net.sent[0] 1 B",
        "net.sent[1] 10 B",
        "late 1 bytes",
        "late 6 bytes",
    ],
    [
        "heap 200 bytes",
        "net.level 7 -",
        "net.sent[0] 2 B",
        "net.sent[1] 20 B",
        "late 7 bytes",
        "late 12 bytes",
    ],
    [
        "heap 300 bytes",
        "net.level 7 -",
        "net.sent[0] 3 B",
        "net.sent[1] 30 B",
        "late 13 bytes",
        "late 18 bytes",
    ],
];

pub fn levels(seen: &Seen) -> Vec<&str> {
    let samples = seen.rows.iter().filter(|row| row.kind == Kind::Counter);
    samples.flat_map(|row| &row.levels).map(String::as_str).collect()
}

#[test]
fn counters_have_their_scopes_and_semantics() {
    let (seen, folder) = recorded("counters", "semantics", &[]);
    assert_eq!(levels(&seen), LEVELS);

    for format in ["pftrace", "sqlite", "jsonl"] {
        let bytes = std::fs::read(exported(&folder, format)).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains("gpu 0") && text.contains("gpu 1"), "{format}");
    }
}

#[test]
fn stats_keeps_units_apart() {
    let (_, folder) = recorded("counters", "units", &[]);
    let rows = listed(&folder, "stats", "counters", "name unit count max");
    assert_eq!(rows, json!([["draw", "W", 2, 200.0], ["draw", "A", 1, 16.0]]));
    let table = printed(&folder, "stats");
    assert!(table.contains("200        W  data:draw"), "{table}");
}

#[test]
fn a_group_has_rows_only_for_its_fields() {
    let (_, folder) = recorded("counters", "sparse", &[]);
    let expected = json!([
        ["heap.used", "B", 4, 33.0],
        ["board.power", "W", 2, 3.0],
        ["net.in", null, 1, 1.0],
        ["net.out", null, 1, 2.0],
    ]);
    assert_eq!(listed(&folder, "stats", "counters", "name unit count max"), expected);
}

#[test]
fn a_bare_number_is_for_the_only_field_of_its_group() {
    let (seen, _folder) = recorded("counters", "sparse", &[]);
    let levels = levels(&seen);
    assert_eq!(levels[2..5], ["board.power 0.1 W", "board.power 3 W", "heap.used 1 B"]);
    assert_eq!((levels[5], levels[7]), ("heap.used 11 B", "heap.used 33 B"));
}

#[test]
fn a_static_id_stays_with_its_first_counter() {
    let (seen, _folder) = recorded("counters", "taken_id", &[]);
    assert_eq!(seen.lines(), ["Counter 0 data:first 1", "Counter 0 other:second 2"]);
}

#[test]
fn fields_that_describe_a_sample_are_no_counters() {
    let (seen, _folder) = recorded("counters", "described", &[]);
    assert_eq!(levels(&seen), ["live.value (process[1]/thread[2]) 4 -", ".late (thread[77]) 5 -"]);
    assert_eq!(seen.rows[0].line(), "Counter 0 data:live {pid=1 tid=2 id=3 value=4}");
    assert_eq!(seen.rows[1].thread.tid, 77);
}

#[test]
fn each_field_of_a_group_keeps_its_own_meaning() {
    let (seen, _folder) = recorded("counters", "fields", &[]);
    let expected = [
        "board.value 3 W",
        "board.value_2 9 V",
        "node.heat (gpu 0) 30 -",
        "node.heat_2 (gpu 1) 9000 -",
        "tilt -1 -",
    ];
    assert_eq!(levels(&seen), expected);
}

#[test]
fn samples_that_come_as_events_have_their_semantics() {
    let (seen, _folder) = recorded("counters", "as_events", &[]);
    let expected = [
        "net.sent (eth0) 4 kB",
        "net.sent (eth0) 6 kB",
        "net.sent (eth1) 1 kB",
        "net.sent (eth1) 3 kB",
    ];
    assert_eq!(levels(&seen), expected);
}

#[test]
fn hardware_scopes_name_the_socket_and_the_core() {
    let folder = scratch();
    let cpu = linked("counters", "hardware", &folder).quietly();
    let [socket, core] = ["physical_package_id", "core_id"].map(|name| {
        let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/{name}");
        std::fs::read_to_string(path).unwrap().trim().to_owned()
    });
    let scopes = Vec::from_iter(Seen::of(&folder).rows.into_iter().filter_map(|row| row.scope));
    let expected = [
        format!("socket[{socket}]"),
        format!("socket[{socket}]/core[{core}]"),
        format!("CPU[{cpu}]"),
        format!("socket[{socket}]/L3"),
    ];
    assert_eq!(scopes, expected);
}

#[test]
fn changes_that_were_not_recorded_count_in_the_level() {
    let (seen, folder) = recorded("counters", "steps", &[]);
    assert_eq!(levels(&seen), STEPS.concat());
    let from_ns = seen.all("step").last().unwrap().start_ns;
    let window = Filter { from_ns: Some(from_ns), ..Filter::default() };
    let (last_step, packed) = (Trace::open(&folder, &window).unwrap(), folder.path().join("part"));
    assert_eq!(levels(&Seen::read(&last_step)), STEPS[2]);
    last_step.pack(std::fs::File::create(&packed).unwrap(), &|_| ()).unwrap();
    assert_eq!(levels(&Seen::of(packed)), STEPS[2]);

    let (paused, folder) = recorded("counters", "steps", &[("PAUSE", "1")]);
    let expected = [STEPS[0], STEPS[2]].concat();
    assert_eq!(levels(&paused), expected);
    assert_eq!(levels(&Seen::of(exported(&folder, "nvtxide"))), expected);

    let settings = [("NVTXIDE_CAPTURE_RANGE", "step"), ("NVTXIDE_CAPTURE_SKIP", "2")];
    assert_eq!(levels(&recorded("counters", "steps", &settings).0), STEPS[2]);
}

#[test]
fn a_flight_recorder_has_the_levels_of_changes_that_it_dropped() {
    let settings = [("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")];
    let (seen, _folder) = recorded("counters", "flood", &settings);
    assert!(seen.rows.len() < 20_000 && seen.losses().contains("Overwritten"));
    assert!(seen.rows.iter().all(|row| row.line() == "Counter 0 data:heap 1"));
    assert_eq!(levels(&seen).last(), Some(&"heap 20000 bytes"));
}
