//! How much a busy machine slowed a run, judged by the ranges that were called often.

use crate::change::{ENOUGH_CALLS, fast_call};
use crate::{Durations, Row};

/// Ranges' totals, the greatest first, each with the least stalled share of it and those before it.
pub struct Stalls(Vec<(u64, f64)>);

impl Stalls {
    pub fn of(rows: &[Row]) -> Self {
        let often = rows.iter().map(|row| &row.durations).filter(|it| it.count() >= ENOUGH_CALLS);
        let mut shares = Vec::from_iter(often.map(|calls| (calls.total(), stalled_share(calls))));
        shares.sort_by_key(|&(total, _)| std::cmp::Reverse(total));
        let mut least = 1.0;
        for (_, share) in &mut shares {
            least = share.min(least);
            *share = least;
        }
        Self(shares)
    }

    /// How much of `total_ns` may be stalls. The machine stalls all ranges alike, so the steadiest
    /// one that took as long tells, and not one whose work is uneven.
    pub fn within(&self, total_ns: u64) -> f64 {
        let Some(&(longest, _)) = self.0.first() else { return 0.0 };
        let as_long = self.0.partition_point(|&(total, _)| total >= total_ns.min(longest / 2));
        // A range that shows the machine for a moment says nothing of a much longer one.
        self.0[as_long - 1].1 * total_ns.min(longest.saturating_mul(4)) as f64
    }
}

/// The share of the time by which calls exceed the fast ones. The longest may be a cold start.
fn stalled_share(calls: &Durations) -> f64 {
    let usual = (calls.total() - calls.max()) as f64 / (calls.count() - 1) as f64;
    // A few calls may return at once.
    let unstalled = (calls.min() as f64).max(fast_call(calls) * 0.75);
    (1.0 - unstalled / usual.max(1.0)).max(0.0)
}
