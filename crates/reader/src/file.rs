//! One process's file: finding its blocks and loading them, while it may still be written.

use crate::{Error, Loss, LossKind, Unkept};
use bytemuck::{Pod, Zeroable};
use nvtxide_format::v1::file::{
    BlockHeader, DEFINITIONS, FileHeader, MAGIC, SLOT_SIZE, Stop, VERSION, block_offset,
};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Block {
    pub slot: u32,
    pub header: BlockHeader,
}

impl Block {
    pub fn is_live(&self) -> bool {
        self.header.checksum == 0
    }

    fn key(&self) -> (u32, u32) {
        (self.header.stream, self.header.sequence())
    }
}

pub struct ProcessFile {
    pub path: PathBuf,
    /// All zeros if it is damaged.
    pub header: FileHeader,
    /// The blocks of each stream, in order.
    pub streams: BTreeMap<u32, Vec<Block>>,
    pub losses: Vec<Loss>,
}

impl ProcessFile {
    /// Reads the header alone. `None` if the file is empty, or no regular one.
    pub fn open(path: &Path) -> Result<Option<Self>, Error> {
        let path = path.to_owned();
        let mut header = FileHeader::zeroed();
        let mut read = || {
            if !path.metadata()?.is_file() {
                return Ok(0);
            }
            // What is left of a header that was cut off may still say whose it is.
            let mut bytes = bytemuck::bytes_of_mut(&mut header);
            io::copy(&mut File::open(&path)?.take(bytes.len() as u64), &mut bytes)
        };
        match read() {
            Ok(0) => return Ok(None),
            Ok(_) => {}
            Err(cause) => return Err(Error::Io { path, cause }),
        }
        if header.magic == MAGIC && header.version > VERSION {
            return Err(Error::Newer { path, version: header.version });
        }
        let mut file = Self { path, header, streams: BTreeMap::new(), losses: Vec::new() };
        if header.magic != MAGIC || header.checksum != header.expected_checksum() {
            file.header = FileHeader::zeroed();
            file.lose(LossKind::Damaged, "the header is damaged, so the process is unknown".into());
        }
        Ok(Some(file))
    }

    pub fn has_header(&self) -> bool {
        self.header.magic == MAGIC
    }

    /// Lists the blocks as they are now, and what is missing among them.
    pub fn index(&mut self) -> io::Result<()> {
        let file = File::open(&self.path)?;
        let (mut blocks, mut unreadable) = scan(&file)?;
        // The definitions must be no older than any event.
        blocks.retain(|block| block.slot != 0);
        blocks.extend(block_in(&file, 0).ok().flatten());
        if self.has_moved_on(&file) {
            // Each stream ends with its live block as first seen. All before it is sealed by now.
            blocks.retain(Block::is_live);
            let ends = BTreeMap::from_iter(blocks.iter().map(Block::key));
            let is_older = |it: &Block| ends.get(&it.header.stream) > Some(&it.header.sequence());
            let sealed;
            (sealed, unreadable) = scan(&file)?;
            blocks.extend(sealed.into_iter().filter(|block| !block.is_live() && is_older(block)));
        }
        // A process that died while sealing a block left it twice, and the live one is whole.
        blocks.sort_by_key(|block| (block.key(), !block.is_live()));
        blocks.dedup_by_key(|block| block.key());
        let live = blocks.iter().filter(|block| block.is_live()).count() as u64;
        if let gone @ 1.. = self.header.opened_streams.saturating_sub(live) {
            self.lose(LossKind::Damaged, format!("streams whose newest block is missing: {gone}"));
        }
        for block in blocks {
            self.streams.entry(block.header.stream).or_default().push(block);
        }
        self.report(file.metadata()?.len(), unreadable);
        Ok(())
    }

    /// Reads a block's records into `records`. After a loss, they are whatever is still good.
    pub fn load(&self, file: &File, block: &Block, records: &mut Vec<u8>) -> Option<Loss> {
        let mut fault = read_block(file, block, records).err()?;
        if block.is_live() && matches!(fault, Fault::Replaced) {
            let blocks = scan(file).map(|(blocks, _)| blocks).unwrap_or_default();
            if let Some(sealed) = blocks.iter().find(|it| !it.is_live() && it.key() == block.key())
            {
                let result = read_block(file, sealed, records);
                records.truncate(block.header.used());
                fault = result.err()?;
            }
        }
        Some(match fault {
            _ if self.header.keeps_newest == 1 && self.has_moved_on(file) => {
                self.loss(LossKind::Overwritten, "events were overwritten while being read".into())
            }
            Fault::Replaced => self.damage(block, "has changed"),
            Fault::Short => self.damage(block, "is cut short"),
            Fault::Checksum => self.damage(block, "fails its checksum"),
            Fault::Io(error) => self.damage(block, &format!("cannot be read: {error}")),
        })
    }

    pub fn damage(&self, block: &Block, what: &str) -> Loss {
        self.loss(
            LossKind::Damaged,
            format!("the block at byte {} {what}", block_offset(block.slot)),
        )
    }

