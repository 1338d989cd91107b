//! Everything that differs by platform.

mod env;
mod errno;
pub mod loader;
mod log;
pub mod thread;

pub use env::setting;
pub use errno::KeepErrno;
pub use log::{log, warn};
