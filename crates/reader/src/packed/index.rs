//! The index at the end of a packed file.

use super::{HEADER_BYTES, MAGIC, MOST_INDEX_BYTES, MOST_RATIO, TRAILER_BYTES, VERSION, checksum};
use crate::blocks::{Block, StreamIndex, read_pod, read_records};
use crate::{Error, Loss, LossKind, ProcessFile};
use nvtxide_format::block::{BlockHeader, MAX_BLOCK};
use nvtxide_format::file::FileHeader;
use nvtxide_format::{Output, take, take_counted};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

const LOSS_KINDS: [LossKind; 3] = [LossKind::Stopped, LossKind::Overwritten, LossKind::Damaged];

pub struct Index {
    pub start_unix_ns: i64,
    /// What the export chose. The blocks also hold nameless calls from around it.
    pub window: [u64; 2],
    pub domains: Option<Vec<String>>,
    pub processes: Vec<ProcessFile>,
}

/// The blocks of one process.
#[derive(Default)]
pub struct PackedBlocks {
    /// That of the records.
    pub version: u32,
    /// Each with whether it is broken off. The blocks lie in the file in this order.
    pub streams: Vec<(bool, Vec<Block>)>,
}

impl PackedBlocks {
    pub fn streams(&self) -> Vec<StreamIndex> {
        let index = |(is_broken_off, blocks): &(bool, Vec<Block>)| {
            let by_sequence = blocks.iter().map(|block| (block.sequence, *block)).collect();
            StreamIndex::listed(by_sequence, *is_broken_off)
        };
        self.streams.iter().filter_map(index).collect()
    }
}

pub fn is_packed(start: &[u8]) -> bool {
    start.starts_with(&MAGIC)
}

impl Index {
    /// `None` for another kind of file.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        let failed = |cause| Error::Io { path: path.to_owned(), cause };
        let file = File::open(path).map_err(failed)?;
        if read_pod(&file, 0) != Some(MAGIC) {
            return Ok(None);
        }
        let length = file.metadata().map_err(failed)?.len();
        let (version, index) = (read_pod(&file, 8), Self::read_from(path, &file, length));
        let path = path.to_owned();
        match (version, index) {
            (Some(VERSION), Ok(index)) => Ok(Some(index)),
            (_, Ok(_)) => Err(Error::Packed { path, cause: "its header is damaged" }),
            (Some(version), Err(_)) if version > VERSION => Err(Error::Newer { path, version }),
            (_, Err(cause)) => Err(Error::Packed { path, cause }),
        }
    }

    fn read_from(path: &Path, file: &File, length: u64) -> Result<Self, &'static str> {
        const DAMAGED: &str = "its index is damaged";
        const TOO_LARGE: &str = "it claims to hold more than a file of its size can";
        let end = length.saturating_sub(TRAILER_BYTES);
        let trailer = read_pod::<[u64; 4]>(file, end).filter(|it| it[3].to_le_bytes() == MAGIC);
        let [packed_size, size, sum, _] = trailer.ok_or("it is cut off")?;
        let most_bytes = length.saturating_mul(MOST_RATIO);
        if packed_size.max(size) > MOST_INDEX_BYTES.min(most_bytes) {
            return Err(TOO_LARGE);
        }
        let (start, mut packed) = (end.checked_sub(packed_size).ok_or(DAMAGED)?, Vec::new());
        read_records(file, start, packed_size as u32, &mut packed).map_err(|_| DAMAGED)?;
        if checksum(&packed) != sum {
            return Err(DAMAGED);
        }
        let bytes = zstd::bulk::decompress(&packed, size as usize).map_err(|_| DAMAGED)?;
        let mut parser = Parser { path, input: &bytes, offset: HEADER_BYTES, count: 0 };
        let index = parser.index().filter(|_| parser.offset <= start).ok_or(DAMAGED)?;
        let is_too_large = |block: &Block| block.link.max(block.used.into()) > 2 * MAX_BLOCK as u64;
        if size + index.record_bytes() > most_bytes || index.blocks().any(is_too_large) {
            return Err(TOO_LARGE);
        }
        Ok(index)
    }

    fn blocks(&self) -> impl Iterator<Item = &Block> {
        let processes = self.processes.iter().filter_map(|process| process.packed.as_ref());
        processes.flat_map(|packed| &packed.streams).flat_map(|(_, blocks)| blocks)
    }

    fn record_bytes(&self) -> u64 {
        self.blocks().map(|block| u64::from(block.used)).sum()
    }

    /// Ends a file that has its header and blocks.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let bytes = self.encode();
        let size = bytes.len() as u64;
        if size > MOST_INDEX_BYTES {
            let cause = "the trace has too many processes or blocks for one packed file";
            return Err(io::Error::other(format!("{cause}: choose fewer ranks or less time")));
        }
        let packed = zstd::bulk::compress(&bytes, 0)?;
        let block_bytes: u64 = self.blocks().map(|block| block.link).sum();
        let length = HEADER_BYTES + block_bytes + packed.len() as u64 + TRAILER_BYTES;
        let padding = (size + self.record_bytes()).div_ceil(MOST_RATIO).saturating_sub(length);
        io::copy(&mut io::Read::take(io::repeat(0), padding), out)?;
        out.write_all(&packed)?;
        let trailer = [packed.len() as u64, size, checksum(&packed), u64::from_le_bytes(MAGIC)];
        out.write_all(bytemuck::bytes_of(&trailer))
    }

    fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.put(self.start_unix_ns).put(self.window).put(u8::from(self.domains.is_some()));
        put_list(&mut out, self.domains.as_deref().unwrap_or_default(), |out, it| {
            put_text(out, it)
        });
        put_list(&mut out, &self.processes, |out, process| {
            let packed = process.packed.clone().unwrap_or_default();
            out.put([process.version, packed.version]).put(*process.header);
            put_list(out, &process.losses, |out, loss| {
                out.put(LOSS_KINDS.iter().position(|&kind| kind == loss.kind).unwrap_or(0) as u8);
                put_text(out, &loss.detail);
            });
            put_list(out, &packed.streams, |out, (is_broken_off, blocks)| {
                out.put(u8::from(*is_broken_off));
                put_list(out, blocks, |out, block| _ = out.put(block.header));
            });
        });
        out
    }
}

