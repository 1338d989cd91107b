//! This process's machine.

use std::ffi::CStr;

pub fn host_name() -> String {
    // SAFETY: `utsname` is plain characters, and uname ends each field with a zero.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        libc::uname(&mut names);
        CStr::from_ptr(names.nodename.as_ptr()).to_string_lossy().into_owned()
    }
}
