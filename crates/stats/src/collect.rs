//! Summing a trace's events into rows.

use crate::rows::{Key, Rows};
use crate::{MOST_NAMES, Query, Stats, Totals, Unclosed};
use nvtxide_reader::{DomainId, Event, Kind, NameId, ThreadId, Trace, Visitor};
use std::collections::HashMap;
use std::convert::Infallible;

struct Collector<'a, const TREE: bool> {
    trace: &'a Trace,
    by_rank: bool,
    most_names: u32,
    has_too_many_names: bool,
    progress: &'a (dyn Fn(u64) + Sync),
    rows: Rows,
    totals: Totals,
    unclosed: HashMap<(ThreadId, DomainId, NameId), Unclosed>,
}

impl<const TREE: bool> Collector<'_, TREE> {
    #[inline]
    fn add_range(&mut self, range: &Event<'_>) {
        self.totals.ranges += 1;
        let duration = range.duration_ns().filter(|_| !range.cut);
        if duration.is_none() {
            self.note_incomplete(range);
            if !TREE {
                return;
            }
        }
        // Asking for a name's id makes the trace keep the name.
        let Some(name) = range.name.id_below(self.most_names) else {
            return self.has_too_many_names = true;
        };
        let id = range.path.filter(|_| TREE).map_or(name.0, |path| path.0);
        let key =
            Key { id, domain: range.domain, rank: range.process.rank.filter(|_| self.by_rank) };
        let at = self.rows.position(key, || self.trace.name(name));
        if let Some(ns) = duration {
            let row = &mut self.rows.rows[at];
            row.durations.add(ns);
            row.self_ns = row.self_ns.saturating_add(range.self_ns);
            row.sum_of_ends = row.sum_of_ends.wrapping_add(range.start_ns + ns);
        }
    }

    #[cold]
    fn note_incomplete(&mut self, range: &Event<'_>) {
        if range.cut {
            return self.totals.cut += 1;
        }
        let name = range.name.id();
        let unclosed =
            self.unclosed.entry((range.thread.id, range.domain, name)).or_insert_with(|| {
                Unclosed {
                    thread: range.thread.clone(),
                    domain: range.domain,
                    name: self.trace.name(name),
                    count: 0,
                    first_ns: u64::MAX,
                }
            });
        unclosed.count += 1;
        unclosed.first_ns = unclosed.first_ns.min(range.start_ns);
    }
}

impl<const TREE: bool> Visitor for Collector<'_, TREE> {
    type Error = Infallible;
    const PATHS: bool = TREE;

    #[inline]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        match event.kind {
            Kind::PushPop | Kind::StartEnd => self.add_range(event),
            Kind::Mark => self.totals.marks += 1,
            Kind::Counter => self.totals.counter_samples += 1,
        }
        Ok(())
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

/// The rows come in no order.
pub fn collect<const TREE: bool>(
    trace: &Trace,
    query: &Query,
    progress: &(dyn Fn(u64) + Sync),
) -> Stats {
    let Ok((collectors, findings)) = trace.read_parallel(|| Collector::<TREE> {
        trace,
        by_rank: query.by_rank,
        most_names: if query.is_bounded { MOST_NAMES } else { u32::MAX },
        has_too_many_names: false,
        progress,
        rows: Rows::default(),
        totals: Totals::default(),
        unclosed: HashMap::new(),
    });
    let has_too_many_names = collectors.iter().any(|part| part.has_too_many_names);
    let (mut rows, mut totals, mut unclosed) = (Rows::default(), Totals::default(), Vec::new());
    for mut part in collectors {
        if part.rows.rows.len() > rows.rows.len() {
            std::mem::swap(&mut rows, &mut part.rows);
        }
        rows.merge(part.rows.rows);
        totals.ranges += part.totals.ranges;
        totals.cut += part.totals.cut;
        totals.marks += part.totals.marks;
        totals.counter_samples += part.totals.counter_samples;
        unclosed.extend(part.unclosed.into_values());
    }
    unclosed.sort_unstable_by_key(|open| (open.thread.process, open.thread.id, open.first_ns));
    Stats {
        rows: rows.rows,
        has_too_many_names,
        totals,
        unclosed,
        stragglers: Vec::new(),
        findings,
    }
}
