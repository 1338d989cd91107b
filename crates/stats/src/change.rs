//! Whether the time per call of a range differs between two runs by more than noise.

use crate::Durations;

/// Caches, memory layout and clock speed move a call by this much from run to run.
const NOISE_PER_CALL_NS: f64 = 100.0;
/// Interrupts and page faults move the sum of all calls by this much.
const NOISE_IN_TOTAL_NS: f64 = 1e6;
/// Fewer calls than this show no spread, and one lost time slice cannot be told from the rest.
pub const ENOUGH_CALLS: u64 = 5;
const TIME_SLICE_NS: f64 = 5e6;
/// Far above the usual 2, because one comparison tests every name of a program.
const STANDARD_ERRORS: f64 = 4.0;

/// A machine is busy if it stalls even the steadiest range for this share of its time.
const BUSY_SHARE: f64 = 0.1;
/// One call in so many counts as fast.
const FAST: u64 = 10;

/// Which time per call a [`Change`] compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Shows a shift of most calls, whatever a few outliers do.
    Median,
    /// Shows that a good share of the calls changed, even if most did not.
    Mean,
    /// The call that a tenth are faster than. Shows a shift that a busy machine hides in the rest.
    Fast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub measure: Measure,
    pub before_ns: f64,
    pub after_ns: f64,
    pub beyond_noise: bool,
}

impl Change {
    /// Compares two runs of a range, each with at least one call. `stalled_ns` is how much of the
    /// range's total the machine may have added in each.
    pub fn between(before: &Durations, after: &Durations, stalled_ns: [f64; 2]) -> Self {
        let calls = before.count().min(after.count());
        let in_total = if calls < ENOUGH_CALLS {
            TIME_SLICE_NS.max(stalled_ns[0]).max(stalled_ns[1])
        } else {
            NOISE_IN_TOTAL_NS
        };
        let may_be_preempted = may_be_preempted([before, after], stalled_ns);
        let per_call = if may_be_preempted { TIME_SLICE_NS } else { NOISE_PER_CALL_NS };
        let floor = per_call.max(in_total / calls as f64);
        let change = |measure, before_ns: f64, after_ns: f64, is_clear: bool| {
            let beyond_noise = is_clear && (after_ns - before_ns).abs() > floor;
            Self { measure, before_ns, after_ns, beyond_noise }
        };

        let (old, new) = (bounds(before, 2), bounds(after, 2));
        let are_apart = new.0 > old.1 || old.0 > new.1;
        let median =
            change(Measure::Median, before.median() as f64, after.median() as f64, are_apart);

        let squared_error = |run: &Durations| run.variance() / run.count() as f64;
        let margin = STANDARD_ERRORS * (squared_error(before) + squared_error(after)).sqrt();
        let are_apart = (after.mean() - before.mean()).abs() > margin;
        let mean = change(Measure::Mean, before.mean(), after.mean(), are_apart);

        // Where the two disagree, the mean wins: it is what the program's run time is made of.
        let median_says_more = median.beyond_noise && median.percent() / mean.percent() >= 1.0;
        let usual = if mean.beyond_noise && !median_says_more { mean } else { median };

        let (old, new) = (bounds(before, FAST), bounds(after, FAST));
        let gap = new.0.saturating_sub(old.1).max(old.0.saturating_sub(new.1));
        let are_apart = calls >= FAST && gap > (old.1 - old.0) + (new.1 - new.0);
        let fast = change(Measure::Fast, fast_call(before), fast_call(after), are_apart);
        if fast.beyond_noise && !usual.beyond_noise { fast } else { usual }
    }

    /// Positive when the range got slower.
    pub fn percent(&self) -> f64 {
        100.0 * (self.after_ns - self.before_ns) / self.before_ns.max(1.0)
    }
}

/// On a machine that is busy in both runs, most calls of some length may lose a time slice in one run
/// and not in the other. The mark of that is that the fastest call stays as it was.
fn may_be_preempted(runs: [&Durations; 2], stalled_ns: [f64; 2]) -> bool {
    let is_busy = |run: usize| stalled_ns[run] >= runs[run].total() as f64 * BUSY_SHARE;
    let [old, new] = runs.map(|run| run.min() as f64);
    is_busy(0) && is_busy(1) && old >= TIME_SLICE_NS / 10.0 && (new / old - 1.0).abs() < 0.05
}

