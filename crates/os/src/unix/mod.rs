//! What is the same on Linux and macOS.

pub mod clock;
pub mod env;
pub mod errno;
pub mod file;
pub mod memory;
pub mod output;
pub mod process;
pub mod reading;
pub mod storage;
