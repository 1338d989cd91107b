//! Traces of an hour-long job, with times that no test could take to record.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::ZlibDecoder;
use nvtxide_html::Viewer;
use nvtxide_reader::{Filter, Trace};
use nvtxide_stats::Grouping;
use nvtxide_writer::{Label, Name, ProcessInfo, Writer};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Steps of 100 ranges on another host. The calls have 53 names, and take from 10 to 600 µs.
/// One step stalls for a minute, and the last never ends.
fn job(ranges: u64) -> (TempDir, Trace) {
    let folder = tempfile::tempdir().unwrap();
    let process = ProcessInfo { pid: 7, host: "far", command: "job", ..ProcessInfo::default() };
    let mut writer = Writer::create(folder.path().join("job.nvtxide"), &process).unwrap();
    let thread = writer.add_thread(7, "");
    let names = Vec::from_iter((0..53).map(|number| format!("kernel {number}")));
    fn label(name: &str) -> Label<'_> {
        let name = Name::Text(name.as_bytes());
        Label { domain: 0, category: 0, color: None, name, layout: &[] }
    }
    let (mut random, mut ns) = (fastrand::Rng::with_seed(1), 0);
    for step in 0..ranges / 100 {
        writer.at(thread, ns).push(label("step"), None);
        for call in 0..99 {
            let is_stall = (step, call) == (12_345, 50);
            let name = if is_stall { "stall" } else { &names[random.usize(..53)] };
            ns += random.i64(500..4000);
            writer.at(thread, ns).push(label(name), None);
            ns += if is_stall { 60e9 } else { 1e4 * 60f64.powf(random.f64()) } as i64;
            writer.at(thread, ns).pop(0);
        }
        if step + 1 < ranges / 100 {
            writer.at(thread, ns).pop(0);
        }
    }
    writer.finish().unwrap();
    let trace = Trace::open(folder.path(), &Filter::default()).unwrap();
    (folder, trace)
}

/// The report in a trace's page.
fn exported(trace: &Trace, grouping: &Grouping) -> Value {
    let mut page = Vec::new();
    nvtxide_html::write(trace, &Filter::default(), grouping, &mut page, &|_| {}).unwrap();
    assert!(page.len() < 20_000_000);

    let page = String::from_utf8(page).unwrap();
    let (_, rest) = page.split_once(r#"id="report" type="text/plain">"#).unwrap();
    let packed = BASE64_STANDARD.decode(rest.split_once('<').unwrap().0).unwrap();
    serde_json::from_reader(ZlibDecoder::new(&packed[..])).unwrap()
}

#[test]
fn the_summary_has_the_greatest_range_however_late_its_name_comes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("job.nvtxide");
    let mut writer = Writer::create(path, &ProcessInfo::default()).unwrap();
    let thread = writer.add_thread(7, "");
    for number in 0..=300_000 {
        let name = format!("call {number}");
        writer.at(thread, 10 * number).push(Label::new(0, Name::Text(name.as_bytes())), None);
        writer.at(thread, 10 * number + if number == 300_000 { 900 } else { 5 }).pop(0);
    }
    writer.finish().unwrap();
    let trace = Trace::open(folder.path(), &Filter::default()).unwrap();
    let summary = &exported(&trace, &Grouping::None)["summaries"]["names"];
    let first = &summary["rows"][0]["name"];
    assert_eq!((first, &summary["omitted"]), (&json!("call 300000"), &json!(300_001 - 5000)));
}

#[test]
fn three_million_uneven_ranges_fit_into_a_page_unmerged() {
    let (_folder, trace) = job(3_000_000);
    let report = exported(&trace, &Grouping::Auto);
    let outline = &report["outline"];
    assert_eq!((&outline["ranges"], &outline["grain"]), (&json!(3_000_000), &json!(0)));
    assert!(outline["notes"].to_string().contains("may have lasted longer"), "{outline}");
}

#[test]
fn a_sample_shows_the_stall_before_the_trace_has_been_read() {
    let (_folder, trace) = job(4_500_000);
    let viewer = Viewer::new(trace, Filter::default(), Grouping::Auto);
    let ask = |question: Value| viewer.answer(question.to_string().as_bytes()).unwrap();
    let outline = || serde_json::from_slice::<Value>(&ask(json!({"ask": "outline"}))).unwrap();
    let sketch = outline();
    assert_eq!(sketch["isSketch"], true);

    let track = &sketch["processes"][0]["tracks"][0];
    let header = |from: u64, to: u64| {
        let (threads, grain) = ([&track["threadId"]], (to - from) / 1000);
        let tile = ask(json!({
            "ask": "tile", "threads": threads, "from": from, "to": to, "grain": grain, "query": ""
        }));
        let length = u32::from_le_bytes(tile[..4].try_into().unwrap()) as usize;
        serde_json::from_slice::<Value>(&tile[4..4 + length]).unwrap()
    };
    assert!(header(0, sketch["to"].as_u64().unwrap())["styles"].to_string().contains("stall"));
    let close_up = || header(50_000_000_000, 50_005_000_000)["tracks"][0]["nested"].clone();
    let sketched_close_up = close_up();

    viewer.prepare();
    let whole = outline();
    assert_eq!((&whole["isSketch"], &whole["ranges"]), (&json!(false), &json!(4_500_000)));
    assert_eq!((&whole["to"], &whole["processes"]), (&sketch["to"], &sketch["processes"]));
    assert_eq!(sketched_close_up, close_up());
    assert!(sketched_close_up[1].as_u64() > Some(10), "{sketched_close_up}");
}
