//! Small files that ask for much, and odd ones, through the command.

use super::*;
use nvtxide_format::token::Number;
use nvtxide_tests::{Ran, Run, command, prefix, scratch};
use std::iter::repeat_n;
use tempfile::TempDir;

const MEGABYTE: u32 = 1;
const OUTPUTS: [&str; 7] = [
    "stats",
    "stats --tree --by-rank --format json",
    "export -o out.jsonl",
    "export -o out.pftrace",
    "export -o out.html",
    "export -o out.parquet",
    "export -o out.sqlite",
];

/// With a thread, and a registered string of a megabyte.
fn forged() -> Forged {
    let mut file = Forged::default();
    file.define(Subject::String, 0, MEGABYTE.into(), &[b'x'; 1 << 20]);
    file.begin_block(1, 0);
    file
}

fn folder_of(file: &Forged) -> TempDir {
    let folder = scratch();
    file.write(&folder.path().join("one.nvtxide"));
    folder
}

/// Runs with the memory that the docs promise, and on one core, since each has buffers of its own.
fn nvtxide(folder: &TempDir, words: &str) -> Ran {
    let core = "$(taskset -cp $$ | grep -o '[0-9]*$')";
    let script = format!("ulimit -d 500000; ulimit -t 20; exec taskset -c {core} \"$0\" {words} .");
    command("sh").current_dir(folder).args(["-c", &script]).arg(prefix("bin/nvtxide")).finish()
}

fn report_in_page(folder: &TempDir) -> serde_json::Value {
    let script = r#"import base64, re, sys, zlib
packed = re.search('id="report"[^>]*>([^<]*)', open("out.html", encoding="utf-8").read())[1]
sys.stdout.buffer.write(zlib.decompress(base64.b64decode(packed)))"#;
    let report = command("python3").current_dir(folder).args(["-c", script]).quietly();
    serde_json::from_str(&report).unwrap()
}

#[track_caller]
fn every_output_says(folder: &TempDir, status: i32, message: &str) {
    for words in OUTPUTS {
        let Ran { status: ended, stderr, .. } = nvtxide(folder, words);
        assert!(
            ended.code() == Some(status) && stderr.contains(message),
            "{words}: {ended} {stderr}"
        );
    }
}

#[test]
fn a_payload_that_repeats_a_long_string_without_end_is_left_out() {
    let mut file = forged();
    let key = [Token::Key(MEGABYTE), Token::Null];
    let payloads = [
        (Token::List, vec![Token::String(MEGABYTE); 10_000]),
        (Token::Fields, repeat_n(key, 2000).flatten().collect()),
    ];
    for (group, items) in payloads {
        file.payload(1, [group].into_iter().chain(items).chain([Token::End]));
        let mark = after(1, Action::Mark, NameRef::None);
        file.event(1, record::Event { payload: Payload::Attached, ..mark });
    }
    let folder = folder_of(&file);
    every_output_says(&folder, 0, "holds a payload that is damaged or too large");
    let rows = std::fs::read_to_string(folder.path().join("out.jsonl")).unwrap();
    assert!(rows.lines().count() == 2 && rows.contains("xx_2000\":null"));
}

#[test]
fn a_long_string_is_not_copied_for_each_of_its_uses() {
    let mut file = forged();
    for id in 0..2000 {
        file.define(Subject::ResourceByString, 0, id, &MEGABYTE.to_le_bytes());
    }
    let numbers = repeat_n(Token::Number(Number::unsigned(1)), 2000);
    file.payload(1, [Token::List].into_iter().chain(numbers).chain([Token::End]));
    let sample = after(1, Action::Counter, NameRef::String(MEGABYTE));
    file.event(1, record::Event { payload: Payload::Attached, ..sample });
    let folder = folder_of(&file);
    every_output_says(&folder, 0, "");
    assert!(folder.path().join("out.pftrace").metadata().unwrap().len() < 2 << 20);
    let drawn = &report_in_page(&folder)["outline"]["processes"][0]["counters"][0];
    assert_eq!(drawn["high"], 1.0, "an array of counters is drawn");

    let mut file = forged();
    for serial in 0..2000 {
        file.note(1, Note::Thread { serial, owner: 0, tid: 1, pthread: 0 });
        file.event(1, after(1, Action::Push, NameRef::String(MEGABYTE)));
        (0..2).for_each(|_| file.event(1, after(1, Action::Pop, NameRef::None)));
    }
    let ran = nvtxide(&folder_of(&file), "stats");
    assert!(ran.status.success() && ran.stdout.contains("and 1950 more"), "{ran:?}");
}

#[test]
fn ranges_that_only_open_are_exported_as_they_come() {
    let mut file = forged();
    file.define(Subject::Category, 1, 0, &[b'c'; 1 << 20]);
    let push = record::Event { category: 1, ..after(1, Action::Push, NameRef::None) };
    (0..600).for_each(|_| file.event(1, push));
    let ran = nvtxide(&folder_of(&file), "export --format pftrace -o /dev/null");
    assert!(ran.status.success(), "{ran:?}");
}

#[test]
fn terabytes_of_nothing_are_skipped() {
    let mut file = forged();
    file.event(1, after(1, Action::Push, NameRef::None));
    let folder = folder_of(&file);
    File::options()
        .write(true)
        .open(folder.path().join("one.nvtxide"))
        .unwrap()
        .set_len(15 << 40)
        .unwrap();
    let ran = nvtxide(&folder, "stats");
    assert!(ran.stdout.contains("\"(unnamed)\" on thread 1"), "{ran:?}");
}

#[test]
fn a_file_that_is_empty_or_no_trace_is_named_and_a_newer_one_refused() {
    let folder = folder_of(&forged());
    let other = folder.path().join("other.nvtxide");
    let mut newer = FileHeader { magic: MAGIC, version: 3, ..FileHeader::zeroed() };
    newer.checksum = newer.expected_checksum();
    let refusal = "other.nvtxide has format version 3: a newer nvtxide";
    for (bytes, status, message) in [
        (&b""[..], 0, "other.nvtxide: the file is empty"),
        (&[0xff; 300_000], 0, "other.nvtxide: the header is damaged"),
        (&bytemuck::bytes_of(&newer)[..12], 0, "other.nvtxide: the header is damaged"),
        (bytemuck::bytes_of(&newer), 2, refusal),
    ] {
        std::fs::write(&other, bytes).unwrap();
        every_output_says(&folder, status, message);
    }
}
