//! Summing a trace's events into rows.

use crate::batches::BatchSums;
use crate::grouping::{Census, Entry, GroupId, Grouper, Groups, NO_GROUP};
use crate::instants::{Counters, Instants, Marks};
use crate::nesting::{Beginning, Frame, RangeKey, Stacks};
use crate::rows::{Key, NO_ROW, Row, RowId, Rows};
use crate::{Progress, Query, Totals, Unclosed};
use foldhash::{HashMap, HashSet};
use nvtxide_reader::{Batch, DomainId, Event, Findings, Kind, ThreadId, Trace, Untimed, Visitor};
use std::convert::Infallible;

/// How to read a trace once.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub trace: &'a Trace,
    pub query: &'a Query,
    pub groups: &'a Groups,
    pub takes_census: bool,
    /// For a tree: the ranges that never close, if an earlier pass has found them.
    pub leaked: Option<&'a HashSet<RangeKey>>,
    /// The most batches in the series of a row with this name. With 0 it gets none.
    pub series: Option<&'a (dyn Fn(&str) -> usize + Sync)>,
    pub progress: Progress<'a>,
}

/// What a pass found. The rows are in no order, but that a parent comes before its children.
pub struct Collected {
    pub rows: Vec<Row>,
    pub marks: Vec<Instants>,
    pub counters: Vec<Instants>,
    pub has_too_many_names: bool,
    pub totals: Totals,
    pub unclosed: Vec<Unclosed>,
    /// The push/pop ranges that were cut or never closed.
    pub incomplete: HashSet<RangeKey>,
    pub census: Option<Census>,
    pub findings: Findings,
}

impl<'a> Pass<'a> {
    pub fn new(
        trace: &'a Trace,
        query: &'a Query,
        groups: &'a Groups,
        progress: Progress<'a>,
    ) -> Self {
        Self { trace, query, groups, takes_census: false, leaked: None, series: None, progress }
    }

    pub fn run(self) -> Collected {
        let Query { tree, skip, depth, .. } = *self.query;
        if tree || skip > 0 || depth.is_some() || self.series.is_some() {
            let Ok((parts, findings)) = self.trace.read_parallel(|| Collector::<false>::new(self));
            merge(self, parts, findings)
        } else {
            let Ok((parts, findings)) = self.trace.read_parallel(|| Collector::<true>::new(self));
            merge(self, parts, findings)
        }
    }
}

/// A `PLAIN` one makes flat rows of all calls, with no series. It can share a thread with other cores.
struct Collector<'a, const PLAIN: bool> {
    pass: Pass<'a>,
    grouper: Grouper<'a>,
    stacks: Stacks,
    batch_sums: BatchSums,
    rows: Rows,
    marks: Marks,
    counters: Counters,
    totals: Totals,
    unclosed: HashMap<(ThreadId, DomainId, GroupId), Unclosed>,
    incomplete: HashSet<RangeKey>,
    /// What a row's total holds twice if this range, which outlasted a segment, was closed.
    overlaps: Vec<(RangeKey, RowId, u64)>,
    skipped: HashMap<(ThreadId, RowId), u64>,
    /// By group.
    most_batches: Vec<usize>,
}

impl<'a, const PLAIN: bool> Collector<'a, PLAIN> {
    fn new(pass: Pass<'a>) -> Self {
        let most_groups = pass.query.most_groups.map_or(usize::MAX, |most| most as usize);
        let grouper = Grouper::new(pass.groups).with_census(pass.takes_census);
        Self {
            pass,
            grouper: grouper.with_most_groups(most_groups),
            stacks: Stacks::default(),
            batch_sums: BatchSums::default(),
            rows: Rows::default(),
            marks: Marks::default(),
            counters: Counters::default(),
            totals: Totals::default(),
            unclosed: HashMap::default(),
            incomplete: HashSet::default(),
            overlaps: Vec::new(),
            skipped: HashMap::default(),
            most_batches: Vec::new(),
        }
    }

    #[inline(always)]
    fn row(&mut self, range: Beginning<'_>, group: GroupId, parent: RowId) -> RowId {
        let (split, Beginning { domain, thread, process, .. }) = (self.pass.query.split, range);
        let key = Key { group, domain, parent, owner: split.owner(thread, process) };
        if let Some(row) = self.rows.latest(key) {
            return row;
        }
        let name = self.grouper.name(group);
        self.rows.find(key, move || Row::new(key, name.clone(), split, thread, process))
    }

