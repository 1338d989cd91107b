//! What the core API's calls leave in a trace.

use super::*;

pub const VARIED: [&str; 13] = [
    "PushPop 0 outer",
    "PushPop 1 first",
    "PushPop 1 again",
    "PushPop 1 wide",
    "PushPop 0 io:read disk #00102030",
    "Mark 1 io:UNSIGNED_INT64 1099511627776",
    "Mark 1 io:INT64 -5",
    "Mark 1 io:DOUBLE 2.5",
    "Mark 1 io:UNSIGNED_INT32 4000000000",
    "Mark 1 io:INT32 -6",
    "Mark 1 io:FLOAT 0.25",
    "StartEnd 0 handed over",
    "PushPop 0 on worker",
];

/// In any order, since a coarse clock may give several events one time.
pub fn assert_lines(seen: &Seen, expected: &[&str]) {
    let (mut lines, mut expected) = (seen.lines(), expected.to_vec());
    lines.sort();
    expected.sort();
    assert_eq!(lines, expected);
}

#[test]
fn every_way_in_gives_the_same_trace() {
    for nvtx in [Nvtx::Shared, Nvtx::Static, Nvtx::HeaderOnly, Nvtx::Nvidia] {
        let folder = scratch();
        let mut run = command(program("events", nvtx));
        if nvtx.library().is_none() {
            run.env("NVTX_INJECTION64_PATH", prefix("lib/libnvtxide.so"));
        }
        if nvtx == Nvtx::HeaderOnly {
            // As in a host that has used up its static TLS.
            run.env("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=0");
        }
        run.arg("varied").env("NVTXIDE_OUTPUT", folder.path()).quietly();
        let seen = Seen::of(&folder);
        assert_lines(&seen, &VARIED);
        let handed = seen.first("handed over");
        assert_eq!(handed.thread.name.as_deref(), Some("main"));
        assert_eq!(handed.end_thread.as_ref().unwrap().name.as_deref(), Some("worker"));
        let time = |label| seen.first(label).duration_ns.unwrap();
        let children = time("first") + time("again") + time("wide");
        assert_eq!(seen.first("outer").self_ns, time("outer") - children);
        // The kernel names an emulated process after its emulator.
        let name = if nvtxide_tests::is_emulated() { "qemu-aarch64-st" } else { "events" };
        assert_eq!((&*seen.processes[0].command, seen.losses()), (name, String::new()));
    }
}

#[test]
fn sync_events_and_resources_are_kept_and_the_rest_counted() {
    let (seen, _folder) = recorded("events", "objects", &[]);
    let steps = ["acquire_start", "acquire_success", "releasing"];
    assert_eq!(seen.lines(), steps.map(|step| format!("Mark 0 locks:lock {{sync='{step}'}}")));
    let mutex = &seen.processes[0].resources[0];
    assert_eq!((&*mutex.kind, mutex.identifier, &*mutex.name), ("pthread mutex", 16, "queue"));
    assert_eq!(seen.unkept(), [("nvtxMemHeapReset", 2)]);
}

#[test]
fn bad_calls_have_defined_results() {
    let (seen, _folder) = recorded("events", "bad_calls", &[]);
    let huge = "x".repeat(1_000_000);
    let marks = ["", "", "bad \u{fffd}", "α \u{fffd}", "(unknown)", "", "unknown codes", &huge];
    assert!(seen.lines()[2..] == marks.map(|name| format!("Mark 0 {name}")));
    assert_eq!(seen.lines()[..2], ["StartEnd 0 ended twice", "PushPop 0 popped twice"]);
    let strays = seen.findings.strays.iter().map(|it| (it.is_pop, it.count, it.after.as_deref()));
    assert_eq!(Vec::from_iter(strays), [(false, 2, None), (true, 1, Some("popped twice"))]);
}

#[test]
fn deep_nesting_spans_blocks() {
    let (seen, _folder) = recorded("events", "deep", &[]);
    assert!(seen.rows.iter().map(|row| row.depth).eq(0..100_000));
    assert!(seen.rows.iter().all(|row| row.duration_ns.is_some() && !row.cut));
}

#[test]
fn more_names_than_the_cache_holds_all_come_back() {
    let (seen, _folder) = recorded("events", "many_names", &[]);
    assert_eq!(seen.rows.len(), 100_000);
    for row in &seen.rows {
        let Some(Value::U32(number)) = row.payload else { panic!("{}", row.line()) };
        let (width, padding) =
            (number as usize % 37, if number % 9 == 0 { 500 } else { number as usize % 19 });
        assert_eq!(row.label, format!("{number:width$}{:padding$}", ""));
    }
}

#[test]
fn a_plain_range_takes_under_16_bytes() {
    let (seen, folder) = recorded("events", "plain", &[]);
    assert_eq!(seen.count("plain"), 200_000);
    assert!(trace_size(&folder) <= 16 * 200_000);
}

#[test]
fn filters_select_by_domain_and_window() {
    let (seen, folder) = recorded("events", "varied", &[]);
    let read = |filter| Seen::read(&Trace::open(&folder, &filter).unwrap());
    assert_lines(&read(Filter { domains: vec!["io".into()], ..Filter::default() }), &VARIED[4..11]);
    let instant = Some(seen.first("on worker").start_ns);
    let touching = read(Filter { from_ns: instant, to_ns: instant, ..Filter::default() });
    assert_lines(&touching, &[VARIED[0], VARIED[12]]);
}
