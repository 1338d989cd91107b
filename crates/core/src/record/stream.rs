//! Appending records to a live block, and sealing it when it is full.

use super::file::{Stopped, TraceFile};
use crate::os::{Undisturbed, clock, memory};
use nvtxide_format::v1::file::{BlockHeader, DEFINITIONS, SLOT_SIZE, block_offset};
use nvtxide_format::v1::record::{Blob, MAX_RECORD};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering, compiler_fence, fence};

/// What [`Stream::has_room`] promises: enough for an event and the clock before it.
const ROOM: usize = 2 * MAX_RECORD;
/// Longer blobs are written in parts.
const MAX_PART: usize = 32 << 10;
const HEADER: usize = size_of::<BlockHeader>();

/// All zeros is a closed stream.
pub struct Stream {
    block: *mut BlockHeader,
    /// As in the block's header.
    extent: u64,
    /// There is `ROOM` while fewer bytes than this are used. 0 once closed or stopped.
    limit: usize,
    /// The bytes of the block, with its header, that have disk behind them.
    backed: usize,
    slot: u32,
    file: Option<&'static TraceFile>,
}

// SAFETY: it owns its mapping.
unsafe impl Send for Stream {}

impl Stream {
    pub const CLOSED: Self =
        Self { block: std::ptr::null_mut(), extent: 0, limit: 0, backed: 0, slot: 0, file: None };

    pub fn open(file: &'static TraceFile, stream: u32) -> Result<Self, Stopped> {
        let slot = if stream == DEFINITIONS { 0 } else { file.take_slot()? };
        let backed = 4096;
        file.back(block_offset(slot), backed)?;
        let start_ns = clock::monotonic_ns();
        let header =
            BlockHeader { magic: [0; 4], stream, start_ns, extent: 0, checksum: 0, flags: 0 };
        // SAFETY: the block lies within the slot's mapping, and its first page is backed.
        let block = unsafe {
            let block =
                file.map(slot)?.add(block_offset(slot) as usize % SLOT_SIZE).cast().as_ptr();
            *block = header;
            fence(Ordering::Release);
            (*block).magic = BlockHeader::MAGIC;
            block
        };
        file.count_stream();
        Ok(Self { block, extent: 0, limit: backed - HEADER - ROOM, backed, slot, file: Some(file) })
    }

    /// Lets go of the block without touching it: after a fork it is the parent's.
    pub fn close(&mut self) {
        let Self { block, slot, .. } = std::mem::replace(self, Self::CLOSED);
        // A child that is forked now must not unmap it again.
        compiler_fence(Ordering::SeqCst);
        if let Some(block) = NonNull::new(block) {
            let offset = block_offset(slot) as usize % SLOT_SIZE;
            // SAFETY: the inverse of `open`.
            unsafe { memory::unmap(block.cast().sub(offset), SLOT_SIZE) };
        }
    }

    /// Refuses all further records.
    pub fn halt(&mut self) {
        self.limit = 0;
    }

