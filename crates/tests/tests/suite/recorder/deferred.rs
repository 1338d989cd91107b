//! Events that come with their own times, through NVTX and through NVTXW.

use super::*;
use nvtxide_tests::{dep, repo};
use serde_json::json;

const MS: u64 = 1_000_000;

/// Each event but the mark "zero", with its duration, its self time and its scope.
pub fn timed(seen: &Seen) -> Vec<String> {
    let line = |row: &Row| {
        let (duration, scope) = (row.duration_ns.unwrap_or(0), row.scope.as_deref());
        format!("{} {duration} {} in {}", row.line(), row.self_ns, scope.unwrap_or("none"))
    };
    seen.rows.iter().filter(|row| row.label != "zero").map(line).collect()
}

#[test]
fn times_are_converted_from_any_clock_that_can_be_related() {
    let (seen, folder) = recorded("deferred", "clocks", &[]);
    for name in ["high_res", "late_sync", "by_scope", "microseconds"] {
        let row = seen.first(&format!("data:{name}"));
        assert!(row.duration_ns.unwrap().abs_diff(100 * MS) < MS / 10, "{name}");
        assert!(row.start_ns.abs_diff(seen.first("zero").start_ns) < 1000 * MS, "{name}");
    }
    assert_eq!(seen.unkept(), []);
    assert_eq!(timed(&Seen::of(exported(&folder, "nvtxide"))), timed(&seen));
}

#[test]
fn a_range_on_an_unknown_clock_has_no_duration() {
    let (seen, folder) = recorded("deferred", "unknown_clock", &[]);
    assert_eq!(seen.first("data:unknown").line(), "StartEnd 0 data:unknown cut open");
    let table = printed(&folder, "stats");
    assert!(table.contains("2 × timestamps on an unknown clock"), "{table}");
    assert!(!table.contains("gap") && !table.contains("not kept"), "{table}");
}

#[test]
fn a_range_that_ends_before_it_starts_is_in_no_figure() {
    let (_, folder) = recorded("deferred", "backwards", &[]);
    assert_eq!(listed(&folder, "stats", "ranges", "count min_ns"), json!([[1, 100]]));
    let left_out = listed(&folder, "stats", "left_out", "what count");
    assert_eq!(left_out, json!([["ranges that end before they start (left out of the times)", 2]]));
}

#[test]
fn a_mark_lies_in_the_deferred_ranges_around_it() {
    let (seen, _folder) = recorded("deferred", "marks", &[]);
    for scope in [None, Some("gpu")] {
        let marks = seen.rows.iter().filter(|row| row.kind == Kind::Mark && row.label != "zero");
        let found = marks.filter(|mark| mark.scope.as_deref() == scope).map(|mark| {
            let parent = seen.rows.iter().find(|row| Some(row.id) == mark.parent_id);
            assert!(parent.is_none_or(|parent| parent.thread == mark.thread));
            (&*mark.label, mark.depth, parent.map(|parent| &*parent.label))
        });
        let expected = [
            ("data:before", 0, None),
            ("data:in inner", 2, Some("data:inner")),
            ("data:in outer", 1, Some("data:outer")),
            ("data:after", 0, None),
        ];
        assert_eq!(Vec::from_iter(found), expected);
    }
}

#[test]
fn whole_ranges_nest_by_their_times() {
    let (seen, folder) = recorded("deferred", "nesting", &[]);
    for verb in ["stats --by-thread", "slowest outer"] {
        for format in ["table", "csv"] {
            let text = printed(&folder, &format!("{verb} --format {format}"));
            assert!(text.contains("gpu/stream 7"), "{text}");
        }
    }
    assert_eq!(listed(&folder, "slowest outer", "calls", "scope"), json!([["gpu/stream 7"]]));
    let expected = [
        "PushPop 0 data:outer 100 20 in gpu/stream 7",
        "PushPop 1 data:inner 80 80 in gpu/stream 7",
        "PushPop 0 data:next 10 10 in gpu/stream 7",
    ];
    assert_eq!(timed(&seen), expected);
}

#[test]
fn halves_of_ranges_are_joined() {
    let (seen, _folder) = recorded("deferred", "halves", &[]);
    let found = ["outer", "inner", "first", "second"].map(|name| {
        let row = seen.first(&format!("data:{name}"));
        (row.kind, row.depth, row.duration_ns.unwrap())
    });
    let (nested, apart) = (Kind::PushPop, Kind::StartEnd);
    assert_eq!(found, [(nested, 0, 100), (nested, 1, 30), (apart, 0, 20), (apart, 0, 50)]);
    assert_eq!((seen.rows.len(), seen.first("data:outer").self_ns), (5, 70));
}

#[test]
fn a_pop_at_the_time_of_a_push_closes_the_right_range() {
    let (seen, _folder) = recorded("deferred", "touching", &[]);
    let found = ["a", "b", "c", "empty", "d", "outer", "inner", "first", "again"]
        .map(|name| seen.first(&format!("data:{name}")).duration_ns);
    assert_eq!(found, [10, 20, 30, 0, 5, 20, 0, 10, 40].map(Some));
}

