//! A lock for rare, short work inside a host that may fork or take a signal at any moment.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// Holds its owner, so that a signal handler can tell that waiting would never end. All zeros is
/// an open lock.
pub struct OwnerLock(AtomicUsize);

impl OwnerLock {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    /// Returns false if this thread holds the lock already.
    pub fn acquire(&self) -> bool {
        // SAFETY: pthread_self has no preconditions.
        let me = unsafe { libc::pthread_self() } as usize;
        let mut spins = 0;
        while let Err(owner) = self.0.compare_exchange(0, me, Ordering::Acquire, Ordering::Relaxed)
        {
            if owner == me {
                return false;
            } else if spins < 200 {
                spins += 1;
                std::hint::spin_loop();
            } else {
                let _errno = super::KeepErrno::new();
                super::thread::nap(Duration::from_micros(20));
            }
        }
        true
    }

    pub fn release(&self) {
        self.0.store(0, Ordering::Release);
    }

    /// Runs `work` under the lock, unless this thread holds it already.
    pub fn hold<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        struct Release<'a>(&'a OwnerLock);
        impl Drop for Release<'_> {
            fn drop(&mut self) {
                self.0.release();
            }
        }
        self.acquire().then(|| {
            let _release = Release(self);
            work()
        })
    }
}
