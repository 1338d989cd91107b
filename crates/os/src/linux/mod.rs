//! The interface, on Linux.

pub mod child;
pub mod clock;
pub mod copies;
pub mod cuda_driver;
pub mod file;
pub mod fork;
pub mod injection;
pub mod lineage;
pub mod loader;
pub mod process;
pub mod race_checker;
pub mod signals;
pub mod stderr;
pub mod storage;
pub mod thread;
pub mod thread_word;
pub mod undisturbed;
mod witness;

pub use crate::unix::{env, errno, memory, output, reading};
