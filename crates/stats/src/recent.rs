//! The rows of the last few seconds of a trace that is being written. Each event is read once.

use crate::collect::Pass;
use crate::grouping::Census;
use crate::{Groups, Query, Row, arrange};
use foldhash::HashMap;
use nvtxide_reader::{Error, Liveness, Trace};
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

/// The ranges that closed between two looks at the trace.
struct Slice {
    from_ns: u64,
    to_ns: u64,
    rows: Vec<Row>,
    lacks_rows: bool,
}

pub struct Recent {
    trace: Trace,
    query: Query,
    span_ns: u64,
    census: Census,
    groups: Groups,
    slices: VecDeque<Slice>,
}

/// The present time while any process runs, and else the time of the last call.
pub fn present_ns(trace: &Trace) -> u64 {
    if is_running(trace) { trace.now_ns() } else { trace.end_ns() }
}

pub fn is_running(trace: &Trace) -> bool {
    (0..trace.processes().len()).any(|process| trace.liveness(process) == Liveness::Alive)
}

impl Recent {
    /// `query` is for flat rows.
    pub fn new(trace: Trace, query: Query, span_ns: u64) -> Self {
        let (census, groups) = (Census::default(), Groups::new(&query.grouping));
        let mut recent = Self { trace, query, span_ns, census, groups, slices: VecDeque::new() };
        let (view, from_ns) = recent.window();
        recent.add(&view, from_ns);
        recent
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// Reads what has been written since the last time.
    pub fn refresh(&mut self) -> Result<(), Error> {
        let newer = self.trace.refresh()?;
        let view = newer.since(&self.trace);
        self.trace = newer;
        self.add(&view, self.slices.back().map_or(0, |slice| slice.to_ns));
        Ok(())
    }

    /// The time that the rows cover, which may exceed the span by that between two looks.
    pub fn covered_ns(&self) -> u64 {
        let ends = self.slices.front().zip(self.slices.back());
        ends.map_or(0, |(first, last)| last.to_ns.saturating_sub(first.from_ns))
    }

    pub fn rows(&self) -> Vec<Row> {
        let mut rows = HashMap::default();
        for row in self.slices.iter().flat_map(|slice| &slice.rows) {
            match rows.entry((row.domain, &row.name)) {
                Entry::Vacant(place) => drop(place.insert(row.clone())),
                Entry::Occupied(known) => known.into_mut().merge(row.clone()),
            }
        }
        arrange::flat(rows.into_values().collect(), &self.trace, &self.query)
    }

    /// Whether there were more groups than the query allows.
    pub fn lacks_rows(&self) -> bool {
        self.slices.iter().any(|slice| slice.lacks_rows)
    }

    fn window(&self) -> (Trace, u64) {
        let from_ns = present_ns(&self.trace).saturating_sub(self.span_ns);
        (self.trace.window(from_ns, u64::MAX), from_ns)
    }

    fn add(&mut self, view: &Trace, mut from_ns: u64) {
        let pass = Pass::new(view, &self.query, &self.groups, &|_| {});
        let mut found = Pass { takes_census: true, ..pass }.run();
        if let Some(census) = found.census.take().filter(|census| !census.uses.is_empty()) {
            self.census.merge(census);
            let groups = self.census.groups(&self.query.grouping);
            if !groups.agrees_with(&self.groups) {
                let window;
                (window, from_ns) = self.window();
                found = Pass::new(&window, &self.query, &groups, &|_| {}).run();
                self.groups = groups;
                self.slices.clear();
            }
        }
        let to_ns = present_ns(&self.trace).max(from_ns);
        let (rows, lacks_rows) = (found.rows, found.has_too_many_names);
        // The rows of a job that has ended stay as they are.
        if to_ns > from_ns || !rows.is_empty() {
            self.slices.push_back(Slice { from_ns, to_ns, rows, lacks_rows });
        }
        self.slices.retain(|slice| slice.to_ns.saturating_add(self.span_ns) > to_ns);
    }
}
