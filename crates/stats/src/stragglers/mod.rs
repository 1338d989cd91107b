//! Finding the ranks that the others wait for, by comparing the same call across ranks.

mod nested;

use crate::collect::{Collected, Pass};
use crate::series::{Batch, Series};
use crate::{Query, Row};
use foldhash::{HashMap, HashSet};
use nvtxide_reader::DomainId;
use std::cmp::Reverse;
use std::sync::Arc;

/// A steady straggler's total exceeds the typical rank's by this share of it.
const LEAST_EXCESS: f64 = 0.2;
/// Ranks that take turns are late if each takes this many times as long as the typical one,
const LEAST_FACTOR_IN_TURN: u64 = 2;
/// and together add this share to the typical total. Healthy ranks differ by less.
const LEAST_EXCESS_IN_TURN: f64 = 0.5;
/// The waiting must cost this share of the longest total of any range, so that it matters to the job,
const LEAST_SHARE_OF_JOB: f64 = 0.02;
/// and more than scheduling adds to a short job,
const LEAST_COST_NS: u64 = 2_000_000;
/// or, unless the rank is late time and again, more than a few lost time slices.
const LEAST_SPORADIC_COST_NS: u64 = 20_000_000;
/// Ranks that share cores delay each other now and then. So it takes this many least costs to name a
/// rank that is seldom late, or ranks in turn, and three times as many if these are seldom late too.
const IRREGULAR_COSTS: u64 = 5;
const TIME_AND_AGAIN: u64 = 3;
/// By how many standard deviations a rank's count of late calls must exceed chance,
const LEAST_DEVIATIONS_IN_CALLS: f64 = 2.5;
/// or else their time, whose tail is longer.
const LEAST_DEVIATIONS_IN_TIME: f64 = 4.0;
/// For all ranks and ranges together. Beyond it, neighbouring calls are compared as one.
const MOST_BATCHES: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Straggler {
    pub rank: u32,
    pub domain: DomainId,
    pub name: Arc<str>,
    pub total_ns: u64,
    /// The median total of the ranks that ran this range; the lower one of an even number.
    pub typical_ns: u64,
    pub calls: u64,
    pub late_calls: u64,
    /// By how much its late calls exceeded the typical rank's: the time that the others wait for it.
    pub cost_ns: u64,
    /// The same for all the range's stragglers, of which only the latest counts in each call.
    pub range_cost_ns: u64,
    /// It is one of several ranks that are each late now and then.
    pub takes_turns: bool,
    /// Its delays in the ranges inside this one account for the delay.
    pub is_explained: bool,
    /// The outermost range around this one whose delay is thereby explained.
    pub shows_in: Option<Arc<str>>,
}

impl Straggler {
    pub fn takes_turns_with(&self, other: &Self) -> bool {
        self.takes_turns && (self.domain, &self.name) == (other.domain, &other.name)
    }
}

