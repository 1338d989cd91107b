//! The boxes of a timeline: single ranges and marks, or runs of those too small to keep apart.

use std::sync::Arc;

/// A track has at most this many rows of nested ranges, and as many of overlapping ones.
pub const MOST_ROWS: usize = 200;

/// What many events share.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub name: Box<str>,
    /// The name's row in the summary, where that is known and has another name.
    pub group: Option<Arc<str>>,
    pub category: Option<Box<str>>,
    pub color: Option<u32>,
    /// Any payload but an integer, which the span holds.
    pub payload: Option<Box<str>>,
}

impl Style {
    pub fn row_name(&self) -> &str {
        self.group.as_deref().unwrap_or(&self.name)
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let texts = [&self.category, &self.payload].into_iter().flatten();
        2 * size_of::<Self>() + self.name.len() + texts.map(|text| text.len()).sum::<usize>()
    }
}

/// The bits of [`Span::flags`]. `page/tile.js` has the same.
pub mod flags {
    pub const OPEN: u8 = 1;
    pub const CUT: u8 = 2;
    pub const OTHER_NAMES: u8 = 4;
    pub const INTEGER_PAYLOAD: u8 = 8;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<S = Arc<Style>> {
    pub start_ns: u64,
    pub end_ns: u64,
    /// Of one event, its self time. Of a run, the sum of its durations.
    pub self_or_total_ns: u64,
    /// Of one event, its integer payload. Of a run, its longest duration.
    pub payload_or_longest: i64,
    pub count: u32,
    /// How many of the events match the search.
    pub matches: u32,
    /// That of the longest event.
    pub style: S,
    pub flags: u8,
}

impl<S> Span<S> {
    #[inline]
    pub fn length(&self) -> u64 {
        self.end_ns - self.start_ns
    }

    #[inline]
    pub fn is_run(&self) -> bool {
        self.count > 1
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.flags & flags::OPEN != 0
    }

    #[inline]
    pub fn total_ns(&self) -> u64 {
        if self.is_run() { self.self_or_total_ns } else { self.length() }
    }

    #[inline]
    pub fn longest_ns(&self) -> u64 {
        if self.is_run() { self.payload_or_longest as u64 } else { self.length() }
    }

    #[inline]
    pub fn with_style<T>(&self, style: T) -> Span<T> {
        let Self { start_ns, end_ns, self_or_total_ns, payload_or_longest, .. } = *self;
        let Self { count, matches, flags, .. } = *self;
        Span {
            start_ns,
            end_ns,
            self_or_total_ns,
            payload_or_longest,
            count,
            matches,
            style,
            flags,
        }
    }
}

/// A span that is cheap to copy.
pub type SpanRef<'a> = Span<&'a Arc<Style>>;

impl Span {
    #[inline]
    pub fn borrowed(&self) -> SpanRef<'_> {
        self.with_style(&self.style)
    }
}

impl SpanRef<'_> {
    pub fn owned(self) -> Span {
        self.with_style(self.style.clone())
    }

    /// Takes in a span that starts no earlier.
    pub fn absorb(&mut self, other: Self) {
        *self = self.into_run();
        self.flags |= other.flags & flags::OPEN;
        self.extend(other);
    }

    /// With the fields that a run has, even while it holds one event.
    #[inline(always)]
    fn into_run(self) -> Self {
        Self {
            self_or_total_ns: self.total_ns(),
            payload_or_longest: self.longest_ns() as i64,
            flags: self.flags & (flags::OTHER_NAMES | flags::OPEN),
            ..self
        }
    }

    /// This must have come from `into_run`.
    #[inline(always)]
    fn extend(&mut self, other: Self) {
        self.self_or_total_ns = self.self_or_total_ns.saturating_add(other.total_ns());
        self.end_ns = self.end_ns.max(other.end_ns);
        self.count = self.count.saturating_add(other.count);
        self.matches = self.matches.saturating_add(other.matches);
        if self.flags & flags::OTHER_NAMES == 0 {
            let is_same =
                Arc::ptr_eq(self.style, other.style) || self.style.name == other.style.name;
            self.flags |=
                if is_same { other.flags & flags::OTHER_NAMES } else { flags::OTHER_NAMES };
        }
        if other.longest_ns() > self.payload_or_longest as u64 {
            (self.payload_or_longest, self.style) = (other.longest_ns() as i64, other.style);
        }
    }
}

/// What may be merged.
#[derive(Clone, Copy, Default)]
pub struct Merging<'a> {
    /// A run is shorter than this. So a longer range, as any stall is, stays whole, and with 0
    /// nothing is merged.
    pub grain_ns: u64,
    /// The row above. No run crosses the start or the end of one of these.
    pub parents: &'a [SpanRef<'a>],
    /// Sorted. A range that holds one of these instants stays whole.
    pub kept_ns: &'a [u64],
}

