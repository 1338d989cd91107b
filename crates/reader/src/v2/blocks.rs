//! Finding blocks by their links or, after damage, by their magic, and loading them.

use crate::blocks::{Block, Fault, StreamIndex, read_pod, read_records};
use crate::{LossKind, ProcessFile};
use foldhash::HashSet;
use nvtxide_format::block::{BlockHeader, DEFINITIONS, MAX_BLOCK, TRAILER, skip_target};
use nvtxide_format::file::{ALIGNMENT, FileHeader, HEADER_SIZE};
use nvtxide_os::reading::next_data;
use std::collections::BTreeMap;
use std::fs::File;

/// How often to look at a buffer that changes under the reader's eyes.
const TRIES: usize = 100;
/// So many of a flight recorder's oldest blocks may have kept their header and lost their records.
const MAY_BE_LEFTOVERS: usize = 8;

/// Finds each stream's newest block.
pub fn index(process: &mut ProcessFile, file: &File) -> Vec<StreamIndex> {
    let number = (process.offset / ALIGNMENT as u64) as u32;
    if process.has_header() {
        // A thread may wait between two blocks while the others overwrite all that it has sealed.
        let may_be_gone =
            process.has_flag(FileHeader::KEEPS_NEWEST) && process.is_alive() == Some(false);
        match by_list(file, process.offset, number, may_be_gone) {
            Ok(streams) => return streams,
            Err(Oddity::BrokenList) => {
                process.lose(LossKind::Damaged, "a buffer is gone, or has a damaged header");
            }
            Err(Oddity::LostBlock) => {}
        }
    }
    by_scan(process, file, number)
}

enum Oddity {
    BrokenList,
    /// A buffer holds no block, and does not lead to the one that it held.
    LostBlock,
}

fn by_list(
    file: &File,
    header: u64,
    process: u32,
    may_be_gone: bool,
) -> Result<Vec<StreamIndex>, Oddity> {
    let mut streams = Vec::new();
    for (stream, offset) in newest_buffers(file, header, process)? {
        if stream != DEFINITIONS {
            streams.extend(newest_block(file, offset, may_be_gone)?);
        }
    }
    // The definitions must be no older than any event.
    if let Some(&offset) = newest_buffers(file, header, process)?.get(&DEFINITIONS) {
        streams.extend(newest_block(file, offset, false)?);
    }
    Ok(streams.into_iter().map(StreamIndex::linked).collect())
}

/// The offset of each stream's buffer.
fn newest_buffers(file: &File, header: u64, process: u32) -> Result<BTreeMap<u32, u64>, Oddity> {
    let head = header + std::mem::offset_of!(FileHeader, newest_buffer) as u64;
    let mut offset = read_pod::<u64>(file, head).ok_or(Oddity::BrokenList)?;
    let (mut buffers, mut seen) = (BTreeMap::new(), HashSet::default());
    while offset != 0 {
        let is_next = |it: &Block| it.is_buffer() && it.process == process && seen.insert(offset);
        let buffer = block_at(file, offset).filter(is_next).ok_or(Oddity::BrokenList)?;
        buffers.entry(buffer.stream).or_insert(offset);
        offset = buffer.link;
    }
    Ok(buffers)
}

/// The block in a buffer, or else the one that was sealed last.
fn newest_block(file: &File, offset: u64, may_be_gone: bool) -> Result<Option<Block>, Oddity> {
    let mut buffer = steady_buffer(file, offset).ok_or(Oddity::BrokenList)?;
    let previous = sealed_at(file, &buffer, buffer.previous);
    if let Some(copy) = previous.filter(|it| it.sequence == buffer.sequence) {
        if is_sound(file, &copy) {
            return Ok(Some(copy));
        }
        buffer.header.previous = copy.previous;
    }
    if buffer.used == 0 {
        let is_lost = previous.is_none() && buffer.previous != 0 && !may_be_gone;
        return if is_lost { Err(Oddity::LostBlock) } else { Ok(previous) };
    }
    if !has_begun_again(file, &buffer) {
        return Ok(Some(buffer));
    }
    // In a running process, it has been sealed by now.
    sealed_copy(file, &buffer).map(Some).ok_or(Oddity::LostBlock)
}

/// The kernel may copy a header in pieces while it changes.
fn steady_buffer(file: &File, offset: u64) -> Option<Block> {
    let mut earlier = block_at(file, offset);
    for _ in 0..TRIES {
        let later = block_at(file, offset);
        if let (Some(earlier), Some(later)) = (earlier, later)
            && (earlier.sequence, earlier.previous) == (later.sequence, later.previous)
            && earlier.used <= later.used
        {
            return Some(earlier);
        }
        earlier = later;
    }
    earlier
}

fn has_begun_again(file: &File, buffer: &Block) -> bool {
    let trailer = read_pod::<u32>(file, buffer.offset + u64::from(buffer.size) - TRAILER as u64);
    trailer.is_some_and(|sequence| sequence != buffer.sequence)
}

/// Where the block went that a buffer held.
fn sealed_copy(file: &File, buffer: &Block) -> Option<Block> {
    let now = steady_buffer(file, buffer.offset)?;
    descend(file, sealed_at(file, buffer, now.previous)?, buffer.sequence, |_| ())
}

