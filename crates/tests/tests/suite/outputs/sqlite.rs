use super::{EVERY_KIND, Recording, columns, documented, items};
use nvtxide_tests::{Run, command, dep, nsys, sqlite_rows};
use serde_json::json;
use std::path::Path;

/// nsys gives ranges that never end a made-up end.
const CLOSED: &str = "coalesce(text, '') not like 'never %'";

/// The chosen columns of one of nsys's own reports, sorted.
fn report(database: &Path, name: &str, titles: &[&str]) -> Vec<Vec<String>> {
    let mut stats = command(dep("nsys/bin/nsys"));
    let csv = stats
        .args(["stats", "-q", "--format=csv", "--report", name])
        .arg(database)
        .succeed()
        .stdout;
    let mut lines = csv.lines().filter(|line| line.contains(',') && !line.contains("never"));
    let header = Vec::from_iter(lines.next().unwrap_or_else(|| panic!("{csv}")).split(','));
    let cell = |line: &str, title| {
        line.split(',').nth(header.iter().position(|known| known == title)?).map(str::to_owned)
    };
    let mut rows = Vec::from_iter(
        lines.map(|line| titles.iter().map(|title| cell(line, title).unwrap()).collect()),
    );
    rows.sort();
    rows
}

#[test]
fn queries_and_reports_give_what_they_give_on_nsys() {
    let recording = Recording::of_every_kind();
    let ours = recording.export("ours.sqlite");
    nsys(&recording.path("report")).arg(&*EVERY_KIND).succeed();
    let theirs = recording.path("theirs.sqlite");
    let mut export = command(dep("nsys/bin/nsys"));
    export.args(["export", "--type=sqlite", "--include-json=true", "-o"]).arg(&theirs);
    export.arg(recording.path("report.nsys-rep")).succeed();

    let tables = [
        "NVTX_EVENTS",
        "StringIds",
        "ThreadNames",
        "PROCESSES",
        "TARGET_INFO_SESSION_START_TIME",
        "ENUM_NSYS_EVENT_TYPE",
    ];
    let layouts = tables.map(|table| format!("select * from pragma_table_info('{table}')"));
    let contents = [
        format!(
            "select eventType, text, value, category, color, domainId, end is null, rangeId is null,
                endGlobalTid is null, globalTid >> 48, globalTid >> 24 & 0xffffff = globalTid & 0xffffff,
                uint64Value, int64Value, doubleValue, uint32Value, int32Value, floatValue, jsonText
             from NVTX_EVENTS left join StringIds on textId = id where {CLOSED} order by 1, 2, 3, start"
        ),
        format!(
            "select e.text, s.value from NVTX_EVENTS e join ThreadNames t on t.globalTid = coalesce(endGlobalTid, e.globalTid)
             join StringIds s on s.id = nameId where eventType = 60 and endGlobalTid and {CLOSED}"
        ),
        format!(
            "select e.text, c.text, label from (select * from NVTX_EVENTS where {CLOSED}) e
             join NVTX_EVENTS c on c.eventType = 33 and (c.category, c.domainId) = (e.category, e.domainId)
             join ENUM_NSYS_EVENT_TYPE on id = e.eventType order by 1, 2"
        ),
    ];
    for query in layouts.iter().chain(&contents) {
        let expected = sqlite_rows(&theirs, query);
        assert!(!items(&expected).is_empty(), "{query}");
        assert_eq!(sqlite_rows(&ours, query), expected, "{query}");
    }
    for (name, titles) in [
        ("nvtx_sum", ["Range", "Style", "Instances"]),
        ("nvtx_pushpop_trace", ["NameTree", "Lvl", "NumChild"]),
    ] {
        let expected = report(&theirs, name, &titles);
        assert_eq!(expected.len(), 7, "{name}");
        assert_eq!(report(&ours, name, &titles), expected, "{name}");
    }
    assert_eq!(
        sqlite_rows(&ours, "select name, value from NVTXIDE_COUNTERS order by start"),
        json!([["queued", 3], ["queued", 5], ["loss", 0.5]])
    );
}

#[test]
fn the_documented_query_agrees_with_stats() {
    let recording =
        Recording::of_script("push open thread distinct 5000 nest 1 took span 100 5000 mark done");
    let database = recording.export("trace.sqlite");
    let expected = columns(
        items(&recording.stats("--sort name --group none")["ranges"]),
        "name count total_ns",
    );
    assert_eq!(items(&expected).len(), 5002);
    assert!(sqlite_rows(&database, &documented("sql")[0]) == expected);
}

#[test]
fn equal_pids_stay_apart() {
    let recording = Recording::of_ranks(&["mark first exec mark second"]);
    let query = "select count(distinct globalPid), count(distinct pid), count(*) from NVTX_EVENTS
        join PROCESSES on globalPid = globalTid >> 24 << 24 join NVTXIDE_RANKS using (globalPid) where rank = 0";
    assert_eq!(sqlite_rows(&recording.export("trace.sqlite"), query), json!([[2, 1, 2]]));
}
