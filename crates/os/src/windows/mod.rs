//! The interface, on Windows for x86-64.

pub mod child;
pub mod clock;
pub mod copies;
pub mod cuda_driver;
pub mod env;
pub mod errno;
pub mod file;
pub mod injection;
pub mod lineage;
pub mod loader;
pub mod memory;
pub mod output;
pub mod per_thread;
pub mod process;
pub mod reading;
pub mod stderr;
pub mod storage;
pub mod thread;
pub mod thread_word;
mod unneeded;

pub use unneeded::{fork, race_checker, signals, undisturbed};

use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{HandleOrNull, OwnedHandle};
use std::path::Path;
use windows_sys::Win32::Foundation::HANDLE;

/// With a zero at its end.
fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// # Safety
/// `handle` is NULL, or has just been opened.
unsafe fn owned(handle: HANDLE) -> Option<OwnedHandle> {
    // SAFETY: nothing else will close it.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().ok()
}
