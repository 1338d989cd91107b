//! Making system calls on a thread that belongs to the host.

use libc::c_int;

const CANCEL_DISABLE: c_int = 1;

unsafe extern "C" {
    fn pthread_setcancelstate(state: c_int, previous: *mut c_int) -> c_int;
}

/// While it lives, no call is a cancellation point. When dropped, it puts `errno` back.
pub struct Undisturbed {
    cancel_state: c_int,
    _errno: crate::KeepErrno,
}

impl Undisturbed {
    pub fn new() -> Self {
        let mut guard = Self { cancel_state: 0, _errno: crate::KeepErrno::new() };
        // SAFETY: the place for the previous state is valid.
        unsafe { pthread_setcancelstate(CANCEL_DISABLE, &mut guard.cancel_state) };
        guard
    }
}

impl Drop for Undisturbed {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { pthread_setcancelstate(self.cancel_state, &mut 0) };
    }
}
