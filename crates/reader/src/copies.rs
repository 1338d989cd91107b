//! Copies in memory of the blocks that a running flight recorder is about to overwrite.
//!
//! Copying outruns any recorder, which reading may not. The oldest blocks are copied on opening,
//! and the others once a reading is planned that needs them.

use crate::ProcessFile;
use crate::blocks::{Block, Blocks, StreamIndex};
use foldhash::HashMap;
use nvtxide_format::file::FileHeader;
use nvtxide_setup::liveness::was_changed_within;
use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A recorder that has sealed no block for so long is not busy.
const QUIET: Duration = Duration::from_secs(60);
/// For all processes of a trace.
const MOST_BYTES: u64 = 2 << 30;
/// The busiest recorder takes longer to overwrite this much than a reading takes to be planned.
const BYTES_ON_OPENING: u64 = 32 << 20;
/// A small recorder may come all the way round while the reader waits for a core.
const TRIES: usize = 8;

pub struct Copies(Mutex<Held>);

struct Held {
    /// By stream and sequence number.
    records: HashMap<(u32, u32), Arc<Vec<u8>>>,
    bytes: u64,
    most_bytes: u64,
}

impl Copies {
    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether there is a copy.
    pub fn load(&self, block: &Block, records: &mut Vec<u8>) -> bool {
        let Some(copy) = self.held().records.get(&key(block)).cloned() else { return false };
        records.clone_from(&copy);
        true
    }

    /// Returns false if the block is gone.
    fn take(&self, blocks: &Blocks, file: &File, block: &Block) -> bool {
        let is_wanted = {
            let held = self.held();
            held.bytes < held.most_bytes && !held.records.contains_key(&key(block))
        };
        if is_wanted {
            let mut records = Vec::new();
            if blocks.load(file, block, &mut records).is_some() {
                return false;
            }
            let mut held = self.held();
            held.bytes += records.len() as u64;
            held.records.insert(key(block), records.into());
        }
        true
    }
}

fn key(block: &Block) -> (u32, u32) {
    (block.stream, block.sequence)
}

pub fn are_needed(process: &ProcessFile) -> bool {
    process.has_flag(FileHeader::KEEPS_NEWEST)
        && process.packed.is_none()
        && process.is_alive() != Some(false)
        && was_changed_within(&process.path, QUIET)
}

/// As [`Blocks::index`], for one of `process_count` processes.
pub fn index(process: &ProcessFile, file: &File, process_count: usize) -> io::Result<Blocks> {
    let attempt = || -> io::Result<(u64, Blocks)> {
        let mut blocks = Blocks::index(process.clone(), file)?;
        let most_bytes = MOST_BYTES / process_count as u64;
        let held = Held { records: HashMap::default(), bytes: 0, most_bytes };
        blocks.copies = Some(Copies(held.into()));
        let bytes = copy_oldest(&mut blocks, file);
        Ok((bytes, blocks))
    };
    // Buffers, and the ends of slots, take some of the file.
    let enough_bytes = file.metadata()?.len() / 4 * 3;
    let mut best = attempt()?;
    for _ in 1..TRIES {
        if best.0 >= enough_bytes {
            break;
        }
        best = std::cmp::max_by_key(best, attempt()?, |(bytes, _)| *bytes);
    }
    Ok(best.1)
}

/// Makes each stream begin after the blocks that have gone meanwhile, as if it had been opened that
/// much later. Returns the room that the rest take in the file, or 0 if a whole stream has gone.
fn copy_oldest(blocks: &mut Blocks, file: &File) -> u64 {
    let Some(copies) = &blocks.copies else { return 0 };
    let newest = blocks.streams.values().map(|stream| stream.newest);
    let has_newest = newest.filter(|block| !copies.take(blocks, file, block)).count() == 0;
    let mut all =
        Vec::from_iter(blocks.streams.values().flat_map(|it| blocks.history(file, it).all()));
    sort_by_age(&mut all);
    let mut last_gone = HashMap::default();
    for block in all.iter().take_while(|_| copies.held().bytes < BYTES_ON_OPENING) {
        if !copies.take(blocks, file, block) {
            last_gone.insert(block.stream, block.sequence);
        }
    }
    all.retain(|block| last_gone.get(&block.stream).is_none_or(|&gone| block.sequence > gone));
    for number in last_gone.into_keys() {
        let own = all.iter().filter(|block| block.stream == number).map(|it| (it.sequence, *it));
        let is_broken_off = blocks.streams[&number].is_broken_off;
        blocks
            .streams
            .extend(StreamIndex::listed(own.collect(), is_broken_off).map(|it| (number, it)));
    }
    let is_sound = has_newest && blocks.process.losses.is_empty();
    if is_sound { all.iter().map(|block| u64::from(block.size)).sum() } else { 0 }
}

/// Copies these too, if the process is one that needs it. A reading reports those that are gone.
pub fn add<'a>(blocks: &Blocks, file: &File, wanted: impl Iterator<Item = &'a Block>) {
    let Some(copies) = &blocks.copies else { return };
    let mut wanted = Vec::from_iter(wanted.copied());
    sort_by_age(&mut wanted);
    wanted.iter().for_each(|block| _ = copies.take(blocks, file, block));
}

/// Blocks are overwritten in the order in which they were sealed.
fn sort_by_age(blocks: &mut [Block]) {
    blocks.sort_by_key(|block| (block.is_buffer(), block.last_ns, block.first_ns));
}
