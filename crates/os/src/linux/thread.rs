//! The calling thread.

use std::ffi::c_void;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// The kernel's id of this thread.
pub fn id() -> u32 {
    // SAFETY: gettid has no preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) as u32 }
}

/// The logical core that this thread runs on, or 0 if the system does not tell.
pub fn cpu() -> u32 {
    let _errno = crate::KeepErrno::new();
    // SAFETY: sched_getcpu has no preconditions.
    unsafe { libc::sched_getcpu() }.try_into().unwrap_or(0)
}

/// The socket of a logical core, and its physical core in that socket. `None` if the system does not
/// tell.
pub fn socket_and_core(cpu: u32) -> Option<[u32; 2]> {
    let _host = crate::Undisturbed::new();
    let read = |name: &str| {
        let (mut path, mut number) = (std::io::Cursor::new([0; 80]), [0; 16]);
        write!(path, "/sys/devices/system/cpu/cpu{cpu}/topology/{name}").ok()?;
        let path = str::from_utf8(&path.get_ref()[..path.position() as usize]).ok()?;
        str::from_utf8(super::file::read_start(path, &mut number).trim_ascii()).ok()?.parse().ok()
    };
    Some([read("physical_package_id")?, read("core_id")?])
}

/// Unique among the threads that are running, and never 0.
pub fn handle() -> usize {
    // SAFETY: pthread_self has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

/// Waits for another thread: by spinning at first, then by sleeping for up to 2.5 ms. Hundreds of
/// threads that kept waking would starve the one that they wait for.
pub fn back_off(tries: &mut u32) {
    const SPINS: u32 = 200;
    if *tries < SPINS {
        std::hint::spin_loop();
    } else {
        let _errno = crate::KeepErrno::new();
        nap(Duration::from_micros(20 << (*tries - SPINS)));
    }
    *tries = (*tries + 1).min(SPINS + 7);
}

/// Sleeps, without being a cancellation point. A signal may cut it short.
pub fn nap(duration: Duration) {
    let time =
        libc::timespec { tv_sec: duration.as_secs() as _, tv_nsec: duration.subsec_nanos() as _ };
    // SAFETY: `time` is valid, and the remainder may be NULL.
    unsafe { libc::syscall(libc::SYS_nanosleep, &time, std::ptr::null_mut::<libc::timespec>()) };
}

/// Whether this thread, which has this [`id`], is the process's first.
pub fn is_main(id: u32) -> bool {
    id == std::process::id()
}

/// A thread's name in the operating system, padded with zeros. A new thread has its creator's.
pub type Name = [u8; 16];

pub fn name() -> Name {
    let mut name = Name::default();
    // SAFETY: the kernel writes at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    name
}

/// The name of the process's first thread, which `ps` shows for the process.
pub fn main_name() -> Name {
    if is_main(id()) {
        return name();
    }
    let mut name = Name::default();
    let length = super::file::read_start("/proc/self/comm", &mut name).len();
    name[length.saturating_sub(1)] = 0;
    name
}

static EXIT_KEY: AtomicU32 = AtomicU32::new(u32::MAX);

/// Sets what [`call_at_exit`] asks for. If the process has no key left, nothing is ever called.
pub fn set_exit_handler(handler: extern "C" fn(*mut c_void)) {
    let mut key = 0;
    // SAFETY: `key` is valid for writing, and the library that holds the recorder stays loaded.
    if unsafe { libc::pthread_key_create(&mut key, Some(handler)) } == 0 {
        EXIT_KEY.store(key, Relaxed);
    }
}

/// Has the exit handler called once when this thread ends. From within the handler, this asks for
/// a further call, after the thread's other destructors.
pub fn call_at_exit() {
    // SAFETY: the value is never read, and a key that is not valid is refused.
    unsafe { libc::pthread_setspecific(EXIT_KEY.load(Relaxed), std::ptr::dangling()) };
}
