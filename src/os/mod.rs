//! Everything that differs by platform.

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
mod no_backtrace;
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
