//! Whether the mean time per call of a range differs between two runs by more than chance.
//!
//! Each run is cut into stretches of consecutive calls, and the spread of the stretches' means gives
//! the margin of error. A stall that recurs is in every stretch, so it counts in full. A warm-up or
//! a single stall is in one, and widens the margin. While the margin is too wide to decide, the
//! stretches are made shorter, and then the slowest of them are set aside.

use crate::series::{Batch, Series};

/// Caches, memory layout and clock speed move a call by this much from run to run.
const NOISE_PER_CALL_NS: f64 = 100.0;
/// Interrupts and page faults move the sum of all calls by this much.
const NOISE_IN_TOTAL_NS: f64 = 1e6;
/// What a call may lose to other processes, where there are too few calls to show it.
const TIME_SLICES_NS: f64 = 1e7;
/// Fewer stretches show no spread.
const FEWEST_STRETCHES: usize = 3;
/// A few stretches may agree by luck. So each run is taken to have this many more, which vary as
/// much as its single calls suggest.
const PRIOR_STRETCHES: f64 = 1.0;
/// Calls differ by at least this share, even if a few happen not to.
const LEAST_SPREAD: f64 = 0.02;
/// For a comparison of one range. It grows with their number.
const STANDARD_ERRORS: f64 = 2.9;
/// Changes below this percentage are too small to tell from none, whatever the limit is.
const FINEST_PERCENT: f64 = 2.0;
/// "Same" never covers more than this percentage, whatever the limit is.
const COARSEST_PERCENT: f64 = 10.0;

/// Which stretches an [`Estimate`] is the mean of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// All.
    Mean,
    /// All but the slowest fifth, which may hold a warm-up or a stall.
    Trimmed,
    /// The fastest third, which a busy machine disturbs least.
    Fast,
}

impl Measure {
    fn kept_of(self, stretches: usize) -> usize {
        match self {
            Self::Mean => stretches,
            Self::Trimmed => stretches - stretches.div_ceil(5),
            Self::Fast => stretches / 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Slower,
    Faster,
    New,
    Gone,
    /// The data shows neither a change nor that there is none.
    Unclear,
    Same,
}

/// The time per call in two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub measure: Measure,
    pub before_ns: f64,
    pub after_ns: f64,
    /// By how much chance may have moved their difference.
    pub margin_ns: f64,
}

impl Estimate {
    /// Positive when the range got slower.
    pub fn percent(&self) -> f64 {
        100.0 * (self.after_ns - self.before_ns) / self.before_ns.max(1.0)
    }

    pub fn margin_percent(&self) -> f64 {
        100.0 * self.margin_ns / self.before_ns.max(1.0)
    }

    fn shows_change(&self) -> bool {
        (self.after_ns - self.before_ns).abs() > self.margin_ns
    }

    fn verdict(self) -> (Verdict, Self) {
        match self.shows_change() {
            false => (Verdict::Same, self),
            true if self.after_ns > self.before_ns => (Verdict::Slower, self),
            true => (Verdict::Faster, self),
        }
    }
}

/// The calls of one range in one run.
#[derive(Clone, Debug, Default)]
pub struct Calls {
    ranks: Vec<Series>,
    all: Batch,
}

impl Calls {
    pub(crate) fn add_rank(&mut self, series: Series) {
        series.batches.iter().for_each(|batch| self.all.extend(batch));
        self.ranks.reserve_exact(usize::from(self.ranks.is_empty()));
        self.ranks.push(series);
    }

    pub fn count(&self) -> u64 {
        self.all.calls
    }

    pub fn total_ns(&self) -> u64 {
        self.all.total_ns
    }

    pub fn mean_ns(&self) -> f64 {
        self.all.mean_ns()
    }

    fn most_stretches(&self) -> usize {
        self.ranks.iter().map(|series| series.batches.len()).max().unwrap_or(0)
    }

    pub(crate) fn shows_spread(&self) -> bool {
        self.most_stretches() >= FEWEST_STRETCHES
    }

    fn calls_per_rank(&self) -> f64 {
        self.all.calls as f64 / self.ranks.len() as f64
    }

    /// The mean of each stretch, in rising order. A stretch spans all ranks, so that a slow rank is
    /// in every stretch, and a stall that holds up all ranks is in one.
    fn stretches(&self, count: usize) -> Vec<f64> {
        let mut stretches = vec![Batch::default(); count];
        for Series { batches, .. } in &self.ranks {
            for (at, batch) in batches.iter().enumerate() {
                stretches[at * count / batches.len()].extend(batch);
            }
        }
        let mut means = Vec::from_iter(stretches.iter().map(Batch::mean_ns));
        means.sort_unstable_by(f64::total_cmp);
        means
    }

