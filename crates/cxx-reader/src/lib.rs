//! The Rust half of `nvtxide/trace.hpp`. `trace.cpp` turns it into standard C++ types.

mod events;

use events::Cursor;
use nvtxide_reader::{Filter, RunChoice};
use nvtxide_stats::{Grouping, Query, Stats};
use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

#[cxx::bridge(namespace = "nvtxide_bridge")]
mod ffi {
    struct Selection<'a> {
        run: i32,
        from_ns: u64,
        to_ns: u64,
        domains: Vec<String>,
        ranks: &'a [u32],
    }

    enum Kind {
        Range,
        Mark,
        Counter,
    }

    /// An absent number is negative, and absent text is empty.
    struct Event<'a> {
        kind: Kind,
        name: &'a str,
        domain: &'a str,
        category: u32,
        category_name: &'a str,
        color: i64,
        start_ns: i64,
        end_ns: i64,
        self_ns: i64,
        depth: u32,
        cut: bool,
        pid: u32,
        tid: u32,
        thread: &'a str,
        host: &'a str,
        rank: i64,
    }

    struct RangeStats {
        name: String,
        domain: String,
        count: u64,
        /// Total, self, mean, median, p99, minimum and maximum.
        ns: [i64; 7],
    }

    struct Statistics {
        ranges: Vec<RangeStats>,
        unclosed: u64,
        strays: u64,
        losses: Vec<String>,
    }

    extern "Rust" {
        type Trace;
        fn own_recording() -> Result<Vec<u8>>;
        fn open(path: &[u8], selection: Selection<'_>) -> Result<Box<Trace>>;
        fn share(self: &Trace) -> Box<Trace>;
        fn run_count(self: &Trace) -> i32;
        fn stats(self: &Trace) -> Statistics;
        fn cursor(self: &Trace) -> Box<Cursor>;

        type Cursor;
        fn step(self: &mut Cursor, batch: Pin<&mut Batch>) -> Result<bool>;
    }

    // These are safe for any argument. They return errors because they allocate.
    unsafe extern "C++" {
        include!("batch.hpp");

        type Batch;
        fn add(self: Pin<&mut Batch>, event: &Event<'_>) -> Result<()>;
        fn add_null(self: Pin<&mut Batch>, key: &str) -> Result<()>;
        fn add_unsigned(self: Pin<&mut Batch>, key: &str, value: u64) -> Result<()>;
        fn add_signed(self: Pin<&mut Batch>, key: &str, value: i64) -> Result<()>;
        fn add_real(self: Pin<&mut Batch>, key: &str, value: f64) -> Result<()>;
        fn add_text(self: Pin<&mut Batch>, key: &str, value: &str) -> Result<()>;
    }
}

struct Trace(nvtxide_reader::Trace);

fn own_recording() -> Result<Vec<u8>, &'static str> {
    let file = nvtxide_reader::own_recording().ok_or(
        "this process has no recording: run it under `nvtxide record` or with NVTXIDE_OUTPUT, \
         and make an NVTX call first",
    )?;
    Ok(file.into_os_string().into_vec())
}

fn open(path: &[u8], selection: ffi::Selection<'_>) -> Result<Box<Trace>, nvtxide_reader::Error> {
    let filter = Filter {
        run: match selection.run {
            ..0 => RunChoice::All,
            0 => RunChoice::Latest,
            number => RunChoice::Number(number as usize),
        },
        from_ns: Some(selection.from_ns).filter(|&ns| ns > 0),
        to_ns: Some(selection.to_ns).filter(|&ns| ns < u64::MAX),
        domains: selection.domains,
        ranks: selection.ranks.into(),
    };
    Ok(Box::new(Trace(nvtxide_reader::Trace::open(OsStr::from_bytes(path), &filter)?)))
}

impl Trace {
    fn run_count(&self) -> i32 {
        self.0.run_count() as i32
    }

    fn share(&self) -> Box<Self> {
        Box::new(Self(self.0.clone()))
    }

    fn cursor(&self) -> Box<Cursor> {
        Box::new(Cursor(self.0.cursor()))
    }

    fn stats(&self) -> ffi::Statistics {
        let query = Query { grouping: Grouping::None, ..Query::default() };
        let stats = Stats::of(&self.0, &query, &|_| {});
        let ranges = stats.rows.iter().map(|row| {
            let ns = &row.durations;
            let mean = ns.mean().round() as u64;
            ffi::RangeStats {
                name: row.name.to_string(),
                domain: self.0.domain_name(row.domain).unwrap_or_default().into(),
                count: ns.count(),
                ns: [row.total_ns, row.self_ns, mean, ns.median(), ns.p99(), ns.min(), ns.max()]
                    .map(signed),
            }
        });
        ffi::Statistics {
            ranges: ranges.collect(),
            unclosed: stats.unclosed.iter().map(|open| open.count).sum(),
            strays: stats.findings.strays.iter().map(|stray| stray.count).sum(),
            losses: stats.findings.losses.iter().map(ToString::to_string).collect(),
        }
    }
}

/// `std::chrono` counts in signed numbers.
fn signed(ns: u64) -> i64 {
    ns.try_into().unwrap_or(i64::MAX)
}
