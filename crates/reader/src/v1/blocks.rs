//! Finding and loading the blocks in a file's slots.

use crate::blocks::{Block, Fault, Layout, StreamIndex, read_pod, read_records};
use crate::{LossKind, ProcessFile};
use bytemuck::Zeroable;
use nvtxide_format::block::{self, flag};
use nvtxide_format::v1::file::{BlockHeader, FileHeader, SLOT_SIZE, block_offset};
use nvtxide_os::reading::next_data;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;

/// Whether a file whose header is damaged is of this version.
pub fn has_any(file: &File) -> io::Result<bool> {
    Ok(!scan(file)?.0.is_empty())
}

/// Lists the blocks as they are now.
pub fn index(process: &mut ProcessFile, file: &File) -> io::Result<(Layout, Vec<StreamIndex>)> {
    let header = read_pod::<FileHeader>(file, 0).filter(|_| process.has_header());
    let FileHeader { sealed_blocks, opened_streams, .. } = header.unwrap_or(FileHeader::zeroed());
    let (mut blocks, mut unreadable) = scan(file)?;
    // The definitions must be no older than any event.
    blocks.retain(|block| block.offset != block_offset(0));
    blocks.extend(block_in(file, 0).ok().flatten());
    if header.is_some() && has_moved_on(file, sealed_blocks) {
        // Each stream ends with its live block as first seen. All before it is sealed by now.
        blocks.retain(|block| block.is_buffer());
        let ends = BTreeMap::from_iter(blocks.iter().map(key));
        let is_older = |block: &Block| ends.get(&block.stream) > Some(&block.sequence);
        let sealed;
        (sealed, unreadable) = scan(file)?;
        blocks.extend(sealed.into_iter().filter(|block| !block.is_buffer() && is_older(block)));
    }
    // A process that died while sealing a block left it twice, and the live one is whole.
    blocks.sort_by_key(|block| (key(block), !block.is_buffer()));
    blocks.dedup_by_key(|block| key(block));

    let live = blocks.iter().filter(|block| block.is_buffer()).count() as u64;
    if let gone @ 1.. = opened_streams.saturating_sub(live) {
        process.lose(LossKind::Damaged, format!("streams whose newest block is missing: {gone}"));
    }
    if unreadable > 0 {
        process.lose(LossKind::Damaged, format!("blocks with a damaged header: {unreadable}"));
    }
    let streams = blocks.chunk_by(|left, right| left.stream == right.stream).filter_map(|blocks| {
        let by_sequence = blocks.iter().map(|block| (block.sequence, *block)).collect();
        StreamIndex::listed(by_sequence, !blocks.last()?.is_buffer())
    });
    Ok((Layout::Slots { sealed_blocks }, streams.collect()))
}

pub fn has_moved_on(file: &File, sealed_blocks: u64) -> bool {
    read_pod::<FileHeader>(file, 0).is_some_and(|now| now.sealed_blocks != sealed_blocks)
}

pub fn load(file: &File, block: &Block, records: &mut Vec<u8>) -> Result<(), Fault> {
    let result = load_in_place(file, block, records);
    if block.is_buffer() && matches!(result, Err(Fault::Replaced)) {
        let blocks = scan(file).map_err(Fault::Io)?.0;
        if let Some(sealed) = blocks.iter().find(|it| !it.is_buffer() && key(it) == key(block)) {
            let result = load_in_place(file, sealed, records);
            records.truncate(block.used as usize);
            return result;
        }
    }
    result
}

fn load_in_place(file: &File, block: &Block, records: &mut Vec<u8>) -> Result<(), Fault> {
    read_records(file, block.offset + size_of::<BlockHeader>() as u64, block.used, records)?;
    // Read after the records: a live block's are good if the writer has not begun the next one.
    let now = stable_header(file, block.offset);
    if now.magic != BlockHeader::MAGIC || (now.stream, now.sequence()) != key(block) {
        return Err(Fault::Replaced);
    }
    if !block.is_buffer() && now.checksum_of(records) != now.checksum {
        return Err(Fault::Checksum);
    }
    Ok(())
}

fn key(block: &Block) -> (u32, u32) {
    (block.stream, block.sequence)
}

/// All blocks, and the number of slots that hold something else.
fn scan(file: &File) -> io::Result<(Vec<Block>, usize)> {
    let slots = file.metadata()?.len().div_ceil(SLOT_SIZE as u64).try_into().unwrap_or(u32::MAX);
    let (mut blocks, mut unreadable) = (Vec::new(), 0);
    let mut slot = 0;
    while slot < slots {
        match block_in(file, slot) {
            Ok(Some(block)) => blocks.push(block),
            Ok(None) => slot = last_slot_of_hole(file, slot),
            Err(()) => unreadable += 1,
        }
        slot = slot.saturating_add(1);
    }
    Ok((blocks, unreadable))
}

/// A damaged length may leave terabytes of nothing.
fn last_slot_of_hole(file: &File, slot: u32) -> u32 {
    let Some(data) = next_data(file, block_offset(slot + 1)) else { return u32::MAX };
    u32::try_from(data / SLOT_SIZE as u64).unwrap_or(u32::MAX).max(slot + 1) - 1
}

/// `None` for a slot that was taken and not yet written.
fn block_in(file: &File, slot: u32) -> Result<Option<Block>, ()> {
    let offset = block_offset(slot);
    let header = stable_header(file, offset);
    match header.magic {
        BlockHeader::MAGIC if header.used() <= BlockHeader::capacity(slot) => {
            Ok(Some(Block { offset, header: converted(&header) }))
        }
        [0, 0, 0, 0] => Ok(None),
        _ => Err(()),
    }
}

fn stable_header(file: &File, offset: u64) -> BlockHeader {
    let read = || read_pod(file, offset).unwrap_or(BlockHeader::zeroed());
    let mut header = read();
    // The kernel may copy a live block's extent in pieces while it changes.
    if header.magic == BlockHeader::MAGIC && header.checksum == 0 {
        for _ in 0..1000 {
            let earlier = std::mem::replace(&mut header, read());
            if earlier.sequence() == header.sequence() && earlier.used() <= header.used() {
                return earlier;
            }
        }
    }
    header
}

fn converted(old: &BlockHeader) -> block::BlockHeader {
    const _: () = assert!(BlockHeader::STARTS == flag::STARTS as u64);
    const _: () = assert!(BlockHeader::FOREIGN_ENDS == flag::ENDS_BY_ID as u64);
    let flags = old.flags as u32 & (flag::STARTS | flag::ENDS_BY_ID);
    block::BlockHeader {
        stream: old.stream,
        used: old.used() as u32,
        sequence: old.sequence(),
        size: SLOT_SIZE as u32,
        flags: flags << flag::STREAM_SHIFT | flags,
        first_ns: old.start_ns,
        checksum: old.checksum,
        ..Zeroable::zeroed()
    }
}