#[test]
fn sync_points_serve_clocks_with_no_type_or_no_rate() {
    let (seen, _folder) = recorded("deferred", "indirect_clocks", &[]);
    for name in ["data:no type", "data:rate of another"] {
        assert_eq!(seen.first(name).duration_ns, Some(100 * MS), "{name}");
    }
    assert_eq!(seen.first("data:unknown").line(), "StartEnd 0 data:unknown cut open");
}

#[test]
fn batches_may_be_dynamic_or_refer_to_their_data() {
    let (seen, _folder) = recorded("deferred", "batches", &[]);
    let labels = Vec::from_iter(seen.rows.iter().map(|row| &row.label));
    assert_eq!(labels, ["zero", "data:seven..", "data:again..", "data:one", "data:two"]);
}

#[test]
fn a_forked_child_knows_its_parents_clocks_and_scopes() {
    let (seen, _folder) = recorded("deferred", "forked", &[]);
    let row = seen.first("data:in the child");
    assert_eq!((row.duration_ns, row.scope.as_deref()), (Some(100 * MS), Some("nic")));
}

pub const SESSIONS: [&str; 10] = [
    "Mark 0 data: {first='first'} 0 0 in first",
    "StartEnd 0 data:copy first 980 980 in first",
    "Counter 0 data:first 42 0 0 in first",
    "Mark 0 data: {second='second'} 0 0 in second",
    "StartEnd 0 data:copy second 1960 1960 in second",
    "Counter 0 data:second 42 0 0 in second",
    "PushPop 0 data:kernel 100 100 in gpu",
    "PushPop 0 data:kernel 100 100 in gpu",
    "Mark 0 data:live own {own=9} 0 0 in none",
    "Counter 0 data:own 9 0 0 in none",
];

/// Runs a scenario of a program that finds the backend through NVTXW's loader.
fn trace_of(scenario: &str, settings: &[(&str, &str)]) -> TempDir {
    let folder = scratch();
    let mut run = record(&folder, &[]);
    run.envs(settings.iter().copied());
    run.arg(program("sessions", Nvtx::Unlinked)).arg(scenario).succeed();
    folder
}

fn written(scenario: &str) -> Seen {
    Seen::of(trace_of(scenario, &[]).path())
}

#[test]
fn sqlite_has_each_sessions_name_for_a_category() {
    let query = "select c.text, e.category >> 32, e.category & 0xffffffff from NVTX_EVENTS e
        left join NVTX_EVENTS c on c.eventType = 33 and c.category = e.category
        where e.eventType = 59 order by e.start";
    let folder = trace_of("categories", &[]);
    assert_eq!(
        nvtxide_tests::sqlite_rows(&exported(&folder, "sqlite"), query),
        serde_json::json!([["first", 0, 1], ["second", 1, 1], ["first", 0, 1], [null, 2, 1]])
    );
}

#[test]
fn the_changes_of_all_sessions_add_up_to_one_level() {
    let heap = |level| format!("heap (gpu) {level} -");
    assert_eq!(counters::levels(&written("changes")), [1, 11, 111, 112, 122, 222].map(heap));
    let without_the_first = Seen::of(trace_of("changes", &[("PAUSE", "1")]).path());
    assert_eq!(counters::levels(&without_the_first), [12, 112, 122, 222].map(heap));
}

#[test]
fn ids_belong_to_their_session() {
    let seen = written("clashing");
    assert_eq!(timed(&seen), SESSIONS);
    let starts = Vec::from_iter(seen.all("data:kernel").map(|row| row.start_ns));
    assert_eq!(starts[1] - starts[0], 100);
    assert_eq!((seen.unkept(), seen.findings.unsynced), Default::default());
}

#[test]
fn a_forked_child_goes_on_with_its_parents_session() {
    assert_eq!(timed(&written("forked")), [0, 1, 2, 6].map(|line| SESSIONS[line]));
}

#[test]
fn sessions_use_up_no_domains() {
    assert_eq!(written("many").count("data:index"), 4200);
}

#[test]
fn pypis_writer_writes_into_a_trace() {
    let write = |python: &mut Command, config: &str| {
        python.arg("-B").arg(repo("tests-c/recorder/writer.py")).arg(config);
        python.env("PYTHONPATH", dep("python-nvtx/python")).succeed();
    };
    let [recorded, configured] = [scratch(), scratch()];
    write(record(&recorded, &[]).arg("python3"), "");
    let config = format!("output={}", configured.path().display());
    write(command("python3").env("NVTXW3_LIBRARY", prefix("lib/libnvtxide.so.1")), &config);

    let expected = [
        "Mark 0 device:reset control #ff00ff00 0 0 in nic/queue 1",
        "PushPop 0 device:send 100 70 in nic/queue 1",
        "PushPop 1 device:copy 30 30 in nic/queue 1",
        "StartEnd 0 device:wait 100 100 in nic/queue 1",
        "StartEnd 0 device:retry 150 150 in nic/queue 1",
        "Counter 0 device:power 2500 0 0 in nic/queue 1",
    ];
    for folder in [recorded, configured] {
        let seen = Seen::of(&folder);
        assert_eq!(timed(&seen), expected);
        assert_eq!(seen.first("device:power").levels, ["power (nic/queue 1) 2.5 W"]);
    }
}
