//! A stream's newest block: appending records to it, and sealing it when it is full.
#![forbid(unsafe_code)]

use super::file::{Buffer, Refusal, TraceFile, Unkept};
use crate::os::{Mapping, Undisturbed};
use bytemuck::Zeroable;
use nvtxide_format::Put;
use nvtxide_format::block::{BlockHeader, DEFINITIONS, TRAILER, flag, skip_target};
use nvtxide_format::file::{ALIGNMENT, Stop};
use nvtxide_format::record::Record;
use std::mem::offset_of;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::fence;

const FIRST_BUFFER: usize = ALIGNMENT;
const SECOND_BUFFER: usize = 16 << 10;
/// A stream gets the largest buffer once it has sealed so many bytes.
const BUSY: u64 = 1 << 20;
/// How far the folder's copy of a local buffer may fall behind a thread that is recording.
const COPY_INTERVAL_NS: i64 = 1_000_000_000;
/// What a buffer holds besides records.
const OVERHEAD: usize = BlockHeader::SIZE + TRAILER;

pub struct Stream {
    /// Where records go. It is empty once the stream has stopped, so that nothing finds room.
    buffer: Buffer,
    /// The bytes of records.
    used: u32,
    header: BlockHeader,
    file: Option<&'static TraceFile>,
    /// The real buffer, while a block that is too large for it is put together in private memory.
    set_aside: Option<Mapping>,
    /// At `n`, the offset of the latest block whose sequence number ends in `n` or more zero bits.
    skip_offsets: [u64; 33],
    sealed_bytes: u64,
    has_local_buffer: bool,
    copied_ns: i64,
}

impl Stream {
    pub fn closed() -> Self {
        Self {
            buffer: Buffer { offset: 0, mapping: Mapping::EMPTY },
            used: 0,
            header: BlockHeader::zeroed(),
            file: None,
            set_aside: None,
            skip_offsets: [0; 33],
            sealed_bytes: 0,
            has_local_buffer: false,
            copied_ns: 0,
        }
    }

    /// Its first block is still to [`Self::begin`].
    pub fn open(file: &'static TraceFile, number: u32) -> Self {
        let _host = Undisturbed::new();
        let header = BlockHeader {
            magic: BlockHeader::MAGIC,
            stream: number,
            process: file.process_number(),
            size: FIRST_BUFFER as u32,
            ..BlockHeader::zeroed()
        };
        match file.new_buffer(&header, &[]) {
            Ok(buffer) => {
                let has_local_buffer = file.has_local_buffers();
                return Self {
                    buffer,
                    header,
                    file: Some(file),
                    has_local_buffer,
                    ..Self::closed()
                };
            }
            Err(Refusal::NoRoom) if file.keeps_newest() => Unkept::Thread.count(),
            Err(Refusal::NoRoom) => file.stop(Stop::MaxSize),
            Err(Refusal::Stopped) => {}
        }
        Self::closed()
    }

