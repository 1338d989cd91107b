//! Finding a process's blocks and loading them, while its file may still be written.

use crate::copies::Copies;
use crate::{Loss, LossKind, ProcessFile, packed, v1, v2};
use bytemuck::Pod;
use nvtxide_format::block::{BlockHeader, DEFINITIONS, flag};
use nvtxide_format::file::FileHeader;
use nvtxide_os::reading::read_at;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// The header of a block of version 1 has been converted.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub offset: u64,
    pub header: BlockHeader,
}

impl Deref for Block {
    type Target = BlockHeader;

    fn deref(&self) -> &BlockHeader {
        &self.header
    }
}

impl Block {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// Whether this block or an earlier one of its stream has any of the flags.
    pub fn has_so_far(&self, flags: u32) -> bool {
        self.has(flags << flag::STREAM_SHIFT)
    }
}

/// A stream as it was when the trace was opened. Its older blocks are looked up on demand.
pub struct StreamIndex {
    pub newest: Block,
    /// Whether something followed the newest block, and is gone.
    pub is_broken_off: bool,
    known: Mutex<Known>,
}

struct Known {
    by_sequence: BTreeMap<u32, Block>,
    is_complete: bool,
}

impl StreamIndex {
    /// A stream whose other blocks are found through the links of `newest`.
    pub fn linked(newest: Block) -> Self {
        let known = Known { by_sequence: [(newest.sequence, newest)].into(), is_complete: false };
        Self { newest, is_broken_off: false, known: known.into() }
    }

    /// A stream with just these blocks, by their sequence numbers.
    pub fn listed(by_sequence: BTreeMap<u32, Block>, is_broken_off: bool) -> Option<Self> {
        let newest = *by_sequence.last_key_value()?.1;
        Some(Self { newest, is_broken_off, known: Known { by_sequence, is_complete: true }.into() })
    }
}

/// How a file holds its blocks.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Version 1, with the number of blocks that had been sealed on opening.
    Slots {
        sealed_blocks: u64,
    },
    Linked,
    /// With the version of the records.
    Packed {
        version: u32,
    },
}

/// The blocks of one process.
pub struct Blocks {
    pub process: ProcessFile,
    pub layout: Layout,
    pub definitions: Option<StreamIndex>,
    /// Those of threads.
    pub streams: BTreeMap<u32, StreamIndex>,
    /// The sealed blocks by stream, once a broken link has called for a search of the whole file.
    scanned: OnceLock<v2::blocks::Scan>,
    /// Of a flight recorder that is running.
    pub copies: Option<Copies>,
}

pub enum Fault {
    /// Another block has taken its place.
    Replaced,
    Short,
    Checksum,
    Io(io::Error),
}

impl Blocks {
    /// Finds each stream's newest block.
    pub fn index(mut process: ProcessFile, file: &File) -> io::Result<Self> {
        let (layout, streams) = if let Some(packed) = &process.packed {
            (Layout::Packed { version: packed.version }, packed.streams())
        } else {
            process.check(file.metadata()?.len());
            if process.version == 1 || (!process.has_header() && v1::blocks::has_any(file)?) {
                v1::blocks::index(&mut process, file)?
            } else {
                (Layout::Linked, v2::blocks::index(&mut process, file))
            }
        };
        let mut streams = BTreeMap::from_iter(streams.into_iter().map(|it| (it.newest.stream, it)));
        let definitions = streams.remove(&DEFINITIONS);
        Ok(Self { process, layout, definitions, streams, scanned: OnceLock::new(), copies: None })
    }

    /// That of the records.
    pub fn version(&self) -> u32 {
        match self.layout {
            Layout::Slots { .. } => 1,
            Layout::Linked => 2,
            Layout::Packed { version } => version,
        }
    }

    /// Whether a block restates all that is open at its start, as from version 2.
    pub fn have_preambles(&self) -> bool {
        self.version() != 1
    }

