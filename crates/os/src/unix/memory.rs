//! Memory straight from the kernel. Unlike `malloc`, this works in a signal handler and inside an
//! annotated allocator, and running out is an ordinary result.

use std::os::fd::RawFd;
use std::ptr::{NonNull, null_mut};

pub(crate) type RawFile = RawFd;

/// A mapping of a file starts at a multiple of this.
pub fn granularity() -> usize {
    // SAFETY: sysconf has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Zeroed, and backed only where it is touched.
pub fn map_private(length: usize) -> Option<NonNull<u8>> {
    map(length, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0)
}

pub(crate) fn map_file(fd: RawFd, offset: u64, length: usize) -> Option<NonNull<u8>> {
    map(length, libc::MAP_SHARED, fd, offset)
}

/// # Safety
/// The range is one mapping, which nothing uses any more.
pub unsafe fn unmap(start: NonNull<u8>, length: usize) {
    // SAFETY: nothing refers to the pages.
    unsafe { libc::munmap(start.as_ptr().cast(), length) };
}

fn map(length: usize, flags: i32, fd: RawFd, offset: u64) -> Option<NonNull<u8>> {
    let protection = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: a new mapping at an address of the kernel's choice touches nothing that exists.
    let address = unsafe { libc::mmap(null_mut(), length, protection, flags, fd, offset as _) };
    NonNull::new(address.cast()).filter(|_| address != libc::MAP_FAILED)
}
