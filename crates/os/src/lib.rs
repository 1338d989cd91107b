//! Everything that differs by platform.

// A guard acts when it is made, so none has a `Default`.
#![allow(clippy::new_without_default)]

pub mod allocator;
pub mod clock;
pub mod copies;
mod env;
mod errno;
pub mod file;
mod float;
pub mod identity;
pub mod loader;
mod lock;
mod log;
pub mod memory;
pub mod race_checker;
mod reserve;
mod signals;
pub mod thread;
mod thread_word;
mod undisturbed;

pub use env::setting;
pub use errno::KeepErrno;
pub use float::with_default_float;
pub use lock::OwnerLock;
pub use log::{log, note_stderr, warn};
pub use signals::HeldSignals;
pub use thread_word::thread_word;
pub use undisturbed::Undisturbed;
