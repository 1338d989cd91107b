//! A process's file: a header, and after it [blocks](crate::block) in the order of their making.
//!
//! Each block starts at a multiple of [`ALIGNMENT`], so a reader can find all by their magic. It
//! need not: the header leads to each stream's buffer, and that to the stream's earlier blocks.

use crate::bytes::byte_enum;
use bytemuck::{Pod, Zeroable};

pub const EXTENSION: &str = "nvtxide";
pub const MAGIC: [u8; 8] = *b"NVTXIDE\0";
pub const VERSION: u32 = 2;

/// The room that a [`FileHeader`] takes.
pub const HEADER_SIZE: usize = 4096;
pub const ALIGNMENT: usize = 2048;

/// Every version has its magic and version at the start of these bytes, and their hash after them.
const CHECKED_BYTES: usize = 240;

/// The version of the file that starts with `bytes`. `None` if its header is damaged.
pub fn version_of(bytes: &[u8]) -> Option<u32> {
    let (checked, rest) = bytes.split_at_checked(CHECKED_BYTES)?;
    let is_sound = checked.starts_with(&MAGIC)
        && u64::from_le_bytes(*rest.first_chunk()?) == crate::hash(checked, 0);
    is_sound.then(|| bytemuck::pod_read_unaligned(&checked[8..12]))
}

/// Texts are padded with zeros. An offset is one in the file, and 0 is none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FileHeader {
    pub magic: [u8; 8],
    pub version: u32,
    pub pid: u32,
    pub parent_pid: u32,
    /// Lower stream numbers belong to the process that this one was forked from.
    pub first_stream: u32,
    /// One instant on the monotonic clock, which all times in the file are on, and the wall clock.
    pub start_ns: i64,
    pub start_unix_ns: i64,
    /// [`Self::KEEPS_NEWEST`], [`Self::FORKED`] and [`Self::LOCAL_BUFFERS`].
    pub flags: u64,
    pub host: [u8; 64],
    /// Equal for processes whose monotonic clocks are the same one. 0 if that is not known.
    pub clock_id: u64,
    /// Equal for processes that see each other under their pids.
    pub pid_space: u64,
    /// When the process was created, in the system's own unit. It tells a reused pid.
    pub birth: u64,
    /// What the process knows of the run that it belongs to.
    pub origin: Origin,
    /// Of all that precedes. What follows changes while the process runs.
    pub checksum: u64,
    /// `start_ns`, or [`Self::HAS_DEFERRED`].
    pub earliest_ns: i64,
    /// The end of the room that has been handed out.
    pub allocated: u64,
    /// The end of what has been written. A shorter file has been cut off.
    pub length: u64,
    /// 0, or a [`Stop`] with an error code in the upper half: Linux's `errno`, or Windows' error
    /// as an `HRESULT`.
    pub stop: u64,
    /// The head of the list that [`BlockHeader::link`](crate::block::BlockHeader::link) continues.
    pub newest_buffer: u64,
    /// A forked child that may not create a file is a guest in its parent's, with a header of its
    /// own. The file's first header has the offset of the newest guest's, and each guest's that of
    /// the guest before it. `allocated` and `length` count in the first header only.
    pub guest: u64,
    /// [`Self::NO_RANK`], or the latest one that the process has found.
    pub rank: u64,
    /// With [`Self::LOCAL_BUFFERS`]: 1 once this file has all that the buffers will ever hold.
    pub is_complete: u64,
    /// The latest name.
    pub command: [u8; 128],
    pub unkept: [UnkeptCount; 48],
    /// When `nvtxide record` last saw the process alive, or 0.
    pub seen_alive_ns: i64,
}

/// What a process knows of its run. The reader groups processes by it. A forked child inherits it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Origin {
    /// Names the `nvtxide record` that started the process. With none, it names the topmost process
    /// of the rank, or else `family`.
    pub leader: u64,
    /// Names the oldest ancestor that was given the same folder, or else is `leader`.
    pub family: u64,
    /// When `nvtxide record` started. With none, when this process or the one that it was forked
    /// from began to record.
    pub start_unix_ns: i64,
    /// Equal for all ranks of a launch, and perhaps for the next launch too. 0 is no launcher.
    pub job: u64,
    /// Equal for the processes of one run on one host.
    pub control: u64,
    /// With no `nvtxide record`: the process that `leader` names.
    pub leader_birth: u64,
    pub leader_pid: u32,
    /// The rank in `job`.
    pub rank: u32,
    /// How many ranks `job` has. 0 if the launcher does not tell.
    pub size: u32,
    /// [`Self::RECORD`], [`Self::APPEND`] and [`Self::RESTART`].
    pub flags: u32,
    pub reserved: [u64; 5],
}

impl Origin {
    /// Started by `nvtxide record`.
    pub const RECORD: u32 = 1;
    /// Joins the run before it.
    pub const APPEND: u32 = 2;
    /// The launcher started this rank again, within one job.
    pub const RESTART: u32 = 4;

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct UnkeptCount {
    pub count: u64,
    pub what: [u8; 64],
}

impl FileHeader {
    pub const NO_RANK: u64 = u64::MAX;
    /// The process has deferred events, and only they tell how early they are.
    pub const HAS_DEFERRED: i64 = 0;

    /// The oldest blocks are overwritten on purpose. Offsets of sealed blocks go stale, and of each
    /// stream only the newest unbroken run of blocks counts.
    pub const KEEPS_NEWEST: u64 = 1;
    /// The process is a fork of one that was recording, and has not called `exec`.
    pub const FORKED: u64 = 2;
    /// The header and the buffers are mapped from a file on the host's own storage, and this file
    /// has copies of them, which may be behind.
    pub const LOCAL_BUFFERS: u64 = 4;

    pub fn expected_checksum(&self) -> u64 {
        crate::hash(&bytemuck::bytes_of(self)[..CHECKED_BYTES], 0)
    }
}

/// As much of `text` as fits in a header's field.
pub fn padded<const N: usize>(text: &[u8]) -> [u8; N] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
}

byte_enum! {
    /// Why recording ended before the process did.
    Stop {
        DiskNearlyFull = 1,
        WriteFailed = 2,
        MaxSize = 3,
        FileSizeLimit = 4,
        NoMemory = 5,
        NoSharedMapping = 6,
        FileRemoved = 7,
    }
}

impl Stop {
    pub fn reason(self) -> &'static str {
        match self {
            Self::DiskNearlyFull => "the disk is nearly full",
            Self::WriteFailed => "a write failed",
            Self::MaxSize => "the trace reached its maximum size",
            Self::FileSizeLimit => "the trace reached the limit on file size (ulimit -f)",
            Self::NoMemory => "there is not enough memory",
            Self::NoSharedMapping => "the file cannot be mapped into memory",
            Self::FileRemoved => "the trace was removed",
        }
    }
}

const _: () = assert!(std::mem::offset_of!(FileHeader, checksum) == CHECKED_BYTES);
const _: () = assert!(size_of::<FileHeader>() == 440 + 48 * 72 + 8);
const _: () = assert!(size_of::<FileHeader>() <= HEADER_SIZE);

// SAFETY: integers only, and the size asserted above leaves no room for padding.
unsafe impl Zeroable for FileHeader {}
// SAFETY: as above.
unsafe impl Pod for FileHeader {}

const _: () = assert!(size_of::<Origin>() == 11 * 8 + 4 * 4);

// SAFETY: integers only, and the size asserted above leaves no room for padding.
unsafe impl Zeroable for Origin {}
// SAFETY: as above.
unsafe impl Pod for Origin {}
