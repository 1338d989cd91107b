//! The interface, on Linux.

pub mod child;
pub mod clock;
pub mod copies;
pub mod cuda_driver;
pub mod env;
pub mod errno;
pub mod file;
pub mod fork;
pub mod lineage;
pub mod loader;
pub mod memory;
pub mod output;
pub mod process;
pub mod race_checker;
pub mod reading;
pub mod signals;
pub mod stderr;
pub mod storage;
pub mod thread;
pub mod thread_word;
pub mod undisturbed;
mod witness;
