//! The process's trace file: its header, its slots, and the reasons to stop writing it.

use super::config::Config;
use crate::os::{self, OwnerLock, clock, file::GuardedFile};
use nvtxide_format::v1::file::{
    COMMAND_OFFSET, FileHeader, HEADER_SIZE, MAGIC, SLOT_SIZE, Stop, VERSION, block_offset, padded,
};
use nvtxide_setup::folder::process_file_name;
use std::cell::UnsafeCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice};
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::atomic::{
    AtomicI64, AtomicU32, AtomicU64,
    Ordering::{Relaxed, Release},
};

/// We leave the host 2% of the disk, or this much.
const MOST_RESERVED: u64 = 256 << 20;
const WRITES_PER_SPACE_CHECK: u32 = 16;

static ZEROS: [u8; 4096] = [0; 4096];

pub struct TraceFile {
    file: GuardedFile,
    header: NonNull<FileHeader>,
    slots: AtomicU32,
    max_slots: u32,
    writes: AtomicU32,
    /// Of a flight recorder: the slots of sealed blocks, oldest first.
    reusable: Option<(OwnerLock, UnsafeCell<VecDeque<u32>>)>,
}

// SAFETY: the header is changed through atomics, and `reusable` under its lock.
unsafe impl Sync for TraceFile {}

/// Recording has stopped, and the header says why.
pub struct Stopped;

impl TraceFile {
    pub fn create(config: &Config, first_stream: u32) -> io::Result<Self> {
        let (host, pid) = (os::process::host_name(), std::process::id());
        let max_slots = config.settings.max_size.map_or(u64::MAX, |size| size / SLOT_SIZE as u64);
        let max_slots = u32::try_from(max_slots).unwrap_or(u32::MAX);
        let mut queue = VecDeque::new();
        if config.settings.keep_newest && config.settings.max_size.is_some() {
            queue.try_reserve_exact(max_slots as usize)?;
        }
        let reusable = (queue.capacity() > 0).then(|| (OwnerLock::new(), UnsafeCell::new(queue)));

        let now = clock::Reading::of(|| clock::now_ns(clock::SystemClock::Wall));
        let mut page = Vec::new();
        page.try_reserve_exact(HEADER_SIZE / 8)?;
        page.resize(HEADER_SIZE / 8, 0u64);
        let page: &mut [u8] = bytemuck::cast_slice_mut(&mut page);
        let header: &mut FileHeader =
            bytemuck::from_bytes_mut(&mut page[..size_of::<FileHeader>()]);
        (header.magic, header.version) = (MAGIC, VERSION);
        (header.pid, header.rank) = (pid, config.rank.unwrap_or(FileHeader::NO_RANK));
        (header.first_stream, header.keeps_newest) = (first_stream, reusable.is_some().into());
        (header.start_ns, header.start_unix_ns) = (now.monotonic_ns, now.other);
        header.host = padded(host.as_bytes());
        header.command = padded(os::process::command_name());
        (header.checksum, header.earliest_ns) = (header.expected_checksum(), now.monotonic_ns);

        let file =
            GuardedFile::create(config.folder.join(process_file_name(&host, pid, config.run)))?;
        if let Err(error) = file.write_at(0, &mut [IoSlice::new(page)]) {
            file.close();
            let _ = std::fs::remove_file(file.path());
            return Err(error);
        }
        let header = file.map(0, HEADER_SIZE).inspect_err(|error| {
            let stop = stop_word(mapping_failure(error), error).to_le_bytes();
            let _ = file.write_at(offset_of!(FileHeader, stop) as u64, &mut [IoSlice::new(&stop)]);
            file.close();
        })?;
        let (slots, writes) = (AtomicU32::new(1), AtomicU32::new(0));
        Ok(Self { file, header: leak(header).cast(), slots, max_slots, writes, reusable })
    }

    /// For a forked child, whose copy this is not.
    pub fn disown(&self) {
        self.file.close();
    }

    pub fn keeps_newest(&self) -> bool {
        self.reusable.is_some()
    }

    /// A slot for a stream's live block. A flight recorder outgrows its size sooner than stop.
    pub fn take_slot(&self) -> Result<u32, Stopped> {
        match self.free_slot() {
            Some(slot) => Ok(slot),
            None if self.keeps_newest() => Ok(self.slots.fetch_add(1, Relaxed)),
            None => Err(self.stop(Stop::MaxSize, &ErrorKind::Other.into())),
        }
    }

    /// Stores a full block. A flight recorder may later reuse its slot, unless it `must_stay`.
    pub fn seal(&self, header: &[u8], records: &[u8], must_stay: bool) -> Result<(), Stopped> {
        let slot = match self.keeps_newest() && !must_stay {
            true => self.free_slot(),
            false => Some(self.take_slot()?),
        };
        if let Some(slot) = slot {
            // A write of the whole slot lets the page cache take it in one piece, a third faster.
            let padding = zeros(SLOT_SIZE - header.len() - records.len());
            self.write(block_offset(slot), [header, records].into_iter().chain(padding))?;
            if !must_stay {
                self.with_reusable(|queue| {
                    if queue.len() < queue.capacity() {
                        queue.push_back(slot);
                    }
                });
            }
        }
        self.word(offset_of!(FileHeader, sealed_blocks)).fetch_add(1, Relaxed);
        Ok(())
    }

