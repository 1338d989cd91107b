//! Summing a batch of closed ranges into flat rows, with one lookup for each name in it.

use crate::grouping::{GroupId, Grouper, NO_GROUP};
use crate::nesting::Stack;
use crate::rows::{NO_ROW, RowId, Rows};
use nvtxide_reader::Batch;

#[derive(Default)]
pub struct BatchSums {
    /// By the batch's own numbers.
    names: Vec<Option<NameSums>>,
    used: Vec<u16>,
    /// By group, the start of the earliest range that has counted in the total. Between batches it
    /// is `u64::MAX`.
    counted_from_ns: Vec<u64>,
}

#[derive(Clone, Copy)]
struct NameSums {
    group: GroupId,
    row: RowId,
    uses: u32,
    calls: u64,
    /// The earliest and the latest start.
    first_ns: u64,
    last_ns: u64,
    total_ns: u64,
}

impl BatchSums {
    /// `stack` is that of the batch's thread and domain.
    pub fn add(
        &mut self,
        batch: &Batch<'_>,
        grouper: &mut Grouper<'_>,
        rows: &mut Rows,
        stack: &mut Stack,
        row_of: impl Fn(&Grouper<'_>, &mut Rows, GroupId) -> RowId,
    ) {
        if self.names.len() < batch.name_count() {
            self.names.resize(batch.name_count(), None);
        }
        let (names, thread) = (&mut self.names[..], batch.thread.id);
        // Backwards, a range comes before those inside it.
        for range in batch.ranges.iter().rev() {
            let sums = names[usize::from(range.name)].get_or_insert_with(|| {
                let entry = grouper.entry(batch.name(range.name));
                let (group, uses, ns) = (entry.group, entry.uses, range.start_ns);
                let mut row = NO_ROW;
                if group != NO_GROUP {
                    row = row_of(grouper, rows, group);
                    let length = self.counted_from_ns.len().max(group as usize + 1);
                    self.counted_from_ns.resize(length, u64::MAX);
                }
                self.used.push(range.name);
                NameSums { group, row, uses, calls: 0, first_ns: ns, last_ns: ns, total_ns: 0 }
            });
            sums.calls += 1;
            sums.first_ns = sums.first_ns.min(range.start_ns);
            sums.last_ns = sums.last_ns.max(range.start_ns);
            let Some(row) = rows.rows.get_mut(sums.row as usize) else { continue };
            let counted_from_ns = &mut self.counted_from_ns[sums.group as usize];
            if range.start_ns < *counted_from_ns {
                *counted_from_ns = range.start_ns;
                sums.total_ns += range.duration_ns;
            }
            if range.duration_ns >= row.durations.max() {
                row.longest = Some((thread, range.start_ns));
            }
            row.durations.add(range.duration_ns);
            row.self_ns = row.self_ns.saturating_add(range.self_ns);
        }

        for name in self.used.drain(..) {
            let Some(sums) = names[usize::from(name)].take() else { continue };
            let span = [sums.first_ns, sums.last_ns];
            grouper.count_uses(sums.uses, batch.process.index, sums.calls, span);
            if let Some(row) = rows.rows.get_mut(sums.row as usize) {
                row.total_ns = row.total_ns.saturating_add(sums.total_ns);
                stack.cover_more(sums.group, sums.total_ns);
                self.counted_from_ns[sums.group as usize] = u64::MAX;
            }
        }
    }
}
