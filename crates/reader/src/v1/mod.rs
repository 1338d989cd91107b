//! The first version of the format.

pub mod blocks;
pub mod decoder;

use bytemuck::Zeroable;
use nvtxide_format::file::{FileHeader, HEADER_SIZE};
use nvtxide_format::v1::file::FileHeader as OldHeader;

/// A header in today's form.
pub fn header(bytes: &[u8; HEADER_SIZE]) -> FileHeader {
    let old: OldHeader = bytemuck::pod_read_unaligned(&bytes[..size_of::<OldHeader>()]);
    FileHeader {
        magic: old.magic,
        version: old.version,
        pid: old.pid,
        first_stream: old.first_stream,
        start_ns: old.start_ns,
        start_unix_ns: old.start_unix_ns,
        flags: if old.keeps_newest == 1 { FileHeader::KEEPS_NEWEST } else { 0 },
        host: old.host,
        earliest_ns: old.earliest_ns,
        length: old.length,
        stop: old.stop,
        rank: if old.rank == OldHeader::NO_RANK { FileHeader::NO_RANK } else { old.rank.into() },
        command: old.command,
        unkept: old.unkept,
        ..FileHeader::zeroed()
    }
}
