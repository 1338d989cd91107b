//! A block: a stretch of one stream's [records](crate::record) that can be read alone.
//!
//! A stream's newest block lies in its *buffer*, where it is written through a shared mapping, so
//! that it outlasts any death of the process. A full block is *sealed*: copied to room of its own
//! with a checksum. The buffer then takes the next sequence number. A buffer starts small; to
//! grow, its block moves to a larger one.
//!
//! So a stream has one block in several places at times, and a reader goes by these rules:
//! - Of a stream's buffers, only the newest counts: the first in the list, or the largest.
//! - A sealed block whose checksum holds comes before a buffer with its sequence number.
//! - A buffer with no bytes used holds no block, and nor does one whose last 4 bytes differ from
//!   its sequence number: it was being begun again while it was read or copied.
//!
//! A thread's block starts with a *preamble*, which restates the stream's state: the time, the
//! thread, the epoch, the next range id, and the open ranges. A reader that comes from the block
//! before knows all that, and takes only the time and the labels from it.

use bytemuck::{Pod, Zeroable};

/// The stream of [definitions](crate::definition). Every other belongs to one thread at a time.
pub const DEFINITIONS: u32 = 0;

/// The largest buffer: fewer than one call in 10,000 seals a block, and it stays in cache. An event
/// that is too large for a buffer gets a sealed block of its own, of up to [`MAX_BLOCK`] bytes.
pub const MAX_BUFFER: usize = 128 << 10;
pub const MAX_BLOCK: usize = 2 * crate::record::MAX_BLOB + MAX_BUFFER;
/// The copy of the sequence number at the end of a buffer.
pub const TRAILER: usize = 4;

/// Records follow it directly. An offset is one in the file, and 0 is none.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct BlockHeader {
    pub magic: [u8; 4],
    pub stream: u32,
    /// The bytes of records. Storing this commits them.
    pub used: u32,
    /// From 0 in each stream.
    pub sequence: u32,
    /// 0 for the file's own process. For a guest, where its header is, in units of `ALIGNMENT`.
    pub process: u32,
    /// The room that the block has, with this header.
    pub size: u32,
    /// The bytes of records that are the preamble.
    pub preamble: u32,
    /// What the block holds, as [`flag`]s. The upper half has the same for the stream so far.
    pub flags: u32,
    /// No event is earlier or later, deferred ones aside. `last_ns` is 0 in a buffer.
    pub first_ns: i64,
    pub last_ns: i64,
    /// The offset of the stream's block before this one. In a buffer that is being sealed, it is
    /// already that of the sealed copy.
    pub previous: u64,
    /// In a buffer: the offset of the process's buffer that was made before it. In a sealed block:
    /// that of the stream's block [`skip_target`], which lets a reader search by time.
    pub link: u64,
    /// 0 in a buffer.
    pub checksum: u64,
}

pub mod flag {
    /// Starts of start/end ranges, or their ends by [`End`](crate::record::Record::End).
    pub const STARTS: u32 = 1;
    /// Ends by id, whose starts are another stream's, or are unlisted, or were not recorded.
    pub const ENDS_BY_ID: u32 = 2;
    /// Starts that later preambles do not restate: too many were open, or their thread ended.
    pub const UNLISTED_STARTS: u32 = 4;
    /// Deferred events, whose times may be any.
    pub const DEFERRED: u32 = 8;
    /// The preamble leaves something out: ranges past the first few dozen of a domain, the end of a
    /// long name, or a large payload. Earlier blocks have it.
    pub const ABRIDGED: u32 = 16;
    /// A thread ended, or gave up the stream, with pushed ranges still open.
    pub const LEFT_OPEN: u32 = 32;

    /// Where the same flags stand for the whole stream, up to and with this block.
    pub const STREAM_SHIFT: u32 = 16;
}

/// The sequence number that a sealed block's `link` leads to. Block 0 has no link.
pub fn skip_target(sequence: u32) -> u32 {
    sequence & sequence.wrapping_sub(1)
}

impl BlockHeader {
    pub const MAGIC: [u8; 4] = *b"\xffBL2";
    pub const SIZE: usize = size_of::<Self>();

    pub fn is_buffer(&self) -> bool {
        self.checksum == 0
    }

    /// Never 0.
    pub fn checksum_of(&self, records: &[u8]) -> u64 {
        let seed = crate::hash(bytemuck::bytes_of(&Self { checksum: 0, ..*self }), 0);
        (crate::hash(records, 0) ^ seed) | 1
    }
}

const _: () = assert!(BlockHeader::SIZE == 72);

// SAFETY: integers only, and the size asserted above leaves no room for padding.
unsafe impl Zeroable for BlockHeader {}
// SAFETY: as above.
unsafe impl Pod for BlockHeader {}
