//! What `nvtxide view` and an exported page make of large traces.

use super::reading::{export, record};
use crate::programs::{Programs, on_disk};
use crate::table::{Table, Target, Unit};
use crate::view_server::Server;
use nvtxide_tests::{Build, Nvtx};
use serde_json::json;
use std::time::Instant;

const SERVED_RANGES: u64 = 100_000_000;
const EXPORTED_RANGES: u64 = 3_000_000;
/// A page of 1,920 pixels asks for a tile of about this many grains.
const GRAINS: u64 = 1800;

pub fn run(programs: &Programs, table: &mut Table) {
    let program = Build::new("benches/training.c", Nvtx::Nvidia).program(programs.folder());
    let folder = on_disk();
    let folder = folder.path();

    record(&program, EXPORTED_RANGES, folder);
    export(folder, "html");
    let bytes = folder.join("export.html").metadata().unwrap().len();
    table.limit(Unit::Bytes, "A page of 3 million ranges", bytes as f64, 20e6);

    record(&program, SERVED_RANGES, folder);
    let began = Instant::now();
    let server = Server::start(folder);
    let outline = server.outline();
    let [first, last] = ["from", "to"].map(|edge| outline[edge].as_u64().unwrap());
    let thread = &outline["processes"][0]["tracks"][0]["threadId"];
    let show = |from: u64, length: u64| {
        let (to, grain) = (from + length, (length / GRAINS).max(1));
        let view = json!({"ask": "tile", "threads": [thread], "from": from, "to": to, "grain": grain, "query": ""});
        let began = Instant::now();
        server.ask(&view);
        began.elapsed().as_nanos() as f64
    };
    show(first, last - first);
    let opening_ns = began.elapsed().as_nanos() as f64;
    table.limit(Unit::Nanoseconds, "Opening 100 million ranges", opening_ns, 2e9);
    server.wait_until_read();
    assert_eq!(server.outline()["ranges"], SERVED_RANGES);
    let (whole_ns, first_picture) = (began.elapsed().as_nanos() as f64, ("opening", opening_ns));
    table.time("Until every range has been read", whole_ns, first_picture, Target::None);

    let lengths = std::iter::successors(Some(last - first), |length| Some(length / 3 * 2));
    let zooms = lengths.take_while(|&length| length > 20);
    let slowest_ns = zooms.map(|it| show(first + (last - first - it) / 3, it)).fold(0.0, f64::max);
    table.limit(Unit::Nanoseconds, "The slowest zoom, down to 20 ns", slowest_ns, 100e6);

    server.ask(&json!({"ask": "summary", "table": "names"}));
    server.ask(&json!({"ask": "search", "query": "attention"}));
    table.limit(Unit::Bytes, "Memory, with a summary and a search", server.peak_memory(), 500e6);
}
