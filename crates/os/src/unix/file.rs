//! Files that several processes share.

use crate::Mapping;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

/// For a library that hands the path to the system as it is.
pub fn full_path(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

/// Whether a process still has this `GuardedFile`, also in another container. On a network file
/// system, where taking a lock can hang, it is never known.
pub fn is_in_use(path: &Path) -> bool {
    // SAFETY: the descriptor is open. Closing it gives the lock back.
    let is_refused = |file: File| unsafe {
        libc::flock(file.as_raw_fd(), libc::LOCK_SH | libc::LOCK_NB) != 0
            && io::Error::last_os_error().kind() == ErrorKind::WouldBlock
    };
    crate::storage::is_local(path) && File::open(path).is_ok_and(is_refused)
}

/// Tells the processes that open `file` after this one that it is in use, for as long as it is open
/// or mapped. If no other is using it, `reset` runs first. It never waits.
pub fn share(file: &File, reset: impl FnOnce()) {
    // SAFETY: the descriptor is open.
    let lock = |kind| unsafe { libc::flock(file.as_raw_fd(), kind | libc::LOCK_NB) } == 0;
    if lock(libc::LOCK_EX) {
        reset();
    }
    lock(libc::LOCK_SH);
}

/// Fails, and raises no signal, past the limit on the size of files.
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    if offset + bytes.len() as u64 > size_limit() {
        return Err(ErrorKind::FileTooLarge.into());
    }
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

/// A shared mapping of bytes that have been written. It outlasts the file's descriptor.
pub fn map(file: &File, offset: u64, length: usize) -> io::Result<Mapping> {
    Mapping::of_file(file.as_raw_fd(), offset, length)
}

/// `ulimit -f`, in bytes.
pub fn size_limit() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` is valid for writing.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    limit.rlim_cur
}
