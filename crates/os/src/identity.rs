//! What this process and its machine are called.

use std::ffi::{CStr, c_char};

pub fn host_name() -> String {
    // SAFETY: `utsname` is plain characters, and uname ends each field with a zero.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        libc::uname(&mut names);
        CStr::from_ptr(names.nodename.as_ptr()).to_string_lossy().into_owned()
    }
}

/// The last part of `argv[0]`. The arguments may hold secrets, so they are left alone.
pub fn command_name() -> &'static [u8] {
    unsafe extern "C" {
        static program_invocation_short_name: *const c_char;
    }
    // SAFETY: the C library points it at a C string before any other code runs.
    unsafe { CStr::from_ptr(program_invocation_short_name).to_bytes() }
}