    /// `None` once the stream has stopped.
    #[inline(always)]
    pub fn file(&self) -> Option<&'static TraceFile> {
        self.file
    }

    /// The block, from its header on. Past the cursor lie leftovers.
    #[inline(always)]
    pub fn bytes(&mut self) -> &[u8] {
        self.buffer.mapping.bytes()
    }

    /// The end of the records. All positions count from the start of the block's header.
    #[inline(always)]
    pub fn cursor(&self) -> u32 {
        BlockHeader::SIZE as u32 + self.used
    }

    /// Whether it has no record yet.
    pub fn is_new(&self) -> bool {
        self.used == 0
    }

    /// The sequence number of the block that [`Self::bytes`] gives.
    pub fn sequence_of_bytes(&self) -> u32 {
        self.header.sequence.wrapping_sub(self.is_sealed().into())
    }

    /// The bytes that the real buffer holds.
    pub fn capacity(&self) -> usize {
        (self.header.size as usize).saturating_sub(OVERHEAD)
    }

    /// The next `length` bytes, if the block has them. [`Self::commit`] makes them count.
    #[inline(always)]
    pub fn space(&mut self, length: usize) -> Option<&mut [u8]> {
        let start = BlockHeader::SIZE + self.used as usize;
        Some(&mut self.buffer.mapping.bytes().get_mut(start..start + length + TRAILER)?[..length])
    }

    /// From here on, the records outlast any death of the process.
    #[inline(always)]
    pub fn commit(&mut self, length: usize) {
        let used = self.used + length as u32;
        self.buffer.mapping.half_word(offset_of!(BlockHeader, used)).store(used, Release);
        self.used = used;
    }

    /// Appends a record. Returns false if there is no room.
    #[inline(never)]
    pub fn append(&mut self, record: &Record<'_>) -> bool {
        let size = record.size();
        let Some(space) = self.space(size) else { return false };
        record.encode(&mut Put::new(space));
        self.commit(size);
        true
    }

    #[inline(always)]
    pub fn has_flags(&self, flags: u32) -> bool {
        self.header.flags & flags == flags
    }

    /// Notes that the block holds this kind of thing.
    #[inline(always)]
    pub fn flag(&mut self, flags: u32) {
        if !self.has_flags(flags) {
            self.add_flags(flags);
        }
    }

    /// Moves the block to a larger buffer, if it deserves one that has room for `length` bytes.
    pub fn grow_for(&mut self, length: usize) -> bool {
        let Some(file) = self.file.filter(|_| self.set_aside.is_none()) else { return false };
        let end = self.cursor() as usize;
        let needs_most = self.sealed_bytes >= BUSY || length > SECOND_BUFFER / 4;
        let size = if needs_most { file.max_buffer() } else { SECOND_BUFFER };
        if size <= self.header.size as usize || end + length + TRAILER > size || file.is_crowded() {
            return false;
        }
        let _host = Undisturbed::new();
        let records = &self.buffer.mapping.bytes()[BlockHeader::SIZE..end];
        let header = BlockHeader { size: size as u32, used: records.len() as u32, ..self.header };
        let Ok(buffer) = file.new_buffer(&header, records) else { return false };
        (self.buffer, self.header) = (buffer, header);
        true
    }

    /// Ends the block at `now_ns`, if it is not sealed yet. The stream then needs to [`Self::begin`]
    /// another. Until it does, [`Self::bytes`] stay as they are.
    pub fn seal(&mut self, now_ns: i64) {
        if self.is_new() || self.is_sealed() {
            return;
        }
        let offset = match self.store(now_ns) {
            Ok(offset) => offset,
            // The gap in the sequence tells a reader that what came before does not lead up to here.
            Err(Refusal::NoRoom) if self.keeps_newest() && self.header.stream != DEFINITIONS => 0,
            Err(refusal) => return self.stop(&refusal),
        };
        (self.header.previous, self.header.sequence) =
            (offset, self.header.sequence.wrapping_add(1));
        (self.used, self.copied_ns) = (self.buffer.mapping.size() as u32, -COPY_INTERVAL_NS);

        let shared = self.set_aside.as_ref().unwrap_or(&self.buffer.mapping);
        shared.word(offset_of!(BlockHeader, previous)).store(offset, Relaxed);
        shared.half_word(shared.size() - TRAILER).store(self.header.sequence, Release);
        shared.half_word(offset_of!(BlockHeader, used)).store(0, Release);
        shared.half_word(offset_of!(BlockHeader, sequence)).store(self.header.sequence, Release);
        // A reader must see the new number before it sees the old records overwritten.
        fence(Release);
    }

    /// Begins a block that has room for `length` more bytes. If those are too many for a buffer,
    /// only the [`Self::settle`] after them makes them last.
    pub fn begin(&mut self, now_ns: i64, preamble: &[u8], flags: u32, length: usize) {
        if let Some(mapping) = self.set_aside.take() {
            self.buffer.mapping = mapping;
        }
        let Some(file) = self.file else { return };
        let stream_flags = self.header.flags >> flag::STREAM_SHIFT;
        self.header.flags = (stream_flags | flags) << flag::STREAM_SHIFT | flags;
        (self.header.first_ns, self.header.preamble) = (now_ns, preamble.len() as u32);
        self.used = 0;
        let needed = preamble.len() + length;
        if self.space(needed).is_none() && !self.grow_for(needed) {
            let _host = Undisturbed::new();
            let Some(private) = Mapping::private(needed + OVERHEAD) else {
                file.stop(Stop::NoMemory);
                return self.stop(&Refusal::Stopped);
            };
            self.set_aside = Some(std::mem::replace(&mut self.buffer.mapping, private));
        }
        let mapping = &self.buffer.mapping;
        mapping.word(offset_of!(BlockHeader, first_ns)).store(now_ns as u64, Relaxed);
        mapping.half_word(offset_of!(BlockHeader, preamble)).store(self.header.preamble, Relaxed);
        mapping.half_word(offset_of!(BlockHeader, flags)).store(self.header.flags, Relaxed);
        if let Some(space) = self.space(preamble.len()) {
            space.copy_from_slice(preamble);
            self.commit(preamble.len());
        }
    }

    #[inline(always)]
    pub fn needs_settling(&self) -> bool {
        self.set_aside.is_some() || self.has_local_buffer
    }

    /// Sees to what the mapping alone does not keep.
    pub fn settle(&mut self, now_ns: i64) {
        if self.set_aside.is_some() {
            self.seal(now_ns);
        }
        if let Some(file) = self.file.filter(|_| self.has_local_buffer)
            && (now_ns - self.copied_ns >= COPY_INTERVAL_NS || file.is_complete())
        {
            self.copy_to_folder(file);
            self.copied_ns = now_ns;
        }
    }

    fn keeps_newest(&self) -> bool {
        self.file.is_some_and(TraceFile::keeps_newest)
    }

    fn is_sealed(&self) -> bool {
        self.used as usize >= self.buffer.mapping.size()
    }

    /// Returns the offset of the sealed copy. A death right after leaves the block twice.
    fn store(&mut self, now_ns: i64) -> Result<u64, Refusal> {
        let file = self.file.ok_or(Refusal::Stopped)?;
        let _host = Undisturbed::new();
        let (end, sequence) = (self.cursor() as usize, self.header.sequence);
        let records = &self.buffer.mapping.bytes()[BlockHeader::SIZE..end];
        let zero_bits = sequence.trailing_zeros() as usize;
        let target_zero_bits = skip_target(sequence).trailing_zeros() as usize;
        let mut sealed = BlockHeader {
            used: records.len() as u32,
            size: end.next_multiple_of(ALIGNMENT) as u32,
            last_ns: now_ns,
            link: self.skip_offsets[target_zero_bits],
            ..self.header
        };
        sealed.checksum = sealed.checksum_of(records);
        let offset = file.store_block(&sealed, records)?;
        self.skip_offsets[..=zero_bits].fill(offset);
        self.sealed_bytes += end as u64;
        Ok(offset)
    }

    #[cold]
    fn add_flags(&mut self, flags: u32) {
        self.header.flags |= flags << flag::STREAM_SHIFT | flags;
        if self.file.is_some() {
            let word = self.buffer.mapping.half_word(offset_of!(BlockHeader, flags));
            word.store(self.header.flags, Relaxed);
        }
    }

    #[cold]
    fn copy_to_folder(&mut self, file: &TraceFile) {
        let _host = Undisturbed::new();
        let mapping = self.set_aside.as_mut().unwrap_or(&mut self.buffer.mapping);
        let used = mapping.half_word(offset_of!(BlockHeader, used)).load(Relaxed) as usize;
        file.copy_buffer(self.buffer.offset, mapping, used);
        file.copy_header();
    }

    fn stop(&mut self, refusal: &Refusal) {
        if let (Some(file), Refusal::NoRoom) = (self.file, refusal) {
            if file.keeps_newest() { Unkept::OtherName.count() } else { file.stop(Stop::MaxSize) }
        }
        *self = Self::closed();
    }
}
