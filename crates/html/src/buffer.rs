//! One thread's latest events, and how they are merged into a chunk of the timeline.

use crate::sample::{self, Sample};
use crate::span::Span;
use crate::styles::Entry;
use crate::timeline::{self, Chunk, CounterKey, MARKS, RowKey, ThreadEvents, merge_lanes};
use nvtxide_reader::{DomainId, Thread};
use std::collections::{BTreeMap, HashMap};

const MOST_ROWS_OF_MATCHES: usize = 20_000;

/// Its style is a position among the collector's entries.
pub type Pending = Span<u32>;

#[derive(Clone, Copy)]
pub enum Detail {
    /// Runs are shorter than this many nanoseconds.
    Grain(u64),
    /// So many events become one span on average, however much time they cover.
    EventsPerSpan(usize),
}

pub struct TrackBuffer {
    pub domain: DomainId,
    /// Whether the search finds all of it.
    pub is_found: bool,
    pub lanes: Vec<Vec<Pending>>,
}

pub struct Buffer {
    pub thread: Thread,
    pub rank: Option<u32>,
    /// Sorted by domain.
    pub tracks: Vec<TrackBuffer>,
    pub counters: BTreeMap<CounterKey, Vec<Sample>>,
}

impl Buffer {
    fn lanes(&self) -> impl Iterator<Item = &Vec<Pending>> {
        self.tracks.iter().flat_map(|track| &track.lanes)
    }

    pub fn len(&self) -> usize {
        self.lanes().map(Vec::len).chain(self.counters.values().map(Vec::len)).sum()
    }

    /// How many events it has the memory for.
    pub fn capacity(&self) -> usize {
        self.lanes().map(Vec::capacity).chain(self.counters.values().map(Vec::capacity)).sum()
    }

    pub fn count_matches(&self, styles: &[Entry], rows: &mut HashMap<RowKey, u64>) {
        // For each style, of ranges and of marks.
        let mut by_style = vec![[0; 2]; styles.len()];
        for (lane, spans) in self.tracks.iter().flat_map(|track| track.lanes.iter().enumerate()) {
            for span in spans {
                by_style[span.style as usize][usize::from(lane == MARKS)] +=
                    u64::from(span.matches);
            }
        }
        for (Entry { style, domain, .. }, counts) in styles.iter().zip(by_style) {
            for (is_mark, count) in [false, true].into_iter().zip(counts).filter(|it| it.1 > 0) {
                let name = style.row_name().into();
                let key = RowKey { name, domain: *domain, rank: self.rank, is_mark };
                if rows.len() < MOST_ROWS_OF_MATCHES || rows.contains_key(&key) {
                    *rows.entry(key).or_default() += count;
                }
            }
        }
    }

    /// Empties the buffer into `events`, and returns roughly the bytes that this adds.
    pub fn flush(
        &mut self,
        events: &mut ThreadEvents,
        styles: &[Entry],
        detail: Detail,
        kept_ns: &[u64],
    ) -> usize {
        let mut chunk = self.sort_and_measure();
        let (grain_ns, merged) = self.merged(&chunk, styles, detail, kept_ns);
        let (mut items, mut bytes) = (0, 0);
        for (track, lanes) in self.tracks.iter_mut().zip(merged) {
            track.lanes.iter_mut().for_each(Vec::clear);
            let track = events.tracks.entry(track.domain).or_default();
            for (lane, spans) in lanes.into_iter().enumerate() {
                items += spans.len();
                bytes += spans.iter().map(timeline::bytes_of).sum::<usize>();
                chunk.matches += spans.iter().map(|span| u64::from(span.matches)).sum::<u64>();
                track.lane_mut(lane).extend(spans);
            }
        }
        for (key, samples) in self.counters.iter_mut().filter(|(_, it)| !it.is_empty()) {
            sample::merge(samples, grain_ns);
            items += samples.len();
            bytes += size_of_val(&samples[..]);
            events.counters.entry(key.clone()).or_default().append(samples);
        }
        if (items as u64) < chunk.events {
            chunk.grain_ns = grain_ns;
        }
        events.chunks.push(chunk);
        bytes
    }

    fn sort_and_measure(&mut self) -> Chunk {
        let (mut first_ns, mut last_ns) = (u64::MAX, 0);
        let mut include = |ns: u64| (first_ns, last_ns) = (first_ns.min(ns), last_ns.max(ns));
        for spans in self.tracks.iter_mut().flat_map(|track| &mut track.lanes) {
            // Most lanes come in order, and then their first and last spans tell all.
            if spans.is_sorted_by(|last, next| last.end_ns <= next.start_ns) {
                spans.first().into_iter().chain(spans.last()).for_each(|it| include(it.end_ns));
            } else {
                timeline::sort_by_start(spans);
                spans.iter().for_each(|span| include(span.end_ns));
            }
        }
        self.counters.values().flatten().for_each(|sample| include(sample.end_ns));
        Chunk { first_ns, last_ns, grain_ns: 0, events: self.len() as u64, matches: 0 }
    }

    /// The grain, and the lanes of each track at that grain.
    fn merged(
        &self,
        chunk: &Chunk,
        styles: &[Entry],
        detail: Detail,
        kept_ns: &[u64],
    ) -> (u64, Vec<Vec<Vec<Span>>>) {
        let styled = |span: &Pending| span.with_style(&styles[span.style as usize].style);
        let merge = |grain_ns| {
            Vec::from_iter(self.tracks.iter().map(|track| {
                let lanes = track.lanes.iter().map(|spans| spans.iter().map(styled));
                timeline::owned(merge_lanes(lanes, grain_ns, kept_ns))
            }))
        };
        let events_per_span = match detail {
            Detail::Grain(grain_ns) => return (grain_ns, merge(grain_ns)),
            Detail::EventsPerSpan(events) => events,
        };
        let lanes = self.lanes().filter(|spans| !spans.is_empty()).count() + self.counters.len();
        let most_spans = (chunk.events as usize / events_per_span).max(4 * lanes);
        let extent_ns = chunk.last_ns - chunk.first_ns;
        let mut grain_ns = (extent_ns / most_spans as u64 + 1).saturating_mul(2 * lanes as u64);
        loop {
            let merged = merge(grain_ns);
            let spans: usize = merged.iter().flatten().map(Vec::len).sum();
            if spans <= most_spans || grain_ns == u64::MAX {
                return (grain_ns, merged);
            }
            grain_ns = grain_ns.saturating_mul(2);
        }
    }
}
