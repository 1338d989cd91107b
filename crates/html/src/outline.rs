//! What the page needs before any event: the tracks, the time that they cover, and what a reader
//! must know in order to trust them. `page/types.js` describes the same shapes.

use crate::extent::Extent;
use crate::picture::Picture;
use crate::span::{MOST_ROWS, flags};
use crate::text;
use crate::timeline::{CounterKey, Drawing, Timeline};
use nvtxide_reader::{DomainId, Filter, Findings, Interpolation, Thread, ThreadId, Trace};
use serde::Serialize;
use std::collections::BTreeMap;

const MOST_LOSSES: usize = 5;

pub fn track_id(thread: ThreadId, domain: DomainId) -> String {
    format!("{}.{}", thread.0, domain.0)
}

pub fn parse_track_id(id: &str) -> Option<(ThreadId, DomainId)> {
    let (thread, domain) = id.split_once('.')?;
    Some((ThreadId(thread.parse().ok()?), DomainId(domain.parse().ok()?)))
}

pub fn counter_id(thread: &Thread, (domain, name, unit, drawing): &CounterKey) -> String {
    let Drawing { limits, interpolation } = *drawing;
    format!("{}.{}.{name}.{unit:?}.{limits:?}.{}", thread.process, domain.0, interpolation as u8)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    start_unix_ms: u64,
    from: u64,
    to: u64,
    /// The window that the command was given.
    window: [Option<u64>; 2],
    is_live: bool,
    ranges: u64,
    marks: u64,
    /// In an exported page, events shorter than this many nanoseconds may have been merged.
    pub grain: u64,
    /// The trace is still being read, and this comes from a sample of it.
    pub is_sketch: bool,
    notes: Vec<String>,
    processes: Vec<ProcessData>,
}

