//! A trace's events by thread, domain and lane. An exported page and the server both draw on it.

use crate::sample::{self, Sample};
use crate::span::{Merging, Span, SpanRef, flags};
use nvtxide_reader::{DomainId, Interpolation, Thread, ThreadId};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// The lanes of a track. Nested ranges have one for each depth, from `NESTED`.
pub const MARKS: usize = 0;
pub const OVERLAPPING: usize = 1;
pub const NESTED: usize = 2;

/// The events of one thread in one domain.
#[derive(Default)]
pub struct Track {
    /// Each in the order of the starts.
    pub lanes: Vec<Vec<Span>>,
    /// Ranges with no end, and their lanes. They are apart because a live trace may yet end them.
    pub open: Vec<(usize, Span)>,
}

impl Track {
    pub fn lane_mut(&mut self, lane: usize) -> &mut Vec<Span> {
        if self.lanes.len() <= lane {
            self.lanes.resize_with(lane + 1, Vec::new);
        }
        &mut self.lanes[lane]
    }
}

/// Merges a track's lanes from the top down, so that each knows its parents.
pub fn merge_lanes<'a, Lane: IntoIterator<Item = SpanRef<'a>>>(
    lanes: impl IntoIterator<Item = Lane>,
    grain_ns: u64,
    kept_ns: &[u64],
) -> Vec<Vec<SpanRef<'a>>> {
    let mut merged: Vec<Vec<SpanRef<'a>>> = Vec::new();
    for (lane, spans) in lanes.into_iter().enumerate() {
        let parents = if lane > NESTED { &merged[lane - 1][..] } else { &[] };
        merged.push(Merging { grain_ns, parents, kept_ns }.apply(spans));
    }
    merged
}

pub fn owned(lanes: Vec<Vec<SpanRef<'_>>>) -> Vec<Vec<Span>> {
    lanes.into_iter().map(|spans| spans.into_iter().map(SpanRef::owned).collect()).collect()
}

/// Events of one thread that were merged together. It tells what must be read again to see more.
#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    /// The earliest and the latest end of its events.
    pub first_ns: u64,
    pub last_ns: u64,
    /// No run of it is as long as this. It is 0 if there is no run.
    pub grain_ns: u64,
    pub events: u64,
    pub matches: u64,
}

/// With its title and its unit.
pub type CounterKey = (DomainId, String, Option<String>, Drawing);

/// How a counter asks to be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drawing {
    /// The bits of the lower and the upper one.
    pub limits: [Option<u64>; 2],
    pub interpolation: Interpolation,
}

pub struct ThreadEvents {
    pub thread: Thread,
    pub tracks: BTreeMap<DomainId, Track>,
    pub counters: BTreeMap<CounterKey, Vec<Sample>>,
    pub chunks: Vec<Chunk>,
}

impl ThreadEvents {
    pub fn new(thread: Thread) -> Self {
        Self { thread, tracks: BTreeMap::new(), counters: BTreeMap::new(), chunks: Vec::new() }
    }

    fn append(&mut self, other: Self) {
        self.thread = other.thread;
        self.chunks.extend(other.chunks);
        for (domain, other) in other.tracks {
            let track = self.tracks.entry(domain).or_default();
            track.open.extend(other.open);
            for (lane, spans) in other.lanes.into_iter().enumerate() {
                let known = track.lane_mut(lane);
                if known.is_empty() {
                    *known = spans;
                } else {
                    known.extend(spans);
                }
            }
        }
        for (key, samples) in other.counters {
            self.counters.entry(key).or_default().extend(samples);
        }
    }
}

/// A row of the summary by rank.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RowKey {
    pub name: Box<str>,
    pub domain: DomainId,
    pub rank: Option<u32>,
    pub is_mark: bool,
}

#[derive(Default)]
pub struct Timeline {
    pub threads: BTreeMap<ThreadId, ThreadEvents>,
    pub counts: Counts,
    /// Some of the names, each with the colours that the program gave it.
    pub colors: BTreeSet<(DomainId, Box<str>, Option<u32>)>,
    /// How many closed events match the search, for some of the rows.
    pub matches: HashMap<RowKey, u64>,
}

/// Of closed events.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub ranges: u64,
    pub marks: u64,
    pub cut: u64,
    /// Ranges below the last row of their track.
    pub too_deep: u64,
    pub too_deep_and_open: u64,
    /// Whether there were more tracks and counters than a page holds.
    pub lacks_tracks: bool,
}

impl Timeline {
    /// Takes in what another reader collected. Call `sort` after the last.
    pub fn append(&mut self, other: Self) {
        for (id, events) in other.threads {
            match self.threads.get_mut(&id) {
                Some(known) => known.append(events),
                None => drop(self.threads.insert(id, events)),
            }
        }
        self.counts.ranges += other.counts.ranges;
        self.counts.marks += other.counts.marks;
        self.counts.cut += other.counts.cut;
        self.counts.too_deep += other.counts.too_deep;
        self.counts.too_deep_and_open += other.counts.too_deep_and_open;
        self.counts.lacks_tracks |= other.counts.lacks_tracks;
        self.colors.extend(other.colors);
        for (key, count) in other.matches {
            *self.matches.entry(key).or_default() += count;
        }
    }

    pub fn sort(&mut self) {
        for events in self.threads.values_mut() {
            events.chunks.sort_by_key(|chunk| chunk.last_ns);
            for track in events.tracks.values_mut() {
                track.open.sort_by_key(|(lane, span)| (*lane, span.start_ns));
                track.open.dedup_by(|next, last| next == last && next.1.flags & flags::CUT != 0);
                track.lanes.iter_mut().for_each(|spans| sort_by_start(spans));
            }
            for samples in events.counters.values_mut() {
                samples.sort_by_key(|sample| sample.start_ns);
            }
        }
    }

    /// Sorts, and merges everything to this grain but the calls that hold a kept instant.
    pub fn merge(&mut self, grain_ns: u64, kept_ns: &HashMap<ThreadId, Vec<u64>>) {
        self.sort();
        for (id, events) in &mut self.threads {
            let kept_ns = kept_ns.get(id).map_or(&[][..], Vec::as_slice);
            for track in events.tracks.values_mut() {
                let lanes = track.lanes.iter().map(|spans| spans.iter().map(Span::borrowed));
                track.lanes = owned(merge_lanes(lanes, grain_ns, kept_ns));
            }
            events.counters.values_mut().for_each(|samples| sample::merge(samples, grain_ns));
        }
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let mut bytes = 0;
        for events in self.threads.values() {
            for track in events.tracks.values() {
                let open = track.open.iter().map(|(_, span)| span);
                bytes += track.lanes.iter().flatten().chain(open).map(bytes_of).sum::<usize>();
            }
            bytes += events.counters.values().map(|it| size_of_val(&it[..])).sum::<usize>();
        }
        bytes
    }

    /// The last resort when merging cannot make a page small enough.
    pub fn drop_half_the_threads(&mut self) {
        for _ in 0..self.threads.len().div_ceil(2) {
            self.threads.pop_last();
        }
        self.counts.lacks_tracks = true;
    }
}

/// A span's size, with its share of its style's.
pub fn bytes_of(span: &Span) -> usize {
    size_of::<Span>() + span.style.bytes() / Arc::strong_count(&span.style)
}

/// Most lanes are in order already, and then this takes no memory.
pub fn sort_by_start<S>(spans: &mut [Span<S>]) {
    if !spans.is_sorted_by_key(|span| span.start_ns) {
        spans.sort_by_key(|span| span.start_ns);
    }
}
