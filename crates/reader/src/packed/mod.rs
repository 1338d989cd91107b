//! A whole trace in one compressed file. `docs/trace-format.md` has its layout.
//!
//! It holds the blocks of either version as they were, each compressed alone, and an index that
//! lists them. So it is read as a folder is, in segments and by windows. Of a window or of some
//! domains, it holds no name or payload that they do not show.

mod columns;
pub mod index;
mod redact;
mod write;

use crate::blocks::{Block, Fault, read_records};
use std::fs::File;

const MAGIC: [u8; 8] = *b"NVTXPACK";
/// It goes on from the versions of a process's file, so that one number says what a reader needs.
/// It has no checksum of its own, so a later version must seed that of its index with it.
const VERSION: u32 = 2;
/// The magic and the version.
const HEADER_BYTES: u64 = 12;
/// The index's compressed and true size, its checksum, and the magic again.
const TRAILER_BYTES: u64 = 32;

/// A file unpacks to at most so many times its size, which bounds what a small one can cost. A
/// trace that would compress further is padded.
const MOST_RATIO: u64 = 256;
const MOST_INDEX_BYTES: u64 = 256 << 20;

/// In a block's flags: the rest of it was lost before it was packed.
const INCOMPLETE: u32 = 1 << 15;

/// In the index, a block's `link` is its compressed size, and its `checksum` is of those bytes.
fn unpack<T>(
    file: &File,
    block: &Block,
    decode: impl FnOnce(&[u8]) -> Option<T>,
) -> Result<T, Fault> {
    let mut packed = Vec::new();
    read_records(file, block.offset, block.link as u32, &mut packed).map_err(
        |fault| match fault {
            Fault::Short => Fault::Replaced,
            other => other,
        },
    )?;
    if checksum(&packed) != block.checksum {
        return Err(Fault::Checksum);
    }
    decode(&packed).ok_or(Fault::Checksum)
}

pub fn load(file: &File, block: &Block, version: u32, out: &mut Vec<u8>) -> Result<(), Fault> {
    unpack(file, block, |packed| columns::decode(packed, version, block.used as usize, out))?;
    if block.has(INCOMPLETE) { Err(Fault::Short) } else { Ok(()) }
}

/// Enough to search the block's preamble. `out` is empty if the block is lost.
pub fn load_without_times(file: &File, block: &Block, out: &mut Vec<u8>) {
    let size = block.used as usize;
    if unpack(file, block, |mut packed| columns::without_times(&mut packed, size, out)).is_err() {
        out.clear();
    }
}

/// Never 0, which would make the block a buffer.
fn checksum(bytes: &[u8]) -> u64 {
    nvtxide_format::hash(bytes, 0) | 1
}
