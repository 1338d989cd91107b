//! What the page's script reads. `page/model.js` describes the same shapes.

use crate::samples::Sample;
use crate::spans::{self, MOST_ROWS, Span, Style};
use crate::timeline::{Timeline, Track};
use crate::{notes, text};
use nvtxide_reader::{DomainId, Filter, Process, Trace};
use nvtxide_stats::Stats;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub const MOST_SUMMARY_ROWS: usize = 2000;

const OPEN: u64 = 1;
const CUT: u64 = 2;
const OTHER_NAMES: u64 = 4;
const MERGED: u64 = 8;
const PAYLOAD: u64 = 16;
const FLAG_BITS: u32 = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    start_unix_ms: u64,
    /// The time that the timeline shows.
    window: [u64; 2],
    ranges: u64,
    marks: u64,
    /// Events shorter than this many nanoseconds may have been merged.
    grain: Option<u64>,
    notes: Vec<String>,
    summary: Vec<SummaryRow>,
    styles: Vec<Rc<Style>>,
    processes: Vec<ProcessData>,
}

#[derive(Serialize)]
struct SummaryRow {
    name: String,
    domain: Option<String>,
    /// Count, total, self, mean, median, p99, minimum and maximum.
    figures: [u64; 8],
}

#[derive(Serialize)]
struct ProcessData {
    command: String,
    host: String,
    pid: u32,
    rank: Option<u32>,
    tracks: Vec<TrackData>,
    counters: Vec<CounterData>,
}

#[derive(Serialize)]
struct TrackData {
    thread: Option<String>,
    tid: u32,
    domain: Option<String>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    kind: &'static str,
    /// For each span: the gap before it, its length, and its style with the flags below. A merged
    /// one goes on with its count, the sum of its durations, and the longest.
    numbers: Vec<u64>,
    /// Of the spans that are flagged to have one.
    payloads: Vec<Box<str>>,
}

#[derive(Serialize)]
struct CounterData {
    name: String,
    domain: Option<String>,
    /// Time, last, lowest and highest.
    samples: Vec<(u64, f64, f64, f64)>,
}

#[derive(Default)]
struct Styles {
    list: Vec<Rc<Style>>,
    positions: HashMap<*const Style, usize>,
}

impl Styles {
    fn position(&mut self, style: &Rc<Style>) -> u64 {
        *self.positions.entry(Rc::as_ptr(style)).or_insert_with(|| {
            self.list.push(style.clone());
            self.list.len() - 1
        }) as u64
    }
}

impl Report {
    pub fn new(trace: &Trace, filter: &Filter, stats: &Stats, timeline: &Timeline) -> Self {
        let domain = |id: DomainId| trace.domain_name(id).map(text::shortened);
        let mut styles = Styles::default();
        let mut processes = BTreeMap::new();

        let mut tracks: Vec<&Track> = timeline.tracks.iter().collect();
        tracks.sort_by_key(|track| {
            (track.thread.tid, track.thread.id, trace.domain_name(track.domain))
        });
        for track in tracks {
            let index = track.thread.process;
            process_data(&mut processes, &trace.processes()[index]).tracks.push(TrackData {
                thread: track.thread.name.as_deref().map(text::shortened),
                tid: track.thread.tid,
                domain: domain(track.domain),
                rows: rows_of(track, timeline.end_ns[index], &mut styles),
            });
        }
        for (key, samples) in &timeline.counters {
            let flat = |sample: &Sample| (sample.ns, sample.last, sample.low, sample.high);
            process_data(&mut processes, &trace.processes()[key.process]).counters.push(
                CounterData {
                    name: key.name.clone(),
                    domain: domain(key.domain),
                    samples: samples.iter().map(flat).collect(),
                },
            );
        }

        let summary = stats.rows.iter().take(MOST_SUMMARY_ROWS).map(|row| {
            let ns = &row.durations;
            let mean = ns.mean().round() as u64;
            SummaryRow {
                name: text::shortened(&row.name),
                domain: domain(row.domain),
                figures: [
                    ns.count(),
                    ns.total(),
                    row.self_ns,
                    mean,
                    ns.median(),
                    ns.p99(),
                    ns.min(),
                    ns.max(),
                ],
            }
        });
        let end_ns = timeline
            .end_ns
            .iter()
            .copied()
            .max()
            .unwrap_or(0)
            .min(filter.to_ns.unwrap_or(u64::MAX));
        Self {
            start_unix_ms: trace.start_unix_ns() / 1_000_000,
            window: [timeline.start_ns.max(filter.from_ns.unwrap_or(0)).min(end_ns), end_ns],
            ranges: stats.totals.ranges,
            marks: stats.totals.marks,
            grain: timeline.grain.ns(),
            notes: notes::of(stats, timeline),
            summary: summary.collect(),
            styles: styles.list,
            processes: processes.into_values().collect(),
        }
    }
}

fn process_data<'a>(
    all: &'a mut BTreeMap<usize, ProcessData>,
    process: &Process,
) -> &'a mut ProcessData {
    all.entry(process.index).or_insert_with(|| ProcessData {
        command: text::shortened(&process.command),
        host: text::shortened(&process.host),
        pid: process.pid,
        rank: process.rank,
        tracks: Vec::new(),
        counters: Vec::new(),
    })
}

fn rows_of(track: &Track, end_ns: u64, styles: &mut Styles) -> Vec<Row> {
    let nested = track.nested.iter().map(|depth| ("nested", depth, 1));
    let others = [("overlapping", &track.overlapping, MOST_ROWS), ("marks", &track.marks, 1)];
    let mut rows = Vec::new();
    for (kind, list, most_rows) in nested.chain(others) {
        let dealt = spans::into_rows(list, most_rows, end_ns);
        rows.extend(dealt.into_iter().map(|spans| encode(kind, spans, styles)));
    }
    rows
}

fn encode(kind: &'static str, spans: Vec<Span>, styles: &mut Styles) -> Row {
    let mut row = Row { kind, numbers: Vec::new(), payloads: Vec::new() };
    let mut previous_end = 0;
    for span in spans {
        let flags = [
            (span.is_open, OPEN),
            (span.is_cut, CUT),
            (span.has_other_names, OTHER_NAMES),
            (span.count > 1, MERGED),
            (span.payload.is_some(), PAYLOAD),
        ];
        let flags: u64 = flags.iter().map(|&(is_set, flag)| u64::from(is_set) * flag).sum();
        let style = styles.position(&span.style) << FLAG_BITS | flags;
        row.numbers.extend([span.start_ns - previous_end, span.end_ns - span.start_ns, style]);
        if span.count > 1 {
            row.numbers.extend([span.count, span.busy_ns, span.longest_ns]);
        }
        row.payloads.extend(span.payload);
        previous_end = span.end_ns;
    }
    row
}
