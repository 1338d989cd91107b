//! JSON Lines and Parquet.

use super::{Recording, columns, documented, items, python_rows, sorted};
use nvtxide_tests::Run;
use serde_json::{Value, json};

fn parquet_events(recording: &Recording) -> Value {
    recording.export("events.parquet");
    python_rows(
        &recording.folder,
        "import duckdb, json
table = duckdb.sql(\"from 'events.parquet' order by start_ns, depth\")
rows = [dict(zip(table.columns, row)) for row in table.fetchall()]
for row in rows: row['payload'] = json.loads(row['payload'] or 'null')",
    )
}

#[test]
fn json_lines_holds_every_event() {
    let events = Recording::of_every_kind().events("");
    let green = 0xff76b900_u32;
    assert_eq!(
        columns(
            &events,
            "kind style name domain category category_name color payload depth thread"
        ),
        json!([
            ["range", "push_pop", "step", null, 0, null, null, null, 0, "main"],
            ["range", "push_pop", "layer", null, 1, "compute", green, 0, 1, "main"],
            ["range", "push_pop", "layer", null, 1, "compute", green, 1, 1, "main"],
            ["range", "push_pop", "layer", null, 1, "compute", green, 2, 1, "main"],
            ["range", "push_pop", "exchange", "net", 1, "wire", null, null, 0, "main"],
            ["range", "push_pop", "send", "net", 0, null, null, {"bytes": 4096, "peer": 3}, 1, "main"],
            ["mark", null, "sent", "net", 9, null, null, null, 1, "main"],
            ["range", "start_end", "first request", null, 0, null, null, null, 0, "main"],
            ["range", "start_end", "second request", null, 0, null, null, null, 0, "main"],
            ["range", "push_pop", "wide", null, 0, null, null, null, 0, "worker"],
            ["mark", null, "ullValue", null, 0, null, null, u64::MAX, 0, "main"],
            ["mark", null, "llValue", null, 0, null, null, -5_000_000_000_i64, 0, "main"],
            ["mark", null, "dValue", null, 0, null, null, 2.5, 0, "main"],
            ["mark", null, "uiValue", null, 0, null, null, 4_000_000_000_u32, 0, "main"],
            ["mark", null, "iValue", null, 0, null, null, -7, 0, "main"],
            ["mark", null, "fValue", null, 0, null, null, 0.25, 0, "main"],
            ["counter", null, "queued", "net", 0, null, null, 3, 0, "main"],
            ["counter", null, "queued", "net", 0, null, null, 5, 0, "main"],
            ["counter", null, "loss", "net", 0, null, null, 0.5, 0, "main"],
            ["range", "start_end", "never ended", null, 0, null, null, null, 0, "main"],
            ["range", "push_pop", "never popped", null, 0, null, null, null, 0, "main"],
            ["mark", null, "last", null, 0, null, null, null, 1, "main"],
        ])
    );
    let unclosed = events.iter().filter(|event| event["end_ns"].is_null());
    assert_eq!(columns(unclosed, "name"), json!([["never ended"], ["never popped"]]));
    assert_eq!(events[8]["end_tid"], events[9]["tid"]);
}

#[test]
fn parquet_has_the_rows_of_json_lines() {
    let recording = Recording::of_every_kind();
    assert_eq!(items(&parquet_events(&recording)), recording.events(""));
}

#[test]
fn parquet_keeps_many_names_from_many_threads() {
    let recording = Recording::of_script("thread thread distinct 300000");
    recording.export("events.parquet");
    let rows = python_rows(
        &recording.folder,
        "import duckdb
rows = duckdb.sql(\"select count(*), count(distinct name), count(distinct tid), sum(name[6:]::bigint) from 'events.parquet'\").fetchall()",
    );
    assert_eq!(rows, json!([[1_200_000, 300_000, 4, 2 * 300_000 * 299_999_u64]]));
}

#[test]
fn duckdb_and_spark_agree_with_stats_on_a_partitioned_data_set() {
    let recording = Recording::of_ranks(&[
        "push step nest 5 pop mark done",
        "thread push step distinct 20 pop",
        "push step pop push step nest 2 kill",
    ]);
    let export = || recording.command("export", "-o events --partitioned");
    for rank in ["0", "1", "2"] {
        export().args(["--rank", "mine"]).env("OMPI_COMM_WORLD_RANK", rank).quietly();
        assert!(recording.path(&format!("events/rank={rank}")).is_dir());
        assert!(!recording.path("events/rank=__HIVE_DEFAULT_PARTITION__").exists());
    }
    export().quietly();

    let stats = recording.stats("--by-rank");
    let expected = sorted(columns(
        items(&stats["ranges"]),
        "domain name rank count total_ns self_ns min_ns max_ns",
    ));
    assert_eq!(items(&expected).len(), 2 + 21 + 2 + 1);
    std::fs::write(recording.path("summary.sql"), documented("sql").last().unwrap()).unwrap();
    let [duckdb, spark] = documented("python").try_into().unwrap();
    assert_eq!(sorted(python_rows(&recording.folder, &duckdb)), expected);
    assert_eq!(sorted(python_rows(&recording.folder, &spark)), expected);

    let other = Recording::of_script("push other pop");
    let mixing = other.command("export", "--partitioned -o").arg(recording.path("events")).finish();
    assert!(
        mixing.status.code() == Some(2) && mixing.stderr.contains("another trace"),
        "{mixing:?}"
    );
    assert_eq!(sorted(python_rows(&recording.folder, &duckdb)), expected);
}
