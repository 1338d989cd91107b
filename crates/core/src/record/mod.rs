//! The built-in tool, which writes a trace folder.
//!
//! A call arrives in `calls`, and `threads` finds the calling thread's `lane`. `events` decides
//! what to keep, and the lane writes it into its `stream`, a part of the process's `file`. Names
//! and other rare things go through `process`, under its lock.

mod calls;
mod config;
mod control;
mod details;
mod domain;
mod events;
mod file;
mod known_names;
mod lane;
mod name_cache;
mod open_ranges;
mod payload;
mod pool;
mod process;
mod registry;
mod stream;
mod text;
mod threads;
mod time_domains;
mod timing;
mod unkept;

use crate::abi::{NvtxGetExportTableFunc_t, c_int, nvtxExtModuleInfo_t};
use crate::os;

pub use time_domains::note_provided_timestamp;

pub fn is_requested() -> bool {
    os::setting(nvtxide_setup::settings::OUTPUT).is_some()
}

/// # Safety
/// As for `InitializeInjectionNvtx2`.
pub unsafe extern "C" fn attach_core(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the caller's promise.
    (process::start() && unsafe { calls::CALLBACKS.install_core(get_export_table) }).into()
}

/// # Safety
/// As for `InitializeInjectionNvtxExtension`.
pub unsafe extern "C" fn attach_extension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the caller's promise.
    (process::start() && unsafe { calls::CALLBACKS.install_extension(info) }).into()
}

/// Keeps a panic from reaching the host.
#[inline(always)]
fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}
