//! The system's clocks.

use crate::clock::SystemClock;

#[inline]
pub fn now_ns(clock: SystemClock) -> i64 {
    let id = match clock {
        SystemClock::Monotonic => libc::CLOCK_MONOTONIC,
        SystemClock::Raw => libc::CLOCK_MONOTONIC_RAW,
        SystemClock::SinceBoot => libc::CLOCK_BOOTTIME,
        SystemClock::Wall => libc::CLOCK_REALTIME,
    };
    crate::unix::clock::read_ns(id)
}

/// The kernel keeps time by the CPU's counter only if that is steady, and in step on all cores.
pub fn is_counter_steady() -> bool {
    let path = "/sys/devices/system/clocksource/clocksource0/current_clocksource";
    matches!(super::file::read_start(path, &mut [0; 32]), b"tsc\n" | b"arch_sys_counter\n")
}

/// Equal for processes that share one monotonic clock: one boot and one time namespace. 0 if the
/// system does not tell.
pub fn id() -> u64 {
    namespace_id("/proc/self/ns/time")
}

/// Tells a namespace from all others, on any host. A kernel without that kind has one.
pub(super) fn namespace_id(link: &str) -> u64 {
    let mut boot = [0; 36];
    if super::file::read_start("/proc/sys/kernel/random/boot_id", &mut boot).is_empty() {
        return 0;
    }
    let namespace = std::fs::read_link(link).unwrap_or_default();
    crate::stable_id(boot.iter().chain(namespace.as_os_str().as_encoded_bytes()))
}
