//! JSON Lines and Parquet.

use super::{Recording, columns, documented, items, nvtxide, python_rows, sorted};
use nvtxide_tests::{Run, dep};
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
fn ids_lead_to_parents_in_a_thread_that_all_cores_read() {
    let recording = Recording::of_script("push run push steps distinct 150000 pop nest 3 mark m");
    recording.export("events.parquet");
    let rows = python_rows(
        &recording.folder,
        "import duckdb
rows = duckdb.sql('''select parent.name, count(*), count(distinct child.id)
    from 'events.parquet' child left join 'events.parquet' parent on child.parent_id = parent.id
    group by all order by all''').fetchall()",
    );
    let expected =
        json!([["level", 2, 2], ["run", 3, 3], ["steps", 150_000, 150_000], [null, 1, 1]]);
    assert_eq!(rows, expected);
}

#[test]
fn json_lines_of_a_thread_come_in_the_order_of_their_ends() {
    let lines = Recording::of_script("distinct 60000").command("export", "-o -").quietly();
    let names = lines.lines().map(|line| line.split('"').nth(7).unwrap().to_owned());
    assert!(names.eq((0..60_000).map(|number| format!("name {number}"))));
}

#[test]
fn pandas_and_pyarrow_read_a_partitioned_data_set() {
    let recording = Recording::of_ranks(&["push a pop", "push b nest 2 pop"]);
    let rows_in = |recording: &Recording, script: &str| {
        let packages = format!("import sys; sys.path.insert(0, {:?})", dep("data-frames/python"));
        let rows = "json.loads(events[['name', 'rank']].astype(object).to_json(orient='values'))";
        let script = format!("{packages}\n{script}\nimport json\nrows = {rows}");
        sorted(python_rows(&recording.folder, &script))
    };
    let rows_of = |script| rows_in(&recording, script);
    let pandas = "import pandas\nevents = pandas.read_parquet('events')";
    recording.command("export", "-o events --partitioned --rank 0-1").quietly();
    let ranked = json!([["a", 0], ["b", 1], ["level", 1], ["level", 1]]);
    assert_eq!(rows_of(pandas), ranked);
    let pyarrow =
        "import pyarrow.parquet\nevents = pyarrow.parquet.read_table('events').to_pandas()";
    assert_eq!(rows_of(pyarrow), ranked);

    recording.command("export", "-o events --partitioned").quietly();
    let with_launcher = rows_of(pandas);
    assert_eq!((items(&with_launcher).len(), &with_launcher[2]), (5, &json!(["launch", null])));

    let unranked = Recording::of_script("push a pop");
    unranked.command("export", "-o events --partitioned").quietly();
    assert_eq!(rows_in(&unranked, pandas), json!([["a", null]]));
}

#[test]
fn a_packed_file_is_small_and_every_verb_reads_it() {
    let recording = Recording::of_script("push run nest 60 repeat 100000 pop mark done");
    let packed = recording.export("run.nvtxide");
    assert!(packed.metadata().unwrap().len() < 3 * 100_000);
    for words in ["stats --tree", "slowest step", "export -o - --from 1ms --to 2ms"] {
        let (verb, flags) = words.split_once(' ').unwrap();
        let of_packed = nvtxide(verb).arg(&packed).args(flags.split(' ')).succeed().stdout;
        assert_eq!(of_packed, recording.command(verb, flags).succeed().stdout, "{words}");
    }
}

#[test]
fn duckdb_and_spark_agree_with_stats_on_a_partitioned_data_set() {
    let recording = Recording::of_ranks(&[
        "push step nest 1 nest 1 pop mark done",
        "thread push step distinct 20 pop",
        "push step pop push step nest 1 kill",
    ]);
    let export = || recording.command("export", "-o events --partitioned");
    for rank in ["0", "1", "2"] {
        export().args(["--rank", "mine"]).env("OMPI_COMM_WORLD_RANK", rank).quietly();
        assert!(recording.path(&format!("events/rank={rank}")).is_dir());
        assert!(!recording.path("events/rank=__HIVE_DEFAULT_PARTITION__").exists());
    }
    export().quietly();

    let stats = recording.stats("--by-rank --group none");
    let expected = sorted(columns(
        items(&stats["ranges"]),
        "domain name rank count total_ns self_ns min_ns max_ns",
    ));
    assert_eq!(items(&expected).len(), 2 + 21 + 2 + 1);
    std::fs::write(recording.path("summary.sql"), documented("sql").last().unwrap()).unwrap();
    let example = |word| documented("python").into_iter().find(|it| it.contains(word)).unwrap();
    let (duckdb, spark) = (example("import duckdb"), example("pyspark"));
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
