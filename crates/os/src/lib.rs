//! Everything in nvtxide that calls the operating system.
//!
//! What is exported here is the interface. A platform's folder implements the modules that are
//! taken from it, and the files beside this one build on those for every platform.

// A guard acts when it is made, so none has a `Default`.
#![allow(clippy::new_without_default)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux as platform;

pub mod allocator;
mod arena;
pub mod clock;
mod float;
mod lock;
mod log;
mod mapping;
mod page_vec;
mod reserve;

pub use arena::{Arena, Published};
pub use float::with_default_float;
pub use lock::{Locked, OwnerLock};
pub use log::{log, note_stderr, warn};
pub use mapping::{Mapping, leak, leak_zeroed};
pub use page_vec::PageVec;
pub use platform::env::setting;
pub use platform::errno::KeepErrno;
pub use platform::signals::HeldSignals;
pub use platform::thread_word::thread_word;
pub use platform::undisturbed::Undisturbed;
pub use platform::{
    child, copies, cuda_driver, env, file, fork, lineage, loader, memory, output, process,
    race_checker, reading, storage, thread,
};

/// For code that takes no lock. The loom models put their own atomics here.
pub use std::sync::atomic;
