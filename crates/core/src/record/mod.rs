//! The built-in tool, which writes a trace folder.
//!
//! A call passes through these layers once, and each knows only those after it:
//! - `calls` turns its pointers into borrowed types.
//! - `thread` finds the calling thread's state, and decides whether the event is kept.
//! - `encoder` turns the event into records.
//! - `stream` holds them in a block.
//! - `file` gives blocks their room.
//!
//! Names and other rare things go through `process`, under its lock, into a stream of their own.

mod calls;
mod capture;
mod changes;
mod clocks;
mod counters;
mod deferred;
mod details;
mod encoder;
mod file;
mod interner;
mod names;
mod payload;
mod process;
mod scopes;
mod sessions;
mod stream;
mod sums;
mod thread;

use crate::abi::{NvtxGetExportTableFunc_t, c_int, nvtxExtModuleInfo_t};
use crate::edge::guard;
use crate::os::{self, Undisturbed};
use nvtxide_setup::local;

pub use calls::WRITER_INTERFACE;
pub use clocks::note_provided_timestamp;

pub fn is_requested() -> bool {
    os::setting(nvtxide_setup::settings::OUTPUT).is_some()
}

/// # Safety
/// As for `InitializeInjectionNvtx2`.
pub unsafe extern "C" fn attach_core(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the caller's promise.
    (start("") && unsafe { calls::CALLBACKS.install_core(get_export_table) }).into()
}

/// # Safety
/// As for `InitializeInjectionNvtxExtension`.
pub unsafe extern "C" fn attach_extension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the caller's promise.
    (start("") && unsafe { calls::CALLBACKS.install_extension(info) }).into()
}

/// Returns whether this process records. `folder` stands in for an `NVTXIDE_OUTPUT` that is not set.
fn start(folder: &str) -> bool {
    guard(false, || {
        let mut is_new = false;
        let is_recording = process::start(folder, || {
            is_new = true;
            thread::watch_exits();
            os::process::at_exit(on_exit);
        });
        if is_new {
            clocks::start();
        }
        is_recording
    })
}

/// The trace is whole without this. Calls may still come after it.
extern "C" fn on_exit() {
    let Some(file) = file::current() else { return };
    let _host = Undisturbed::new();
    guard((), || {
        process::update_rank();
        thread::with_existing(|thread| thread.encoder.look_at_thread_again());
        let origin = process::with(|process| {
            while process.control.end_occurrence() {}
            Some(*process.origin())
        });
        if file.has_local_buffers()
            && let Some(origin) = origin
        {
            file.complete();
            local::leave(file.path(), &origin);
        }
    });
}