    pub fn file(&self) -> Option<&'static TraceFile> {
        self.file
    }

    #[inline(always)]
    pub fn has_room(&self, blob_bytes: usize) -> bool {
        self.used() + blob_bytes < self.limit
    }

    /// Makes [`Self::has_room`] true. If that began a new block, returns the records of the
    /// sealed one, which last until the next is put.
    pub fn extend(&mut self, blob_bytes: usize) -> Result<Option<*const [u8]>, Stopped> {
        let file = self.file.filter(|_| self.limit > 0).ok_or(Stopped)?;
        let _host = Undisturbed::new();
        let whole = HEADER + BlockHeader::capacity(self.slot);
        let mut sealed = None;
        while !self.has_room(blob_bytes) {
            if self.backed < whole {
                let more = (3 * self.backed).min(whole - self.backed);
                file.back(block_offset(self.slot) + self.backed as u64, more)?;
                self.backed += more;
                self.limit += more;
            } else {
                sealed = Some(self.seal(file)?);
            }
        }
        Ok(sealed)
    }

    /// Appends what `encode` writes.
    ///
    /// # Safety
    /// At most one other record has been put since [`Self::has_room`] was true.
    #[inline(always)]
    pub unsafe fn put(&mut self, encode: impl FnOnce(&mut [u8; MAX_RECORD]) -> usize) {
        // SAFETY: the caller's promise.
        let length = encode(unsafe { &mut *self.end().cast() });
        self.commit(length);
    }

    /// Adds to [`BlockHeader::flags`].
    #[inline(always)]
    pub fn flag(&mut self, flag: u64) {
        if !self.block.is_null() {
            // SAFETY: the header is mapped, and only this stream writes it.
            unsafe { (*self.block).flags |= flag };
        }
    }

    /// A death after the write and before the commit leaves the block twice, under one number.
    fn seal(&mut self, file: &TraceFile) -> Result<*const [u8], Stopped> {
        // SAFETY: the header and the used bytes are mapped, and only this stream writes them.
        let (mut header, records) = unsafe {
            (*self.block, std::slice::from_raw_parts(self.block.add(1).cast(), self.used()))
        };
        header.checksum = header.checksum_of(records);
        file.seal(bytemuck::bytes_of(&header), records, header.stream == DEFINITIONS)?;
        self.extent = u64::from(header.sequence().wrapping_add(1)) << 32;
        self.commit(0);
        // A reader must see the new number before it sees the old records overwritten.
        fence(Ordering::Release);
        // SAFETY: as above.
        unsafe { (*self.block).start_ns = clock::monotonic_ns() };
        Ok(records)
    }

    #[inline(always)]
    fn used(&self) -> usize {
        self.extent as u32 as usize
    }

    #[inline(always)]
    fn end(&self) -> *mut u8 {
        self.block.wrapping_add(1).cast::<u8>().wrapping_add(self.used())
    }

    #[inline(always)]
    fn commit(&mut self, length: usize) {
        self.extent += length as u64;
        // SAFETY: every caller has written into the block, so it is mapped.
        let extent = unsafe { AtomicU64::from_ptr(&raw mut (*self.block).extent) };
        extent.store(self.extent, Ordering::Release);
    }
}

/// The owner of a stream, which may have something to say at the start of each block.
pub trait Writer {
    fn stream(&mut self) -> &mut Stream;

    /// `sealed` is valid until a record is put.
    fn begin_block(&mut self, _sealed: *const [u8]) {}

    /// On success, [`Stream::has_room`] is true.
    #[inline(always)]
    fn make_room(&mut self, blob_bytes: usize) -> Result<(), Stopped> {
        if self.stream().has_room(blob_bytes) { Ok(()) } else { self.find_room(blob_bytes) }
    }

    #[cold]
    #[inline(never)]
    fn find_room(&mut self, blob_bytes: usize) -> Result<(), Stopped> {
        if let Some(sealed) = self.stream().extend(blob_bytes)? {
            self.begin_block(sealed);
        }
        self.stream().extend(blob_bytes).map(drop)
    }

    /// On success, there is room for an event in the block that holds the end of the blob.
    #[inline(always)]
    fn put_blob(&mut self, kind: Blob, slot: u16, mut bytes: &[u8]) -> Result<(), Stopped> {
        loop {
            let (part, rest) = bytes.split_at(bytes.len().min(MAX_PART));
            let head = if rest.is_empty() { kind } else { Blob::Part }.head(slot, part.len());
            self.make_room(Blob::HEAD + part.len())?;
            let stream = self.stream();
            // SAFETY: room has just been made.
            unsafe {
                stream.end().cast::<[u8; Blob::HEAD]>().write(head);
                stream.end().add(Blob::HEAD).copy_from_nonoverlapping(part.as_ptr(), part.len());
            }
            stream.commit(Blob::HEAD + part.len());
            if rest.is_empty() {
                return Ok(());
            }
            bytes = rest;
        }
    }
}

impl Writer for Stream {
    fn stream(&mut self) -> &mut Stream {
        self
    }
}