    /// Gives a range that begins its row, and decides whether it counts.
    fn place(&mut self, range: Beginning<'_>, is_pushed: bool, frame: &mut Frame) {
        let Query { tree, skip, depth, .. } = *self.pass.query;
        let stack = &self.stacks.current;
        let parent = stack.frames.last().filter(|_| tree && is_pushed).copied();

        // A missing pop puts each turn of a loop inside the last. The turns share one row.
        let is_in_leak = parent.is_some_and(|parent| parent.is_leaked);
        frame.row = match stack.leaked_rows.get(&frame.group) {
            Some(&row) if is_in_leak => row,
            _ => self.row(range, frame.group, parent.map_or(NO_ROW, |parent| parent.row)),
        };
        if is_pushed && self.pass.leaked.is_some_and(|all| all.contains(&range.key())) {
            frame.is_leaked = true;
            self.stacks.current.leaked_rows.insert(frame.group, frame.row);
        }

        if !tree && depth.is_some_and(|depth| range.depth >= depth) {
            frame.is_skipped = true;
        } else if skip > 0 {
            let skipped = self.skipped.entry((range.thread.id, frame.row)).or_default();
            frame.is_skipped = *skipped < skip;
            *skipped += 1;
        }
    }

    #[inline(always)]
    fn frame(&mut self, range: Beginning<'_>, is_pushed: bool) -> Frame {
        let Entry { group, uses } = self.grouper.entry(range.name);
        let mut frame = Frame {
            group,
            uses,
            covered_ns: 0,
            row: NO_ROW,
            depth: range.depth,
            start_ns: range.start_ns,
            is_skipped: false,
            is_leaked: false,
        };
        if group != NO_GROUP {
            frame.covered_ns = self.stacks.current.covered_ns(group);
            if PLAIN {
                frame.row = self.row(range, group, NO_ROW);
            } else {
                self.place(range, is_pushed, &mut frame);
            }
        }
        frame
    }

    #[inline(always)]
    fn push(&mut self, range: Beginning<'_>) {
        self.stacks.enter(range.thread, range.domain);
        let frame = self.frame(range, true);
        self.stacks.current.frames.push(frame);
    }

    #[inline(always)]
    fn add_range(&mut self, range: &Event<'_>) {
        self.stacks.enter(range.thread, range.domain);
        let is_pushed = range.kind == Kind::PushPop;
        let begun = if is_pushed { self.stacks.current.frames.pop() } else { None };
        // The end of a range may rename it.
        let frame = match begun {
            Some(frame) if frame.group == self.grouper.entry(range.name).group => frame,
            _ => self.frame(Beginning::of(range), is_pushed),
        };
        self.count(&frame);
        match range.end_ns {
            Some(end_ns) if !range.cut => self.close(&frame, is_pushed, end_ns, range.self_ns),
            _ => self.add_incomplete(range, frame),
        }
    }

    /// The frame is of the current stack.
    #[inline(always)]
    fn count(&mut self, frame: &Frame) {
        self.totals.ranges += 1;
        self.grouper.count_use(frame.uses, self.stacks.process, frame.start_ns);
    }

    #[inline(always)]
    fn close(&mut self, frame: &Frame, is_pushed: bool, end_ns: u64, self_ns: u64) {
        let duration_ns = end_ns.saturating_sub(frame.start_ns);
        if frame.group == NO_GROUP {
            return;
        }
        if !PLAIN {
            self.add_details(frame, duration_ns);
            if frame.is_skipped {
                return;
            }
        }
        let new_ns =
            if is_pushed { self.stacks.current.cover(frame, duration_ns) } else { duration_ns };
        let row = &mut self.rows.rows[frame.row as usize];
        if duration_ns >= row.durations.max() {
            row.longest = Some((self.stacks.thread(), frame.start_ns));
        }
        row.durations.add(duration_ns);
        row.self_ns = row.self_ns.saturating_add(self_ns);
        // In a tree, a range that is nested in itself has a row for each level.
        let is_tree = !PLAIN && self.pass.query.tree;
        row.total_ns = row.total_ns.saturating_add(if is_tree { duration_ns } else { new_ns });
    }

    fn add_details(&mut self, frame: &Frame, duration_ns: u64) {
        let row = &mut self.rows.rows[frame.row as usize];
        if self.stacks.current.frames.last().is_some_and(|parent| !parent.is_skipped) {
            row.in_parent_ns = row.in_parent_ns.saturating_add(duration_ns);
        }
        let Some(most_batches) = self.pass.series.filter(|_| !frame.is_skipped) else { return };
        for group in self.most_batches.len() as GroupId..=frame.group {
            self.most_batches.push(most_batches(self.grouper.name(group)));
        }
        let most_batches = self.most_batches[frame.group as usize];
        if most_batches > 0 {
            let end_ns = frame.start_ns + duration_ns;
            row.series.get_or_insert_default().add(duration_ns, end_ns, most_batches);
        }
    }

