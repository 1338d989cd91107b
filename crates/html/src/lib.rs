//! Writes a trace as one self-contained page: a sortable summary and a zoomable timeline.
#![forbid(unsafe_code)]

mod data;
mod notes;
mod page;
mod samples;
mod spans;
mod text;
mod timeline;

use nvtxide_reader::{Filter, Findings, Trace};
use nvtxide_stats::{Query, Stats};
use std::io::{self, Write};
use timeline::Timeline;

/// No page is larger than this, whatever the trace holds.
const LARGEST_PAGE: usize = 19_000_000;

/// `filter` is the one that `trace` was opened with. `progress` is told of bytes read.
pub fn write(
    trace: &Trace,
    filter: &Filter,
    out: &mut dyn Write,
    progress: &(dyn Fn(u64) + Sync),
) -> io::Result<Findings> {
    let mut timeline = Timeline::new(progress);
    let stats = std::thread::scope(|scope| {
        let query = Query { is_bounded: true, ..Query::default() };
        let stats = scope.spawn(move || Stats::of(trace, &query, &|_| {}));
        let Ok(_) = trace.read(&mut timeline);
        stats.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    timeline.merge();
    loop {
        let page = page::with_data(&data::Report::new(trace, filter, &stats, &timeline))?;
        if page.len() <= LARGEST_PAGE {
            out.write_all(page.as_bytes())?;
            return Ok(stats.findings);
        }
        timeline.shrink();
    }
}
