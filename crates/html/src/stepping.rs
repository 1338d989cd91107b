//! Counting matches, and going from one to the next, in the overview of a search.

use crate::overview::{Overview, in_parallel};
use crate::span::Span;
use crate::timeline::{RowKey, ThreadEvents};
use crate::{outline, text};
use nvtxide_reader::{DomainId, ThreadId};
use serde::{Deserialize, Serialize};
use std::collections::BinaryHeap;

/// Where a call is. The fields are in the order in which matches are visited.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    start_ns: u64,
    thread: ThreadId,
    domain: DomainId,
    lane: usize,
    end_ns: u64,
}

/// A call as the page refers to it. With no track, it is a time to start from.
#[derive(Serialize, Deserialize)]
pub struct CallRef {
    track: Option<String>,
    lane: usize,
    start: u64,
    end: u64,
}

#[derive(Serialize)]
pub struct Step {
    call: CallRef,
    /// From 1.
    position: u64,
}

#[derive(Serialize)]
pub struct Found {
    count: u64,
    rows: Vec<RowMatches>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RowMatches {
    name: Box<str>,
    domain: Option<String>,
    rank: Option<u32>,
    is_mark: bool,
    count: u64,
}

pub fn found(overview: &Overview) -> Found {
    let Overview { trace, timeline, .. } = overview;
    let (mut count, mut rows) = (0, timeline.matches.clone());
    for events in timeline.threads.values() {
        count += events.chunks.iter().map(|chunk| chunk.matches).sum::<u64>();
        let rank = trace.processes()[events.thread.process].rank;
        for (&domain, track) in &events.tracks {
            for (_, span) in track.open.iter().filter(|(_, span)| span.matches > 0) {
                let key =
                    RowKey { name: span.style.row_name().into(), domain, rank, is_mark: false };
                *rows.entry(key).or_default() += u64::from(span.matches);
                count += u64::from(span.matches);
            }
        }
    }
    let rows = rows.into_iter().map(|(RowKey { name, domain, rank, is_mark }, count)| {
        let domain = trace.domain_name(domain).map(text::shortened);
        RowMatches { name, domain, rank, is_mark, count }
    });
    Found { count, rows: rows.collect() }
}

/// The first match after a call, or the last one before it, going round at the ends.
pub fn step(overview: &Overview, from: &CallRef, is_forward: bool) -> Option<Step> {
    let track = from.track.as_deref().and_then(outline::parse_track_id);
    let is_beyond = |place: &Place| match track {
        Some((thread, domain)) => {
            // An open range has no end, so ends do not count here.
            let own = Place { start_ns: from.start, thread, domain, lane: from.lane, ..*place };
            if is_forward { *place > own } else { *place < own }
        }
        None if is_forward => place.start_ns >= from.start,
        None => place.start_ns <= from.start,
    };
    let edge_ns = if is_forward { 0 } else { u64::MAX };
    let place = nearest(overview, from.start, is_forward, &is_beyond)
        .or_else(|| nearest(overview, edge_ns, is_forward, &|_| true))?;

    let threads = Vec::from_iter(overview.timeline.threads.values());
    let before = in_parallel(&threads, |events| matches_before(overview, events, place));
    let track = Some(outline::track_id(place.thread, place.domain));
    let call = CallRef { track, lane: place.lane, start: place.start_ns, end: place.end_ns };
    Some(Step { call, position: before.iter().sum::<u64>() + 1 })
}

/// The spans of a thread that hold matches, open or closed.
fn matching(events: &ThreadEvents) -> impl Iterator<Item = (Place, &Span)> {
    let thread = events.thread.id;
    events.tracks.iter().flat_map(move |(&domain, track)| {
        let lanes = track.lanes.iter().enumerate();
        let closed = lanes.flat_map(|(lane, spans)| spans.iter().map(move |span| (lane, span)));
        let all = closed.chain(track.open.iter().map(|(lane, span)| (*lane, span)));
        all.filter(|(_, span)| span.matches > 0).map(move |(lane, span)| {
            (Place { start_ns: span.start_ns, thread, domain, lane, end_ns: span.end_ns }, span)
        })
    })
}

fn nearest(
    overview: &Overview,
    from_ns: u64,
    is_forward: bool,
    is_beyond: &dyn Fn(&Place) -> bool,
) -> Option<Place> {
    let mut best: Option<Place> = None;
    let consider = |best: &mut Option<Place>, place: Place| {
        if is_beyond(&place) && best.is_none_or(|best| (place < best) == is_forward) {
            *best = Some(place);
        }
    };
    // Greater is nearer.
    let nearness = |ns: u64| if is_forward { u64::MAX - ns } else { ns };
    let mut runs = Vec::new();
    for (place, span) in overview.timeline.threads.values().flat_map(matching) {
        if !span.is_run() || span.is_open() {
            consider(&mut best, place);
        } else if is_forward && span.end_ns >= from_ns {
            runs.push((nearness(span.start_ns), place));
        } else if !is_forward && span.start_ns <= from_ns {
            runs.push((nearness(span.end_ns), place));
        }
    }
    // Runs are read again, the nearest first, for as long as one may hold a nearer match.
    let mut runs = BinaryHeap::from(runs);
    while let Some((at_most, run)) = runs.pop()
        && best.is_none_or(|best| nearness(best.start_ns) <= at_most)
    {
        let patch = overview.exact(run.thread, run.start_ns..=run.end_ns);
        patch.events.iter().flat_map(matching).for_each(|(place, _)| consider(&mut best, place));
    }
    best
}

fn matches_before(overview: &Overview, events: &ThreadEvents, place: Place) -> u64 {
    // Whole chunks are counted up to a time that none of them straddles, and the rest is read.
    let mut since_ns = place.start_ns;
    let mut chunks = &events.chunks[..];
    let mut has_more = false;
    while let Some((last, earlier)) = chunks.split_last()
        && last.last_ns >= since_ns
    {
        (since_ns, chunks) = (since_ns.min(last.first_ns), earlier);
        has_more |= last.matches > 0;
    }
    let count = |(other, span): (Place, &Span)| if other < place { span.matches.into() } else { 0 };
    let mut before: u64 = chunks.iter().map(|chunk| chunk.matches).sum();
    before += matching(events).filter(|(_, span)| span.is_open()).map(count).sum::<u64>();
    if has_more {
        let patch = overview.exact(events.thread.id, since_ns..=place.start_ns);
        before += patch.events.iter().flat_map(matching).map(count).sum::<u64>();
    }
    before
}
