//! Writes one process's trace file from events that are already known, as `nvtxide import` does.
//! The recorder has a writer of its own, which must be fast and survive a kill.
#![forbid(unsafe_code)]

mod stream;
mod thread;

use bytemuck::Zeroable;
use nvtxide_format::block::{DEFINITIONS, MAX_BUFFER};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::file::{FileHeader, HEADER_SIZE, MAGIC, VERSION, padded};
use nvtxide_format::record::{MAX_DOMAINS, Record};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use stream::{Output, Stream};
use thread::ThreadState;

pub use nvtxide_format::label::{Label, Name};
pub use nvtxide_format::record::{DeferredKind, NEVER, Payload};
pub use thread::ThreadWriter;

#[derive(Clone, Copy, Debug, Default)]
pub struct ProcessInfo<'a> {
    pub pid: u32,
    pub rank: Option<u32>,
    pub host: &'a str,
    pub command: &'a str,
    /// One instant on the events' clock and on the wall clock. Only a deferred event may be earlier.
    pub start_ns: i64,
    pub start_unix_ns: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A block is sealed once its records have so many bytes.
    pub block_bytes: usize,
    /// A preamble restates so many pushes of each domain, and so many starts.
    pub restated: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadKey(usize);

/// An error of writing is kept for [`Writer::finish`].
pub struct Writer {
    /// Its checksum and its offsets are filled in at the end.
    pub header: FileHeader,
    pub limits: Limits,
    output: Output,
    definitions: Stream,
    domains: Vec<String>,
    threads: Vec<ThreadState>,
    serials: u32,
}

impl Writer {
    pub fn create(path: impl AsRef<Path>, process: &ProcessInfo<'_>) -> io::Result<Self> {
        let header = FileHeader {
            magic: MAGIC,
            version: VERSION,
            pid: process.pid,
            first_stream: 1,
            start_ns: process.start_ns,
            start_unix_ns: process.start_unix_ns,
            host: padded(process.host.as_bytes()),
            earliest_ns: process.start_ns,
            rank: process.rank.map_or(FileHeader::NO_RANK, u64::from),
            command: padded(process.command.as_bytes()),
            ..FileHeader::zeroed()
        };
        let mut file = File::create(path)?;
        file.write_all(&[0; HEADER_SIZE])?;
        Ok(Self {
            header,
            limits: Limits { block_bytes: MAX_BUFFER / 2, restated: 64 },
            output: Output::new(file),
            definitions: Stream::new(DEFINITIONS),
            domains: Vec::new(),
            threads: Vec::new(),
            serials: 0,
        })
    }

    /// The number of a named domain, for [`Label::domain`]. `None` if there are too many.
    pub fn domain(&mut self, name: &str) -> Option<u16> {
        if let Some(position) = self.domains.iter().position(|known| known == name) {
            return Some(position as u16 + 1);
        }
        let id = self.domains.len() + 1;
        if id >= MAX_DOMAINS {
            return None;
        }
        self.domains.push(name.to_owned());
        self.define(Definition {
            id: id as u64,
            ..Definition::new(Subject::Domain, name.as_bytes())
        });
        Some(id as u16)
    }

    pub fn name_category(&mut self, domain: u16, category: u32, name: &str) {
        let definition = Definition::new(Subject::Category, name.as_bytes());
        self.define(Definition { domain, key: category, ..definition });
    }

    pub fn define(&mut self, definition: Definition<'_>) {
        if self.definitions.records.len() >= self.limits.block_bytes {
            self.definitions.seal(0, &mut self.output);
        }
        Record::Definition(definition).encode(&mut self.definitions.records);
    }

    /// `name` may be empty.
    pub fn add_thread(&mut self, tid: u32, name: &str) -> ThreadKey {
        self.serials += 1;
        let stream = Stream::new(self.threads.len() as u32 + 1);
        self.threads.push(ThreadState::new(stream, self.serials, tid, name));
        ThreadKey(self.threads.len() - 1)
    }

    /// Ends a thread, and gives its key to a new one.
    pub fn replace_thread(&mut self, key: ThreadKey, ns: i64, tid: u32, name: &str) {
        self.serials += 1;
        let serial = self.serials;
        self.at(key, ns).hand_over(serial, tid, name);
    }

    /// For a thread's next call. Its times do not go back: an earlier one counts as the latest.
    pub fn at(&mut self, key: ThreadKey, ns: i64) -> ThreadWriter<'_> {
        let state = &mut self.threads[key.0];
        ThreadWriter::new(state, ns, self.limits, &mut self.output, &mut self.header.earliest_ns)
    }

    pub fn finish(self) -> io::Result<()> {
        let Self { mut header, mut output, definitions, threads, .. } = self;
        let streams = threads.into_iter().map(|thread| thread.stream);
        for stream in [definitions].into_iter().chain(streams) {
            if !stream.records.is_empty() {
                header.newest_buffer = stream.into_buffer(header.newest_buffer, &mut output);
            }
        }
        (header.allocated, header.length) = (output.length, output.length);
        header.checksum = header.expected_checksum();
        let mut file = output.finish()?;
        file.rewind()?;
        file.write_all(bytemuck::bytes_of(&header))
    }
}
