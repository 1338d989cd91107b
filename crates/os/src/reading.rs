//! What a reader of traces needs beyond the standard library.

use crate::platform::reading::read_some_at;
use std::fs::File;
use std::io;

pub use crate::platform::lineage::mapped_files;
pub use crate::platform::reading::{next_data, start_writeback};

/// Fills `bytes`, or as much of them as the file has. Returns how many that is.
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<usize> {
    if offset.saturating_add(bytes.len() as u64) > i64::MAX as u64 {
        return Ok(0);
    }
    let mut filled = 0;
    while filled < bytes.len() {
        match read_some_at(file, offset + filled as u64, &mut bytes[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
