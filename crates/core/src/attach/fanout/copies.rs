//! Private copies of the client's memory, in which ids are rewritten for one tool.

use crate::schema::Region;
use std::cell::{Cell, UnsafeCell};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Enough for attributes and a few payloads, which then need no allocation.
const INLINE_WORDS: usize = 16;

/// Aligned for any payload field.
type Word = MaybeUninit<u128>;

/// Hands out memory through a shared reference, so no block is invalidated by the next.
pub struct Arena {
    inline: UnsafeCell<MaybeUninit<[Word; INLINE_WORDS]>>,
    used: Cell<usize>,
    spilled: Cell<Vec<Vec<Word>>>,
}

impl Arena {
    #[inline(always)]
    pub fn new() -> Self {
        let inline = UnsafeCell::new(MaybeUninit::uninit());
        Self { inline, used: Cell::new(0), spilled: Cell::default() }
    }

    #[inline(always)]
    fn allocate(&self, size: usize) -> Option<NonNull<u8>> {
        let (used, words) = (self.used.get(), size.div_ceil(size_of::<Word>()));
        if words > INLINE_WORDS - used {
            return self.spill(words);
        }
        self.used.set(used + words);
        NonNull::new(self.inline.get().cast::<Word>().wrapping_add(used).cast())
    }

    #[cold]
    fn spill(&self, words: usize) -> Option<NonNull<u8>> {
        let mut block = Vec::<Word>::new();
        block.try_reserve_exact(words).ok()?;
        let start = NonNull::new(block.as_mut_ptr().cast());
        let mut blocks = self.spilled.take();
        let is_kept = blocks.try_reserve(1).is_ok();
        if is_kept {
            blocks.push(block);
        }
        self.spilled.set(blocks);
        start.filter(|_| is_kept)
    }
}

/// Some of the client's memory as one tool is to see it. It is copied when it first changes.
/// A method that returns `None` has run out of memory.
pub struct CopyOnWrite<'a> {
    arena: &'a Arena,
    original: Region<'a>,
    length: usize,
    /// A shorter struct is padded to this with zeros, for tools that pay no heed to its size.
    full_size: usize,
    copy: Option<NonNull<u8>>,
}

impl<'a> CopyOnWrite<'a> {
    /// A region of unknown length counts as empty.
    #[inline(always)]
    pub fn new(arena: &'a Arena, original: Region<'a>, full_size: usize) -> Self {
        Self { arena, original, length: original.length().unwrap_or(0), full_size, copy: None }
    }

    pub fn original(&self) -> Region<'a> {
        self.original
    }

    /// What the tool gets.
    #[inline(always)]
    pub fn start(&self) -> *const c_void {
        self.copy.map_or(self.original.start(), |copy| copy.as_ptr().cast())
    }

    /// Makes the copy, unless it exists or would be empty.
    #[inline(always)]
    pub fn detach(&mut self) -> Option<()> {
        if self.copy.is_some() || self.length == 0 {
            return Some(());
        }
        let size = self.length.max(self.full_size);
        let copy = self.arena.allocate(size)?;
        let source = self.original.start().cast();
        // SAFETY: the region is readable for its length, and the new block has room for `size`.
        unsafe {
            if self.length == self.full_size {
                // A constant size spares `memcpy`, whose masked stores stall the loads that follow.
                copy.as_ptr().copy_from_nonoverlapping(source, self.full_size);
            } else {
                copy.as_ptr().copy_from_nonoverlapping(source, self.length);
                copy.add(self.length).write_bytes(0, size - self.length);
            }
        }
        self.copy = Some(copy);
        Some(())
    }

    /// Replaces the 64 bits at `offset`, if the original reaches that far.
    #[inline(always)]
    pub fn update(&mut self, offset: usize, change: impl FnOnce(u64) -> u64) -> Option<()> {
        let Some(old) = self.original.up_to(self.length).word(offset) else { return Some(()) };
        let new = change(old);
        if new != old {
            self.detach()?;
            // SAFETY: the copy is ours, and at least as long as the original, which has this word.
            unsafe { self.copy?.add(offset).cast::<u64>().write_unaligned(new) };
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Array;

    /// Under Miri, this also shows that a later copy leaves the pointers to earlier ones valid.
    #[test]
    fn earlier_copies_stay_valid_and_the_original_stays_as_it_is() {
        let words: [u64; 6] = [1, 2, 3, 4, 5, 6];
        // SAFETY: the words outlive the region.
        let region = unsafe { Array::new(words.as_ptr(), words.len()) }.region();
        let arena = Arena::new();
        let mut copies = Vec::from_iter((0..20).map(|_| CopyOnWrite::new(&arena, region, 0)));
        copies[0].update(0, |same| same).unwrap();
        copies[0].update(41, |_| 0).unwrap();
        assert_eq!(copies[0].start(), words.as_ptr().cast());
        for offset in [0, 40] {
            for (copy, step) in copies.iter_mut().zip(10..) {
                copy.update(offset, |word| word + step).unwrap();
            }
        }
        for (copy, step) in copies.iter().zip(10..) {
            // SAFETY: each copy has the size of the original.
            let seen = unsafe { copy.start().cast::<[u64; 6]>().read() };
            assert_eq!(seen, [1 + step, 2, 3, 4, 5, 6 + step]);
        }
        assert_eq!(words, [1, 2, 3, 4, 5, 6]);
    }
}
