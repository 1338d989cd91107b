//! Where a flight recorder puts things. Blocks go round the file and overwrite the oldest, past the
//! slots that are pinned for buffers and definitions.

use crate::os::PageVec;
use nvtxide_format::block::MAX_BUFFER;
use nvtxide_format::file::HEADER_SIZE;
use std::ops::Range;

pub struct Ring {
    /// The size of a slot, and of the largest buffer.
    slot: u64,
    slots: u64,
    cursor: u64,
    /// In no order. Slot 0, which has the file's header, is pinned too.
    pinned: PageVec<u64>,
    /// What is left of the slots that were pinned last.
    spare: Range<u64>,
}

impl Ring {
    /// `size` is at least 512 KiB.
    pub fn new(size: u64) -> Self {
        let slot = (1 << (size / 32).ilog2()).min(MAX_BUFFER as u64);
        let spare = HEADER_SIZE as u64..slot;
        Self { slot, slots: size / slot, cursor: slot, pinned: PageVec::new(), spare }
    }

    pub fn slot_size(&self) -> usize {
        self.slot as usize
    }

    /// Buffers may grow only while most of the file is left for events.
    pub fn is_crowded(&self) -> bool {
        self.pinned.len() as u64 >= self.slots / 2
    }

    /// Room that lasts until the ring comes round. `None` if no gap is that large.
    pub fn place(&mut self, size: u64) -> Option<u64> {
        let mut start = self.cursor;
        let mut has_wrapped = false;
        loop {
            let slots = start / self.slot..(start + size).div_ceil(self.slot);
            if slots.end > self.slots {
                if std::mem::replace(&mut has_wrapped, true) {
                    return None;
                }
                start = self.slot;
            } else if let Some(pinned) = self.pinned.iter().filter(|it| slots.contains(it)).max() {
                start = (pinned + 1) * self.slot;
            } else {
                self.cursor = start + size;
                return Some(start);
            }
        }
    }

    /// Room that is never overwritten. An eighth of the file always stays for events.
    pub fn pin(&mut self, size: u64) -> Option<u64> {
        if self.spare.end - self.spare.start < size {
            let count = size.div_ceil(self.slot);
            if 1 + self.pinned.len() as u64 + count > self.slots - self.slots / 8 {
                return None;
            }
            self.cursor = self.cursor.next_multiple_of(self.slot);
            let start = self.place(count * self.slot)?;
            let first_slot = start / self.slot;
            self.pinned.extend_with(count as usize, |index| first_slot + index as u64)?;
            if size.is_multiple_of(self.slot) {
                return Some(start);
            }
            self.spare = start..self.cursor;
        }
        self.spare.start += size;
        Some(self.spare.start - size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_stay_within_the_size_and_off_what_is_pinned() {
        const SIZE: u64 = 1 << 20;
        let (mut ring, mut pinned) = (Ring::new(SIZE), Vec::from([(0, HEADER_SIZE as u64)]));
        for round in 0..2000u64 {
            let size = 2048 * (1 + round * 7 % 16);
            let start = if round % 20 == 0 { ring.pin(size) } else { ring.place(size) };
            let Some(start) = start else {
                assert_eq!(round % 20, 0, "a block of one slot always finds room");
                continue;
            };
            assert!(start + size <= SIZE);
            assert!(pinned.iter().all(|&(from, to)| to <= start || start + size <= from));
            if round % 20 == 0 {
                pinned.push((start, start + size));
            }
        }
        assert!(ring.is_crowded() && ring.place(SIZE / 2).is_none());
    }
}
