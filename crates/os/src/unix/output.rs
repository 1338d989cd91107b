//! The files that a command writes.

use libc::{SIGHUP, SIGINT, SIGTERM, c_char, c_int};
use std::ffi::CString;
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::atomic::{AtomicPtr, Ordering};

/// The latest unfinished file, as a C string that is never freed.
static UNFINISHED: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());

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
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            // One that is ignored, as under `nohup`, stays so.
            if action.sa_sigaction == libc::SIG_DFL {
                libc::signal(signal, handler as libc::sighandler_t);
            }
        }
    }
    let mode = permissions.map_or(0o666, Permissions::mode);
    File::options().read(true).write(true).create_new(true).mode(mode).open(path)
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
