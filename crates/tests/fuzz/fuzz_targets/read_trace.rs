//! An input is a process's file without its padding. It gets valid checksums, so that every change
//! to it reaches the decoder. The bytes of its magic number choose the filter and the output.
#![no_main]

use nvtxide_export::{jsonl, parquet, perfetto, sqlite};
use nvtxide_format::v1::file::{BlockHeader, FileHeader, MAGIC, VERSION, block_offset};
use nvtxide_reader::{Event, Filter, Kind, Trace, Visitor};
use nvtxide_stats::{Comparison, Query, Split, Stats};
use std::convert::Infallible;
use std::fs::File;
use std::os::unix::fs::FileExt;
use tempfile::NamedTempFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = NamedTempFile::with_suffix(".nvtxide").unwrap();
    write_trace(input, file.as_file());
    let [output, from, to, domain] = zero_padded::<[u8; 4]>(input);
    let time = |choice: u8| (choice >= 128).then(|| 1 << (choice % 64));
    let domains = Vec::from_iter((domain >= 192).then(|| "default".to_owned()));
    let filter = Filter { from_ns: time(from), to_ns: time(to), domains, ranks: Vec::new() };
    let trace = Trace::open(file.path(), &filter).unwrap();

    let mut brackets = Brackets::default();
    let Ok(_) = trace.read(&mut brackets);
    assert_eq!(brackets.open, 0);

    let out = NamedTempFile::new().unwrap();
    match output % 16 {
        0 => drop(parquet::write(&trace, parquet::Rows::All, out.as_file(), &|_| ()).unwrap()),
        1 => drop(sqlite::write(&trace, out.path(), &|_| ()).unwrap()),
        2..5 => drop(perfetto::write(&trace, out.as_file(), &|_| ()).unwrap()),
        5..8 => drop(nvtxide_html::write(&trace, &filter, &mut out.as_file(), &|_| ()).unwrap()),
        8..10 => {
            jsonl::write(&trace, out.as_file(), &|_| ()).unwrap();
            let text = std::fs::read_to_string(&out).unwrap();
            let rows = text.lines().map(serde_json::from_str::<serde_json::Value>);
            assert_eq!(rows.map(Result::unwrap).count() as u64, brackets.events);
        }
        choice => {
            let split = if choice > 12 { Split::Rank } else { Split::None };
            let query = Query { tree: choice % 2 == 0, split, ..Query::default() };
            let Stats { rows, totals, .. } = Stats::of(&trace, &query, &|_| ());
            assert_eq!(totals.ranges + totals.marks + totals.counter_samples, brackets.events);
            for row in &rows {
                let ns = &row.durations;
                assert!([ns.min(), ns.median(), ns.p99(), ns.max()].is_sorted());
                assert!(row.self_ns <= ns.total());
            }
            if !query.tree {
                Comparison::of([&trace; 2], &query, None, &|_| ());
            }
        }
    }
});

fn zero_padded<T: bytemuck::Pod>(bytes: &[u8]) -> T {
    let mut value = T::zeroed();
    bytemuck::bytes_of_mut(&mut value).iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
    value
}

/// A block runs up to the next one's magic number, so records may grow and shrink freely.
fn write_trace(input: &[u8], file: &File) {
    let starts = (0..input.len()).filter(|&at| input[at..].starts_with(&BlockHeader::MAGIC));
    let edges = Vec::from_iter(starts.chain([input.len()]));
    let mut header =
        FileHeader { magic: MAGIC, version: VERSION, ..zero_padded(&input[..edges[0]]) };
    header.checksum = header.expected_checksum();
    file.write_all_at(bytemuck::bytes_of(&header), 0).unwrap();

    for (slot, edges) in (0..).zip(edges.windows(2)) {
        let block = &input[edges[0]..edges[1]];
        let records = block.get(size_of::<BlockHeader>()..).unwrap_or_default();
        let mut header: BlockHeader = zero_padded(block);
        header.extent = u64::from(header.sequence()) << 32 | records.len() as u64;
        if header.checksum != 0 {
            header.checksum = header.checksum_of(records);
        }
        let bytes = [bytemuck::bytes_of(&header), records].concat();
        file.write_all_at(&bytes, block_offset(slot)).unwrap();
    }
}

/// Checks what every exporter relies on.
#[derive(Default)]
struct Brackets {
    open: u64,
    events: u64,
}

impl Visitor for Brackets {
    type Error = Infallible;

    fn begin(&mut self, _range: &Event<'_>) -> Result<(), Infallible> {
        self.open += 1;
        Ok(())
    }

    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        self.open = self.open.checked_sub((event.kind == Kind::PushPop).into()).unwrap();
        self.events += 1;
        assert!(event.self_ns <= event.duration_ns().unwrap_or(0));
        assert!(event.end_ns.unwrap_or(event.start_ns) <= i64::MAX as u64);
        Ok(())
    }
}