fn put_list<T>(out: &mut Vec<u8>, items: &[T], put: impl Fn(&mut Vec<u8>, &T)) {
    out.put(items.len() as u32);
    items.iter().for_each(|item| put(out, item));
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    out.put(text.len() as u32).put_bytes(text.as_bytes());
}

struct Parser<'a> {
    path: &'a Path,
    input: &'a [u8],
    /// Of the next block.
    offset: u64,
    /// The items so far.
    count: usize,
}

impl Parser<'_> {
    fn index(&mut self) -> Option<Index> {
        let (start_unix_ns, window) = (take(&mut self.input)?, take(&mut self.input)?);
        let has_domains = take::<u8>(&mut self.input)? != 0;
        let domains = Some(self.list(Self::text)?).filter(|_| has_domains);
        Some(Index { start_unix_ns, window, domains, processes: self.list(Self::process)? })
    }

    fn process(&mut self) -> Option<ProcessFile> {
        let [version, records_version] = take(&mut self.input)?;
        let header = take::<FileHeader>(&mut self.input)?;
        // Its place in the index tells it from the others.
        let mut process = ProcessFile::new(self.path, version, header, self.count as u64);
        process.losses = self.list(|this| {
            let kind = *LOSS_KINDS.get(usize::from(take::<u8>(&mut this.input)?))?;
            Some(Loss { file: this.path.to_owned(), kind, detail: this.text()? })
        })?;
        let streams = self.list(Self::stream)?;
        process.packed = Some(Arc::new(PackedBlocks { version: records_version, streams }));
        Some(process)
    }

    fn stream(&mut self) -> Option<(bool, Vec<Block>)> {
        let is_broken_off = take::<u8>(&mut self.input)? != 0;
        let blocks = self.list(|this| {
            let block =
                Block { offset: this.offset, header: take::<BlockHeader>(&mut this.input)? };
            this.offset = this.offset.checked_add(block.link)?;
            Some(block)
        })?;
        let first = blocks.first()?.stream;
        blocks.iter().all(|block| block.stream == first).then_some((is_broken_off, blocks))
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..take::<u32>(&mut self.input)? {
            // An item may take far more room in memory than in the index.
            self.count += 1;
            if self.count > MOST_INDEX_BYTES as usize / BlockHeader::SIZE {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn text(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(take_counted(&mut self.input)?).into_owned())
    }
}
