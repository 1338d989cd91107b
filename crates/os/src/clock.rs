//! The CPU's counter, and the system's clocks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static TRUSTS_COUNTER: AtomicBool = AtomicBool::new(false);

/// Picks what [`ticks`] reads. The kernel keeps time by the counter only if it is steady, and in
/// step on all cores.
pub fn choose() {
    let source = std::fs::read("/sys/devices/system/clocksource/clocksource0/current_clocksource");
    let is_counter = source.is_ok_and(|name| matches!(&*name, b"tsc\n" | b"arch_sys_counter\n"));
    TRUSTS_COUNTER.store(is_counter, Relaxed);
}

/// The cheapest clock that can be trusted.
#[inline(always)]
pub fn ticks() -> u64 {
    if TRUSTS_COUNTER.load(Relaxed) { counter() } else { monotonic_ns() as u64 }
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
    now_ns(libc::CLOCK_MONOTONIC)
}

pub fn now_ns(clock: libc::clockid_t) -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec * 1_000_000_000 + time.tv_nsec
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