#[derive(Serialize)]
struct ProcessData {
    index: usize,
    command: String,
    role: Option<String>,
    host: String,
    pid: u32,
    rank: Option<u32>,
    tracks: Vec<TrackData>,
    counters: Vec<CounterData>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TrackData {
    id: String,
    /// As text, because it may be too large for JavaScript's numbers.
    thread_id: String,
    thread: Option<String>,
    tid: u32,
    domain: Option<String>,
    /// The numbers of rows.
    nested: usize,
    overlapping: usize,
    marks: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CounterData {
    id: String,
    thread_ids: Vec<String>,
    name: String,
    domain: Option<String>,
    unit: Option<String>,
    /// The graph has room for the limits and for every value.
    low: f64,
    high: f64,
    interpolation: &'static str,
}

/// What an outline is made from.
pub struct Sources<'a> {
    pub trace: &'a Trace,
    pub filter: &'a Filter,
    pub timeline: &'a Timeline,
    pub findings: &'a Findings,
    pub extent: &'a Extent,
}

impl Sources<'_> {
    /// `pictures` show the whole extent, at any grain.
    pub fn outline(&self, pictures: &[Picture<'_>]) -> Outline {
        let mut by_process = BTreeMap::<usize, Vec<&Picture<'_>>>::new();
        for picture in pictures {
            by_process.entry(picture.thread.process).or_default().push(picture);
        }
        let processes = by_process.into_iter().map(|(index, own)| self.process(index, own));
        let mut processes = Vec::from_iter(processes);
        processes.sort_by_key(|process| process.rank);
        let (open, cut_open) = self.open_ranges();
        let counts = &self.timeline.counts;
        let (from_ns, to_ns) = self.trace.window_ns();
        Outline {
            start_unix_ms: self.trace.start_unix_ns() / 1_000_000,
            from: self.extent.from_ns,
            to: self.extent.to_ns,
            window: [Some(from_ns).filter(|&ns| ns > 0), Some(to_ns).filter(|&ns| ns < u64::MAX)],
            is_live: self.extent.is_live,
            ranges: counts.ranges + counts.too_deep + counts.too_deep_and_open + open + cut_open,
            marks: counts.marks,
            grain: 0,
            is_sketch: false,
            notes: self.notes(open, counts.cut + cut_open),
            processes,
        }
    }

    fn process(&self, index: usize, mut pictures: Vec<&Picture<'_>>) -> ProcessData {
        let process = &self.trace.processes()[index];
        let domain_name = |domain| self.trace.domain_name(domain).map(text::shortened);
        pictures.sort_by_key(|picture| (picture.thread.tid, picture.thread.id));
        let mut tracks = Vec::new();
        let mut counters = BTreeMap::new();
        for Picture { thread, tracks: own_tracks, counters: own_counters } in pictures {
            let first = tracks.len();
            tracks.extend(own_tracks.iter().map(|track| TrackData {
                id: track_id(thread.id, track.domain),
                thread_id: thread.id.0.to_string(),
                thread: match thread.id.is_track() {
                    true => Some(text::shortened(&thread.title())),
                    false => thread.name.as_deref().map(text::shortened),
                },
                tid: thread.tid,
                domain: domain_name(track.domain),
                nested: track.nested.len(),
                overlapping: track.overlapping.len(),
                marks: track.marks.len(),
            }));
            tracks[first..].sort_by(|left, right| left.domain.cmp(&right.domain));
            for &(key @ (domain, name, unit, drawing), ref samples) in own_counters {
                let [low, high] = drawing.limits.map(|limit| limit.map(f64::from_bits));
                let counter = counters.entry(key).or_insert_with(|| CounterData {
                    id: counter_id(thread, key),
                    thread_ids: Vec::new(),
                    name: name.clone(),
                    domain: domain_name(*domain),
                    unit: unit.clone(),
                    low: low.or(high.filter(|high| *high < 0.0)).unwrap_or(0.0),
                    high: high.or(low.filter(|low| *low > 0.0)).unwrap_or(0.0),
                    interpolation: match drawing.interpolation {
                        Interpolation::UntilNext => "untilNext",
                        Interpolation::SinceLast => "sinceLast",
                        Interpolation::Linear => "linear",
                        Interpolation::Point => "point",
                    },
                });
                counter.thread_ids.push(thread.id.0.to_string());
                counter.low = samples.iter().map(|it| it.low).fold(counter.low, f64::min);
                counter.high = samples.iter().map(|it| it.high).fold(counter.high, f64::max);
            }
        }
        ProcessData {
            index,
            command: text::shortened(&process.command),
            role: process.role.clone(),
            host: text::shortened(&process.host),
            pid: process.pid,
            rank: process.rank,
            tracks,
            counters: counters.into_values().collect(),
        }
    }

    /// How many are unclosed, and how many lost their end in a gap of the recording.
    fn open_ranges(&self) -> (u64, u64) {
        let tracks = self.timeline.threads.values().flat_map(|events| events.tracks.values());
        let (mut open, mut cut) = (0, 0);
        for (_, span) in tracks.flat_map(|track| &track.open) {
            *if span.flags & flags::CUT == 0 { &mut open } else { &mut cut } +=
                u64::from(span.count);
        }
        (open, cut)
    }

    fn notes(&self, open: u64, cut: u64) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.filter.ranks.is_empty() || !self.filter.domains.is_empty() {
            notes.push("Only the ranks and domains that the command was given are shown.".into());
        }
        let losses = &self.findings.losses;
        notes.extend(losses.iter().take(MOST_LOSSES).map(|it| text::shortened(&it.to_string())));
        let further_losses = losses.len().saturating_sub(MOST_LOSSES) as u64;
        let strays = self.findings.strays.iter().map(|stray| stray.count).sum();
        let unclosed = match self.extent.is_live {
            true => "Ranges still open, drawn up to the present and left out of the summary",
            false => "Ranges never closed, drawn to the end and left out of the summary",
        };
        let too_deep = format!("Ranges nested more than {MOST_ROWS} deep, which are not drawn");
        let counted = [
            ("Further losses, which nvtxide stats lists", further_losses),
            (unclosed, open),
            (
                "Ranges recorded only in part or with no true times, and left out of the summary",
                cut,
            ),
            (
                "Timestamps on an unknown clock, placed at their submission",
                self.findings.unsynced.unknown,
            ),
            (
                "Timestamps on a clock with no sync point, placed near their submission",
                self.findings.unsynced.shifted,
            ),
            ("Pops and ends that matched no range", strays),
            (&too_deep, self.timeline.counts.too_deep + self.timeline.counts.too_deep_and_open),
        ];
        let present = counted.iter().filter(|(_, count)| *count > 0);
        notes.extend(present.map(|(what, count)| format!("{what}: {count}.")));
        if self.extent.may_run_elsewhere {
            notes.push(
                "It cannot be told from here whether some processes with open ranges still run. \
                 Those ranges are drawn to the trace's last event, and may have lasted longer."
                    .into(),
            );
        }
        if self.timeline.counts.lacks_tracks {
            notes.push(
                "Some threads are not drawn, as there are too many. Choose fewer ranks or domains."
                    .into(),
            );
        }
        notes
    }
}
