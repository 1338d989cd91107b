//! Files from a fuzzer's bytes. They get valid checksums, so that every change reaches a decoder.

use nvtxide_format::block::{BlockHeader, TRAILER, skip_target};
use nvtxide_format::file::{ALIGNMENT, FileHeader, HEADER_SIZE, MAGIC, VERSION};
use nvtxide_format::v1::file as v1;
use nvtxide_format::{hash, take_counted};
use std::collections::HashMap;

pub fn zero_padded<T: bytemuck::Pod>(bytes: &[u8]) -> T {
    let mut value = T::zeroed();
    bytemuck::bytes_of_mut(&mut value).iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
    value
}

/// `input` is a process's file without its padding, of the version that its first block has.
pub fn process_file(input: &[u8]) -> Vec<u8> {
    let first = |magic| input.windows(4).position(|it| it == magic).unwrap_or(usize::MAX);
    let is_old = first(v1::BlockHeader::MAGIC) < first(BlockHeader::MAGIC);
    if is_old { version_1(input) } else { version_2(input) }
}

/// The header and the blocks. One runs up to the next magic, so records may grow and shrink freely.
fn pieces(input: &[u8], magic: [u8; 4]) -> (&[u8], Vec<&[u8]>) {
    let starts = (0..input.len()).filter(|&at| input[at..].starts_with(&magic));
    let edges = Vec::from_iter(starts.chain([input.len()]));
    (&input[..edges[0]], edges.windows(2).map(|edges| &input[edges[0]..edges[1]]).collect())
}

fn version_1(input: &[u8]) -> Vec<u8> {
    let (header, blocks) = pieces(input, v1::BlockHeader::MAGIC);
    let mut header = v1::FileHeader { magic: MAGIC, version: v1::VERSION, ..zero_padded(header) };
    header.checksum = header.expected_checksum();
    let mut file = bytemuck::bytes_of(&header).to_vec();
    for (slot, block) in (0..).zip(blocks).take(64) {
        let records = block.get(size_of::<v1::BlockHeader>()..).unwrap_or_default();
        let mut header: v1::BlockHeader = zero_padded(block);
        header.extent = u64::from(header.sequence()) << 32 | records.len() as u64;
        if header.checksum != 0 {
            header.checksum = header.checksum_of(records);
        }
        file.resize(v1::block_offset(slot) as usize, 0);
        file.extend([bytemuck::bytes_of(&header), records].concat());
    }
    file
}

/// Links are made to fit, but for one that is odd: that leads to the multiple of the alignment.
fn version_2(input: &[u8]) -> Vec<u8> {
    let (header, pieces) = pieces(input, BlockHeader::MAGIC);
    let mut blocks = Vec::from_iter(pieces.into_iter().map(|piece| {
        let records = piece.get(BlockHeader::SIZE..).unwrap_or_default();
        let header: BlockHeader = zero_padded(piece);
        (header, &records[..records.len().min(header.used as usize)])
    }));
    blocks.sort_by_key(|(header, _)| header.is_buffer());
    let (mut file, mut offsets, mut newest_buffer) = (vec![0; HEADER_SIZE], HashMap::new(), 0);
    for (mut header, records) in blocks {
        let size = (BlockHeader::SIZE + records.len() + TRAILER).next_multiple_of(ALIGNMENT);
        (header.used, header.size) = (records.len() as u32, size as u32);
        let offset_of = |sequence| offsets.get(&(header.stream, sequence)).copied().unwrap_or(0);
        let chosen = |given: u64, fitting| match given % 2 {
            0 => fitting,
            _ => (given / 2).wrapping_mul(ALIGNMENT as u64),
        };
        header.previous = chosen(header.previous, offset_of(header.sequence.wrapping_sub(1)));
        if header.is_buffer() {
            header.link = chosen(header.link, newest_buffer);
            newest_buffer = file.len() as u64;
        } else {
            header.link = chosen(header.link, offset_of(skip_target(header.sequence)));
            header.checksum = header.checksum_of(records);
            offsets.insert((header.stream, header.sequence), file.len() as u64);
        }
        let end = file.len() + size;
        file.extend([bytemuck::bytes_of(&header), records].concat());
        file.resize(end - TRAILER, 0);
        file.extend(header.sequence.to_le_bytes());
    }
    let mut header =
        FileHeader { magic: MAGIC, version: VERSION, newest_buffer, ..zero_padded(header) };
    header.checksum = header.expected_checksum();
    file[..size_of::<FileHeader>()].copy_from_slice(bytemuck::bytes_of(&header));
    file
}

/// Changes a packed file's first block and its index. Each 3 bytes of `edits` are a place and a byte.
pub fn edited_pack(packed: &[u8], edits: &[u8]) -> Vec<u8> {
    let (rest, trailer) = packed.split_at(packed.len() - 32);
    let [packed_size, size, _, magic]: [u64; 4] = zero_padded(trailer);
    let (blocks, index) = rest.split_at(rest.len() - packed_size as usize);
    let mut index = zstd::bulk::decompress(index, size as usize).unwrap();
    let mut after_first = &blocks[12..];
    (0..5).for_each(|_| _ = take_counted(&mut after_first));
    let (first, mut blocks) = (12..blocks.len() - after_first.len(), blocks.to_vec());
    let checksum = |bytes: &[u8]| hash(bytes, 0) | 1;

    let old = checksum(&blocks[first.clone()]).to_le_bytes();
    for edit in edits.chunks_exact(3) {
        let place = usize::from(u16::from_le_bytes([edit[0], edit[1]]));
        let bytes = if place % 4 == 0 { &mut blocks[first.clone()] } else { &mut index[..] };
        // From the end, where the index has its blocks.
        if let Some(at) = bytes.len().checked_sub(1 + place / 4 % bytes.len().max(1)) {
            bytes[at] = edit[2];
        }
    }
    if let Some(at) = index.windows(8).position(|it| it == old) {
        index[at..at + 8].copy_from_slice(&checksum(&blocks[first]).to_le_bytes());
    }
    let index = zstd::bulk::compress(&index, 1).unwrap();
    let trailer = [index.len() as u64, size, checksum(&index), magic];
    [&blocks, &index, bytemuck::bytes_of(&trailer)].concat()
}
