//! The slowest calls of a range, and the descendants that made each slower than a typical call.

mod breakdown;
mod numbering;
mod search;
mod target;

pub use breakdown::Excess;

use crate::{Durations, Grouping, Progress, Query, learning};
use breakdown::Breakdown;
use nvtxide_reader::{DomainId, Findings, Thread, Trace, Value};
use search::Search;
use std::cmp::Reverse;
use std::sync::Arc;
use target::{Target, is_named};

#[derive(Clone, Debug)]
pub struct SlowCall {
    /// Among the calls of its process, by start, from 0.
    pub index: u64,
    /// The true name.
    pub name: String,
    pub domain: DomainId,
    pub thread: Thread,
    pub start_ns: u64,
    pub duration_ns: u64,
    pub payload: Option<Value>,
    /// It is slow, and so was every earlier call on its thread.
    pub is_warm_up: bool,
    /// The descendant that accounts for most of the excess, unless the range's own time does.
    pub cause: Option<Excess>,
    /// Where the excess was spent, not counting what is nested there. The greatest comes first.
    pub excesses: Vec<Excess>,
    breakdown: Breakdown,
}

pub struct Slowest {
    /// The name that was looked for, which completes the one given if only a part of it was.
    pub name: String,
    pub count: u64,
    /// The median.
    pub typical_ns: u64,
    /// The slowest first.
    pub calls: Vec<SlowCall>,
    /// Slower calls that gave way to later ones because they were part of a warm-up.
    pub unlisted_warm_ups: u64,
    pub findings: Findings,
}

impl Slowest {
    /// `name` is a row of `stats`, a true name, or a part of just one row's name.
    /// If it is none of these, the error has the names that the user may have meant.
    pub fn of(
        trace: &Trace,
        name: &str,
        grouping: &Grouping,
        most_calls: usize,
        progress: Progress<'_>,
    ) -> Result<Self, Vec<Arc<str>>> {
        let query = Query { grouping: grouping.clone(), ..Query::default() };
        let (found, groups) = learning::collect(trace, &query, progress);
        let mut rows = found.rows;
        rows.retain(|row| row.durations.count() > 0);
        rows.sort_by_cached_key(|row| (Reverse(row.total_ns), row.name.clone()));
        let row_of_name = groups.of(name);
        let wanted_rows = |name: &str, row_of_name: &str| {
            let mut durations = Durations::default();
            for row in &rows {
                let domain = trace.domain_name(row.domain);
                if *row.name == *row_of_name || is_named(name, domain, &row.name) {
                    durations.merge(&row.durations);
                }
            }
            durations
        };
        let mut name = name.to_owned();
        let mut durations = wanted_rows(&name, &row_of_name);
        if durations.count() == 0 {
            let names = rows.iter().map(|row| row.name.clone());
            let mut alike = Vec::from_iter(names.clone().filter(|it| it.contains(&name)));
            alike.dedup();
            // `step` means `step #` rather than `Optimizer.step`.
            let is_numbered =
                |it: &Arc<str>| it.trim_end_matches(['#', ' ', '_', '-', '.']) == name;
            if alike.iter().any(is_numbered) {
                alike.retain(is_numbered);
            }
            match &alike[..] {
                [] => return Err(names.collect()),
                [only] => name = only.to_string(),
                _ => return Err(alike),
            }
            durations = wanted_rows(&name, &name);
        }

        let typical_ns = durations.median();
        let target = || Target::new(&name, &groups, trace);
        let Ok((parts, findings)) =
            trace.read_parallel(|| Search::new(target(), typical_ns, most_calls, progress));
        let count = parts.iter().map(|part| part.count).sum();
        let (mut calls, unlisted_warm_ups) = search::choose(parts, typical_ns, most_calls);
        numbering::number(trace, &mut calls, target, progress);
        Ok(Self { name, count, typical_ns, calls, unlisted_warm_ups, findings })
    }
}
