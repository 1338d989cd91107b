//! The rows that the page draws for one thread and one stretch of time.

use crate::sample::{self, Sample};
use crate::span::{self, MOST_ROWS, Merging, Span, SpanRef};
use crate::timeline::{
    self, CounterKey, MARKS, NESTED, OVERLAPPING, ThreadEvents, Track, merge_lanes,
};
use nvtxide_reader::{DomainId, Thread};
use std::ops::RangeInclusive;

/// Up to this many overlapping ranges are dealt into rows all at once, so that each keeps its row
/// whatever is in view.
const MOST_DEALT_WHOLE: usize = 20_000;

/// What to draw.
#[derive(Clone, Copy)]
pub struct Frame {
    pub from_ns: u64,
    pub to_ns: u64,
    pub grain_ns: u64,
}

impl Frame {
    fn shows<S>(&self, span: &Span<S>) -> bool {
        span.start_ns <= self.to_ns && span.end_ns >= self.from_ns
    }
}

/// Events read again in more detail. They stand in for all that end within `ends_ns`.
pub struct Patch {
    /// Sorted, and apart from each other.
    pub ends_ns: Vec<RangeInclusive<u64>>,
    pub events: Option<ThreadEvents>,
}

impl Patch {
    pub const NONE: Self = Self { ends_ns: Vec::new(), events: None };

    #[inline]
    fn replaces(&self, end_ns: u64) -> bool {
        let at = self.ends_ns.partition_point(|ends| *ends.end() < end_ns);
        self.ends_ns.get(at).is_some_and(|ends| ends.contains(&end_ns))
    }
}

/// No row overlaps itself.
pub struct TrackRows<'a> {
    pub domain: DomainId,
    /// By depth.
    pub nested: Vec<Vec<SpanRef<'a>>>,
    pub overlapping: Vec<Vec<SpanRef<'a>>>,
    /// One row or none.
    pub marks: Vec<Vec<SpanRef<'a>>>,
}

pub struct Picture<'a> {
    pub thread: &'a Thread,
    pub tracks: Vec<TrackRows<'a>>,
    pub counters: Vec<(&'a CounterKey, Vec<Sample>)>,
}

impl<'a> Picture<'a> {
    /// A range that is still open lasts until `end_ns`.
    pub fn new(events: &'a ThreadEvents, patch: &'a Patch, frame: Frame, end_ns: u64) -> Self {
        let tracks = events.tracks.iter().map(|(&domain, track)| {
            let reread = patch.events.as_ref().and_then(|events| events.tracks.get(&domain));
            Painter { track, reread, patch, frame, end_ns }.rows(domain)
        });
        let counters = events.counters.iter().map(|(key, samples)| {
            let reread = patch.events.as_ref().and_then(|events| events.counters.get(key));
            (key, graph(samples, reread.map_or(&[], Vec::as_slice), patch, frame))
        });
        Self { thread: &events.thread, tracks: tracks.collect(), counters: counters.collect() }
    }
}

struct Painter<'a> {
    track: &'a Track,
    reread: Option<&'a Track>,
    patch: &'a Patch,
    frame: Frame,
    end_ns: u64,
}

