//! A process's file: an array of slots, each holding one block of one stream.
//!
//! A stream's newest block is *live*: it is written in place through a shared mapping, so it
//! outlasts any death of the process. When full it is copied to a slot of its own, *sealed* with a
//! checksum, and the live slot starts again with the next sequence number.

pub use crate::file::{EXTENSION, MAGIC, Stop, UnkeptCount, padded};
use bytemuck::{Pod, Zeroable};

pub const VERSION: u32 = 1;

/// Large enough that fewer than one call in 10,000 seals a block, small enough to stay in cache.
pub const SLOT_SIZE: usize = 128 << 10;
/// Slot 0 holds the [`FileHeader`], and from here the live block of [`DEFINITIONS`].
pub const HEADER_SIZE: usize = 4096;
/// The last word of the header is not the process's: `nvtxide pause` and `resume` write it.
pub const COMMAND_OFFSET: usize = HEADER_SIZE - 8;
/// The stream of names. Every other stream belongs to one thread at a time.
pub const DEFINITIONS: u32 = 0;

/// Where in the file the block of `slot` starts.
pub fn block_offset(slot: u32) -> u64 {
    if slot == 0 { HEADER_SIZE as u64 } else { u64::from(slot) * SLOT_SIZE as u64 }
}

/// Texts are padded with zeros.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FileHeader {
    pub magic: [u8; 8],
    pub version: u32,
    pub pid: u32,
    pub rank: u32,
    /// Lower stream numbers belong to the process that this one was forked from.
    pub first_stream: u32,
    /// One instant on `CLOCK_MONOTONIC`, which all times in the file are on, and the wall clock.
    pub start_ns: i64,
    pub start_unix_ns: i64,
    /// 1 if the oldest blocks are overwritten on purpose.
    pub keeps_newest: u64,
    pub host: [u8; 64],
    pub command: [u8; 128],
    /// Of all that precedes. What follows changes while the process runs.
    pub checksum: u64,
    /// `start_ns`, or the time of an earlier deferred event.
    pub earliest_ns: i64,
    pub sealed_blocks: u64,
    /// A shorter file has been cut off.
    pub length: u64,
    /// 0, or a [`Stop`] with an `errno` in the upper half.
    pub stop: u64,
    pub unkept: [UnkeptCount; 48],
    /// A file with fewer live blocks has lost some.
    pub opened_streams: u64,
}

impl FileHeader {
    pub const NO_RANK: u32 = u32::MAX;

    pub fn expected_checksum(&self) -> u64 {
        crate::hash(&bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, checksum)], 0)
    }
}

/// Records follow it directly.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockHeader {
    pub magic: [u8; 4],
    pub stream: u32,
    /// The sequence number in the upper half, the bytes of records in the lower. One store thus
    /// commits a record, and one store starts the next block.
    pub extent: u64,
    /// 0 while live.
    pub checksum: u64,
    /// When the block was begun, to read streams side by side.
    pub start_ns: i64,
    /// What the stream has held so far: [`Self::STARTS`] and [`Self::FOREIGN_ENDS`].
    pub flags: u64,
}

impl BlockHeader {
    pub const MAGIC: [u8; 4] = *b"\xffBLK";
    pub const STARTS: u64 = 1;
    /// Ends of ranges that another stream started.
    pub const FOREIGN_ENDS: u64 = 2;

    pub fn sequence(&self) -> u32 {
        (self.extent >> 32) as u32
    }

    pub fn used(&self) -> usize {
        self.extent as u32 as usize
    }

    /// The most bytes of records that `slot` holds.
    pub fn capacity(slot: u32) -> usize {
        SLOT_SIZE - block_offset(slot) as usize % SLOT_SIZE - size_of::<Self>()
    }

    /// Never 0.
    pub fn checksum_of(&self, records: &[u8]) -> u64 {
        let seed = crate::hash(bytemuck::bytes_of(&Self { checksum: 0, ..*self }), 0);
        (crate::hash(records, 0) ^ seed) | 1
    }
}

const _: () = assert!(size_of::<FileHeader>() == 288 + 48 * 72 && size_of::<BlockHeader>() == 40);
const _: () = assert!(size_of::<FileHeader>() <= COMMAND_OFFSET);

// SAFETY: integers only, and the sizes asserted above leave no room for padding.
unsafe impl Zeroable for FileHeader {}
// SAFETY: as above.
unsafe impl Pod for FileHeader {}
// SAFETY: as above.
unsafe impl Zeroable for BlockHeader {}
// SAFETY: as above.
unsafe impl Pod for BlockHeader {}
