//! The program's memory, with whatever bounds the program gave for it.

use std::ffi::c_void;

/// # Safety
/// `items` is NULL, or points to `count` items that outlive the result.
pub unsafe fn c_array<'a, T>(items: *const T, count: usize) -> &'a [T] {
    if items.is_null() || !items.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(items, count) }
}

#[derive(Clone, Copy)]
pub struct Region {
    start: *const u8,
    length: usize,
}

impl Region {
    /// A length that stands for "as much as the schema says".
    pub const UNBOUNDED: usize = isize::MAX as usize;

    #[inline(always)]
    pub fn new(start: *const c_void, length: usize) -> Self {
        let length = if start.is_null() { 0 } else { length.min(Self::UNBOUNDED) };
        Self { start: start.cast(), length }
    }

    /// `None` if the program left the size to us.
    pub fn length(self) -> Option<usize> {
        (self.length < Self::UNBOUNDED / 2).then_some(self.length)
    }

    #[inline(always)]
    pub fn after(self, offset: usize) -> Option<Self> {
        Some(Self {
            start: self.start.wrapping_add(offset),
            length: self.length.checked_sub(offset)?,
        })
    }

    /// The rest of the region, if `address` lies in it.
    pub fn at_address(self, address: usize) -> Option<Self> {
        self.length()?;
        self.after(address.checked_sub(self.start.addr())?).filter(|rest| rest.length > 0)
    }

    /// # Safety
    /// The region is readable as far as it is asked for, and outlives the result.
    #[inline(always)]
    pub(super) unsafe fn first<'a>(self, length: usize) -> Option<&'a [u8]> {
        // SAFETY: the caller's promise.
        (length <= self.length).then(|| unsafe { c_array(self.start, length) })
    }
}
