use super::{Recording, SCRIPTED, columns, items, perfetto_rows, python_rows};
use nvtxide_tests::{Run, sqlite_rows};
use serde_json::{Value, json};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// In the order of their bytes.
const NAMES: [&[u8]; 10] = [
    b"\x1b[2J\x1b]0;title\x07",
    b" +1",
    b"\"quoted\", 'too'); DROP TABLE NVTX_EVENTS; --",
    b"</script><img src=x> | `code` [link](x) @all \\",
    b"=HYPERLINK(\"x\")",
    b"@SUM(1)",
    b"a;=1+1",
    b"bad \xff\xfe bytes",
    b"line\r\n=break",
    "\u{9b}31m \u{202e}reversed".as_bytes(),
];

/// Each name is a closed range and an unclosed one, so that notes show it too.
fn recording() -> Recording {
    let script = NAMES.into_iter().flat_map(|name| [&b"push"[..], name, b"pop", b"push", name]);
    Recording::of(&*SCRIPTED, script.map(OsStr::from_bytes))
}

#[test]
fn no_text_can_steer_a_terminal() {
    let recording = recording();
    let mut outputs =
        vec![recording.summary.clone(), recording.command("export", "-o -").quietly()];
    for format in ["table", "csv", "json", "markdown"] {
        for (verb, flags) in [("stats", ""), ("stats", "--tree"), ("stacks", ""), ("diff", "trace")]
        {
            let ran = recording.command(verb, flags).args(["--format", format]).succeed();
            outputs.push(ran.stdout + &ran.stderr);
        }
    }
    for output in outputs {
        assert!(
            output.contains("reversed") && output.contains("bad \u{fffd}\u{fffd} bytes"),
            "{output}"
        );
        assert!(
            !output.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'),
            "{output:?}"
        );
    }
}

#[test]
fn no_csv_cell_is_a_formula() {
    let recording = recording();
    let csv = recording.command("stats", "--format csv --sort name").succeed().stdout;
    std::fs::write(recording.path("stats.csv"), csv).unwrap();
    let names = python_rows(
        &recording.folder,
        "import csv\nrows = [row['name'] for row in csv.DictReader(open('stats.csv', encoding='utf-8'))]",
    );
    assert_eq!(
        names,
        json!([
            "\\u{1b}[2J\\u{1b}]0;title\\u{7}",
            "' +1",
            "\"quoted\", 'too'); DROP TABLE NVTX_EVENTS;' --",
            "</script><img src=x> | `code` [link](x) @all \\",
            "'=HYPERLINK(\"x\")",
            "'@SUM(1)",
            "a;'=1+1",
            "bad \u{fffd}\u{fffd} bytes",
            "line\\r\n'=break",
            "\\u{9b}31m \\u{202e}reversed",
        ])
    );
}

#[test]
fn markdown_keeps_each_name_in_one_code_span() {
    let markdown = recording().command("diff", "trace --format markdown").succeed().stdout;
    let rows = Vec::from_iter(markdown.lines().skip(2).take_while(|line| !line.is_empty()));
    assert_eq!(rows.len(), NAMES.len());
    for row in rows {
        let name = row.split('|').nth(7).unwrap().trim();
        assert!(
            name.starts_with('`') && name.ends_with('`') && row.matches('`').count() == 2,
            "{row}"
        );
        assert!(row.matches('|').count() == 8 && !row.contains('<'), "{row}");
    }
}

#[test]
fn data_formats_keep_names_exactly() {
    let recording = recording();
    let expected = Value::from_iter(NAMES.map(|name| json!([String::from_utf8_lossy(name)])));
    assert_eq!(columns(recording.events("").iter().step_by(2), "name"), expected);
    assert_eq!(columns(items(&recording.stats("--sort name")["ranges"]), "name"), expected);
    assert!(!recording.command("export", "-o -").quietly().contains("</script>"));

    let query = "select text from NVTX_EVENTS where end order by start";
    assert_eq!(sqlite_rows(&recording.export("names.sqlite"), query), expected);
    let query = "select name from slice where dur >= 0 order by ts";
    assert_eq!(perfetto_rows(&recording.export("names.pftrace"), [query])[0], expected);
    recording.export("names.parquet");
    let script = "import duckdb\nrows = duckdb.sql(\"select name from 'names.parquet' where end_ns is not null order by start_ns\").fetchall()";
    assert_eq!(python_rows(&recording.folder, script), expected);
}
