//! Blocks, and their links to the earlier ones of their stream.

use bytemuck::Zeroable;
use nvtxide_format::block::{BlockHeader, TRAILER, flag, skip_target};
use nvtxide_format::file::{ALIGNMENT, HEADER_SIZE};
use std::fs::File;
use std::io::{self, Write};

pub struct Output {
    file: io::Result<File>,
    pub length: u64,
}

impl Output {
    /// `file` has room for its header.
    pub fn new(file: File) -> Self {
        Self { file: Ok(file), length: HEADER_SIZE as u64 }
    }

    /// Returns the block's offset.
    fn append(&mut self, header: &BlockHeader, records: &[u8]) -> u64 {
        let mut bytes = [bytemuck::bytes_of(header), records].concat();
        bytes.resize(header.size as usize - TRAILER, 0);
        bytes.extend(header.sequence.to_le_bytes());
        if let Ok(file) = &mut self.file
            && let Err(error) = file.write_all(&bytes)
        {
            self.file = Err(error);
        }
        self.length += bytes.len() as u64;
        self.length - bytes.len() as u64
    }

    pub fn finish(self) -> io::Result<File> {
        self.file
    }
}

pub struct Stream {
    /// Of the newest block.
    pub header: BlockHeader,
    pub records: Vec<u8>,
    /// Of the sealed blocks.
    offsets: Vec<u64>,
}

impl Stream {
    pub fn new(stream: u32) -> Self {
        let header = BlockHeader { magic: BlockHeader::MAGIC, stream, ..BlockHeader::zeroed() };
        Self { header, records: Vec::new(), offsets: Vec::new() }
    }

    pub fn flag(&mut self, flags: u32) {
        self.header.flags |= flags << flag::STREAM_SHIFT | flags;
    }

    pub fn seal(&mut self, last_ns: i64, output: &mut Output) {
        let link = self.offsets.get(skip_target(self.header.sequence) as usize).copied();
        let mut sealed = BlockHeader { last_ns, link: link.unwrap_or(0), ..self.sized() };
        sealed.checksum = sealed.checksum_of(&self.records);
        self.header.previous = output.append(&sealed, &self.records);
        self.offsets.push(self.header.previous);
        self.header.sequence += 1;
        self.header.flags &= u32::MAX << flag::STREAM_SHIFT;
        self.records.clear();
    }

    /// Returns its offset. `link` is that of the buffer before it.
    pub fn into_buffer(self, link: u64, output: &mut Output) -> u64 {
        output.append(&BlockHeader { link, ..self.sized() }, &self.records)
    }

    fn sized(&self) -> BlockHeader {
        let size = (BlockHeader::SIZE + self.records.len() + TRAILER).next_multiple_of(ALIGNMENT);
        BlockHeader { used: self.records.len() as u32, size: size as u32, ..self.header }
    }
}
