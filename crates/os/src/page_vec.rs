//! A vector that needs no `malloc`.

use crate::platform::memory::{map_private, unmap};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};

/// A vector that is never freed, drops no item, and gives `None` for want of memory. A child that is forked while
/// another thread makes it grow finds the items that were there.
pub struct PageVec<T> {
    start: NonNull<T>,
    length: usize,
    capacity: usize,
}

impl<T> PageVec<T> {
    pub const fn new() -> Self {
        Self { start: NonNull::dangling(), length: 0, capacity: 0 }
    }

    #[inline(always)]
    pub fn extend(&mut self, items: &[T]) -> Option<()>
    where
        T: Copy,
    {
        let end = self.reserve(items.len())?;
        // SAFETY: there is room, and `items` cannot borrow from `self`.
        unsafe { end.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.length += items.len();
        Some(())
    }

    /// Appends an item that a forked child sees whole, and after all that came before, or not at all.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> Option<()> {
        let end = self.reserve(1)?;
        // SAFETY: there is room.
        unsafe { end.write(item) };
        compiler_fence(SeqCst);
        self.length += 1;
        Some(())
    }

    /// Appends `count` items, the one at each index given by `item`.
    #[inline(always)]
    pub fn extend_with(&mut self, count: usize, item: impl Fn(usize) -> T) -> Option<()> {
        let end = self.reserve(count)?;
        // SAFETY: there is room.
        (0..count).for_each(|index| unsafe { end.add(index).write(item(index)) });
        self.length += count;
        Some(())
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    pub fn retain(&mut self, is_kept: impl Fn(&T) -> bool)
    where
        T: Copy,
    {
        let mut kept = 0;
        for index in 0..self.length {
            if is_kept(&self[index]) {
                self[kept] = self[index];
                kept += 1;
            }
        }
        self.length = kept;
    }

    /// Puts the last item in the place of the one at `index`.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: usize) -> T
    where
        T: Copy,
    {
        let last = self[self.length - 1];
        let removed = std::mem::replace(&mut self[index], last);
        self.length -= 1;
        removed
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> Option<*mut T> {
        if more > self.capacity - self.length {
            self.grow(more)?;
        }
        // SAFETY: `length` is within the mapping, or 0.
        Some(unsafe { self.start.as_ptr().add(self.length) })
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Option<()> {
        let _errno = super::KeepErrno::new();
        let capacity =
            self.length.checked_add(more)?.max(2 * self.capacity).max(4096 / size_of::<T>());
        let start = map_private(capacity.checked_mul(size_of::<T>())?)?.cast::<T>();
        // SAFETY: the new mapping is the larger one.
        unsafe { start.as_ptr().copy_from_nonoverlapping(self.start.as_ptr(), self.length) };
        compiler_fence(SeqCst);
        let old = std::mem::replace(&mut self.start, start);
        compiler_fence(SeqCst);
        let old_bytes = std::mem::replace(&mut self.capacity, capacity) * size_of::<T>();
        if old_bytes > 0 {
            // SAFETY: the mapping is ours, and `&mut self` rules out references into it.
            unsafe { unmap(old.cast(), old_bytes) };
        }
        Some(())
    }
}

impl PageVec<u8> {
    /// Appends as many bytes as `write` says it has written.
    #[inline(always)]
    pub fn extend_in_place<const N: usize>(
        &mut self,
        write: impl FnOnce(&mut [u8; N]) -> usize,
    ) -> Option<()> {
        let end = self.reserve(N)?;
        // SAFETY: there is room, and mapped bytes always have a value.
        self.length += write(unsafe { &mut *end.cast() }).min(N);
        Some(())
    }
}

impl<T> Deref for PageVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` items have been written.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for PageVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

// SAFETY: it owns its items.
unsafe impl<T: Send> Send for PageVec<T> {}
