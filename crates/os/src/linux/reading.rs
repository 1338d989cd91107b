//! What a reader of traces needs beyond the standard library.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

/// Fills `bytes`, or as much of them as the file has. Returns how many that is.
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<usize> {
    if offset.saturating_add(bytes.len() as u64) > i64::MAX as u64 {
        return Ok(0);
    }
    let mut filled = 0;
    while filled < bytes.len() {
        match file.read_at(&mut bytes[filled..], offset + filled as u64) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// The first offset from `offset` on that is in no hole of a sparse file.
pub fn next_data(file: &File, offset: u64) -> Option<u64> {
    // SAFETY: the descriptor is open, and lseek touches no memory.
    let data = unsafe { libc::lseek(file.as_raw_fd(), offset as libc::off_t, libc::SEEK_DATA) };
    match u64::try_from(data) {
        Ok(data) => Some(data),
        Err(_) if io::Error::last_os_error().raw_os_error() == Some(libc::ENXIO) => None,
        Err(_) => Some(offset),
    }
}

/// The files that are mapped into this process.
pub fn mapped_files() -> Vec<PathBuf> {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let path_in = |line: &[u8]| {
        let start = line.iter().position(|&byte| byte == b'/')?;
        Some(OsStr::from_bytes(&line[start..]).into())
    };
    maps.split(|&byte| byte == b'\n').filter_map(path_in).collect()
}