pub fn fast_call(run: &Durations) -> f64 {
    run.nth(run.count() / FAST) as f64
}

/// The durations two standard errors below and above the one that `one_in` so many calls are
/// faster than, by the binomial distribution.
/// The extremes are left out where there are enough calls, since one of them is often a cold start.
fn bounds(run: &Durations, one_in: u64) -> (u64, u64) {
    let faster = run.count() as f64 / one_in as f64;
    let margin = 2.0 * (faster * (1.0 - 1.0 / one_in as f64)).sqrt();
    let skipped = u64::from(run.count() >= ENOUGH_CALLS);
    let high = ((faster + margin).ceil() as u64).min(run.count() - skipped) - 1;
    (run.nth(((faster - margin) as u64).max(skipped).min(high)), run.nth(high))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    const MS: u64 = 1_000_000;

    /// Calls of about `ns`, of which one in fifty loses up to 4 ms to another process.
    fn noisy_run(random: &mut Rng, calls: u64, ns: u64) -> Durations {
        let mut call = || {
            let stall = if random.u8(..50) == 0 { random.u64(..4 * MS) } else { 0 };
            random.u64(ns * 9 / 10..=ns * 11 / 10) + stall
        };
        (0..calls).map(|_| call()).collect()
    }

    fn regressed(before: &Durations, after: &Durations) -> bool {
        let change = Change::between(before, after, [0.0; 2]);
        change.beyond_noise && change.percent() > 10.0
    }

    #[test]
    fn noise_is_no_regression() {
        let mut random = Rng::with_seed(2);
        for calls in [1, 2, 4, 5, 10, 100, 2000] {
            for ns in [30, 2000, 100_000, MS] {
                for _ in 0..30 {
                    let [before, after] = [(); 2].map(|()| noisy_run(&mut random, calls, ns));
                    assert!(!regressed(&before, &after), "{calls} calls of {ns} ns");
                }
            }
        }
    }

    #[test]
    fn a_slowdown_shows_through_noise() {
        let mut random = Rng::with_seed(3);
        for (calls, ns) in [(1, 100 * MS), (5, 10 * MS), (20, MS), (200, 50_000), (10_000, 1000)] {
            for _ in 0..20 {
                let before = noisy_run(&mut random, calls, ns);
                let after = noisy_run(&mut random, calls, ns * 3 / 2);
                assert!(regressed(&before, &after), "{calls} calls of {ns} ns");
                let reverse = Change::between(&after, &before, [0.0; 2]);
                assert!(reverse.beyond_noise && reverse.percent() < -10.0);
            }
        }
    }

    #[test]
    fn one_stall_is_noise_but_a_recurring_one_is_not() {
        let stalling_every = |period: u64| {
            (1..=300).map(|call| if call % period == 0 { 90 * MS } else { MS }).collect()
        };
        let steady = stalling_every(1000);
        assert!(!regressed(&steady, &stalling_every(300)));
        assert!(regressed(&steady, &stalling_every(10)));
        assert_eq!(Change::between(&steady, &stalling_every(10), [0.0; 2]).measure, Measure::Mean);
    }

    #[test]
    fn a_slowdown_shows_on_a_machine_that_stalls_most_calls() {
        let mut random = Rng::with_seed(4);
        let mut run = |ns: u64| -> Durations {
            let stall = |call: u64, random: &mut Rng| (call % 5).min(2) / 2 * random.u64(..10 * MS);
            (0..30).map(|call| ns + random.u64(..ns / 50) + stall(call, &mut random)).collect()
        };
        for _ in 0..100 {
            assert!(regressed(&run(MS), &run(MS * 12 / 10)));
            assert_ne!(Change::between(&run(MS), &run(MS), [0.0; 2]).measure, Measure::Fast);
        }
    }

    #[test]
    fn more_calls_of_the_same_speed_are_no_regression() {
        let run = |calls| std::iter::repeat_n(MS, calls).collect();
        assert!(!regressed(&run(10), &run(1000)));
    }
}
