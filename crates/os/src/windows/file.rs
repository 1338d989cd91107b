//! Files that are written and mapped while others read them.

use crate::Mapping;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, IoSlice};
use std::os::windows::fs::FileExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, PathBuf, Prefix};
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, MAX_PATH};
use windows_sys::Win32::Storage::FileSystem::*;
use windows_sys::Win32::System::IO::OVERLAPPED;

/// Handles are not small numbers that a host closes blindly, so there is little to guard.
pub struct GuardedFile {
    path: PathBuf,
    /// Its folder, as Windows takes it.
    folder: Vec<u16>,
    file: File,
}

impl GuardedFile {
    /// `path` is absolute, and must not exist.
    pub fn create(path: PathBuf) -> io::Result<Self> {
        // The name of a share must end in a backslash.
        let folder = super::wide(&full_path(path.parent().unwrap_or(&path))?.join(""));
        let file = File::options().read(true).write(true).create_new(true).open(&path)?;
        if super::storage::is_local(&path) {
            let _ = lock(&file, LOCKFILE_EXCLUSIVE_LOCK);
        }
        Ok(Self { path, folder, file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Only a forked child must let go of a file sooner than by dropping it.
    pub fn close(&self) {}

    /// `NotFound` if the file is gone.
    pub fn write_at(&self, mut offset: u64, parts: &mut [IoSlice<'_>]) -> io::Result<()> {
        if self.is_removed() {
            return Err(ErrorKind::NotFound.into());
        }
        for part in parts.iter() {
            write_all_at(&self.file, part, offset)?;
            offset += part.len() as u64;
        }
        Ok(())
    }

    pub fn map(&self, offset: u64, length: usize) -> io::Result<Mapping> {
        Mapping::of_file(self.file.as_raw_handle(), offset, length)
    }

    /// The free and the total bytes of the file system, if it tells.
    pub fn space(&self) -> Option<(u64, u64)> {
        let (folder, mut free, mut all) = (self.folder.as_ptr(), 0, 0);
        // SAFETY: the name ends in a zero, and the numbers are valid for writing.
        let has_told = unsafe { GetDiskFreeSpaceExW(folder, &mut free, &mut all, null_mut()) } != 0;
        has_told.then_some((free, all))
    }

    fn is_removed(&self) -> bool {
        let mut status = FILE_STANDARD_INFO::default();
        let (place, size) = ((&raw mut status).cast(), size_of_val(&status) as u32);
        // SAFETY: the handle is open, and the struct is the one for this class.
        unsafe {
            GetFileInformationByHandleEx(self.file.as_raw_handle(), FileStandardInfo, place, size)
        };
        status.DeletePending
    }
}

/// For a library that hands the path to the system as it is. Unless the program has opted in,
/// Windows takes a long one only behind `\\?\`.
pub fn full_path(path: &Path) -> io::Result<PathBuf> {
    /// A folder's path must leave room for a name of twelve letters.
    const LONGEST_PLAIN: usize = MAX_PATH as usize - 13;

    let path = std::path::absolute(path)?;
    let mut parts = path.components();
    let Some(Component::Prefix(start)) = parts.next() else { return Ok(path) };
    let start: &[&OsStr] = match start.kind() {
        _ if path.as_os_str().len() <= LONGEST_PLAIN => return Ok(path),
        Prefix::Disk(_) => &[r"\\?".as_ref(), start.as_os_str()],
        Prefix::UNC(server, share) => &[r"\\?\UNC".as_ref(), server, share],
        _ => return Ok(path),
    };
    let mut long = start.join(r"\".as_ref());
    long.push(parts.as_path());
    Ok(long.into())
}

/// Whether a process still has this [`GuardedFile`], also in another container. On a network file
/// system, where taking a lock can hang, it is never known.
pub fn is_in_use(path: &Path) -> bool {
    let is_refused = |file: File| match lock(&file, 0) {
        Ok(()) => {
            unlock(&file);
            false
        }
        Err(error) => error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32),
    };
    super::storage::is_local(path) && File::open(path).is_ok_and(is_refused)
}

/// Tells the processes that open `file` after this one that it is in use, for as long as it is open
/// or mapped. If no other is using it, `reset` runs first. It never waits.
pub fn share(file: &File, reset: impl FnOnce()) {
    if lock(file, LOCKFILE_EXCLUSIVE_LOCK).is_ok() {
        reset();
        unlock(file);
    }
    let _ = lock(file, 0);
}

pub fn write_all_at(file: &File, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        match file.seek_write(bytes, offset)? {
            0 => return Err(ErrorKind::WriteZero.into()),
            written => (bytes, offset) = (&bytes[written..], offset + written as u64),
        }
    }
    Ok(())
}

/// A shared mapping of bytes that have been written. It outlasts the file's handle.
pub fn map(file: &File, offset: u64, length: usize) -> io::Result<Mapping> {
    let mut mapping = Mapping::of_file(file.as_raw_handle(), offset, length)?;
    mapping.file = Some(file.try_clone()?);
    Ok(mapping)
}

/// Windows has no such limit.
pub fn size_limit() -> u64 {
    u64::MAX
}

/// A lock keeps others from reading its bytes, so ours is on one that no file reaches.
fn locked_byte() -> OVERLAPPED {
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = 1 << 30;
    place
}

fn lock(file: &File, kind: LOCK_FILE_FLAGS) -> io::Result<()> {
    let flags = kind | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: the handle is open and synchronous, so the call is over when it returns.
    match unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut locked_byte()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn unlock(file: &File) {
    // SAFETY: as above.
    unsafe { UnlockFileEx(file.as_raw_handle(), 0, 1, 0, &mut locked_byte()) };
}
