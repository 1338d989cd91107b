//! The process's trace file: its header, room for blocks, and the reasons to stop writing it.
#![forbid(unsafe_code)]

mod ring;
mod storage;
mod unkept;

use super::changes;
use crate::os::{self, Locked, Mapping, OwnerLock, Published};
use nvtxide_format::block::{BlockHeader, DEFINITIONS, MAX_BUFFER, TRAILER};
use nvtxide_format::file::{ALIGNMENT, FileHeader, HEADER_SIZE, Stop, padded};
use nvtxide_setup::settings::Settings;
use ring::Ring;
use std::io;
use std::mem::offset_of;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use storage::{Failure, Storage};

pub use unkept::Unkept;

/// In a forked child, the parent's until the child has one of its own.
pub static LATEST: Published<TraceFile> = Published::new();

/// `None` also in a forked child that has not yet made a file of its own.
pub fn current() -> Option<&'static TraceFile> {
    LATEST.get().filter(|_| changes::generation() != 0)
}

pub struct TraceFile {
    storage: &'static Storage,
    /// The offset and the bytes of a guest's own header.
    guest: Option<(u64, Mapping)>,
    max_size: u64,
    /// Of a flight recorder. The lock also guards the list of buffers.
    ring: Locked<Option<Ring>>,
    keeps_newest: bool,
    max_buffer: usize,
}

/// Where a stream writes its newest block.
pub struct Buffer {
    pub offset: u64,
    pub mapping: Mapping,
}

pub enum Refusal {
    /// The maximum size leaves no room for this.
    NoRoom,
    /// Recording has stopped, and the header says why.
    Stopped,
}

impl TraceFile {
    pub fn create(path: PathBuf, header: &mut FileHeader, settings: &Settings) -> io::Result<Self> {
        let ring = settings.max_size.filter(|_| settings.keep_newest).map(Ring::new);
        if ring.is_some() {
            header.flags |= FileHeader::KEEPS_NEWEST;
        }
        let storage = Box::leak(Box::new(Storage::create(path, header)?));
        Ok(Self::new(storage, None, settings.max_size.unwrap_or(u64::MAX), ring))
    }

    /// Room in this file for a forked child that may not create one, through the descriptor that it
    /// has inherited. A flight recorder has none, since only its own process knows the ring.
    pub fn admit_guest(&self, header: &mut FileHeader) -> Option<Self> {
        if self.keeps_newest {
            return None;
        }
        let storage = self.storage;
        if storage.has_local_buffers() {
            header.flags |= FileHeader::LOCAL_BUFFERS;
        }
        header.checksum = header.expected_checksum();
        let offset = storage.allocate(HEADER_SIZE as u64, self.max_size)?;
        let mapping = storage.map(offset, [bytemuck::bytes_of(header), &[]], HEADER_SIZE).ok()?;
        let link = offset_of!(FileHeader, guest);
        let _ = storage.header.word(link).fetch_update(SeqCst, SeqCst, |earlier| {
            mapping.word(link).store(earlier, Relaxed);
            Some(offset)
        });
        Some(Self::new(storage, Some((offset, mapping)), self.max_size, None))
    }

    fn new(
        storage: &'static Storage,
        guest: Option<(u64, Mapping)>,
        max_size: u64,
        ring: Option<Ring>,
    ) -> Self {
        let keeps_newest = ring.is_some();
        let max_buffer = ring.as_ref().map_or(MAX_BUFFER, Ring::slot_size);
        let ring = Locked::new(Box::leak(Box::new(OwnerLock::new())), ring);
        Self { storage, guest, max_size, ring, keeps_newest, max_buffer }
    }

    /// For a forked child, whose file this is not.
    pub fn disown(&self) {
        self.storage.close();
    }

    pub fn path(&self) -> &Path {
        self.storage.path()
    }

    pub fn is_guest(&self) -> bool {
        self.guest.is_some()
    }

    pub fn keeps_newest(&self) -> bool {
        self.keeps_newest
    }

    pub fn max_buffer(&self) -> usize {
        self.max_buffer
    }

    /// The most bytes that one event may take.
    pub fn max_event(&self) -> usize {
        if self.keeps_newest { self.max_size as usize / 8 } else { usize::MAX }
    }

    /// Whether a flight recorder's buffers take so much of it that none should grow.
    pub fn is_crowded(&self) -> bool {
        let is_crowded = |ring: &mut Option<Ring>| ring.as_ref().is_some_and(Ring::is_crowded);
        self.keeps_newest && self.ring.with(is_crowded).unwrap_or(true)
    }

    /// As in [`BlockHeader::process`].
    pub fn process_number(&self) -> u32 {
        (self.header().0 / ALIGNMENT as u64) as u32
    }

