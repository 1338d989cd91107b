//! Everything in nvtxide that calls the operating system.
//!
//! What is exported here is the interface. A platform's folder implements the modules that are
//! taken from it, and the files beside this one build on those for every platform.

// A guard acts when it is made, so none has a `Default`.
#![allow(clippy::new_without_default)]
// macOS has only what reading needs.
#![cfg_attr(target_os = "macos", allow(dead_code))]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(not(target_os = "linux"))]
mod unseen;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(target_os = "macos")]
use macos as platform;
#[cfg(windows)]
use windows as platform;

#[cfg(not(target_os = "macos"))]
pub mod allocator;
mod arena;
pub mod child;
pub mod clock;
pub mod error_code;
mod float;
#[cfg(not(target_os = "macos"))]
mod lock;
mod log;
mod mapping;
mod page_vec;
pub mod reading;
#[cfg(not(target_os = "macos"))]
mod reserve;

pub use arena::{Arena, Published};
pub use float::with_default_float;
pub use log::{log, note_stderr, warn};
pub use mapping::{Mapping, leak, leak_zeroed};
pub use page_vec::PageVec;
pub use platform::env::setting;
pub use platform::errno::KeepErrno;
pub use platform::{env, file, injection, lineage, memory, output, process, storage};
#[cfg(windows)]
pub use windows::per_thread::PerThread;
#[cfg(not(target_os = "macos"))]
pub use {
    lock::{Locked, OwnerLock},
    platform::signals::HeldSignals,
    platform::thread_word::thread_word,
    platform::undisturbed::Undisturbed,
    platform::{copies, cuda_driver, fork, loader, race_checker, thread},
};

/// For code that takes no lock. The loom models put their own atomics here.
pub use std::sync::atomic;

/// Never 0. It is FNV-1a, which unlike std's hashers is the same in every build.
fn stable_id<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix) | 1
}
