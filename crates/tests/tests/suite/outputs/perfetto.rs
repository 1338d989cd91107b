use super::{Recording, columns, items, perfetto_rows, sorted};
use serde_json::{Value, json};

const SLICES: &str = "slice s join thread_track t on s.track_id = t.id join thread using (utid)";

/// What the query for times must give.
fn times(events: &[Value]) -> Value {
    let slices = events.iter().filter(|event| event["kind"] != "counter");
    Value::from_iter(slices.map(|event| {
        let start = event["start_ns"].as_i64().unwrap();
        json!([
            event["name"],
            start,
            event["end_ns"].as_i64().map_or(-1, |end| end - start),
            event["tid"]
        ])
    }))
}

#[test]
fn the_trace_processor_returns_every_event() {
    let recording = Recording::of_every_kind();
    let events = recording.events("");
    let [slices, slice_times, arguments, counters, processes] = perfetto_rows(
        &recording.export("trace.pftrace"),
        [
            &format!("select s.name, s.depth, thread.name, t.name from {SLICES} order by ts"),
            &format!("select s.name, ts, dur, tid from {SLICES} order by ts"),
            "select name, key, coalesce(int_value, real_value, string_value)
             from slice join args using (arg_set_id) where key like 'debug.%' order by ts, key",
            "select t.name, ts, value, pid from counter join process_counter_track t on track_id = t.id
             join process using (upid) order by ts",
            "select pid, name from process where pid > 0",
        ],
    );
    let mark = |name| json!([name, 0, "main", null]);
    assert_eq!(
        slices,
        json!([
            ["step", 0, "main", null],
            ["layer", 1, "main", null],
            ["layer", 1, "main", null],
            ["layer", 1, "main", null],
            ["exchange", 0, "main", "net"],
            ["send", 1, "main", "net"],
            ["sent", 1, "main", "net"],
            ["first request", 0, "main", "start/end"],
            ["second request", 0, "main", "start/end"],
            ["wide", 0, "worker", null],
            mark("ullValue"),
            mark("llValue"),
            mark("dValue"),
            mark("uiValue"),
            mark("iValue"),
            mark("fValue"),
            ["never ended", 0, "main", "start/end"],
            ["never popped", 0, "main", null],
            ["last", 1, "main", null],
        ])
    );
    assert_eq!(slice_times, times(&events));

    let layer = |number| {
        [
            ("category", json!(1)),
            ("category_name", json!("compute")),
            ("color", json!(0xff76b900_u32)),
            ("payload", json!(number)),
        ]
        .map(|(key, value)| json!(["layer", format!("debug.{key}"), value]))
    };
    let others = json!([
        ["exchange", "debug.category", 1],
        ["exchange", "debug.category_name", "wire"],
        ["send", "debug.payload.bytes", 4096],
        ["send", "debug.payload.peer", 3],
        ["sent", "debug.category", 9],
        ["second request", "debug.end_tid", events[9]["tid"]],
        // SQL shows the same 64 bits as signed.
        ["ullValue", "debug.payload", -1],
        ["llValue", "debug.payload", -5_000_000_000_i64],
        ["dValue", "debug.payload", 2.5],
        ["uiValue", "debug.payload", 4_000_000_000_u32],
        ["iValue", "debug.payload", -7],
        ["fValue", "debug.payload", 0.25],
    ]);
    assert_eq!(items(&arguments), [&layer(0)[..], &layer(1), &layer(2), items(&others)].concat());

    let samples = events.iter().filter(|event| event["kind"] == "counter");
    assert_eq!(counters, columns(samples, "name start_ns payload pid"));
    assert_eq!(processes, json!([[events[0]["pid"], "every_kind"]]));
}

#[test]
fn overlaps_depth_and_many_names_survive() {
    let recording = Recording::of_script(
        "thread took long 50 90000000 took short 50 700 nest 200 push around distinct 35000 pop",
    );
    let [slices] = perfetto_rows(
        &recording.export("trace.pftrace"),
        [&format!("select s.name, ts, dur, tid from {SLICES}")],
    );
    assert_eq!(items(&slices).len(), 2 * 35_301);
    assert!(sorted(slices) == sorted(times(&recording.events(""))));
}

#[test]
fn equal_pids_stay_apart() {
    let recording = Recording::of_ranks(&["mark first exec mark second"]);
    let pid = &recording.events("")[0]["pid"];
    let [marks] = perfetto_rows(
        &recording.export("trace.pftrace"),
        [&format!(
            "select s.name, p.name, pid from {SLICES} join process p using (upid) where dur = 0 order by ts limit 2"
        )],
    );
    assert_eq!(marks[0], json!(["first", "scripted (rank 0)", pid]));
    assert!(
        marks[1][1].as_str().unwrap().ends_with(&format!("(rank 0, pid {pid})"))
            && marks[1][2] != *pid
    );
}
