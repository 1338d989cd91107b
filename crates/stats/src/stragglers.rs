//! Finding the ranks that spend much longer in a range than the others do.

use crate::Row;
use nvtxide_reader::DomainId;
use std::cmp::Reverse;
use std::sync::Arc;

/// A straggler's total in a range exceeds the typical rank's by this share of it,
const LEAST_EXCESS: f64 = 0.2;
/// by this share of the longest total of any range, so that it matters to the job,
const LEAST_SHARE_OF_JOB: f64 = 0.02;
/// and by more than scheduling adds to a short job.
const LEAST_EXCESS_NS: f64 = 2e6;

#[derive(Clone, Debug)]
pub struct Straggler {
    pub rank: u32,
    pub domain: DomainId,
    pub name: Arc<str>,
    pub total_ns: u64,
    /// The median total of the ranks that ran this range; the lower one of an even number.
    pub typical_ns: u64,
}

/// Whether `row` took longer than `typical` by coming early and leaving with it, as at a barrier.
fn only_waited(row: &Row, typical: &Row) -> bool {
    let excess = row.durations.total() - typical.durations.total();
    let ended_later = row.sum_of_ends.wrapping_sub(typical.sum_of_ends).cast_signed();
    row.durations.count() == typical.durations.count() && ended_later.unsigned_abs() < excess / 4
}

/// Takes rows by rank. The greatest excess comes first.
pub fn stragglers<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<Straggler> {
    let total = |row: &Row| row.durations.total();
    let mut ranked: Vec<(u32, &Row)> = rows.filter_map(|row| Some((row.rank?, row))).collect();
    ranked.retain(|(_, row)| row.durations.count() > 0);
    ranked.sort_unstable_by_key(|(_, row)| (row.id, row.domain, total(row)));
    let longest = ranked.iter().map(|(_, row)| total(row)).max().unwrap_or(0);
    let floor = LEAST_EXCESS_NS.max(longest as f64 * LEAST_SHARE_OF_JOB);

    let mut found = Vec::new();
    for ranks in
        ranked.chunk_by(|(_, left), (_, right)| (left.id, left.domain) == (right.id, right.domain))
    {
        let typical = ranks[(ranks.len() - 1) / 2].1;
        let typical_ns = total(typical);
        let limit = typical_ns as f64 + floor.max(typical_ns as f64 * LEAST_EXCESS);
        let lags = |row: &Row| total(row) as f64 > limit && !only_waited(row, typical);
        found.extend(ranks.iter().filter(|(_, row)| lags(row)).map(|&(rank, row)| Straggler {
            rank,
            domain: row.domain,
            name: row.name.clone(),
            total_ns: total(row),
            typical_ns,
        }));
    }
    found.sort_by_cached_key(|late| {
        (Reverse(late.total_ns - late.typical_ns), late.rank, late.name.clone())
    });
    found
}
