//! The boxes of a timeline: single ranges and marks, or runs of those too small to keep apart.

use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

/// A track has at most this many rows of nested ranges, and as many of overlapping ones.
pub const MOST_ROWS: usize = 200;

/// Time is divided into cells of a power of two of nanoseconds. Events shorter than a cell that
/// start in the same one are merged, so a longer range, as any stall is, always stays whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grain(Option<u32>);

impl Grain {
    /// `None` when one cell already holds all time.
    pub fn coarser(self) -> Option<Self> {
        let shift = self.0.map_or(0, |shift| shift + 1);
        (shift < u64::BITS).then_some(Self(Some(shift)))
    }

    pub fn ns(self) -> Option<u64> {
        self.0.map(|shift| 1 << shift)
    }

    /// The cell to merge in, if an event of this duration is merged.
    #[inline]
    pub fn cell(self, start_ns: u64, duration_ns: u64) -> Option<u64> {
        self.0.filter(|shift| duration_ns >> shift == 0).map(|shift| start_ns >> shift)
    }
}

/// What many events share.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Style {
    pub name: String,
    pub category: Option<String>,
    pub color: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub start_ns: u64,
    /// Of a range never closed, this is its start until the timeline is laid out.
    pub end_ns: u64,
    pub count: u64,
    /// The sum of the durations.
    pub busy_ns: u64,
    pub longest_ns: u64,
    /// That of the longest event.
    pub style: Rc<Style>,
    /// Only of a single event.
    pub payload: Option<Box<str>>,
    pub has_other_names: bool,
    pub is_open: bool,
    pub is_cut: bool,
}

impl Span {
    /// Spans merge when this is the same and not `None`.
    #[inline]
    pub fn place(&self, grain: Grain) -> Option<(u64, bool)> {
        Some((grain.cell(self.start_ns, self.longest_ns)?, self.is_open))
    }

    /// Takes in the times of further events.
    #[inline]
    pub fn widen(&mut self, start_ns: u64, end_ns: u64, count: u64, busy_ns: u64) {
        self.start_ns = self.start_ns.min(start_ns);
        self.end_ns = self.end_ns.max(end_ns);
        self.count += count;
        self.busy_ns = self.busy_ns.saturating_add(busy_ns);
        self.payload = None;
    }

    fn absorb(&mut self, other: &Self) {
        self.widen(other.start_ns, other.end_ns, other.count, other.busy_ns);
        self.has_other_names |= other.has_other_names || other.style.name != self.style.name;
        if other.longest_ns > self.longest_ns {
            (self.longest_ns, self.style) = (other.longest_ns, other.style.clone());
        }
    }
}

/// Merges what `grain` allows, and sorts by start.
pub fn merge(spans: &mut Vec<Span>, grain: Grain) {
    if !spans.is_sorted_by_key(|span| span.start_ns) {
        spans.sort_by_key(|span| span.start_ns);
    }
    // A long range may start between the short ones of a cell, so the last span is not enough.
    let mut last_short: [Option<usize>; 2] = [None; 2];
    let mut kept = 0;
    for at in 0..spans.len() {
        let place = spans[at].place(grain);
        let last = &mut last_short[usize::from(spans[at].is_open)];
        match last.filter(|&last| place.is_some() && spans[last].place(grain) == place) {
            Some(last) => {
                let (before, rest) = spans.split_at_mut(at);
                before[last].absorb(&rest[0]);
            }
            None => {
                *last = place.map_or(*last, |_| Some(kept));
                spans.swap(kept, at);
                kept += 1;
            }
        }
    }
    spans.truncate(kept);
    spans.shrink_to(kept * 2);
}

/// Deals sorted spans into the topmost rows in which they overlap nothing. What does not fit into
/// `most_rows` is merged into the last one. A range never closed lasts until `end_ns`.
pub fn into_rows(spans: &[Span], most_rows: usize, end_ns: u64) -> Vec<Vec<Span>> {
    let mut rows: Vec<Vec<Span>> = Vec::new();
    let mut free = BinaryHeap::new();
    let mut busy_until = BinaryHeap::new();
    for span in spans {
        let mut span = span.clone();
        if span.is_open {
            span.end_ns = span.end_ns.max(end_ns);
        }
        while let Some(&Reverse((until, row))) = busy_until.peek()
            && until <= span.start_ns
        {
            busy_until.pop();
            free.push(Reverse(row));
        }
        let row = free.pop().map_or(rows.len().min(most_rows - 1), |Reverse(row)| row);
        if row == rows.len() {
            rows.push(Vec::new());
        }
        if row < most_rows - 1 {
            busy_until.push(Reverse((span.end_ns, row)));
        }
        match rows[row].last_mut() {
            Some(last) if last.end_ns > span.start_ns => last.absorb(&span),
            _ => rows[row].push(span),
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(name: &str, start_ns: u64, ns: u64) -> Span {
        Span {
            start_ns,
            end_ns: start_ns + ns,
            count: 1,
            busy_ns: ns,
            longest_ns: ns,
            style: Rc::new(Style { name: name.into(), category: None, color: None }),
            payload: None,
            has_other_names: false,
            is_open: false,
            is_cut: false,
        }
    }

    fn random_ranges(seed: u64) -> Vec<Span> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut one =
            |_| range("r", random.u64(..1 << 20), random.u64(..1 << 16) >> random.u32(..16));
        (0..3000).map(&mut one).collect()
    }

    fn sums<'a>(spans: impl IntoIterator<Item = &'a Span>) -> (u64, u64) {
        spans.into_iter().fold((0, 0), |(count, ns), span| (count + span.count, ns + span.busy_ns))
    }

    #[test]
    fn merging_loses_nothing_and_keeps_long_ranges_whole() {
        let original = random_ranges(1);
        let (mut spans, mut grain) = (original.clone(), Grain::default());
        while let Some(coarser) = grain.coarser() {
            grain = coarser;
            merge(&mut spans, grain);
            assert_eq!(sums(&spans), sums(&original));

            let is_long = |span: &&Span| Some(span.longest_ns) >= grain.ns();
            let long = original.iter().filter(is_long).count();
            assert_eq!(spans.iter().filter(is_long).filter(|span| span.count == 1).count(), long);
            assert!((spans.len() - long) as u64 <= (1 << 20) / grain.ns().unwrap() + 1);
        }
        assert_eq!(spans.len(), 1);
    }

    #[test]
    fn a_merged_span_is_named_after_its_longest_range() {
        let open = Span { is_open: true, ..range("died here", 30, 0) };
        let mut spans = vec![range("a", 0, 2), range("b", 5, 9), range("a", 20, 1), open.clone()];
        merge(&mut spans, Grain(Some(6)));
        assert_eq!((&*spans[0].style.name, spans[0].has_other_names), ("b", true));
        assert_eq!((spans[0].start_ns, spans[0].end_ns, &spans[1..]), (0, 21, &[open][..]));
    }

    #[test]
    fn no_row_overlaps_itself() {
        let mut spans = random_ranges(2);
        merge(&mut spans, Grain::default());
        for most_rows in [1, 3, MOST_ROWS] {
            let rows = into_rows(&spans, most_rows, 0);
            assert!(rows.len() <= most_rows);
            assert_eq!(sums(rows.iter().flatten()), sums(&spans));
            for row in &rows {
                assert!(row.windows(2).all(|pair| pair[0].end_ns <= pair[1].start_ns));
            }
            assert_eq!(rows.iter().flatten().all(|span| span.count == 1), most_rows == MOST_ROWS);
        }
    }
}
