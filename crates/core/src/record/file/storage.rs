//! The bytes behind a trace file: in the folder, and for a shared file system on this host too.

use crate::os::{self, Mapping, file::GuardedFile};
use nvtxide_format::block::MAX_BUFFER;
use nvtxide_format::file::{FileHeader, HEADER_SIZE, Stop};
use nvtxide_setup::local;
use std::io::{self, ErrorKind, IoSlice};
use std::mem::offset_of;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// We leave the host 2% of the disk, or this much.
const MOST_RESERVED: u64 = 256 << 20;
const WRITES_PER_SPACE_CHECK: u32 = 16;
const PAGE: u64 = 4096;

static ZEROS: [u8; 4096] = [0; 4096];

/// Why recording cannot go on.
pub struct Failure {
    pub reason: Stop,
    pub error: io::Error,
}

/// A forked child that is a guest in its parent's file shares this.
pub struct Storage {
    file: GuardedFile,
    /// Has what is mapped, at the same offsets, if `file` is not safe to map.
    local: Option<GuardedFile>,
    /// The file's first header.
    pub header: Mapping,
    writes: AtomicU32,
    /// The bytes that were left out to align blocks.
    padding: AtomicU64,
}

impl Storage {
    pub fn create(path: PathBuf, header: &mut FileHeader) -> io::Result<Self> {
        let is_local = path.parent().is_some_and(os::storage::is_local);
        let local_path = if is_local { None } else { Some(local::path_for(&path)?) };
        if local_path.is_some() {
            header.flags |= FileHeader::LOCAL_BUFFERS;
        }
        (header.allocated, header.length) = (HEADER_SIZE as u64, HEADER_SIZE as u64);
        header.checksum = header.expected_checksum();

        let file = create_with_header(path, header)?;
        let local = local_path.map(|path| create_with_header(path, header)).transpose();
        let local = local.inspect_err(|_| remove(&file))?;
        match local.as_ref().unwrap_or(&file).map(0, HEADER_SIZE) {
            Ok(header) => {
                let (writes, padding) = Default::default();
                Ok(Self { file, local, header, writes, padding })
            }
            Err(error) => {
                let failure = Failure::to_map(error);
                let (stop, offset) = (failure.word().to_le_bytes(), offset_of!(FileHeader, stop));
                let _ = write(&file, offset as u64, [&stop, &[]], stop.len());
                file.close();
                local.iter().for_each(remove);
                Err(failure.error)
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn has_local_buffers(&self) -> bool {
        self.local.is_some()
    }

    /// For a forked child, which must not hold its parent's files open.
    pub fn close(&self) {
        self.file.close();
        self.local.iter().for_each(GuardedFile::close);
    }

    /// Room at the end of the file, unless that would pass `max_size`.
    pub fn allocate(&self, size: u64, max_size: u64) -> Option<u64> {
        let start_after = |end: u64| {
            // The page cache takes an aligned block in one piece, which is a third faster.
            let aligned = end.next_multiple_of(MAX_BUFFER as u64);
            let is_cheap = self.padding.load(Relaxed) + (aligned - end) <= end / 16;
            if size == MAX_BUFFER as u64 && is_cheap {
                aligned
            } else if size >= PAGE {
                end.next_multiple_of(PAGE)
            } else {
                end
            }
        };
        let allocated = self.header.word(offset_of!(FileHeader, allocated));
        loop {
            let end = allocated.load(Relaxed);
            let start = start_after(end);
            let new_end = start.checked_add(size).filter(|&new_end| new_end <= max_size)?;
            if allocated.compare_exchange(end, new_end, Relaxed, Relaxed).is_ok() {
                self.padding.fetch_add(start - end, Relaxed);
                return Some(start);
            }
        }
    }

    /// Writes `parts` into the folder's file, and zeros after them up to `size` bytes.
    pub fn write(&self, offset: u64, parts: [&[u8]; 2], size: usize) -> Result<(), Failure> {
        if self.writes.fetch_add(1, Relaxed).is_multiple_of(WRITES_PER_SPACE_CHECK)
            && self.file.space().is_some_and(|(free, all)| free < MOST_RESERVED.min(all / 50))
        {
            return Err(Stop::DiskNearlyFull.into());
        }
        write(&self.file, offset, parts, size).map_err(Failure::to_write)?;
        self.header.word(offset_of!(FileHeader, length)).fetch_max(offset + size as u64, Relaxed);
        Ok(())
    }

    /// Writes before it maps, so that a full disk shows here and not as a fault in the mapping.
    pub fn map(&self, offset: u64, parts: [&[u8]; 2], size: usize) -> Result<Mapping, Failure> {
        self.write(offset, parts, size)?;
        if let Some(local) = &self.local {
            write(local, offset, parts, size).map_err(Failure::to_write)?;
        }
        self.local.as_ref().unwrap_or(&self.file).map(offset, size).map_err(Failure::to_map)
    }
}

fn create_with_header(path: PathBuf, header: &FileHeader) -> io::Result<GuardedFile> {
    let file = GuardedFile::create(path)?;
    write(&file, 0, [bytemuck::bytes_of(header), &[]], HEADER_SIZE)
        .inspect_err(|_| remove(&file))?;
    Ok(file)
}

fn remove(file: &GuardedFile) {
    file.close();
    let _ = std::fs::remove_file(file.path());
}

/// The zeros are at most a buffer's worth.
fn write(file: &GuardedFile, offset: u64, parts: [&[u8]; 2], size: usize) -> io::Result<()> {
    let mut vectors = [IoSlice::new(&ZEROS); 2 + MAX_BUFFER / ZEROS.len()];
    (vectors[0], vectors[1]) = (IoSlice::new(parts[0]), IoSlice::new(parts[1]));
    let zeros = size - parts[0].len() - parts[1].len();
    let count = 2 + zeros.div_ceil(ZEROS.len());
    if let rest @ 1.. = zeros % ZEROS.len() {
        vectors[count - 1] = IoSlice::new(&ZEROS[..rest]);
    }
    file.write_at(offset, &mut vectors[..count])
}

impl Failure {
    /// As in the file's header.
    pub fn word(&self) -> u64 {
        u64::from(os::error_code::of(&self.error)) << 32 | self.reason as u64
    }

    fn to_write(error: io::Error) -> Self {
        let reason = match error.kind() {
            ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle => Stop::FileRemoved,
            ErrorKind::FileTooLarge => Stop::FileSizeLimit,
            ErrorKind::StorageFull => Stop::DiskNearlyFull,
            _ => Stop::WriteFailed,
        };
        Self { reason, error }
    }

    fn to_map(error: io::Error) -> Self {
        let reason = match error.kind() {
            ErrorKind::OutOfMemory => Stop::NoMemory,
            ErrorKind::NotFound => Stop::FileRemoved,
            _ => Stop::NoSharedMapping,
        };
        Self { reason, error }
    }
}

impl From<Stop> for Failure {
    fn from(reason: Stop) -> Self {
        Self { reason, error: ErrorKind::Other.into() }
    }
}
