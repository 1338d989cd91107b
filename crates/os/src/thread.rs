//! The calling thread.

use std::time::Duration;

/// The kernel's id of this thread.
pub fn id() -> u32 {
    // SAFETY: gettid has no preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) as u32 }
}

/// Unique among the threads that are running, and never 0.
pub fn handle() -> usize {
    // SAFETY: pthread_self has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

/// Waits for another thread: by spinning at first, then by sleeping.
pub fn back_off(tries: &mut u32) {
    if *tries < 200 {
        *tries += 1;
        std::hint::spin_loop();
    } else {
        let _errno = super::KeepErrno::new();
        nap(Duration::from_micros(20));
    }
}

/// Sleeps, without being a cancellation point. A signal may cut it short.
pub fn nap(duration: Duration) {
    let time =
        libc::timespec { tv_sec: duration.as_secs() as _, tv_nsec: duration.subsec_nanos() as _ };
    // SAFETY: `time` is valid, and the remainder may be NULL.
    unsafe { libc::syscall(libc::SYS_nanosleep, &time, std::ptr::null_mut::<libc::timespec>()) };
}
