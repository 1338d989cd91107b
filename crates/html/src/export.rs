//! Writes a trace as one page. It holds every event if they fit, and else merges the shortest.

use crate::buffer::Detail;
use crate::collector::{Cancelled, Collector, Options};
use crate::extent::Extent;
use crate::outline::{Outline, Sources};
use crate::picture::{Frame, Patch, Picture};
use crate::summary::{self, Figures, Summary, Table};
use crate::timeline::Timeline;
use crate::{page, tile};
use nvtxide_reader::{Event, Filter, Findings, ThreadId, Trace, Visitor};
use nvtxide_stats::Grouping;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

/// No page is larger than this, whatever the trace holds.
const LARGEST_PAGE: usize = 19_900_000;
/// More events than this never fit, so it is no use to hold them all in memory first.
const MOST_WHOLE_EVENTS: u64 = 5_000_000;
/// A page that fits takes no more, unless its names are all but equal.
const MEMORY_FOR_WHOLE_EVENTS: usize = 240 << 20;
const MEMORY_FOR_MERGED_EVENTS: usize = 100 << 20;

/// By thread, the starts of the calls that rows of the summary lead to. They are never merged.
type KeptCalls = HashMap<ThreadId, Vec<u64>>;

#[derive(Serialize)]
struct Report {
    outline: Outline,
    summaries: BTreeMap<Table, Summary>,
}

/// `filter` is the one that `trace` was opened with. `progress` is told of bytes read.
pub fn write(
    trace: &Trace,
    filter: &Filter,
    grouping: &Grouping,
    out: &mut dyn Write,
    progress: &(dyn Fn(u64) + Sync),
) -> io::Result<Findings> {
    let mut tables = vec![(Table::Names, summary::figures(trace, Table::Names, grouping, None))];
    let (totals, groups) = (tables[0].1.stats.totals, tables[0].1.stats.groups.clone());
    let has_ranks = trace.processes().iter().any(|process| process.rank.is_some());
    for table in [Table::Tree].into_iter().chain(has_ranks.then_some(Table::Ranks)) {
        tables.push((table, summary::figures(trace, table, grouping, Some(groups.clone()))));
    }
    let kept_ns = kept_calls(&tables);

    let options = Options { groups: Some(&groups), kept_ns: Some(&kept_ns), ..Options::default() };
    let events = totals.ranges + totals.marks + totals.counter_samples;
    let may_fit = events <= MOST_WHOLE_EVENTS;
    let mut reader = BoundedCollector {
        collector: Collector::new(options),
        coarsener: Coarsener { grain_ns: 0, kept_ns: &kept_ns },
        most_bytes: if may_fit { MEMORY_FOR_WHOLE_EVENTS } else { MEMORY_FOR_MERGED_EVENTS },
        progress,
    };
    let findings = trace.read(&mut reader).expect("nothing cancels an export");
    let (mut timeline, mut coarsener) = (reader.collector.finish(), reader.coarsener);

    let extent = Extent::of(trace, &timeline);
    let frame = Frame { from_ns: extent.from_ns, to_ns: extent.to_ns, grain_ns: 0 };
    loop {
        let page = {
            let patch = Patch::NONE;
            let picture = |it| Picture::new(it, &patch, frame, extent.end_of(&it.thread));
            let pictures = Vec::from_iter(timeline.threads.values().map(picture));
            let (timeline, findings, extent) = (&timeline, &findings, &extent);
            let mut outline =
                Sources { trace, filter, timeline, findings, extent }.outline(&pictures);
            outline.grain = coarsener.grain_ns;
            let summary =
                |(table, figures): &(_, _)| (*table, Summary::new(trace, figures, timeline));
            let summaries = tables.iter().map(summary).collect();
            let report = crate::json(&Report { outline, summaries });
            page::exported(&report, &tile::encode(&pictures, frame))?
        };
        if page.len() <= LARGEST_PAGE {
            out.write_all(page.as_bytes())?;
            return Ok(findings);
        }
        let share = 0.9 * LARGEST_PAGE as f64 / page.len() as f64;
        let goal = (timeline.bytes() as f64 * share) as usize;
        coarsener.shrink(&mut timeline, goal);
    }
}

fn kept_calls(tables: &[(Table, Figures)]) -> KeptCalls {
    let mut kept_ns = KeptCalls::new();
    let rows = tables.iter().flat_map(|(_, figures)| &figures.stats.rows);
    for (thread, start_ns) in rows.filter_map(|row| row.longest) {
        kept_ns.entry(thread).or_default().push(start_ns);
    }
    kept_ns.values_mut().for_each(|starts| starts.sort_unstable());
    kept_ns
}

struct Coarsener<'a> {
    grain_ns: u64,
    kept_ns: &'a KeptCalls,
}

impl Coarsener<'_> {
    /// Brings a timeline's memory down to `goal`, and returns what it then takes.
    #[cold]
    fn shrink(&mut self, timeline: &mut Timeline, goal: usize) -> usize {
        loop {
            if self.grain_ns == u64::MAX {
                timeline.drop_half_the_threads();
            }
            self.grain_ns = self.grain_ns.saturating_mul(2).max(32);
            timeline.merge(self.grain_ns, self.kept_ns);
            let bytes = timeline.bytes();
            if bytes <= goal {
                return bytes;
            }
        }
    }
}

/// Merges more and more as it reads, to stay within its memory.
struct BoundedCollector<'a> {
    collector: Collector<'a>,
    coarsener: Coarsener<'a>,
    most_bytes: usize,
    progress: &'a (dyn Fn(u64) + Sync),
}

impl Visitor for BoundedCollector<'_> {
    type Error = Cancelled;

    #[inline(always)]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Cancelled> {
        let Self { collector, coarsener, most_bytes, .. } = self;
        if collector.bytes > *most_bytes {
            collector.bytes = coarsener.shrink(&mut collector.timeline, *most_bytes / 4 * 3);
            collector.options.detail = Detail::Grain(coarsener.grain_ns);
        }
        collector.event(event)
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}
