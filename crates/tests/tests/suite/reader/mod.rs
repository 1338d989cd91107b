//! The reader, on files that the tests write record by record.

pub mod blocks;
mod extremes;
mod packed;
mod round_trip;
mod verdicts;

use bytemuck::Zeroable;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::token::Token;
use nvtxide_format::v1::file::{
    BlockHeader, DEFINITIONS, FileHeader, MAGIC, SLOT_SIZE, VERSION, block_offset,
};
use nvtxide_format::v1::record::{self, Action, Blob, Clock, MAX_RECORD, NameRef, Note, Payload};
use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

/// One process's file. A tick is a nanosecond, and time 0 is that of the trace.
#[derive(Default)]
struct Forged {
    /// The records of each block, by stream.
    streams: BTreeMap<u32, Vec<Vec<u8>>>,
    rank: Option<u32>,
}

impl Forged {
    fn begin_block(&mut self, stream: u32, ns: u64) {
        self.streams.entry(stream).or_default().push(Vec::new());
        self.note(stream, Note::Thread { serial: stream, owner: stream, tid: stream, pthread: 0 });
        self.put(stream, |out| Clock { ns: ns as i64, rate: 1 << 32 }.encode(out));
    }

    fn append(&mut self, stream: u32, record: &[u8]) {
        let blocks = self.streams.entry(stream).or_default();
        match blocks.last_mut() {
            Some(last) if last.len() + record.len() <= BlockHeader::capacity(0) => {
                last.extend(record)
            }
            _ => blocks.push(record.to_vec()),
        }
    }

    fn put(&mut self, stream: u32, encode: impl FnOnce(&mut [u8; MAX_RECORD]) -> usize) {
        let mut record = [0; MAX_RECORD];
        let length = encode(&mut record);
        self.append(stream, &record[..length]);
    }

    fn note(&mut self, stream: u32, note: Note) {
        self.put(stream, |out| note.encode(out));
    }

    fn event(&mut self, stream: u32, event: record::Event) {
        self.put(stream, |out| event.encode(out));
    }

    fn blob(&mut self, stream: u32, kind: Blob, slot: u16, bytes: &[u8]) {
        let (parts, last) = bytes.split_at(bytes.len() - bytes.len() % 30_000);
        for (kind, part) in
            parts.chunks(30_000).map(|part| (Blob::Part, part)).chain([(kind, last)])
        {
            self.append(stream, &[&kind.head(slot, part.len()), part].concat());
        }
    }

    fn payload<'a>(&mut self, stream: u32, tokens: impl IntoIterator<Item = Token<'a>>) {
        let (mut bytes, mut head) = (Vec::new(), [0; Token::MAX_HEAD]);
        for token in tokens {
            let (length, text) = token.encode(&mut head);
            bytes.extend(head[..length].iter().chain(text));
        }
        self.blob(stream, Blob::Payload, 0, &bytes);
    }

    fn define(&mut self, subject: Subject, key: u32, id: u64, text: &[u8]) {
        let head = Definition { key, id, ..Definition::new(subject, text) }.head();
        self.blob(DEFINITIONS, Blob::Definition, 0, &[&head, text].concat());
    }

    /// Returns each block's stream and sequence number, by slot.
    fn write(&self, path: &Path) -> Vec<(u32, usize)> {
        let file = File::create(path).unwrap();
        let mut slots = Vec::new();
        let mut length = size_of::<FileHeader>() as u64;
        for (&stream, blocks) in &self.streams {
            for (sequence, records) in blocks.iter().enumerate() {
                let mut header = BlockHeader {
                    magic: BlockHeader::MAGIC,
                    stream,
                    extent: ((sequence << 32) + records.len()) as u64,
                    flags: BlockHeader::STARTS | BlockHeader::FOREIGN_ENDS,
                    ..BlockHeader::zeroed()
                };
                if sequence + 1 < blocks.len() {
                    header.checksum = header.checksum_of(records);
                }
                let offset = block_offset(slots.len() as u32);
                let block = [bytemuck::bytes_of(&header), records].concat();
                file.write_all_at(&block, offset).unwrap();
                length = offset + block.len() as u64;
                slots.push((stream, sequence));
            }
        }
        let mut header = FileHeader {
            magic: MAGIC,
            version: VERSION,
            pid: 77,
            rank: self.rank.unwrap_or(FileHeader::NO_RANK),
            length,
            opened_streams: self.streams.len() as u64,
            ..FileHeader::zeroed()
        };
        header.checksum = header.expected_checksum();
        file.write_all_at(bytemuck::bytes_of(&header), 0).unwrap();
        slots
    }
}

/// An event of the default domain.
fn after(delta: u32, action: Action, name: NameRef) -> record::Event {
    record::Event { delta, name, ..record::Event::new(action, 0) }
}