    /// A new buffer of `block.size` bytes that holds a block. A reader finds it whole or not at all.
    pub fn new_buffer(&self, block: &BlockHeader, records: &[u8]) -> Result<Buffer, Refusal> {
        let size = block.size as usize;
        let offset = self.ring.with(|ring| self.allocate(ring.as_mut(), size, true));
        let offset = offset.unwrap_or(Err(Refusal::NoRoom))?;
        // Outside the lock, which many new threads would wait for.
        let hidden = BlockHeader { magic: [0; 4], link: 0, ..*block };
        let mapped = self.storage.map(offset, [bytemuck::bytes_of(&hidden), records], size);
        let mut buffer = Buffer { offset, mapping: mapped.map_err(|it| self.fail(&it))? };
        buffer.mapping.half_word(size - TRAILER).store(block.sequence, Relaxed);
        // The fault of the first page is also taken here.
        buffer.mapping.half_word(0).store(0, Relaxed);
        let listed = self.ring.with(|_| {
            let newest = self.word(offset_of!(FileHeader, newest_buffer));
            buffer.mapping.word(offset_of!(BlockHeader, link)).store(newest.load(Relaxed), Relaxed);
            buffer.mapping.half_word(0).store(u32::from_le_bytes(BlockHeader::MAGIC), Release);
            self.copy_buffer(offset, &mut buffer.mapping, records.len());
            newest.store(offset, Release);
            self.copy_header();
        });
        listed.map(|()| buffer).ok_or(Refusal::NoRoom)
    }

    /// Stores a sealed block in `block.size` bytes, and returns its offset.
    pub fn store_block(&self, block: &BlockHeader, records: &[u8]) -> Result<u64, Refusal> {
        let store = |ring: Option<&mut Ring>| {
            let size = block.size as usize;
            let offset = self.allocate(ring, size, block.stream == DEFINITIONS)?;
            let written = self.storage.write(offset, [bytemuck::bytes_of(block), records], size);
            written.map(|()| offset).map_err(|failure| self.fail(&failure))
        };
        if !self.keeps_newest {
            return store(None);
        }
        // Under the lock, or a small ring could come round to a block that is still being written.
        self.ring.with(|ring| store(ring.as_mut())).unwrap_or(Err(Refusal::NoRoom))
    }

    pub fn has_local_buffers(&self) -> bool {
        self.storage.has_local_buffers()
    }

    /// Brings the folder's copy of a local buffer up to date. `used` is the bytes of its records.
    pub fn copy_buffer(&self, offset: u64, buffer: &mut Mapping, used: usize) {
        if self.has_local_buffers() {
            let bytes = buffer.bytes();
            let trailer = bytes.len() - TRAILER;
            self.copy(offset, &bytes[..BlockHeader::SIZE + used]);
            self.copy(offset + trailer as u64, &bytes[trailer..]);
        }
    }

    /// The same for the header, short of its counts.
    pub fn copy_header(&self) {
        if self.has_local_buffers() {
            let words: [u64; offset_of!(FileHeader, unkept) / 8] =
                std::array::from_fn(|index| self.word(8 * index).load(Relaxed));
            self.copy(self.header().0, bytemuck::bytes_of(&words));
        }
    }

    /// The process is exiting, and nobody will copy its local buffers again.
    pub fn complete(&self) {
        self.word(offset_of!(FileHeader, is_complete)).store(1, SeqCst);
        changes::announce();
    }

    pub fn is_complete(&self) -> bool {
        self.word(offset_of!(FileHeader, is_complete)).load(Relaxed) != 0
    }

    pub fn is_stopped(&self) -> bool {
        self.word(offset_of!(FileHeader, stop)).load(Relaxed) != 0
    }

    pub fn stop(&self, reason: Stop) {
        self.fail(&reason.into());
    }

    pub fn note_deferred(&self) {
        let earliest = self.word(offset_of!(FileHeader, earliest_ns));
        if earliest.load(Relaxed) != FileHeader::HAS_DEFERRED as u64 {
            earliest.store(FileHeader::HAS_DEFERRED as u64, Relaxed);
        }
    }

    pub fn set_rank(&self, rank: u32) {
        self.word(offset_of!(FileHeader, rank)).store(rank.into(), Relaxed);
    }

    pub fn set_command(&self, name: &[u8]) {
        self.store_text(offset_of!(FileHeader, command), &padded::<128>(name));
    }

    fn allocate(
        &self,
        ring: Option<&mut Ring>,
        size: usize,
        must_stay: bool,
    ) -> Result<u64, Refusal> {
        if self.is_stopped() {
            return Err(Refusal::Stopped);
        }
        let offset = match ring {
            Some(ring) if must_stay => ring.pin(size as u64),
            Some(ring) => ring.place(size as u64),
            None => self.storage.allocate(size as u64, self.max_size),
        };
        offset.ok_or(Refusal::NoRoom)
    }

    fn copy(&self, offset: u64, bytes: &[u8]) {
        if let Err(failure) = self.storage.write(offset, [bytes, &[]], bytes.len()) {
            self.fail(&failure);
        }
    }

    fn fail(&self, failure: &Failure) -> Refusal {
        let stop = self.word(offset_of!(FileHeader, stop));
        if stop.compare_exchange(0, failure.word(), Relaxed, Relaxed).is_ok() {
            changes::announce();
            if failure.reason == Stop::FileRemoved {
                os::warn(format_args!("recording stopped: {} was removed", self.path().display()));
            }
        }
        Refusal::Stopped
    }

    /// This process's header, and its offset.
    fn header(&self) -> (u64, &Mapping) {
        match &self.guest {
            Some((offset, header)) => (*offset, header),
            None => (0, &self.storage.header),
        }
    }

    fn word(&self, offset: usize) -> &AtomicU64 {
        self.header().1.word(offset)
    }

    fn store_text(&self, offset: usize, text: &[u8]) {
        for (index, &word) in text.as_chunks().0.iter().enumerate() {
            self.word(offset + 8 * index).store(u64::from_le_bytes(word), Relaxed);
        }
    }
}
