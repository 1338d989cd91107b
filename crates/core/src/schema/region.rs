//! The program's memory, with whatever bounds the program gave for it.

use super::unsigned;
use std::ffi::c_void;
use std::marker::PhantomData;

/// A length that stands for "as much as the schema says".
const UNBOUNDED: usize = isize::MAX as usize;

#[derive(Clone, Copy)]
pub struct Region<'a> {
    start: *const u8,
    length: usize,
    call: PhantomData<&'a [u8]>,
}

impl<'a> Region<'a> {
    pub const EMPTY: Self = Self { start: std::ptr::null(), length: 0, call: PhantomData };

    /// # Safety
    /// `start` is NULL, or readable for `length` bytes during `'a`. If it is a payload, what its
    /// schema says of it is true: its size, if `length` is `SIZE_MAX`, and its pointers.
    #[inline(always)]
    pub(super) unsafe fn new(start: *const c_void, length: usize) -> Self {
        let length = if start.is_null() { 0 } else { length.min(UNBOUNDED) };
        Self { start: start.cast(), length, call: PhantomData }
    }

    /// Where the pointer at the start of this region leads.
    ///
    /// # Safety
    /// The region is part of a payload whose schema says that a pointer lies here, and may be followed.
    pub(super) unsafe fn pointee(self) -> Option<Self> {
        let address = unsigned(self.first(size_of::<usize>())?) as usize;
        // SAFETY: whoever made the payload's region vouched for its schema.
        Some(unsafe { Self::new(std::ptr::with_exposed_provenance(address), UNBOUNDED) })
    }

    pub fn start(self) -> *const c_void {
        self.start.cast()
    }

    /// `None` if the program left the size to us.
    #[inline(always)]
    pub fn length(self) -> Option<usize> {
        (self.length < UNBOUNDED / 2).then_some(self.length)
    }

    #[inline(always)]
    pub fn after(self, offset: usize) -> Option<Self> {
        let length = self.length.checked_sub(offset)?;
        Some(Self { start: self.start.wrapping_add(offset), length, ..self })
    }

    /// At most the first `length` bytes.
    #[inline(always)]
    pub fn up_to(self, length: usize) -> Self {
        Self { length: self.length.min(length), ..self }
    }

    /// How far into the region `address` lies, if it does.
    pub fn offset_of(self, address: usize) -> Option<usize> {
        let offset = address.checked_sub(self.start.addr())?;
        (offset < self.length()?).then_some(offset)
    }

    #[inline(always)]
    pub fn first(self, length: usize) -> Option<&'a [u8]> {
        if length > self.length {
            return None;
        }
        if length == 0 {
            return Some(&[]);
        }
        // SAFETY: the region is readable, and not NULL since it is not empty.
        Some(unsafe { std::slice::from_raw_parts(self.start, length) })
    }

    /// The 64 bits at `offset`.
    #[inline(always)]
    pub fn word(self, offset: usize) -> Option<u64> {
        self.after(offset)?.first(size_of::<u64>()).map(unsigned)
    }
}
