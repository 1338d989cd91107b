//! Memory straight from the kernel. Unlike `malloc`, this works in a signal handler and inside an
//! annotated allocator, and running out is an ordinary result.

use std::ops::{Deref, DerefMut};
use std::os::fd::RawFd;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};

fn map(length: usize, flags: i32, fd: RawFd, offset: u64) -> Option<NonNull<u8>> {
    let protection = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: a new mapping at an address of the kernel's choice touches nothing that exists.
    let address = unsafe { libc::mmap(null_mut(), length, protection, flags, fd, offset as _) };
    NonNull::new(address.cast()).filter(|_| address != libc::MAP_FAILED)
}

/// Zeroed, and backed only where it is touched.
pub fn map_private(length: usize) -> Option<NonNull<u8>> {
    map(length, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0)
}

pub fn map_file(fd: RawFd, offset: u64, length: usize) -> Option<NonNull<u8>> {
    map(length, libc::MAP_SHARED, fd, offset)
}

/// # Safety
/// The range is one mapping, which nothing uses any more.
pub unsafe fn unmap(start: NonNull<u8>, length: usize) {
    // SAFETY: the caller's promise.
    unsafe { libc::munmap(start.as_ptr().cast(), length) };
}

/// A static that has its pages to itself.
#[cfg_attr(target_arch = "x86_64", repr(align(4096)))]
#[cfg_attr(not(target_arch = "x86_64"), repr(align(65536)))]
pub struct OwnPages<T>(pub T);

impl<T> OwnPages<T> {
    /// Asks that a child get zeros here, even from a fork that runs no `pthread_atfork` handler.
    /// Returns whether it will.
    ///
    /// # Safety
    /// All zeros is a valid `T`.
    pub unsafe fn wipe_on_fork(&'static self) -> bool {
        let start = std::ptr::from_ref(self).cast_mut().cast();
        // SAFETY: the pages hold only `self`.
        let is_taken = |advice| unsafe { libc::madvise(start, size_of::<Self>(), advice) } == 0;
        // Some emulators accept any advice, and follow none.
        !is_taken(-1) && is_taken(libc::MADV_WIPEONFORK)
    }
}

/// A vector that is never freed. All zeros is an empty one. A child that is forked while another
/// thread makes it grow finds the items that were there.
pub struct PageVec<T: Copy> {
    start: Option<NonNull<T>>,
    length: usize,
    capacity: usize,
}

impl<T: Copy> PageVec<T> {
    pub const fn new() -> Self {
        Self { start: None, length: 0, capacity: 0 }
    }

    #[inline(always)]
    pub fn extend(&mut self, items: &[T]) -> Option<()> {
        let end = self.reserve(items.len())?;
        // SAFETY: there is room, and `items` cannot borrow from `self`.
        unsafe { end.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.length += items.len();
        Some(())
    }

    /// Appends an item that a forked child sees whole, and after all that came before, or not at all.
    pub fn publish(&mut self, item: T) -> Option<()> {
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

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> Option<*mut T> {
        if more > self.capacity - self.length {
            self.grow(more)?;
        }
        // SAFETY: `length` is within the mapping, or 0.
        Some(unsafe { self.start().add(self.length) })
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Option<()> {
        let _errno = super::KeepErrno::new();
        let capacity = self.length.checked_add(more)?.max(4096).checked_next_power_of_two()?;
        let start = map_private(capacity.checked_mul(size_of::<T>())?)?.cast::<T>();
        // SAFETY: the new mapping is the larger one.
        unsafe { start.as_ptr().copy_from_nonoverlapping(self.start(), self.length) };
        compiler_fence(SeqCst);
        let old = self.start.replace(start);
        compiler_fence(SeqCst);
        let old_bytes = std::mem::replace(&mut self.capacity, capacity) * size_of::<T>();
        // SAFETY: the mapping is ours, and `&mut self` rules out references into it.
        old.into_iter().for_each(|old| unsafe { unmap(old.cast(), old_bytes) });
        Some(())
    }

    #[inline(always)]
    fn start(&self) -> *mut T {
        self.start.unwrap_or(NonNull::dangling()).as_ptr()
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

impl<T: Copy> Deref for PageVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` items have been written.
        unsafe { std::slice::from_raw_parts(self.start(), self.length) }
    }
}

impl<T: Copy> DerefMut for PageVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.length) }
    }
}

// SAFETY: it owns its items.
unsafe impl<T: Copy + Send> Send for PageVec<T> {}
