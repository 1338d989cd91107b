//! Pairing the ranges of two runs.

mod change;
#[cfg(test)]
mod known_truth;

pub use change::{Calls, Estimate, Measure, Verdict};

use crate::collect::Pass;
use crate::{Progress, Query, Split, learning};
use change::Judge;
use foldhash::{HashMap, HashSet};
use nvtxide_reader::{Findings, Trace};
use std::cmp::Reverse;
use std::sync::Arc;

/// For one range, over all ranks.
const MOST_BATCHES: usize = 1 << 14;

/// A range of either run, or of both.
#[derive(Clone, Debug)]
pub struct Difference<'a> {
    pub domain: Option<&'a str>,
    pub name: Arc<str>,
    pub is_grouped: bool,
    /// Before and after.
    pub calls: [Calls; 2],
    pub verdict: Verdict,
    /// For a range of both.
    pub estimate: Option<Estimate>,
}

impl Difference<'_> {
    /// Before and after.
    pub fn per_call_ns(&self) -> [Option<f64>; 2] {
        match self.estimate {
            Some(estimate) => [Some(estimate.before_ns), Some(estimate.after_ns)],
            None => self.calls.each_ref().map(|run| (run.count() > 0).then(|| run.mean_ns())),
        }
    }

    /// The time at stake: what the change adds or saves, or else the range's own.
    fn weight_ns(&self) -> u64 {
        let [before, after] = &self.calls;
        match self.estimate.filter(|_| self.verdict != Verdict::Same) {
            Some(it) => ((it.after_ns - it.before_ns).abs() * after.count() as f64) as u64,
            None => before.total_ns().max(after.total_ns()),
        }
    }
}

/// Each pair is of the run before and the run after.
pub struct Comparison<'a> {
    /// By verdict, and then by the time at stake.
    pub rows: Vec<Difference<'a>>,
    pub unclosed: [u64; 2],
    pub findings: [Findings; 2],
}

impl<'a> Comparison<'a> {
    /// Heeds the query's `grouping`, `names` and `skip`. `limit` is the percentage that matters.
    pub fn of(
        traces: [&'a Trace; 2],
        query: &Query,
        limit: Option<f64>,
        progress: Progress<'_>,
    ) -> Self {
        let query = &Query { split: Split::Rank, tree: false, ..query.clone() };
        let mut guess = learning::guess(traces[0], &query.grouping);
        guess.join(&learning::guess(traces[1], &query.grouping));
        let processes = traces.iter().flat_map(|trace| trace.processes());
        let ranks = HashSet::from_iter(processes.map(|process| process.rank)).len();
        let series = |_: &str| (MOST_BATCHES / ranks.max(1)).clamp(32, 512);
        let (mut runs, _) = learning::run(traces.map(|trace| Pass {
            series: Some(&series),
            ..Pass::new(trace, query, &guess, progress)
        }));

        let mut rows = Vec::<Difference<'a>>::new();
        let mut positions = HashMap::default();
        for (run, found) in runs.iter_mut().enumerate() {
            for row in std::mem::take(&mut found.rows) {
                let Some(series) = row.series else { continue };
                let domain = traces[run].domain_name(row.domain);
                let at = *positions.entry((domain, row.name.clone())).or_insert(rows.len());
                if at == rows.len() {
                    let verdict = [Verdict::Gone, Verdict::New][run];
                    let (name, calls) = (row.name, Default::default());
                    rows.push(Difference {
                        domain,
                        name,
                        is_grouped: false,
                        calls,
                        verdict,
                        estimate: None,
                    });
                }
                rows[at].is_grouped |= row.is_grouped;
                rows[at].calls[run].add_rank(*series);
            }
        }
        drop(positions);

        // Every range helps to judge the noise, so names are chosen afterwards.
        let judge = Judge::new(limit, rows.iter().map(|row| row.calls.each_ref()));
        rows.retain(|row| query.wants(row.domain, &row.name));
        for row in rows.iter_mut().filter(|row| row.calls.iter().all(|run| run.count() > 0)) {
            let (verdict, estimate) = judge.judge(row.calls.each_ref());
            (row.verdict, row.estimate) = (verdict, Some(estimate));
        }
        rows.sort_by_cached_key(|row| {
            (row.verdict, Reverse(row.weight_ns()), row.name.clone(), row.domain)
        });
        let unclosed = runs.each_ref().map(|run| run.unclosed.iter().map(|it| it.count).sum());
        Self { rows, unclosed, findings: runs.map(|run| run.findings) }
    }
}