    pub fn loss(&self, kind: LossKind, detail: String) -> Loss {
        Loss { file: self.path.clone(), kind, detail }
    }

    pub fn unkept(&self) -> impl Iterator<Item = Unkept> {
        let counted = self.header.unkept.iter().filter(|entry| entry.count > 0);
        counted.map(|entry| Unkept { what: unpadded(&entry.what), count: entry.count })
    }

    fn has_moved_on(&self, file: &File) -> bool {
        let now = read_at::<FileHeader>(file, 0);
        self.has_header() && now.is_ok_and(|now| now.sealed_blocks != self.header.sealed_blocks)
    }

    fn lose(&mut self, kind: LossKind, detail: String) {
        self.losses.push(self.loss(kind, detail));
    }

    fn report(&mut self, length: u64, unreadable: usize) {
        if self.header.stop != 0 {
            let reason =
                Stop::from_code(self.header.stop as u8).map_or("no reason given", Stop::reason);
            let cause = match (self.header.stop >> 32) as i32 {
                0 => String::new(),
                errno => format!(": {}", io::Error::from_raw_os_error(errno)),
            };
            self.lose(LossKind::Stopped, format!("recording stopped early, as {reason}{cause}"));
        }
        if length < self.header.length {
            let whole = self.header.length;
            self.lose(
                LossKind::Damaged,
                format!("the file is cut off at byte {length} of {whole}"),
            );
        }
        if unreadable > 0 {
            self.lose(LossKind::Damaged, format!("blocks with a damaged header: {unreadable}"));
        }
        let (mut dropped, mut missing) = (0, 0);
        for (&stream, blocks) in &self.streams {
            let expected = blocks.last().map_or(0, |last| u64::from(last.header.sequence()) + 1);
            let may_drop = self.header.keeps_newest == 1 && stream != DEFINITIONS;
            *(if may_drop { &mut dropped } else { &mut missing }) += expected - blocks.len() as u64;
        }
        if dropped > 0 {
            let kib = dropped.saturating_mul(SLOT_SIZE as u64 >> 10);
            let detail = format!("the oldest {kib} KiB of events were dropped to keep the newest");
            self.lose(LossKind::Overwritten, detail);
        }
        if missing > 0 {
            self.lose(LossKind::Damaged, format!("blocks that are missing: {missing}"));
        }
    }
}

pub fn unpadded(text: &[u8]) -> String {
    String::from_utf8_lossy(text.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

enum Fault {
    /// The slot holds another block by now.
    Replaced,
    Short,
    Checksum,
    Io(io::Error),
}

fn read_block(mut file: &File, block: &Block, records: &mut Vec<u8>) -> Result<(), Fault> {
    let (offset, used) =
        (block_offset(block.slot) + size_of::<BlockHeader>() as u64, block.header.used());
    records.resize(used, 0);
    if let Err(error) = file.read_exact_at(records, offset) {
        records.clear();
        if error.kind() != io::ErrorKind::UnexpectedEof {
            return Err(Fault::Io(error));
        }
        let _ = file
            .seek(SeekFrom::Start(offset))
            .and_then(|_| file.take(used as u64).read_to_end(records));
        return Err(Fault::Short);
    }
    let fault = if block.is_live() {
        // Read after the records: they are good if the writer has not begun the next block.
        let now = block_in(file, block.slot).ok().flatten();
        now.is_none_or(|now| now.key() != block.key()).then_some(Fault::Replaced)
    } else {
        (block.header.checksum_of(records) != block.header.checksum).then_some(Fault::Checksum)
    };
    fault.map_or(Ok(()), |fault| {
        records.clear();
        Err(fault)
    })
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
    match rustix::fs::seek(file, rustix::fs::SeekFrom::Data(block_offset(slot + 1))) {
        Ok(data) => u32::try_from(data / SLOT_SIZE as u64).unwrap_or(u32::MAX).max(slot + 1) - 1,
        Err(rustix::io::Errno::NXIO) => u32::MAX,
        Err(_) => slot,
    }
}

/// `None` for a slot that was taken and not yet written.
fn block_in(file: &File, slot: u32) -> Result<Option<Block>, ()> {
    let read = || match read_at::<BlockHeader>(file, block_offset(slot)) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(BlockHeader::zeroed()),
        other => other.map_err(drop),
    };
    let mut header = read()?;
    // The kernel may copy a live block's extent in pieces while it changes.
    if header.magic == BlockHeader::MAGIC && header.checksum == 0 {
        for _ in 0..1000 {
            let earlier = std::mem::replace(&mut header, read()?);
            if earlier.sequence() == header.sequence() && earlier.used() <= header.used() {
                header = earlier;
                break;
            }
        }
    }
    match header.magic {
        BlockHeader::MAGIC if header.used() <= BlockHeader::capacity(slot) => {
            Ok(Some(Block { slot, header }))
        }
        [0, 0, 0, 0] => Ok(None),
        _ => Err(()),
    }
}

fn read_at<T: Pod>(file: &File, offset: u64) -> io::Result<T> {
    let mut value = T::zeroed();
    file.read_exact_at(bytemuck::bytes_of_mut(&mut value), offset).map(|()| value)
}
