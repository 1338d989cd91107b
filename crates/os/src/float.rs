//! Arithmetic that the host does not notice. Numerical codes trap on invalid operations, change the
//! rounding, and read the exception flags.

use std::arch::asm;
use std::hint::black_box;

/// Runs `work` in the default floating-point environment, and puts the host's back.
pub fn with_default_float<T>(work: impl FnOnce() -> T) -> T {
    let hosts = exchange(DEFAULT);
    let result = black_box(black_box(work)());
    exchange(hosts);
    result
}

#[cfg(target_arch = "x86_64")]
const DEFAULT: u32 = 0x1f80;

#[cfg(target_arch = "x86_64")]
fn exchange(new: u32) -> u32 {
    let mut old = 0;
    // SAFETY: both words are valid, and `new` is the default or was read from the register.
    unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &new) };
    old
}

#[cfg(target_arch = "aarch64")]
const DEFAULT: [u64; 2] = [0; 2];

#[cfg(target_arch = "aarch64")]
fn exchange([control, status]: [u64; 2]) -> [u64; 2] {
    let mut old = [0; 2];
    // SAFETY: the new values are the defaults, or were read from the registers.
    unsafe {
        asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) old[0], out(reg) old[1]);
        asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status);
    }
    old
}
