//! The system's clocks.

use crate::clock::SystemClock;
use std::ptr::null_mut;
use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemTimeOfDayInformation,
};
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};
use windows_sys::Win32::System::SystemInformation::GetSystemTimePreciseAsFileTime;

/// A file time counts from 1601, in this unit.
const FILE_TIME_NS: i64 = 100;
const UNIX_EPOCH_AS_FILE_TIME: i64 = 116_444_736_000_000_000;

/// The performance counter has this rate where Windows derives it from the CPU's counter.
const USUAL_HERTZ: i64 = 10_000_000;

/// The performance counter is never adjusted and counts sleep too, so it is all clocks but one.
#[inline]
pub fn now_ns(clock: SystemClock) -> i64 {
    if clock == SystemClock::Wall {
        let mut time = FILETIME::default();
        // SAFETY: `time` is valid for writing.
        unsafe { GetSystemTimePreciseAsFileTime(&mut time) };
        return unix_ns(file_time(time));
    }
    let mut count = 0;
    // SAFETY: `count` is valid for writing.
    unsafe { QueryPerformanceCounter(&mut count) };
    match hertz() {
        USUAL_HERTZ => count * (1_000_000_000 / USUAL_HERTZ),
        hertz => (i128::from(count) * 1_000_000_000 / i128::from(hertz)) as i64,
    }
}

fn hertz() -> i64 {
    let mut hertz = 0;
    // SAFETY: `hertz` is valid for writing.
    unsafe { QueryPerformanceFrequency(&mut hertz) };
    hertz
}

pub(super) fn file_time(time: FILETIME) -> u64 {
    u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)
}

pub(super) fn unix_ns(file_time: u64) -> i64 {
    (file_time as i64 - UNIX_EPOCH_AS_FILE_TIME).saturating_mul(FILE_TIME_NS)
}

/// Whether the CPU says that its counter is invariant, and Windows has not turned to another timer.
#[allow(unused_unsafe)]
pub fn is_counter_steady() -> bool {
    const POWER_MANAGEMENT: u32 = 0x8000_0007;
    const INVARIANT_TSC: u32 = 1 << 8;
    // SAFETY: every x86-64 CPU has the instruction, which newer Rust knows.
    let leaf = |number| unsafe { std::arch::x86_64::__cpuid(number) };
    leaf(0x8000_0000).eax >= POWER_MANAGEMENT
        && leaf(POWER_MANAGEMENT).edx & INVARIANT_TSC != 0
        && hertz() == USUAL_HERTZ
}

/// Equal for processes of one boot. 0 if the system does not tell.
pub fn id() -> u64 {
    let mut times = [0u64; 6];
    // SAFETY: the buffer has the size that is given.
    let status = unsafe {
        let (buffer, size) = (times.as_mut_ptr().cast(), size_of_val(&times) as u32);
        NtQuerySystemInformation(SystemTimeOfDayInformation, buffer, size, null_mut())
    };
    if status < 0 {
        return 0;
    }
    // Setting the wall clock moves the time of the boot, and adds as much to the bias.
    let [boot, _, _, _, bias, _] = times;
    let boot = boot.wrapping_sub(bias);
    crate::stable_id(super::process::host_name().as_bytes().iter().chain(&boot.to_le_bytes()))
}
