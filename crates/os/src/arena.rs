//! Memory that is never freed, so that any thread may read it with no lock.

use crate::atomic::{AtomicPtr, Ordering};
use crate::platform::memory;
use std::alloc::Layout;
use std::mem::MaybeUninit;

/// Hands out pieces of its pages, with no `malloc`. Each method gives `None` for want of memory.
pub struct Arena {
    free: &'static mut [MaybeUninit<u8>],
    /// Of the pages to map next.
    next_size: usize,
}

impl Arena {
    pub const fn new() -> Self {
        Self { free: &mut [], next_size: 16 << 10 }
    }

    pub fn keep<T>(&mut self, value: T) -> Option<&'static T> {
        Some(self.places(1)?[0].write(value))
    }

    /// Keeps `count` items, the one at each index given by `item`.
    pub fn keep_all<T>(&mut self, count: usize, item: impl Fn(usize) -> T) -> Option<&'static [T]> {
        let places = self.places(count)?;
        for (index, place) in places.iter_mut().enumerate() {
            place.write(item(index));
        }
        // SAFETY: every item has just been written.
        Some(unsafe { std::slice::from_raw_parts(places.as_ptr().cast(), count) })
    }

    fn places<T>(&mut self, count: usize) -> Option<&'static mut [MaybeUninit<T>]> {
        let layout = Layout::array::<T>(count).ok()?;
        let most = layout.size() + layout.align();
        if self.free.len() < most {
            let _errno = crate::KeepErrno::new();
            let size = most.max(self.next_size);
            let pages = memory::map_private(size)?.cast().as_ptr();
            // SAFETY: the pages have just been mapped, and are never unmapped.
            self.free = unsafe { std::slice::from_raw_parts_mut(pages, size) };
            self.next_size = (2 * self.next_size).min(1 << 20);
        }
        let padding = self.free.as_ptr().align_offset(layout.align());
        let piece = &mut self.free.split_off_mut(..padding + layout.size())?[padding..];
        // SAFETY: the piece has the size and the alignment of the items, and is given out once.
        Some(unsafe { std::slice::from_raw_parts_mut(piece.as_mut_ptr().cast(), count) })
    }
}

/// A reference that one thread sets and others read.
pub struct Published<T>(AtomicPtr<T>);

impl<T: Sync> Published<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null, or came from a `&'static T`.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }

    pub fn set(&self, value: Option<&'static T>) {
        let pointer = value.map_or(std::ptr::null(), std::ptr::from_ref);
        self.0.store(pointer.cast_mut(), Ordering::Release);
    }
}
