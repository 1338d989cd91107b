//! Keeping signals apart from the host: its own out of our locks, and ours away from it.

use libc::{SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGSYS, SIGTRAP, SIGXFSZ, sigset_t};
use std::mem::zeroed;
use std::ptr::null_mut;

/// While it lives, the thread's signals wait. So no handler calls NVTX, forks, exits or jumps out.
pub struct HeldSignals(sigset_t);

impl HeldSignals {
    pub fn new() -> Self {
        // SAFETY: the sets are plain numbers, and valid for writing.
        unsafe {
            let (mut held, mut hosts) = (zeroed(), zeroed());
            libc::sigfillset(&mut held);
            // A fault that is held kills, and the host may have a use for it.
            for fault in [SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP] {
                libc::sigdelset(&mut held, fault);
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, &held, &mut hosts);
            Self(hosts)
        }
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        // SAFETY: the set is the one that the thread had.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, null_mut()) };
    }
}

/// Writes to a descriptor of the host's. A closed pipe or a file at its size limit raises a signal,
/// which is taken back. Raw system calls take no lock and are no cancellation points.
pub fn write_harmlessly(fd: libc::c_int, bytes: &[u8]) {
    const KERNEL_SET_SIZE: usize = 8;
    let _held = HeldSignals::new();
    // SAFETY: the buffer is valid for its length, and the sets and the timeout are plain numbers.
    unsafe {
        let (mut earlier, mut raised) = (zeroed(), zeroed());
        libc::sigpending(&mut earlier);
        if libc::syscall(libc::SYS_write, fd, bytes.as_ptr(), bytes.len()) >= 0 {
            return;
        }
        let signal = match *libc::__errno_location() {
            libc::EPIPE => SIGPIPE,
            libc::EFBIG => SIGXFSZ,
            _ => return,
        };
        if libc::sigismember(&earlier, signal) == 0 {
            libc::sigaddset(&mut raised, signal);
            let (no_info, no_wait) = (null_mut::<libc::siginfo_t>(), zeroed::<libc::timespec>());
            libc::syscall(libc::SYS_rt_sigtimedwait, &raised, no_info, &no_wait, KERNEL_SET_SIZE);
        }
    }
}
