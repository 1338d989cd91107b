//! Hiding our system calls from the host. We call nothing in its C library, so `errno` is safe.

use windows_sys::Win32::Foundation::{GetLastError, SetLastError};

/// Puts the thread's last error back when dropped. Even a call that succeeds may change it.
pub struct KeepErrno(u32);

impl KeepErrno {
    pub fn new() -> Self {
        // SAFETY: it has no preconditions.
        Self(unsafe { GetLastError() })
    }
}

impl Drop for KeepErrno {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { SetLastError(self.0) };
    }
}
