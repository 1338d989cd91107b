//! An input is a process's file of either version, without its padding. The bytes of its magic
//! number choose the filter and the output.
#![no_main]

mod files;

use files::zero_padded;
use nvtxide_export::{jsonl, parquet, perfetto, sqlite};
use nvtxide_reader::{Event, Filter, Kind, Trace, Visitor};
use nvtxide_stats::{Comparison, Query, Split, Stats};
use std::convert::Infallible;
use tempfile::NamedTempFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = NamedTempFile::with_suffix(".nvtxide").unwrap();
    std::fs::write(&file, files::process_file(input)).unwrap();
    let [output, from, to, domain] = zero_padded::<[u8; 4]>(input);
    let time = |choice: u8| (choice >= 128).then(|| 1 << (choice % 64));
    let domains = Vec::from_iter((domain >= 192).then(|| "default".to_owned()));
    let filter = Filter { from_ns: time(from), to_ns: time(to), domains, ..Filter::default() };
    let trace = Trace::open(file.path(), &filter).unwrap();

    let mut brackets = Brackets::default();
    let Ok(_) = trace.read(&mut brackets);
    // A preamble may lie about a range that outlasts the window.
    assert!(brackets.open == 0 || filter.to_ns.is_some());
    let events = count(&trace);
    trace.thread_states();
    count(&trace.refresh().unwrap().since(&trace));

    let out = NamedTempFile::new().unwrap();
    match output % 16 {
        0 => drop(parquet::write(&trace, parquet::Rows::All, out.as_file(), &|_| ()).unwrap()),
        1 => drop(sqlite::write(&trace, out.path(), &|_| ()).unwrap()),
        2..5 => drop(perfetto::write(&trace, out.as_file(), &|_| ()).unwrap()),
        5..8 => {
            let grouping = Default::default();
            nvtxide_html::write(&trace, &filter, &grouping, &mut out.as_file(), &|_| ()).unwrap();
        }
        8..10 => {
            jsonl::write(&trace, out.as_file(), &|_| ()).unwrap();
            let text = std::fs::read_to_string(&out).unwrap();
            let rows = text.lines().map(serde_json::from_str::<serde_json::Value>);
            assert_eq!(rows.map(Result::unwrap).count() as u64, events);
        }
        10..12 => check_packed(&trace, events, &input[input.len().saturating_sub(12)..]),
        choice => {
            let split = if choice > 13 { Split::Rank } else { Split::None };
            let query = Query { tree: choice % 2 == 0, split, ..Query::default() };
            let Stats { rows, totals, .. } = Stats::of(&trace, &query, &|_| ());
            assert_eq!(totals.ranges + totals.marks + totals.counter_samples, events);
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

/// A packed trace has the same events. With `edits`, it is refused or read without a panic.
fn check_packed(trace: &Trace, events: u64, edits: &[u8]) {
    let (file, mut packed) = (NamedTempFile::with_suffix(".nvtxide").unwrap(), Vec::new());
    let findings = trace.pack(&mut packed, &|_| ()).unwrap();
    std::fs::write(&file, &packed).unwrap();
    let again = count(&Trace::open(&file, &Filter::default()).unwrap());
    assert!(again == events || !findings.losses.is_empty() || trace.window_ns() != (0, u64::MAX));
    std::fs::write(&file, files::edited_pack(&packed, edits)).unwrap();
    if let Ok(edited) = Trace::open(&file, &Filter::default()) {
        count(&edited);
        count(&edited.window(1000, 100_000));
        edited.thread_states();
    }
}

fn count(trace: &Trace) -> u64 {
    let Ok((visitors, _)) = trace.read_parallel(Brackets::default);
    visitors.iter().map(|brackets| brackets.events).sum()
}

/// Checks what every exporter relies on.
#[derive(Default)]
struct Brackets {
    open: u64,
    events: u64,
}

impl Visitor for Brackets {
    type Error = Infallible;
    const SPLITS: bool = true;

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