/// Reads the trace again for the single calls of the `rows` that matter. The costliest comes first.
pub fn find(pass: Pass<'_>, rows: &[Row]) -> Vec<Straggler> {
    let is_wanted = |row: &Row| pass.query.wants(pass.trace.domain_name(row.domain), &row.name);
    // In a tree, one name has several rows.
    let mut totals = HashMap::<(&str, u32), u64>::default();
    for row in rows.iter().filter(|row| is_wanted(row)) {
        if let Some(rank) = row.rank {
            let total_ns = totals.entry((&row.name, rank)).or_default();
            *total_ns = total_ns.saturating_add(row.total_ns);
        }
    }
    let longest_ns = rows.iter().filter(|row| row.rank.is_some() && is_wanted(row));
    let longest_ns = longest_ns.map(|row| row.total_ns).max().unwrap_or(0);
    let least_cost_ns = LEAST_COST_NS.max((longest_ns as f64 * LEAST_SHARE_OF_JOB) as u64);
    let ranks = HashSet::from_iter(totals.keys().map(|&(_, rank)| rank)).len();
    // Ranks that take turns each bear a part of the cost.
    let mut sums = HashMap::<&str, u64>::default();
    for ((name, _), total_ns) in totals {
        let sum_ns = sums.entry(name).or_default();
        *sum_ns = sum_ns.saturating_add(total_ns);
    }
    sums.retain(|_, sum_ns| *sum_ns > least_cost_ns);
    if ranks < 2 || sums.is_empty() {
        return Vec::new();
    }

    let most_batches = (MOST_BATCHES / (ranks * sums.len())).max(64);
    let series = |name: &str| if sums.contains_key(name) { most_batches } else { 0 };
    let query = Query { tree: false, ..pass.query.clone() };
    let Collected { mut rows, incomplete, .. } =
        Pass { query: &query, series: Some(&series), ..pass }.run();
    rows.retain(|row| row.rank.is_some() && row.series.is_some());
    rows.sort_unstable_by_key(|row| (row.key.group, row.domain, row.rank));

    let mut found = Vec::new();
    for ranks in rows.chunk_by_mut(|a, b| (a.key.group, a.domain) == (b.key.group, b.domain)) {
        let mut series =
            Vec::from_iter(ranks.iter_mut().filter_map(|row| row.series.take().map(|it| *it)));
        let verdict = judge(&mut series, least_cost_ns);
        found.extend(verdict.late.iter().map(|&(at, delay)| Straggler {
            rank: ranks[at].rank.unwrap_or_default(),
            domain: ranks[at].domain,
            name: ranks[at].name.clone(),
            total_ns: ranks[at].durations.total(),
            typical_ns: verdict.typical_ns,
            calls: ranks[at].durations.count(),
            late_calls: delay.calls,
            cost_ns: delay.ns,
            range_cost_ns: verdict.cost_ns,
            takes_turns: verdict.take_turns,
            is_explained: false,
            shows_in: None,
        }));
    }
    found.sort_by_cached_key(|late| {
        let range = (late.name.clone(), pass.trace.domain_name(late.domain));
        (Reverse(late.range_cost_ns), range, Reverse(late.cost_ns), late.rank)
    });
    drop(rows);
    if nested::is_possible(&found) {
        let query = Query { tree: true, ..query };
        let tree = Pass { query: &query, leaked: Some(&incomplete), ..pass }.run().rows;
        nested::explain(&mut found, &tree);
    }
    found
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Delay {
    calls: u64,
    ns: u64,
}

#[derive(Debug, Default)]
struct Verdict {
    /// By position among the ranks.
    late: Vec<(usize, Delay)>,
    typical_ns: u64,
    cost_ns: u64,
    take_turns: bool,
}

/// Takes the calls of one range on each rank.
fn judge(ranks: &mut [Series], least_cost_ns: u64) -> Verdict {
    let calls_per_batch = ranks.iter().map(|series| series.calls_per_batch).max().unwrap_or(1);
    ranks.iter_mut().for_each(|series| series.coarsen(calls_per_batch));
    let total = |series: &Series| {
        series.batches.iter().fold(0, |sum: u64, batch| sum.saturating_add(batch.total_ns))
    };
    let totals = Vec::from_iter(ranks.iter().map(total));
    let typical_ns = lower_median(&mut totals.clone(), |&total_ns| total_ns);
    let share_of_typical = |share: f64| least_cost_ns.max((typical_ns as f64 * share) as u64);
    let least_irregular_ns = (IRREGULAR_COSTS * least_cost_ns).max(LEAST_SPORADIC_COST_NS);
    let calls =
        ranks.iter().map(|series| series.batches.len() as u64).max().unwrap_or(0) * calls_per_batch;
    let is_often = |late_calls: u64| 2 * late_calls >= calls;
    let least_steady_ns = share_of_typical(LEAST_EXCESS);

    let middles = middle_calls(ranks);
    let is_long = |at: usize| totals[at].saturating_sub(typical_ns) > least_steady_ns;
    let is_late = |at, ns, typical_ns| is_long(at) && ns > typical_ns + typical_ns / 10;
    let (mut steady, cost_ns) = delays(ranks, &middles, is_late);
    steady.retain(|(_, delay)| {
        let is_regular = delay.calls >= TIME_AND_AGAIN && is_often(delay.calls);
        delay.ns > least_steady_ns && (is_regular || delay.ns > least_irregular_ns)
    });
    steady.retain(|&(at, _)| exceeds_chance(&ranks[at], &middles));
    let steady = Verdict { late: steady, typical_ns, cost_ns, take_turns: false };

    let is_late = |_, ns: u64, typical_ns| ns / LEAST_FACTOR_IN_TURN >= typical_ns;
    let (in_turn, cost_ns) = delays(ranks, &middles, is_late);
    // With ranks in turn, even the typical total holds some of the delay.
    let undelayed_ns = typical_ns.saturating_sub(cost_ns / ranks.len() as u64);
    let late_calls: u64 = in_turn.iter().map(|(_, delay)| delay.calls).sum();
    let least_ns = least_irregular_ns * if is_often(late_calls) { 1 } else { 3 };
    let least_ns = least_ns.max((undelayed_ns as f64 * LEAST_EXCESS_IN_TURN) as u64);
    let steady_ns = if steady.late.is_empty() { 0 } else { steady.cost_ns };
    let take_turns = in_turn.len() > 1
        && late_calls >= TIME_AND_AGAIN
        && cost_ns > least_ns
        && steady_ns < cost_ns / 4 * 3;
    if take_turns { Verdict { late: in_turn, typical_ns, cost_ns, take_turns } } else { steady }
}

/// The two ranks' calls that lie in the middle by their time. With an odd number of ranks they are one.
struct Middle {
    lower: Batch,
    upper: Batch,
}

/// The middle of the ranks' first calls, of their second calls, and so on.
fn middle_calls(ranks: &[Series]) -> Vec<Middle> {
    let mut middles = Vec::new();
    let mut calls = Vec::new();
    for index in 0..ranks.iter().map(|series| series.batches.len()).max().unwrap_or(0) {
        // A call that most ranks do not make is all excess.
        calls.clear();
        calls.extend(ranks.iter().map(|it| it.batches.get(index).copied().unwrap_or_default()));
        let lower = lower_median(&mut calls, |call| call.total_ns);
        let upper = *calls.select_nth_unstable_by_key(ranks.len() / 2, |call| call.total_ns).1;
        middles.push(Middle { lower, upper });
    }
    middles
}

/// Where calls vary, chance makes a rank late in some and early in as many, by as much. So its early
/// calls measure what chance does. It must be late either much more often, or by much more.
fn exceeds_chance(rank: &Series, middles: &[Middle]) -> bool {
    let (mut late_calls, mut early_calls) = (0.0, 0.0);
    let (mut net_ns, mut early_squares) = (0.0, 0.0);
    for (call, Middle { lower, upper }) in rank.batches.iter().zip(middles) {
        if call.total_ns > lower.total_ns && !only_waited(call, lower) {
            late_calls += 1.0;
            net_ns += (call.total_ns - lower.total_ns) as f64;
        } else if call.total_ns < upper.total_ns && !only_waited(upper, call) {
            let early_ns = (upper.total_ns - call.total_ns) as f64;
            early_calls += 1.0;
            net_ns -= early_ns;
            early_squares += early_ns * early_ns;
        }
    }
    late_calls - early_calls > LEAST_DEVIATIONS_IN_CALLS * f64::sqrt(late_calls + early_calls)
        || net_ns > LEAST_DEVIATIONS_IN_TIME * f64::sqrt(2.0 * early_squares)
}

/// The delay of each rank that is ever late, and the sum of each call's greatest delay.
/// `is_late` takes a rank's position, its time in a call and the typical rank's.
fn delays(
    ranks: &[Series],
    middles: &[Middle],
    is_late: impl Fn(usize, u64, u64) -> bool,
) -> (Vec<(usize, Delay)>, u64) {
    let mut delays = Vec::from_iter((0..ranks.len()).map(|at| (at, Delay::default())));
    let mut cost_ns: u64 = 0;
    for (index, Middle { lower: typical, .. }) in middles.iter().enumerate() {
        let mut greatest_ns = 0;
        for (at, delay) in &mut delays {
            let Some(call) = ranks[*at].batches.get(index) else { continue };
            let excess_ns = call.total_ns.saturating_sub(typical.total_ns);
            if excess_ns > 0
                && is_late(*at, call.total_ns, typical.total_ns)
                && !only_waited(call, typical)
            {
                delay.calls += call.calls;
                delay.ns = delay.ns.saturating_add(excess_ns);
                greatest_ns = greatest_ns.max(excess_ns);
            }
        }
        cost_ns = cost_ns.saturating_add(greatest_ns);
    }
    delays.retain(|(_, delay)| delay.calls > 0);
    (delays, cost_ns)
}

/// Whether `call` took longer than `typical` by coming early and leaving with it, as at a barrier.
fn only_waited(call: &Batch, typical: &Batch) -> bool {
    let excess_ns = (call.total_ns - typical.total_ns) / call.calls;
    typical.calls > 0 && call.end_ns.abs_diff(typical.end_ns) < excess_ns / 2
}

fn lower_median<T: Copy>(items: &mut [T], size: impl Fn(&T) -> u64) -> T {
    *items.select_nth_unstable_by_key((items.len() - 1) / 2, size).1
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: u64 = 1_000_000;

    /// The verdicts on the compute and on the barrier that follows it in each step.
    fn job(ranks: u64, steps: u64, mut compute_ns: impl FnMut(u64, u64) -> u64) -> [Verdict; 2] {
        let mut series = [(); 2].map(|()| vec![Series::default(); ranks as usize]);
        let mut now_ns = 0;
        for step in 0..steps {
            let times = Vec::from_iter((0..ranks).map(|rank| compute_ns(rank, step)));
            let end_ns = now_ns + times.iter().max().unwrap() + MS / 10;
            for (rank, ns) in times.into_iter().enumerate() {
                series[0][rank].add(ns, now_ns + ns, 256);
                series[1][rank].add(end_ns - now_ns - ns, end_ns, 256);
            }
            now_ns = end_ns;
        }
        series.map(|mut ranks| judge(&mut ranks, LEAST_COST_NS))
    }

    #[test]
    fn a_steady_straggler_is_named_with_its_cost_and_those_who_wait_are_not() {
        for (ranks, steps) in [(2, 10), (8, 10), (8, 5000)] {
            let [compute, barrier] =
                job(ranks, steps, |rank, _| [10, 13][(rank == 1) as usize] * MS);
            assert_eq!(compute.late, [(1, Delay { calls: steps, ns: steps * 3 * MS })]);
            assert_eq!((compute.cost_ns, compute.take_turns), (steps * 3 * MS, false));
            assert_eq!(barrier.late, []);
        }
    }

    #[test]
    fn ranks_that_are_late_in_turn_are_found() {
        for ranks in [2, 4, 8] {
            let late = |rank, step| if step % ranks == rank { 40 * MS } else { 10 * MS };
            let [compute, barrier] = job(ranks, 20, late);
            assert!(compute.take_turns && compute.late.len() as u64 == ranks, "{compute:?}");
            assert_eq!((compute.cost_ns, barrier.late.len()), (20 * 30 * MS, 0));
        }
    }

    #[test]
    fn noisy_calls_seldom_make_a_straggler_and_hide_none() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut blamed = |steps, delay_ns| {
            let jobs = (0..200)
                .map(|_| job(2, steps, |rank, _| random.u64(3 * MS..12 * MS) + rank * delay_ns));
            jobs.filter(|[compute, _]| !compute.take_turns && !compute.late.is_empty()).count()
        };
        let counts = [blamed(10, 0), blamed(30, 0), blamed(30, 4 * MS)];
        assert!(counts[0] < 30 && counts[1] < 5 && counts[2] > 195, "{counts:?}");
    }

    #[test]
    fn a_warm_up_on_another_rank_does_not_hide_a_steady_straggler() {
        let [compute, _] = job(2, 20, |rank, step| match (rank, step) {
            (0, 0) => 100 * MS,
            (0, _) => 10 * MS,
            _ => 19 * MS,
        });
        assert_eq!(compute.late, [(1, Delay { calls: 19, ns: 19 * 9 * MS })]);
    }

    #[test]
    fn healthy_ranks_are_not_blamed() {
        let mut random = fastrand::Rng::with_seed(1);
        for ranks in [2, 3, 16].repeat(30) {
            let verdicts = job(ranks, 30, |_, _| {
                let stall_ns = if random.u8(..20) == 0 { random.u64(..5 * MS) } else { 0 };
                random.u64(4 * MS..6 * MS) + stall_ns
            });
            assert!(verdicts.iter().all(|verdict| verdict.late.is_empty()), "{verdicts:?}");
        }
    }
}
