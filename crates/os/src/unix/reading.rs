//! Reading at an offset, and past holes.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;

pub fn read_some_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<usize> {
    file.read_at(bytes, offset)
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

/// A hint: has the system start to put these bytes on the disk. Only Linux takes it.
pub fn start_writeback(_file: &File, _bytes: Range<u64>) {
    #[cfg(target_os = "linux")]
    {
        let (offset, length) = (_bytes.start as i64, (_bytes.end - _bytes.start) as i64);
        let flags = libc::SYNC_FILE_RANGE_WRITE;
        // SAFETY: the descriptor is open, and the call touches no memory.
        unsafe { libc::sync_file_range(_file.as_raw_fd(), offset, length, flags) };
    }
}