impl<'a> Painter<'a> {
    fn rows(&self, domain: DomainId) -> TrackRows<'a> {
        let open_lanes = self.track.open.iter().map(|(lane, _)| lane + 1);
        let closed_lanes = self.reread.into_iter().chain([self.track]).map(|it| it.lanes.len());
        let lanes = open_lanes.chain(closed_lanes).fold(NESTED, usize::max);
        let in_frame = |lane| {
            // Overlapping ranges are not sorted by their ends, and are dealt with apart.
            let spans = if lane == OVERLAPPING { &[] } else { self.lane(lane) };
            let first = spans.partition_point(|span| span.end_ns < self.frame.from_ns);
            let end = spans.partition_point(|span| span.start_ns <= self.frame.to_ns);
            let spans = self.patched(lane, &spans[first.min(end)..end]);
            spans.filter(move |span| lane != OVERLAPPING && self.frame.shows(span))
        };
        let merged = merge_lanes((0..lanes).map(in_frame), self.frame.grain_ns, &[]);
        let mut rows = merged.into_iter().map(without_overlaps);
        let marks = rows.next().filter(|row| !row.is_empty() || !self.lane(MARKS).is_empty());
        let nested = rows.skip(NESTED - 1).collect();
        TrackRows { domain, nested, overlapping: self.overlapping(), marks: Vec::from_iter(marks) }
    }

    fn overlapping(&self) -> Vec<Vec<SpanRef<'a>>> {
        let merging = Merging { grain_ns: self.frame.grain_ns, ..Merging::default() };
        let is_shown = |span: &SpanRef<'_>| self.frame.shows(span);
        let lane = self.lane(OVERLAPPING);
        let spans = self.patched(OVERLAPPING, lane);
        if lane.len() > MOST_DEALT_WHOLE {
            return span::deal(merging.apply(spans.filter(is_shown)), MOST_ROWS);
        }
        let rows = span::deal(spans, MOST_ROWS).into_iter();
        rows.map(|row| merging.apply(row.into_iter().filter(is_shown))).collect()
    }

    fn lane(&self, lane: usize) -> &'a [Span] {
        self.track.lanes.get(lane).map_or(&[], Vec::as_slice)
    }

    /// Some spans of a lane, with the patch applied and the open ranges added, by their starts.
    fn patched(&self, lane: usize, spans: &'a [Span]) -> impl Iterator<Item = SpanRef<'a>> {
        let reread = self.reread.and_then(|track| track.lanes.get(lane)).into_iter().flatten();
        let open = self.track.open.iter().filter(|open| open.0 == lane);
        let open =
            open.map(|(_, span)| Span { end_ns: self.end_of(lane, span), ..span.borrowed() });
        let mut added = Vec::from_iter(reread.map(Span::borrowed).chain(open));
        timeline::sort_by_start(&mut added);

        let patch = self.patch;
        let kept = spans.iter().filter(move |span| !patch.replaces(span.end_ns));
        let mut kept = kept.map(Span::borrowed).peekable();
        let mut added = added.into_iter().peekable();
        std::iter::from_fn(move || match (kept.peek(), added.peek()) {
            (Some(old), Some(new)) if new.start_ns < old.start_ns => added.next(),
            (Some(_), _) => kept.next(),
            (None, _) => added.next(),
        })
    }

    /// A range whose end was lost in a gap of the recording must give way to later ones.
    fn end_of(&self, lane: usize, open: &Span) -> u64 {
        let mut end_ns = self.end_ns;
        for outer in NESTED..=lane {
            let spans = self.lane(outer);
            let next = spans.get(spans.partition_point(|span| span.start_ns <= open.start_ns));
            end_ns = end_ns.min(next.map_or(u64::MAX, |span| span.start_ns));
        }
        let outer = self.track.open.iter().filter(|other| (NESTED..=lane).contains(&other.0));
        let later = outer.map(|other| other.1.start_ns).filter(|&ns| ns > open.start_ns);
        later.fold(end_ns, u64::min).max(open.start_ns)
    }
}

/// Runs from different readers may interleave, and so may the times of a damaged trace.
fn without_overlaps(mut spans: Vec<SpanRef<'_>>) -> Vec<SpanRef<'_>> {
    spans.dedup_by(|next, last| {
        let overlaps = next.start_ns < last.end_ns;
        if overlaps {
            last.absorb(*next);
        }
        overlaps
    });
    spans
}

/// It reaches one sample past each side of the frame, since the level there depends on them.
fn graph(samples: &[Sample], reread: &[Sample], patch: &Patch, frame: Frame) -> Vec<Sample> {
    let first = samples.partition_point(|sample| sample.end_ns < frame.from_ns).saturating_sub(1);
    let end = samples.partition_point(|sample| sample.start_ns <= frame.to_ns).max(first);
    let end = samples.len().min(end + 1);
    let kept = samples[first..end].iter().filter(|sample| !patch.replaces(sample.end_ns));
    let mut graph = Vec::from_iter(kept.chain(reread).copied());
    sample::merge(&mut graph, frame.grain_ns);
    graph
}
