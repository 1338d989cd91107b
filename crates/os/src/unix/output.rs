//! The files that a command writes.

use libc::{SIGHUP, SIGINT, SIGTERM, c_char, c_int};
use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

/// The latest unfinished file, as a C string that is never freed.
static UNFINISHED: AtomicPtr<c_char> = AtomicPtr::new(null_mut());

/// Held by whoever removes the unfinished folder, or takes its files.
static FOLDER: Mutex<()> = Mutex::new(());

pub fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Creates a file that is removed if a signal ends the process. From now on, a write past the limit
/// on file size fails like any other.
pub fn create_unfinished(path: &Path, permissions: Option<&Permissions>) -> io::Result<File> {
    UNFINISHED.store(CString::new(path.as_os_str().as_bytes())?.into_raw(), Ordering::Release);
    let handler: extern "C" fn(c_int) = remove_and_die;
    // SAFETY: the actions are plain data, and the handler makes only signal-safe calls.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        for signal in interruptions() {
            libc::signal(signal, handler as libc::sighandler_t);
        }
    }
    let mode = permissions.map_or(0o666, Permissions::mode);
    File::options().read(true).write(true).create_new(true).mode(mode).open(path)
}

/// Has `folder` removed if a signal ends the process. The caller must be the only thread.
pub fn mark_unfinished(folder: &Path) {
    // Emptying a folder is not signal-safe, so a thread waits for the signals instead of a handler.
    // SAFETY: the set is plain data.
    let signals = unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        for signal in interruptions() {
            libc::sigaddset(&mut signals, signal);
        }
        signals
    };
    // SAFETY: the set is valid for reading.
    let mask = move |how| unsafe { libc::pthread_sigmask(how, &signals, null_mut()) };
    let folder = folder.to_owned();
    let wait = move || {
        let mut signal = 0;
        // SAFETY: as above, and `signal` is valid for writing.
        unsafe { libc::sigwait(&signals, &mut signal) };
        let _removing = hold_interruptions();
        // A further file may be begun meanwhile.
        let is_refilled = |error: io::Error| error.kind() == io::ErrorKind::DirectoryNotEmpty;
        for _ in 0..100 {
            if !fs::remove_dir_all(&folder).is_err_and(is_refilled) {
                break;
            }
        }
        mask(libc::SIG_UNBLOCK);
        // SAFETY: it takes a plain number.
        unsafe { libc::raise(signal) };
    };
    mask(libc::SIG_BLOCK);
    if std::thread::Builder::new().spawn(wait).is_err() {
        mask(libc::SIG_UNBLOCK);
    }
}

/// The unfinished folder is whole, and stays so until the result is dropped. This never returns if
/// its removal has begun.
#[must_use]
pub fn hold_interruptions() -> impl Sized {
    FOLDER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The signals that would end the process. One that is ignored, as under `nohup`, stays so.
fn interruptions() -> impl Iterator<Item = c_int> {
    // SAFETY: the action is plain data, and is only read.
    [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, null(), &mut action);
        action.sa_sigaction == libc::SIG_DFL
    })
}

extern "C" fn remove_and_die(signal: c_int) {
    // SAFETY: the path was set before this handler, and is never freed.
    unsafe {
        libc::unlink(UNFINISHED.load(Ordering::Acquire));
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// Whether to close the unfinished file and give up. Here it can be removed while it is open.
pub fn is_interrupted() -> bool {
    false
}
