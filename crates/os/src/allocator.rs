//! The library's allocator: `malloc`, and a small reserve for where `malloc` fails or must not be
//! called. Rust aborts when an ordinary allocation fails, and the process is not ours to abort.
//!
//! What has no bound on its size or number is allocated fallibly, and kept only if
//! [`Heap`] has room.

use super::KeepErrno;
use super::reserve::Reserve;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static SMALL: Reserve<256> = Reserve::new();
/// Holds any path.
static LARGE: Reserve<8192> = Reserve::new();
static AVOIDS_MALLOC: AtomicBool = AtomicBool::new(false);

/// Runs `work`, whose caller may be `malloc` itself or have interrupted it, out of the reserve.
pub fn avoiding_malloc<T>(work: impl FnOnce() -> T) -> T {
    AVOIDS_MALLOC.store(true, Relaxed);
    let result = work();
    AVOIDS_MALLOC.store(false, Relaxed);
    result
}

fn reserved(layout: Layout) -> Option<*mut u8> {
    SMALL.take(layout).or_else(|| LARGE.take(layout))
}

/// # Safety
/// `layout` is not empty.
unsafe fn from_heap(layout: Layout) -> Option<*mut u8> {
    // SAFETY: the caller's promise.
    Some(unsafe { Heap.alloc(layout) }).filter(|block| !block.is_null())
}

/// `malloc` alone, with no effect on `errno`.
pub struct Heap;

// SAFETY: it passes each call on.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let _errno = KeepErrno::new();
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let _errno = KeepErrno::new();
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The library's global allocator.
pub struct HeapAndReserve;

// SAFETY: a block goes back to where it came from.
unsafe impl GlobalAlloc for HeapAndReserve {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        let from_heap = || unsafe { from_heap(layout) };
        let block = match AVOIDS_MALLOC.load(Relaxed) {
            true => reserved(layout).or_else(from_heap),
            false => from_heap().or_else(|| reserved(layout)),
        };
        block.unwrap_or(std::ptr::null_mut())
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !SMALL.give_back(block) && !LARGE.give_back(block) {
            // SAFETY: the caller's promise.
            unsafe { Heap.dealloc(block, layout) };
        }
    }
}
