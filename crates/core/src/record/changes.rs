//! One word that tells each thread whether anything has happened to the process: a fork, a pause
//! or a stop. Every call reads it.
#![forbid(unsafe_code)]

use crate::os;
use std::sync::atomic::Ordering::{Relaxed, Release};

/// The generation lies above a count of changes.
const GENERATION_SHIFT: u32 = 40;

/// It only rises, but for a forked child, in which it starts at 0.
#[inline(always)]
pub fn version() -> u64 {
    os::fork::word().load(Relaxed)
}

/// 1 in the process that began recording, and one more in each forked child. 0 in a child that has
/// yet to make the recorder its own.
#[inline(always)]
pub fn generation() -> u32 {
    (version() >> GENERATION_SHIFT) as u32
}

pub fn begin_generation(generation: u32) {
    os::fork::word().store(u64::from(generation) << GENERATION_SHIFT, Release);
}

/// Makes each thread look at the process before its next event.
pub fn announce() {
    os::fork::word().fetch_add(1, Release);
}
