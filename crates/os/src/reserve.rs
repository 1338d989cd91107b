//! A few blocks of static memory, lent out with no lock.

use crate::atomic::AtomicU64;
use crate::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::race_checker;
use std::alloc::Layout;
use std::cell::UnsafeCell;

const BLOCKS: usize = u64::BITS as usize;

/// `SIZE` is a multiple of the alignment.
#[repr(C, align(16))]
pub struct Reserve<const SIZE: usize> {
    blocks: UnsafeCell<[[u8; SIZE]; BLOCKS]>,
    /// A bit for each block.
    taken: AtomicU64,
}

// SAFETY: a block is used only by whoever set its bit.
unsafe impl<const SIZE: usize> Sync for Reserve<SIZE> {}

impl<const SIZE: usize> Reserve<SIZE> {
    pub const fn new() -> Self {
        Self { blocks: UnsafeCell::new([[0; SIZE]; BLOCKS]), taken: AtomicU64::new(0) }
    }

    pub fn take(&self, layout: Layout) -> Option<*mut u8> {
        if layout.size() > SIZE || layout.align() > align_of::<Self>() {
            return None;
        }
        let with_lowest_free = |taken: u64| Some(taken | taken.checked_add(1)?);
        let taken = self.taken.fetch_update(Acquire, Relaxed, with_lowest_free).ok()?;
        race_checker::acquired(&self.taken);
        Some(self.blocks.get().cast::<u8>().wrapping_add(taken.trailing_ones() as usize * SIZE))
    }

    /// Returns false if the block is not from here.
    pub fn give_back(&self, block: *mut u8) -> bool {
        let index = block.addr().wrapping_sub(self.blocks.get().addr()) / SIZE;
        if index < BLOCKS {
            race_checker::released(&self.taken);
            self.taken.fetch_sub(1 << index, Release);
        }
        index < BLOCKS
    }
}
