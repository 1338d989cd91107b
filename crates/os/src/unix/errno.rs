//! Hiding our system calls from the host.

#[cfg(target_os = "linux")]
use libc::__errno_location as location;
#[cfg(target_os = "macos")]
use libc::__error as location;

/// Puts `errno` back when dropped.
pub struct KeepErrno(libc::c_int);

impl KeepErrno {
    pub fn new() -> Self {
        // SAFETY: the location is valid for the life of the thread.
        Self(unsafe { *location() })
    }
}

impl Drop for KeepErrno {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { *location() = self.0 };
    }
}