    #[cold]
    fn add_incomplete(&mut self, event: &Event<'_>, frame: Frame) {
        let range = Beginning::of(event);
        if let Some(row) = self.rows.rows.get_mut(frame.row as usize) {
            row.has_incomplete = true;
        }
        if event.kind == Kind::PushPop {
            self.incomplete.insert(range.key());
        }
        if event.cut {
            match event.untimed {
                None => self.totals.cut += 1,
                Some(Untimed::Backwards) => self.totals.backwards += 1,
                // The findings tell of these.
                Some(Untimed::UnknownClock) => {}
            }
        } else if frame.group != NO_GROUP {
            let known = self.unclosed.entry((range.thread.id, range.domain, frame.group));
            let unclosed = known.or_insert_with(|| Unclosed {
                thread: range.thread.clone(),
                domain: range.domain,
                name: self.grouper.name(frame.group).clone(),
                count: 0,
                first_ns: u64::MAX,
            });
            unclosed.count += 1;
            unclosed.first_ns = unclosed.first_ns.min(range.start_ns);
        }
    }
}

impl<const PLAIN: bool> Visitor for Collector<'_, PLAIN> {
    type Error = Infallible;
    const SPLITS: bool = PLAIN;
    const BATCHES: bool = PLAIN;

    fn batch(&mut self, batch: &Batch<'_>) -> Result<(), Infallible> {
        let (split, &Batch { domain, thread, process, .. }) = (self.pass.query.split, batch);
        self.totals.ranges += batch.ranges.len() as u64;
        self.stacks.enter(thread, domain);
        let Self { batch_sums, grouper, rows, stacks, .. } = self;
        batch_sums.add(batch, grouper, rows, &mut stacks.current, |grouper, rows, group| {
            let key = Key { group, domain, parent: NO_ROW, owner: split.owner(thread, process) };
            rows.find(key, || Row::new(key, grouper.name(group).clone(), split, thread, process))
        });
        Ok(())
    }

    fn end_segment(&mut self) -> Result<(), Infallible> {
        self.stacks.leave(|range, row, ns| self.overlaps.push((range, row, ns)));
        Ok(())
    }

    #[inline(always)]
    fn begin(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        self.push(Beginning::of(range));
        Ok(())
    }

    #[inline(always)]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        match event.kind {
            Kind::PushPop | Kind::StartEnd => self.add_range(event),
            Kind::Mark => {
                self.totals.marks += 1;
                self.marks.add(event, self.pass.query.split, &mut self.grouper);
            }
            Kind::Counter => {
                self.totals.counter_samples += 1;
                self.counters.add(event, self.pass.query.split);
            }
        }
        Ok(())
    }

    fn progress(&mut self, bytes: u64) {
        (self.pass.progress)(bytes);
    }
}

fn merge<'a, const PLAIN: bool>(
    pass: Pass<'a>,
    mut parts: Vec<Collector<'a, PLAIN>>,
    findings: Findings,
) -> Collected {
    parts.sort_by_key(|part| part.rows.rows.len());
    let largest = parts.pop().unwrap_or_else(|| Collector::new(pass));
    let Collector { mut grouper, mut rows, mut totals, mut incomplete, mut overlaps, .. } = largest;
    let mut marks = Vec::from_iter(largest.marks.into_rows());
    let mut counters = Vec::from_iter(largest.counters.into_rows());
    let mut unclosed = Vec::from_iter(largest.unclosed.into_values());
    for part in parts {
        let ids = rows.merge(part.rows, &grouper.merge(part.grouper));
        overlaps.extend(
            part.overlaps.into_iter().map(|(range, row, ns)| (range, ids[row as usize], ns)),
        );
        marks.extend(part.marks.into_rows());
        counters.extend(part.counters.into_rows());
        totals.ranges += part.totals.ranges;
        totals.cut += part.totals.cut;
        totals.backwards += part.totals.backwards;
        totals.marks += part.totals.marks;
        totals.counter_samples += part.totals.counter_samples;
        unclosed.extend(part.unclosed.into_values());
        incomplete.extend(part.incomplete);
    }
    for (_, row, ns) in overlaps.into_iter().filter(|(range, ..)| !incomplete.contains(range)) {
        let total_ns = &mut rows.rows[row as usize].total_ns;
        *total_ns = total_ns.saturating_sub(ns);
    }
    unclosed.sort_unstable_by_key(|open| (open.thread.process, open.thread.id, open.first_ns));
    for row in &mut rows.rows {
        row.is_grouped = grouper.is_grouped(row.key.group);
        if let Some(series) = &mut row.series {
            series.sort();
        }
    }
    Collected {
        rows: rows.rows,
        marks,
        counters,
        has_too_many_names: grouper.has_too_many_groups,
        totals,
        unclosed,
        incomplete,
        census: grouper.census,
        findings,
    }
}