/// Follows the links from `block` to the one with `sequence`, and tells of each on the way.
pub fn descend(
    file: &File,
    mut block: Block,
    sequence: u32,
    mut visit: impl FnMut(Block),
) -> Option<Block> {
    while block.sequence > sequence {
        let target = skip_target(block.sequence);
        let far = match !block.is_buffer() && target >= sequence {
            true => sealed_at(file, &block, block.link).filter(|it| it.sequence == target),
            false => None,
        };
        block = far.or_else(|| predecessor(file, &block))?;
        visit(block);
    }
    (block.sequence == sequence).then_some(block)
}

/// What a flight recorder still has before `newest`.
pub fn unbroken_run(file: &File, newest: &Block) -> Vec<Block> {
    let earlier = |block: &Block| predecessor(file, block);
    let mut blocks = Vec::from_iter(std::iter::successors(earlier(newest), earlier));
    let oldest = blocks.len().saturating_sub(MAY_BE_LEFTOVERS);
    if let Some(broken) = blocks[oldest..].iter().position(|block| !is_sound(file, block)) {
        blocks.truncate(oldest + broken);
    }
    blocks
}

fn predecessor(file: &File, block: &Block) -> Option<Block> {
    let sequence = block.sequence.checked_sub(1)?;
    sealed_at(file, block, block.previous).filter(|it| it.sequence == sequence)
}

/// A sealed block of the same stream as `other`.
fn sealed_at(file: &File, other: &Block, offset: u64) -> Option<Block> {
    let block = block_at(file, offset)?;
    let is_same_stream = (block.process, block.stream) == (other.process, other.stream);
    (is_same_stream && !block.is_buffer()).then_some(block)
}

fn block_at(file: &File, offset: u64) -> Option<Block> {
    if offset == 0 {
        return None;
    }
    let header = read_pod::<BlockHeader>(file, offset)?;
    let is_plausible = header.magic == BlockHeader::MAGIC
        && header.preamble <= MAX_BLOCK as u32
        && header.used <= MAX_BLOCK as u32
        && header.used + BlockHeader::SIZE as u32 <= header.size;
    is_plausible.then_some(Block { offset, header })
}

pub fn load(file: &File, block: &Block, records: &mut Vec<u8>) -> Result<(), Fault> {
    read_records(file, block.offset + BlockHeader::SIZE as u64, block.used, records)?;
    if !block.is_buffer() {
        let is_sound = block.checksum_of(records) == block.checksum;
        return if is_sound { Ok(()) } else { Err(Fault::Checksum) };
    }
    // Asked after the records were read: they are good if the writer has not begun the next block.
    if has_begun_again(file, block) {
        let result = load(file, &sealed_copy(file, block).ok_or(Fault::Replaced)?, records);
        records.truncate(block.used as usize);
        return result;
    }
    Ok(())
}

fn is_sound(file: &File, sealed: &Block) -> bool {
    load(file, sealed, &mut Vec::new()).is_ok()
}

/// What a search of the whole file finds of one process, by stream.
#[derive(Default)]
pub struct Scan {
    /// By sequence number. Only the file's last one may be unsound, by being cut short.
    pub sealed: BTreeMap<u32, BTreeMap<u32, Block>>,
    buffers: BTreeMap<u32, Block>,
}

pub fn scan(file: &File, process: u32) -> Scan {
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    let (mut scan, mut records) = (Scan::default(), Vec::new());
    // Headers that each claim megabytes must not make the search quadratic.
    let mut may_waste = length.saturating_add(MAX_BLOCK as u64);
    let mut offset = HEADER_SIZE as u64;
    while offset < length {
        let mut step = ALIGNMENT as u64;
        match block_at(file, offset) {
            Some(block) if block.process != process => {}
            Some(buffer) if buffer.is_buffer() => {
                let largest = scan.buffers.entry(buffer.stream).or_insert(buffer);
                if (buffer.sequence, buffer.size) > (largest.sequence, largest.size) {
                    *largest = buffer;
                }
            }
            Some(block) if may_waste >= block.used.into() => match load(file, &block, &mut records)
            {
                Ok(()) | Err(Fault::Short) => {
                    scan.sealed.entry(block.stream).or_default().insert(block.sequence, block);
                    step = (BlockHeader::SIZE + records.len()).next_multiple_of(ALIGNMENT) as u64;
                }
                Err(_) => may_waste -= u64::from(block.used),
            },
            Some(_) => {}
            // A damaged length may leave terabytes of nothing.
            None => match next_data(file, offset + step) {
                Some(data) => step = (data - offset).next_multiple_of(ALIGNMENT as u64),
                None => break,
            },
        }
        offset += step;
    }
    scan
}

fn by_scan(process: &mut ProcessFile, file: &File, number: u32) -> Vec<StreamIndex> {
    let Scan { mut sealed, buffers } = scan(file, number);
    let mut lost = 0;
    for (&stream, buffer) in &buffers {
        let blocks = sealed.entry(stream).or_default();
        if buffer.used == 0 {
            lost += usize::from(buffer.sequence.checked_sub(1) > blocks.keys().last().copied());
        } else if has_begun_again(file, buffer) {
            lost += usize::from(!blocks.contains_key(&buffer.sequence));
        } else if !blocks.get(&buffer.sequence).is_some_and(|copy| is_sound(file, copy)) {
            blocks.insert(buffer.sequence, *buffer);
        }
    }
    if lost > 0 {
        process.lose(LossKind::Damaged, format!("streams whose newest block is missing: {lost}"));
    }
    let streams = sealed.into_values().filter_map(|blocks| {
        let is_broken_off = !blocks.last_key_value()?.1.is_buffer();
        StreamIndex::listed(blocks, is_broken_off)
    });
    streams.collect()
}