impl Merging<'_> {
    /// `spans` come in the order of their starts, and so does the result.
    pub fn apply<'s>(mut self, spans: impl IntoIterator<Item = SpanRef<'s>>) -> Vec<SpanRef<'s>> {
        let mut merged: Vec<SpanRef<'s>> = Vec::new();
        let mut spans = spans.into_iter();
        let mut next = spans.next();
        while let Some(first) = next.take() {
            let position = merged.len();
            merged.push(first);
            if !self.may_merge(&first) {
                next = spans.next();
                continue;
            }
            let (mut run, limit_ns) = (first.into_run(), self.limit_of_run(&first));
            for span in spans.by_ref() {
                if span.end_ns < limit_ns && !span.is_open() {
                    run.extend(span);
                } else if self.may_merge(&span) {
                    next = Some(span);
                    break;
                } else {
                    // A long range may start between short ones that overlap it.
                    merged.push(span);
                }
            }
            if run.count > first.count {
                merged[position] = run;
            }
        }
        merged
    }

    #[inline(always)]
    fn may_merge(&self, span: &SpanRef<'_>) -> bool {
        span.length() < self.grain_ns && !span.is_open()
    }

    /// A run that begins with `first` ends before this.
    fn limit_of_run(&mut self, first: &SpanRef<'_>) -> u64 {
        let passed = self.parents.iter().take_while(|parent| parent.end_ns < first.end_ns).count();
        self.parents = &self.parents[passed..];
        let edge_ns = match self.parents.first() {
            Some(parent) if parent.start_ns <= first.start_ns => parent.end_ns,
            Some(parent) => parent.start_ns,
            None => u64::MAX,
        };
        let passed = self.kept_ns.iter().take_while(|&&ns| ns < first.start_ns).count();
        self.kept_ns = &self.kept_ns[passed..];
        let limit_ns = match self.kept_ns.first() {
            Some(&ns) if ns <= first.end_ns => 0,
            Some(&ns) => ns,
            None => u64::MAX,
        };
        limit_ns.min(edge_ns.saturating_add(1)).min(first.start_ns.saturating_add(self.grain_ns))
    }
}

/// Deals sorted spans into the topmost rows in which they overlap nothing. What does not fit into
/// `most_rows` is merged into the last one.
pub fn deal<'a>(
    spans: impl IntoIterator<Item = SpanRef<'a>>,
    most_rows: usize,
) -> Vec<Vec<SpanRef<'a>>> {
    let mut rows: Vec<Vec<SpanRef<'a>>> = Vec::new();
    let mut free_from_ns: Vec<u64> = Vec::new();
    for span in spans {
        let free = free_from_ns.iter().position(|&ns| ns <= span.start_ns);
        let row = free.unwrap_or(rows.len().min(most_rows - 1));
        if row == rows.len() {
            rows.push(Vec::new());
            free_from_ns.push(0);
        }
        free_from_ns[row] = free_from_ns[row].max(span.end_ns);
        match rows[row].last_mut() {
            Some(last) if last.end_ns > span.start_ns => last.absorb(span),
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
            self_or_total_ns: ns,
            payload_or_longest: 0,
            count: 1,
            matches: 0,
            style: Arc::new(Style { name: name.into(), ..Style::default() }),
            flags: 0,
        }
    }

    fn random_ranges(seed: u64) -> Vec<Span> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut one =
            |_| range("r", random.u64(..1 << 20), random.u64(..1 << 16) >> random.u32(..16));
        let mut ranges = Vec::from_iter((0..3000).map(&mut one));
        ranges.sort_by_key(|range| range.start_ns);
        ranges
    }

    fn sums<'a, S: 'a>(spans: impl IntoIterator<Item = &'a Span<S>>) -> (u32, u64) {
        spans.into_iter().fold((0, 0), |(count, ns), it| (count + it.count, ns + it.total_ns()))
    }

    fn merge(spans: &[Span], merging: Merging<'_>) -> Vec<Span> {
        merging.apply(spans.iter().map(Span::borrowed)).into_iter().map(SpanRef::owned).collect()
    }

    #[test]
    fn merging_loses_nothing_and_keeps_long_ranges_whole() {
        let original = random_ranges(1);
        let mut spans = original.clone();
        for grain_ns in (0..23).map(|shift| 1 << shift) {
            spans = merge(&spans, Merging { grain_ns, ..Merging::default() });
            assert_eq!(sums(&spans), sums(&original));
            assert!(spans.is_sorted_by_key(|span| span.start_ns));
            let is_long = |span: &&Span| span.length() >= grain_ns;
            assert!(spans.iter().filter(is_long).eq(original.iter().filter(is_long)));
        }
        assert_eq!(spans.len(), 1);
    }

    #[test]
    fn a_run_is_named_after_its_longest_range() {
        let open = Span { flags: flags::OPEN, ..range("died here", 30, 0) };
        let spans = [range("a", 0, 2), range("b", 5, 9), range("a", 20, 1), open.clone()];
        let merged = merge(&spans, Merging { grain_ns: 64, ..Merging::default() });
        assert_eq!((&*merged[0].style.name, merged[0].flags), ("b", flags::OTHER_NAMES));
        assert_eq!((merged[0].start_ns, merged[0].end_ns, &merged[1..]), (0, 21, &[open][..]));
    }

    #[test]
    fn a_run_stays_inside_its_parent_and_spares_kept_calls() {
        let children = Vec::from_iter((0..20).map(|at| range("child", 10 * at + 1, 8)));
        let parents = [range("parent", 0, 50), range("parent", 50, 100)];
        let parents = &parents.each_ref().map(Span::borrowed);
        let merged = merge(&children, Merging { grain_ns: 500, parents, kept_ns: &[101] });
        let edges = Vec::from_iter(merged.iter().map(|span| (span.start_ns, span.end_ns)));
        assert_eq!(edges, [(1, 49), (51, 99), (101, 109), (111, 149), (151, 199)]);
    }

    #[test]
    fn no_row_overlaps_itself() {
        let spans = random_ranges(2);
        for most_rows in [1, 3, MOST_ROWS] {
            let rows = deal(spans.iter().map(Span::borrowed), most_rows);
            assert!(rows.len() <= most_rows);
            assert_eq!(sums(rows.iter().flatten()), sums(&spans));
            for row in &rows {
                assert!(row.windows(2).all(|pair| pair[0].end_ns <= pair[1].start_ns));
            }
            assert_eq!(rows.iter().flatten().any(Span::is_run), most_rows < MOST_ROWS);
        }
    }
}
