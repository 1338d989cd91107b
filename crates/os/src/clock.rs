//! The CPU's counter, and the system's clocks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use crate::platform::clock::{id, now_ns};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemClock {
    Monotonic,
    /// The same, without the system's adjustments of its rate.
    Raw,
    /// The same, with the time that the machine was suspended.
    SinceBoot,
    Wall,
}

static TRUSTS_COUNTER: AtomicBool = AtomicBool::new(false);

/// Picks what [`ticks`] reads.
pub fn choose() {
    TRUSTS_COUNTER.store(crate::platform::clock::is_counter_steady(), Relaxed);
}

/// Whether [`ticks`] is [`counter`].
#[inline(always)]
pub fn trusts_counter() -> bool {
    TRUSTS_COUNTER.load(Relaxed)
}

/// The cheapest clock that can be trusted.
#[inline(always)]
pub fn ticks() -> u64 {
    if trusts_counter() { counter() } else { monotonic_ns() as u64 }
}

#[inline(always)]
pub fn counter() -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: rdtsc only writes its result registers.
    return unsafe { std::arch::x86_64::_rdtsc() };
    #[cfg(target_arch = "aarch64")]
    {
        let count;
        // SAFETY: Linux lets programs read the virtual counter.
        unsafe { std::arch::asm!("mrs {}, cntvct_el0", out(reg) count, options(nomem, nostack)) };
        count
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    return monotonic_ns() as u64;
}

#[inline(never)]
pub fn monotonic_ns() -> i64 {
    now_ns(SystemClock::Monotonic)
}

pub fn read_ticks() -> Reading {
    Reading::of(|| ticks() as i64)
}

/// One instant on some clock and on the monotonic clock.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub other: i64,
    pub monotonic_ns: i64,
}

impl Reading {
    /// Takes the tightest of a few tries, since any one may be interrupted.
    pub fn of(other: impl Fn() -> i64) -> Self {
        let mut before = monotonic_ns();
        let mut best = (i64::MAX, Self::default());
        for _ in 0..3 {
            let (other, after) = (other(), monotonic_ns());
            if after - before < best.0 {
                best = (after - before, Self { other, monotonic_ns: before.midpoint(after) });
            }
            before = after;
        }
        best.1
    }
}
