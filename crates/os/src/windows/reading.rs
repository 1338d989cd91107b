//! Reading at an offset, and past holes.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::windows::fs::FileExt;

pub fn read_some_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<usize> {
    file.seek_read(bytes, offset)
}

/// A file has holes only if its writer has asked for that, and the recorder does not.
pub fn next_data(_: &File, offset: u64) -> Option<u64> {
    Some(offset)
}

/// Windows takes no such hint.
pub fn start_writeback(_: &File, _: Range<u64>) {}
