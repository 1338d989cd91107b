//! Noticing a fork, with no lock held across it: the host's own fork handlers may wait for a
//! thread that is calling NVTX.

use crate::OwnerLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// All zeros in a forked child. It has its pages to itself.
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(4096)))]
#[cfg_attr(not(target_arch = "x86_64"), repr(align(65536)))]
struct WipedPage {
    word: AtomicU64,
    _rest_of_cache_line: [u64; 15],
    lock: OwnerLock,
}

static PAGE: WipedPage =
    WipedPage { word: AtomicU64::new(0), _rest_of_cache_line: [0; 15], lock: OwnerLock::new() };

/// A word that is 0 in a forked child.
#[inline(always)]
pub fn word() -> &'static AtomicU64 {
    &PAGE.word
}

/// A lock that is open in a forked child, whichever thread held it.
pub const fn lock() -> &'static OwnerLock {
    &PAGE.lock
}

/// Makes [`word`] and [`lock`] behave as they say. Call it before either is used.
pub fn watch() {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);

    extern "C" fn in_child() {
        PAGE.word.store(0, Ordering::Relaxed);
        PAGE.lock.release();
    }

    if IS_WATCHING.load(Ordering::Acquire) {
        return;
    }
    let start = (&raw const PAGE).cast_mut().cast();
    // SAFETY: the pages hold only `PAGE`, for which all zeros is a value.
    let is_taken = |advice| unsafe { libc::madvise(start, size_of::<WipedPage>(), advice) } == 0;
    // Some emulators accept any advice, and follow none. A handler is the last resort: it misses
    // bare forks, and adding one waits for a fork to end.
    if is_taken(-1) || !is_taken(libc::MADV_WIPEONFORK) {
        // SAFETY: the library that holds the recorder stays loaded.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
    }
    IS_WATCHING.store(true, Ordering::Release);
}