    /// Of one call, judged by the quartiles, which no rare stall moves.
    fn usual_variance(&self, measure: Measure, mean_ns: f64) -> f64 {
        let mut shortest = self.stretches(self.most_stretches());
        let calls_per_stretch = self.calls_per_rank() / shortest.len() as f64;
        if measure == Measure::Fast {
            shortest.truncate(shortest.len() / 2);
        }
        let (count, quarter) = (shortest.len(), shortest.len() / 4);
        // For a normal distribution, so many standard deviations lie between the quartiles.
        let deviations = 1.35 + 1.0 / count as f64;
        let deviation = (shortest[count - 1 - quarter] - shortest[quarter]) / deviations;
        (deviation.powi(2) * calls_per_stretch).max((mean_ns * LEAST_SPREAD).powi(2))
    }

    /// A trimmed mean, with Yuen's variance of it.
    fn sample(&self, measure: Measure, count: usize) -> Sample {
        let stretches = self.stretches(count);
        let kept = &stretches[..measure.kept_of(count)];
        let mean_ns = match measure {
            Measure::Mean => self.mean_ns(),
            _ => kept.iter().sum::<f64>() / kept.len() as f64,
        };
        let capped = || stretches.iter().map(|ns| ns.min(kept[kept.len() - 1]));
        let centre = capped().sum::<f64>() / count as f64;
        let squares: f64 = capped().map(|ns| (ns - centre).powi(2)).sum();
        let prior =
            self.usual_variance(measure, mean_ns) / (self.calls_per_rank() / count as f64).max(1.0);
        let freedom = kept.len() as f64 - 1.0 + PRIOR_STRETCHES;
        let variance = (squares + PRIOR_STRETCHES * prior) / freedom / kept.len() as f64;
        Sample { mean_ns, variance, freedom }
    }
}

struct Sample {
    mean_ns: f64,
    /// Of the mean.
    variance: f64,
    /// The degrees of freedom of the variance.
    freedom: f64,
}

/// Judges the ranges of one pair of runs.
pub struct Judge {
    /// The percentage that counts as a regression.
    limit: f64,
    standard_errors: f64,
    /// The total of the longest range that shows a spread, and the margin of that total.
    reference: Option<(f64, f64)>,
}

impl Judge {
    pub fn new<'a>(limit: Option<f64>, pairs: impl Iterator<Item = [&'a Calls; 2]>) -> Self {
        let pairs = Vec::from_iter(pairs.filter(|pair| pair.iter().all(|run| run.shows_spread())));
        // Each range is another chance of a false alarm.
        let standard_errors = (STANDARD_ERRORS.powi(2) + (pairs.len().max(1) as f64).ln()).sqrt();
        let mut judge =
            Self { limit: limit.unwrap_or(COARSEST_PERCENT), standard_errors, reference: None };
        if let Some(&pair) = pairs.iter().max_by_key(|[before, _]| before.total_ns()) {
            let margin_ns = judge.total(pair).margin_ns * pair[0].calls_per_rank();
            judge.reference = Some((pair[0].mean_ns() * pair[0].calls_per_rank(), margin_ns));
        }
        judge
    }

    /// Takes two runs of a range, each with at least one call.
    pub fn judge(&self, pair: [&Calls; 2]) -> (Verdict, Estimate) {
        let resolution = self.limit.clamp(FINEST_PERCENT, COARSEST_PERCENT);
        let large = self.limit.max(resolution);
        let total = self.total(pair);
        let mut settled = None;
        for estimate in [total].into_iter().chain(self.robust_estimates(pair)) {
            let size = estimate.percent().abs();
            // A whole run may be a few percent slower than another, and chance may add the rest.
            if estimate.shows_change() && size - estimate.margin_percent() / 3.0 > large {
                return estimate.verdict();
            }
            if estimate.shows_change() && size <= large {
                settled = settled.or(Some(estimate));
            }
            if size + estimate.margin_percent() <= resolution {
                settled = settled.or(Some(estimate));
                break;
            }
            if estimate.shows_change() && size + estimate.margin_percent() <= large {
                break;
            }
        }
        // What was set aside may be a real change, so it must not be large.
        match settled.map(Estimate::verdict) {
            Some(same @ (Verdict::Same, _)) if total.percent().abs() <= resolution => same,
            Some(changed @ (Verdict::Slower | Verdict::Faster, _))
                if total.percent().abs() <= large =>
            {
                changed
            }
            _ => (Verdict::Unclear, total),
        }
    }

    /// The mean of all calls, with the least margin that any length of stretch gives.
    fn total(&self, pair: [&Calls; 2]) -> Estimate {
        let estimates =
            stretch_counts(pair).map(|count| self.estimate(pair, Measure::Mean, [count; 2]));
        let best = estimates.min_by(|left, right| left.margin_ns.total_cmp(&right.margin_ns));
        best.unwrap_or_else(|| self.of_few_calls(pair))
    }

    /// From the most faithful to the total, to the least disturbed by noise.
    fn robust_estimates(&self, pair: [&Calls; 2]) -> impl Iterator<Item = Estimate> {
        let estimate = move |measure: Measure, count: usize| {
            let counts = equally_long(pair, count).filter(|_| measure.kept_of(count) >= 2)?;
            Some(self.estimate(pair, measure, counts))
        };
        let mut first_ns = None;
        [Measure::Trimmed, Measure::Fast]
            .into_iter()
            .flat_map(move |measure| {
                stretch_counts(pair).filter_map(move |count| estimate(measure, count))
            })
            // The short calls of a range say nothing of its cost if the long ones make up most of it.
            .filter(move |it| it.before_ns >= *first_ns.get_or_insert(it.before_ns) / 4.0)
    }

    /// Welch's test.
    fn estimate(&self, pair: [&Calls; 2], measure: Measure, counts: [usize; 2]) -> Estimate {
        let [before, after] = [0, 1].map(|run| pair[run].sample(measure, counts[run]));
        let variance = before.variance + after.variance;
        let weight = |run: &Sample| (run.variance / variance).powi(2) / run.freedom;
        let freedom = 1.0 / (weight(&before) + weight(&after));
        // Close to the quantile of Student's t that matches so many standard errors.
        let quantile = (freedom * (self.standard_errors.powi(2) / (freedom - 0.5)).exp_m1()).sqrt();
        let least_ns = NOISE_PER_CALL_NS.max(NOISE_IN_TOTAL_NS / fewest_calls(pair));
        let margin_ns = least_ns.max(quantile * variance.sqrt());
        Estimate { measure, before_ns: before.mean_ns, after_ns: after.mean_ns, margin_ns }
    }

    /// One or two calls show no spread, so the reference range tells how steady the machine was.
    fn of_few_calls(&self, pair: [&Calls; 2]) -> Estimate {
        let [before_ns, after_ns] = pair.map(Calls::mean_ns);
        let calls = fewest_calls(pair);
        let borrowed_ns = self.reference.map_or(0.0, |(total_ns, margin_ns)| {
            margin_ns * (before_ns * calls / total_ns.max(1.0)).sqrt() / calls
        });
        let spread_ns = pair.map(|run| {
            let stretches = run.stretches(run.most_stretches().min(2));
            (stretches[stretches.len() - 1] - stretches[0]) / 2.0
        });
        let margin_ns = (TIME_SLICES_NS / calls)
            .max(before_ns * LEAST_SPREAD)
            .max(borrowed_ns.min(before_ns / 2.0))
            .max(spread_ns[0] + spread_ns[1]);
        Estimate { measure: Measure::Mean, before_ns, after_ns, margin_ns }
    }
}

fn fewest_calls(pair: [&Calls; 2]) -> f64 {
    pair[0].calls_per_rank().min(pair[1].calls_per_rank())
}

/// How many stretches each run has if the shorter run has `count`, and all are about equally long.
/// Only then is it fair to set some aside.
fn equally_long(pair: [&Calls; 2], count: usize) -> Option<[usize; 2]> {
    let [before, after] = pair.map(|run| {
        let wanted = count as f64 * run.calls_per_rank() / fewest_calls(pair);
        let possible = (wanted as usize).clamp(count, run.most_stretches());
        (possible as f64 >= wanted * 0.75).then_some(possible)
    });
    Some([before?, after?])
}

/// 3, 4, 5, 10, 20 and so on, up to one stretch for each call.
fn stretch_counts(pair: [&Calls; 2]) -> impl Iterator<Item = usize> + use<> {
    let most = pair[0].most_stretches().min(pair[1].most_stretches());
    let next = move |&count: &usize| {
        (count < most).then(|| most.min(if count < 5 { count + 1 } else { 2 * count }))
    };
    std::iter::successors((most >= FEWEST_STRETCHES).then_some(FEWEST_STRETCHES), next)
}
