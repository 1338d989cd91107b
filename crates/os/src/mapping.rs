//! Mapped memory, of a file or of no file.

use crate::KeepErrno;
use crate::platform::memory;
use bytemuck::Zeroable;
use std::io;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Bytes that stay mapped until this is dropped. Of a file, other processes may read them at any
/// time, and may change those that are used as atomics.
pub struct Mapping {
    start: NonNull<u8>,
    length: usize,
    /// The bytes between the first page's start and `start`.
    lead: usize,
    /// There a mapping alone does not keep up the locks on its file.
    #[cfg(windows)]
    pub(crate) file: Option<std::fs::File>,
}

// SAFETY: it owns its pages, and shared access writes only through atomics.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    pub const EMPTY: Self = Self::new(NonNull::<u64>::dangling().cast(), 0, 0);

    /// Zeroed. `None` for want of memory.
    pub fn private(length: usize) -> Option<Self> {
        Some(Self::new(memory::map_private(length)?, length, 0))
    }

    /// Shared with all who map the file.
    pub(crate) fn of_file(file: memory::RawFile, offset: u64, length: usize) -> io::Result<Self> {
        let lead = offset as usize % memory::granularity();
        assert!(lead.is_multiple_of(8));
        let pages = memory::map_file(file, offset - lead as u64, lead + length);
        // SAFETY: `lead` lies within the mapping.
        let start = unsafe { pages.ok_or_else(io::Error::last_os_error)?.add(lead) };
        Ok(Self::new(start, length, lead))
    }

    const fn new(start: NonNull<u8>, length: usize, lead: usize) -> Self {
        Self {
            start,
            length,
            lead,
            #[cfg(windows)]
            file: None,
        }
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the bytes are mapped, and `&mut self` rules out other references into them.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.length
    }

    /// Panics unless `offset` is aligned and inside.
    #[inline(always)]
    pub fn word(&self, offset: usize) -> &AtomicU64 {
        assert!(offset.is_multiple_of(8) && offset < self.length && 8 <= self.length - offset);
        // SAFETY: just checked, and `start` is aligned.
        unsafe { self.start.add(offset).cast().as_ref() }
    }

    /// As [`Self::word`]. No bytes may be used at both widths.
    #[inline(always)]
    pub fn half_word(&self, offset: usize) -> &AtomicU32 {
        assert!(offset.is_multiple_of(4) && offset < self.length && 4 <= self.length - offset);
        // SAFETY: just checked, and `start` is aligned.
        unsafe { self.start.add(offset).cast().as_ref() }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.length > 0 {
            // SAFETY: these are the pages that it was made of, and nothing borrows from it.
            unsafe { memory::unmap(self.start.sub(self.lead), self.lead + self.length) };
        }
    }
}

/// Moves `value` into pages of its own, for good. `None` for want of memory.
pub fn leak<T>(value: T) -> Option<&'static mut T> {
    let mut place = pages_for::<T>()?;
    // SAFETY: the pages fit a `T`, and nothing else has them.
    unsafe {
        place.write(value);
        Some(place.as_mut())
    }
}

/// As [`leak`], for what is too large for a small stack. Pages that stay zero take no memory.
pub fn leak_zeroed<T: Zeroable>() -> Option<&'static mut T> {
    // SAFETY: the pages fit a `T`, for which zeros are a value, and nothing else has them.
    Some(unsafe { pages_for::<T>()?.as_mut() })
}

fn pages_for<T>() -> Option<NonNull<T>> {
    const { assert!(align_of::<T>() <= 4096) };
    let _errno = KeepErrno::new();
    Some(memory::map_private(size_of::<T>())?.cast())
}
