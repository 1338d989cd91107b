//! A lock for rare, short work inside a host that may take a signal at any moment.

use crate::atomic::{AtomicUsize, Ordering};
use crate::{HeldSignals, race_checker, thread};
use std::cell::UnsafeCell;

/// Holds its owner, so that a call from within can tell that waiting would never end. All zeros is
/// an open lock.
pub struct OwnerLock(AtomicUsize);

impl OwnerLock {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    /// Runs `work` under the lock, unless this thread holds it already.
    pub fn hold<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        struct Release<'a>(&'a OwnerLock);
        impl Drop for Release<'_> {
            fn drop(&mut self) {
                self.0.release();
            }
        }
        let _held = HeldSignals::new();
        if !self.acquire() {
            return None;
        }
        let _release = Release(self);
        Some(work())
    }

    /// Also for a forked child, which lacks the thread that held the lock.
    pub(crate) fn release(&self) {
        race_checker::released(self);
        self.0.store(0, Ordering::Release);
    }

    fn acquire(&self) -> bool {
        let me = thread::handle();
        let mut tries = 0;
        while let Err(owner) = self.0.compare_exchange(0, me, Ordering::Acquire, Ordering::Relaxed)
        {
            if owner == me {
                return false;
            }
            #[cfg(windows)]
            if thread::are_others_gone() {
                return false;
            }
            thread::back_off(&mut tries);
        }
        race_checker::acquired(self);
        true
    }
}

/// A value that is only reached under a lock, which it may share with others.
pub struct Locked<T> {
    lock: &'static OwnerLock,
    value: UnsafeCell<T>,
}

// SAFETY: the lock lets one thread at a time reach the value.
unsafe impl<T: Send> Sync for Locked<T> {}

impl<T> Locked<T> {
    pub const fn new(lock: &'static OwnerLock, value: T) -> Self {
        Self { lock, value: UnsafeCell::new(value) }
    }

    /// `None` if this thread holds the lock already.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        // SAFETY: the lock is held, and is never entered twice.
        self.lock.hold(|| work(unsafe { &mut *self.value.get() }))
    }
}
