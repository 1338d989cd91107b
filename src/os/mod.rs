//! Everything that differs by platform.

pub mod clock;
pub mod copies;
mod env;
mod errno;
pub mod file;
pub mod identity;
pub mod loader;
mod lock;
mod log;
pub mod memory;
mod no_backtrace;
pub mod thread;
mod thread_word;
mod undisturbed;

pub use env::setting;
pub use errno::KeepErrno;
pub use lock::OwnerLock;
pub use log::{log, warn};
pub use thread_word::thread_word;
pub use undisturbed::Undisturbed;