    /// Whether the stream's oldest blocks are overwritten on purpose.
    pub fn drops_oldest(&self, stream: u32) -> bool {
        self.process.has_flag(FileHeader::KEEPS_NEWEST) && stream != DEFINITIONS
    }

    /// Files are open only while in use, since a trace may have thousands.
    pub fn open(&self) -> io::Result<File> {
        File::open(&self.process.path)
    }

    pub fn damage(&self, block: &Block, what: &str) -> Loss {
        self.process.loss(LossKind::Damaged, format!("the block at byte {} {what}", block.offset))
    }

    pub fn unreadable(&self, error: &io::Error) -> Loss {
        self.process.loss(LossKind::Damaged, format!("cannot be read: {error}"))
    }

    pub fn missing(&self, count: u64) -> Loss {
        self.process.loss(LossKind::Damaged, format!("blocks that are missing: {count}"))
    }

    /// Reads a block's records. After a loss, they are whatever is still good.
    pub fn load(&self, file: &File, block: &Block, records: &mut Vec<u8>) -> Option<Loss> {
        if self.copies.as_ref().is_some_and(|copies| copies.load(block, records)) {
            return None;
        }
        let fault = match self.layout {
            Layout::Slots { .. } => v1::blocks::load(file, block, records),
            Layout::Linked => v2::blocks::load(file, block, records),
            Layout::Packed { version } => packed::load(file, block, version, records),
        };
        let fault = fault.err()?;
        if !matches!(fault, Fault::Short) {
            records.clear();
        }
        let is_overwritten = match self.layout {
            Layout::Slots { sealed_blocks } => v1::blocks::has_moved_on(file, sealed_blocks),
            Layout::Linked => matches!(fault, Fault::Replaced | Fault::Checksum),
            Layout::Packed { .. } => false,
        };
        Some(match fault {
            _ if is_overwritten && self.drops_oldest(block.stream) => {
                self.process.loss(LossKind::Overwritten, "events were overwritten while being read")
            }
            Fault::Replaced => self.damage(block, "has changed"),
            Fault::Short => self.damage(block, "is cut short"),
            Fault::Checksum => self.damage(block, "fails its checksum"),
            Fault::Io(error) => self.damage(block, &format!("cannot be read: {error}")),
        })
    }

    /// Reads a block's preamble alone, for a search. It may be damaged, or empty if it is gone.
    pub fn load_preamble(&self, file: &File, block: &Block, records: &mut Vec<u8>) {
        if let Layout::Packed { .. } = self.layout {
            packed::load_without_times(file, block, records);
        } else if block.is_buffer() || self.copies.is_some() {
            self.load(file, block, records);
        } else {
            let start = block.offset + BlockHeader::SIZE as u64;
            let _ = read_records(file, start, block.preamble, records);
        }
        records.truncate(block.preamble as usize);
    }

    /// `file` is the process's.
    pub fn history<'a>(&'a self, file: &'a File, stream: &'a StreamIndex) -> History<'a> {
        History { blocks: self, file, stream }
    }
}

/// Looks up the blocks of one stream, some of which may be missing.
#[derive(Clone, Copy)]
pub struct History<'a> {
    blocks: &'a Blocks,
    file: &'a File,
    stream: &'a StreamIndex,
}

