//! Guards against what Windows does not have.

/// No process is a copy of another.
pub mod fork {
    use crate::OwnerLock;
    use std::sync::atomic::AtomicU64;

    /// Every call reads the word, so it has a cache line to itself.
    #[repr(align(128))]
    struct Alone(AtomicU64);

    #[inline(always)]
    pub fn word() -> &'static AtomicU64 {
        static WORD: Alone = Alone(AtomicU64::new(0));
        &WORD.0
    }

    pub const fn lock() -> &'static OwnerLock {
        static LOCK: OwnerLock = OwnerLock::new();
        &LOCK
    }

    pub fn watch() {}
}

/// There is no ThreadSanitizer.
pub mod race_checker {
    pub fn acquired<T>(_: &T) {}

    pub fn released<T>(_: &T) {}
}

/// The handler of Ctrl-C runs on a thread of its own, and interrupts none.
pub mod signals {
    pub struct HeldSignals(());

    impl HeldSignals {
        pub fn new() -> Self {
            Self(())
        }
    }
}

/// No call is a cancellation point.
pub mod undisturbed {
    pub use crate::KeepErrno as Undisturbed;
}