    /// Writes zeros, so that a full disk shows here and not as a fault in the mapping.
    pub fn back(&self, offset: u64, length: usize) -> Result<(), Stopped> {
        self.write(offset, zeros(length))
    }

    /// Maps the whole of `slot`.
    pub fn map(&self, slot: u32) -> Result<NonNull<u8>, Stopped> {
        let mapped = self.file.map(u64::from(slot) * SLOT_SIZE as u64, SLOT_SIZE);
        mapped.map(leak).map_err(|error| self.stop(mapping_failure(&error), &error))
    }

    pub fn count_stream(&self) {
        self.word(offset_of!(FileHeader, opened_streams)).fetch_add(1, Release);
    }

    /// The word that `nvtxide pause` and `nvtxide resume` write.
    pub fn command(&self) -> &AtomicU64 {
        self.word(COMMAND_OFFSET)
    }

    pub fn is_stopped(&self) -> bool {
        self.word(offset_of!(FileHeader, stop)).load(Relaxed) != 0
    }

    pub fn stop(&self, reason: Stop, error: &io::Error) -> Stopped {
        let word = self.word(offset_of!(FileHeader, stop));
        if word.compare_exchange(0, stop_word(reason, error), Relaxed, Relaxed).is_ok() {
            super::process::announce_change();
            if reason == Stop::FileRemoved {
                let path = self.file.path().display();
                os::warn(format_args!("recording stopped: {path} was removed"));
            }
        }
        Stopped
    }

    /// Moves the start of the trace back to a deferred event.
    pub fn note_time(&self, ns: i64) {
        let word = self.word(offset_of!(FileHeader, earliest_ns));
        // SAFETY: the same word, read as signed.
        let earliest = unsafe { AtomicI64::from_ptr(word.as_ptr().cast()) };
        if ns < earliest.load(Relaxed) {
            earliest.fetch_min(ns, Relaxed);
        }
    }

    pub fn count_unkept(&self, index: usize, what: &str) {
        // SAFETY: the header is mapped for good, and the index is checked. Only the first to count
        // writes the text.
        unsafe {
            let entry = &raw mut (*self.header.as_ptr()).unkept[index];
            if AtomicU64::from_ptr(&raw mut (*entry).count).fetch_add(1, Relaxed) == 0 {
                (*entry).what = padded(what.as_bytes());
            }
        }
    }

    fn free_slot(&self) -> Option<u32> {
        let next = |slots: u32| (slots < self.max_slots).then(|| slots + 1);
        let fresh = self.slots.fetch_update(Relaxed, Relaxed, next);
        fresh.ok().or_else(|| self.with_reusable(VecDeque::pop_front)?)
    }

    fn with_reusable<T>(&self, work: impl FnOnce(&mut VecDeque<u32>) -> T) -> Option<T> {
        let (lock, queue) = self.reusable.as_ref()?;
        // SAFETY: the lock is held.
        lock.hold(|| work(unsafe { &mut *queue.get() }))
    }

    fn write<'a>(&self, offset: u64, parts: impl Iterator<Item = &'a [u8]>) -> Result<(), Stopped> {
        if self.is_stopped() {
            return Err(Stopped);
        }
        if self.writes.fetch_add(1, Relaxed).is_multiple_of(WRITES_PER_SPACE_CHECK)
            && self.file.space().is_some_and(|(free, all)| free < MOST_RESERVED.min(all / 50))
        {
            return Err(self.stop(Stop::DiskNearlyFull, &ErrorKind::Other.into()));
        }
        let mut vectors = [IoSlice::new(&[]); 2 + SLOT_SIZE / ZEROS.len()];
        let count =
            vectors.iter_mut().zip(parts).map(|(to, part)| *to = IoSlice::new(part)).count();
        let parts = &mut vectors[..count];
        let end = offset + parts.iter().map(|part| part.len() as u64).sum::<u64>();
        self.file.write_at(offset, parts).map_err(|error| self.write_failed(&error))?;
        self.word(offset_of!(FileHeader, length)).fetch_max(end, Relaxed);
        Ok(())
    }

    fn write_failed(&self, error: &io::Error) -> Stopped {
        let reason = match error.kind() {
            ErrorKind::NotFound => Stop::FileRemoved,
            ErrorKind::FileTooLarge => Stop::FileSizeLimit,
            ErrorKind::StorageFull => Stop::DiskNearlyFull,
            _ => Stop::WriteFailed,
        };
        self.stop(reason, error)
    }

    fn word(&self, offset: usize) -> &AtomicU64 {
        // SAFETY: callers name a 64-bit field of the header, which is mapped for good.
        unsafe { self.header.byte_add(offset).cast().as_ref() }
    }
}

/// `length` is at most a slot.
fn zeros<'a>(length: usize) -> impl Iterator<Item = &'a [u8]> {
    (0..length).step_by(ZEROS.len()).map(move |at| &ZEROS[..ZEROS.len().min(length - at)])
}

fn mapping_failure(error: &io::Error) -> Stop {
    match error.kind() {
        ErrorKind::OutOfMemory => Stop::NoMemory,
        ErrorKind::NotFound => Stop::FileRemoved,
        _ => Stop::NoSharedMapping,
    }
}

fn stop_word(reason: Stop, error: &io::Error) -> u64 {
    (error.raw_os_error().unwrap_or(0) as u64) << 32 | reason as u64
}

fn leak(mapping: os::Mapping) -> NonNull<u8> {
    NonNull::from(std::mem::ManuallyDrop::new(mapping).bytes()).cast()
}
