//! Keeps the recorder attached when a program names another tool in `NVTX_INJECTION64_PATH`, as
//! nsys does for its target and Triton's profiler for itself. `nvtxide record` preloads this
//! `getenv`, which goes on answering with nvtxide, and tells nvtxide the other tool.
//!
//! It is in every process of a run, so it runs no constructor and needs no recent C library.

// Without std it is a few kilobytes. Only the `preload` profile can build that.
#![cfg_attr(panic = "abort", no_std)]

use core::ffi::{CStr, c_char};
use core::ptr::null_mut;

const INJECTION_PATH: &CStr = c"NVTX_INJECTION64_PATH";

#[cfg(panic = "abort")]
#[panic_handler]
fn nothing_here_panics(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: abort has no preconditions.
    unsafe { libc::abort() }
}

#[link(name = "c")]
unsafe extern "C" {
    static mut environ: *const *mut c_char;
}

/// # Safety
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
    // SAFETY: the C library's `getenv` requires the same.
    let name = unsafe { CStr::from_ptr(name) };
    if name == c"NVTXIDE_DISPLACED_TOOL" {
        return value_of(INJECTION_PATH);
    }
    let value = value_of(name);
    if name != INJECTION_PATH || value.is_null() {
        return value;
    }
    let library = value_of(c"NVTXIDE_LIBRARY");
    if library.is_null() { value } else { library }
}

fn value_of(name: &CStr) -> *mut c_char {
    let name = name.to_bytes();
    // SAFETY: `environ` is NULL, or C strings up to a NULL. No byte of the name is 0, so the
    // comparison stops at the end of an entry.
    unsafe {
        let mut entries = environ;
        while !name.is_empty() && !entries.is_null() && !(*entries).is_null() {
            let entry = *entries;
            let mut wanted = name.iter().chain(b"=").enumerate();
            if wanted.all(|(index, &byte)| *entry.add(index) as u8 == byte) {
                return entry.add(name.len() + 1);
            }
            entries = entries.add(1);
        }
    }
    null_mut()
}
