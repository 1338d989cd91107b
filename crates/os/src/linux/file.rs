//! A file that stays ours while the host closes descriptors, reuses their numbers and moves about.

use crate::Mapping;
use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io::{self, ErrorKind, IoSlice, Read};
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub use crate::unix::file::{full_path, is_in_use, map, share, size_limit, write_all_at};

/// Above the numbers that a host is handed first, and within the kernel's initial table: growing
/// that stalls a threaded process for milliseconds.
const HIGH_DESCRIPTOR: RawFd = 56;

pub struct GuardedFile {
    path: CString,
    identity: (u64, u64),
    descriptor: AtomicI32,
}

impl GuardedFile {
    /// `path` is absolute, and must not exist.
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let file = File::options().read(true).write(true).create_new(true).open(&path)?;
        let identity = identify(file.as_raw_fd()).ok_or_else(io::Error::last_os_error)?.0;
        if super::storage::is_local(&path) {
            // SAFETY: the descriptor is open. The lock is only for `is_in_use` to see.
            unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) };
        }
        let path = CString::new(path.into_os_string().into_vec())?;
        Ok(Self { path, identity, descriptor: AtomicI32::new(move_high(file.into_raw_fd())) })
    }

    pub fn path(&self) -> &Path {
        OsStr::from_bytes(self.path.as_bytes()).as_ref()
    }

    /// A descriptor that has just been seen to be this file's. `NotFound` if the file is gone.
    fn descriptor(&self) -> io::Result<RawFd> {
        let known = self.descriptor.load(Relaxed);
        match identify(known) {
            Some((identity, true)) if identity == self.identity => return Ok(known),
            Some((identity, false)) if identity == self.identity => {
                return Err(ErrorKind::NotFound.into());
            }
            _ => {}
        }
        // SAFETY: the path is a C string.
        let opened = unsafe { libc::open(self.path.as_ptr(), libc::O_RDWR | libc::O_CLOEXEC) };
        if opened < 0 {
            return Err(io::Error::last_os_error());
        }
        let opened = move_high(opened);
        let result = if !self.is_at(opened) {
            Err(ErrorKind::NotFound.into())
        } else {
            match self.descriptor.compare_exchange(known, opened, Relaxed, Relaxed) {
                Err(other_threads) if other_threads != opened => Ok(other_threads),
                _ => return Ok(opened),
            }
        };
        close(opened);
        result
    }

    /// For a forked child, which must not hold its parent's file open.
    pub fn close(&self) {
        let known = self.descriptor.swap(-1, Relaxed);
        if self.is_at(known) {
            close(known);
        }
    }

    /// `FileTooLarge` stands in for the signal that would have killed the host.
    pub fn write_at(&self, mut offset: u64, mut parts: &mut [IoSlice<'_>]) -> io::Result<()> {
        if offset + parts.iter().map(|part| part.len() as u64).sum::<u64>() > size_limit() {
            return Err(ErrorKind::FileTooLarge.into());
        }
        while !parts.is_empty() {
            let (fd, vectors) = (self.descriptor()?, parts.as_ptr().cast());
            // SAFETY: `IoSlice` is laid out as `iovec`.
            match unsafe { libc::pwritev(fd, vectors, parts.len() as _, offset as _) } {
                0 => return Err(ErrorKind::WriteZero.into()),
                ..0 => {
                    let error = io::Error::last_os_error();
                    if error.kind() != ErrorKind::Interrupted && self.is_at(fd) {
                        return Err(error);
                    }
                }
                written => {
                    offset += written as u64;
                    IoSlice::advance_slices(&mut parts, written as usize);
                }
            }
        }
        Ok(())
    }

    /// Nothing can be stored into another file through the mapping, even if the host replaces the
    /// descriptor meanwhile.
    pub fn map(&self, offset: u64, length: usize) -> io::Result<Mapping> {
        loop {
            let fd = self.descriptor()?;
            let mapped = Mapping::of_file(fd, offset, length);
            if self.is_at(fd) {
                return mapped;
            }
        }
    }

    fn is_at(&self, fd: RawFd) -> bool {
        identify(fd).is_some_and(|(identity, _)| identity == self.identity)
    }

    /// The free and the total bytes of the file system, if it tells.
    pub fn space(&self) -> Option<(u64, u64)> {
        // SAFETY: `statfs` is plain numbers, and valid for writing.
        let disk = unsafe {
            let mut disk: libc::statfs = std::mem::zeroed();
            (libc::fstatfs(self.descriptor().ok()?, &mut disk) == 0).then_some(disk)?
        };
        let bytes = |blocks: u64| blocks.saturating_mul(disk.f_bsize as u64);
        (disk.f_blocks > 0).then(|| (bytes(disk.f_bavail), bytes(disk.f_blocks)))
    }
}

/// As much of a small file as one read gives, with no allocation. Empty if it cannot be read.
pub(super) fn read_start<'a>(path: &str, buffer: &'a mut [u8]) -> &'a [u8] {
    let length = File::open(path).and_then(|mut file| file.read(buffer)).unwrap_or(0);
    &buffer[..length]
}

/// The device and inode, and whether the file still has a name.
pub(super) fn identify(fd: RawFd) -> Option<((u64, u64), bool)> {
    // SAFETY: `stat` is plain numbers, and valid for writing.
    unsafe {
        let mut status: libc::stat = std::mem::zeroed();
        let is_open = libc::fstat(fd, &mut status) == 0;
        is_open.then_some(((status.st_dev, status.st_ino), status.st_nlink > 0))
    }
}

/// Under a low limit on descriptors it still gets off 0, 1 and 2, which the host may write to.
fn move_high(fd: RawFd) -> RawFd {
    for lowest in [HIGH_DESCRIPTOR, 3].into_iter().filter(|&lowest| fd < lowest) {
        // SAFETY: duplicating our own descriptor.
        let moved = unsafe { libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, lowest) };
        if moved >= 0 {
            close(fd);
            return moved;
        }
    }
    fd
}

fn close(fd: RawFd) {
    // SAFETY: each caller has just opened or identified the descriptor.
    unsafe { libc::close(fd) };
}