impl History<'_> {
    pub fn newest(&self) -> Block {
        self.stream.newest
    }

    pub fn oldest(&self) -> Block {
        self.at_or_after(0)
    }

    /// The first block from this sequence number on, or else the newest.
    pub fn at_or_after(&self, sequence: u32) -> Block {
        let known = self.learn(sequence);
        known.by_sequence.range(sequence..).next().map_or(self.newest(), |(_, &block)| block)
    }

    pub fn after(&self, block: &Block) -> Option<Block> {
        (block.sequence < self.newest().sequence).then(|| self.at_or_after(block.sequence + 1))
    }

    pub fn before(&self, block: &Block) -> Option<Block> {
        let known = self.learn(block.sequence.checked_sub(1)?);
        known.by_sequence.range(..block.sequence).next_back().map(|(_, &block)| block)
    }

    pub fn all(&self) -> Vec<Block> {
        self.between(&self.oldest(), &self.newest())
    }

    /// From `first` to `last`, with both.
    pub fn between(&self, first: &Block, last: &Block) -> Vec<Block> {
        let earlier = |block: &Block| match block.sequence > first.sequence {
            true => self.before(block),
            false => None,
        };
        let mut blocks = Vec::from_iter(std::iter::successors(Some(*last), earlier));
        blocks.reverse();
        blocks
    }

    /// The end of the run of blocks after `first` for which `holds` is true, or else `first`. Once
    /// false, it must stay so. The search takes steps by the logarithm of the run's length.
    pub fn last_where(&self, first: Block, mut holds: impl FnMut(&Block) -> bool) -> Block {
        let (mut last, mut end) = (first, u64::from(self.newest().sequence) + 1);
        let mut stride = 1;
        while u64::from(last.sequence) + 1 < end {
            let start = u64::from(last.sequence);
            let probe = (start + stride).min(start.midpoint(end));
            let block = self.at_or_after(probe as u32);
            if u64::from(block.sequence) < end && holds(&block) {
                (last, stride) = (block, (stride * 2).min(end));
            } else {
                end = probe;
            }
        }
        last
    }

    /// The nearest block up to `block` whose preamble leaves nothing out, but none before `limit`.
    pub fn unabridged(&self, mut block: Block, limit: u32) -> Block {
        while block.has(flag::ABRIDGED)
            && let Some(earlier) = self.before(&block).filter(|it| it.sequence >= limit)
        {
            block = earlier;
        }
        block
    }

    /// Whether ranges are open at the block's start that its preamble does not name.
    pub fn lacks_pushes(&self, block: &Block) -> bool {
        let mut preamble = Vec::new();
        if block.has(flag::ABRIDGED) {
            self.blocks.load_preamble(self.file, block, &mut preamble);
        }
        v2::preamble::lacks_pushes(&preamble)
    }

    /// Makes the block with this sequence number known, if it exists.
    fn learn(&self, sequence: u32) -> MutexGuard<'_, Known> {
        let mut known = self.stream.known.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = known.by_sequence.range(sequence..).next().map(|(_, &block)| block);
        let Some(nearest) = nearest.filter(|it| !known.is_complete && it.sequence > sequence)
        else {
            return known;
        };
        let (Known { by_sequence, is_complete }, newest) = (&mut *known, self.newest());
        let mut keep = |block: Block| _ = by_sequence.insert(block.sequence, block);
        if self.blocks.drops_oldest(newest.stream) {
            v2::blocks::unbroken_run(self.file, &newest).into_iter().for_each(keep);
            *is_complete = true;
        } else if v2::blocks::descend(self.file, nearest, sequence, &mut keep).is_none() {
            let scan = || v2::blocks::scan(self.file, newest.process);
            let sealed = self.blocks.scanned.get_or_init(scan).sealed.get(&newest.stream);
            let older = sealed.into_iter().flat_map(|blocks| blocks.range(..newest.sequence));
            older.for_each(|(_, &block)| keep(block));
            *is_complete = true;
        }
        known
    }
}

/// `None` if the file does not have all of it.
pub fn read_pod<T: Pod>(file: &File, offset: u64) -> Option<T> {
    let mut value = T::zeroed();
    let count = read_at(file, offset, bytemuck::bytes_of_mut(&mut value)).ok()?;
    (count == size_of::<T>()).then_some(value)
}

pub fn read_records(file: &File, start: u64, bytes: u32, out: &mut Vec<u8>) -> Result<(), Fault> {
    out.resize(bytes as usize, 0);
    let count = read_at(file, start, out).map_err(Fault::Io)?;
    out.truncate(count);
    if count < bytes as usize { Err(Fault::Short) } else { Ok(()) }
}
