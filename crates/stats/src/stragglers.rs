//! Finding the ranks that spend much longer in a range than the others do.

use crate::Row;
use std::collections::HashMap;

/// A straggler's total in a range exceeds the typical rank's by this share of it,
const LEAST_EXCESS: f64 = 0.2;
/// by this share of the longest total of any range, so that it matters to the job,
const LEAST_SHARE_OF_JOB: f64 = 0.02;
/// and by more than scheduling adds to a short job.
const LEAST_EXCESS_NS: f64 = 2e6;

#[derive(Clone, Copy, Debug)]
pub struct Straggler<'a> {
    pub rank: u32,
    pub row: &'a Row,
    /// The median total of the ranks that ran this range; the lower one of an even number.
    pub typical_ns: u64,
}

impl Straggler<'_> {
    pub fn excess_ns(&self) -> u64 {
        self.row.durations.total().saturating_sub(self.typical_ns)
    }
}

/// Takes the rows of a query by rank. The greatest excess comes first.
pub fn stragglers(rows: &[Row]) -> Vec<Straggler<'_>> {
    let mut by_range = HashMap::<_, Vec<(u32, &Row)>>::new();
    for row in rows.iter().filter(|row| row.durations.count() > 0) {
        by_range.entry((row.id, row.domain)).or_default().extend(row.rank.map(|rank| (rank, row)));
    }
    let longest = rows.iter().map(|row| row.durations.total()).max().unwrap_or(0);
    let floor = LEAST_EXCESS_NS.max(longest as f64 * LEAST_SHARE_OF_JOB);

    let mut found = Vec::new();
    for mut ranks in by_range.into_values().filter(|ranks| ranks.len() > 1) {
        let middle = (ranks.len() - 1) / 2;
        let (_, typical, _) =
            ranks.select_nth_unstable_by_key(middle, |(_, row)| row.durations.total());
        let typical_ns = typical.1.durations.total();
        let least = floor.max(typical_ns as f64 * LEAST_EXCESS);
        let candidates = ranks.into_iter().map(|(rank, row)| Straggler { rank, row, typical_ns });
        found.extend(candidates.filter(|candidate| candidate.excess_ns() as f64 > least));
    }
    found.sort_unstable_by_key(|late| {
        (std::cmp::Reverse(late.excess_ns()), late.rank, &*late.row.name)
    });
    found
}
