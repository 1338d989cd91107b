//! A lock for rare, short work inside a host that may take a signal at any moment.

use super::{HeldSignals, race_checker, thread};
use std::sync::atomic::{AtomicUsize, Ordering};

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
        self.acquire().then(|| {
            let _release = Release(self);
            work()
        })
    }

    /// Also for a forked child, which lacks the thread that held the lock.
    pub fn release(&self) {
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
            thread::back_off(&mut tries);
        }
        race_checker::acquired(self);
        true
    }
}
