//! Reading one unit of work: a stream, or the streams of a process that end each other's ranges.

use crate::emitter::{Emitter, Memory};
use crate::stream::{Shared, Stream};
use crate::trace::{Inner, Part};
use crate::{Findings, Loss, LossKind, Visitor};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;

pub struct PartReader {
    file: io::Result<File>,
    next_block: usize,
    records: Vec<u8>,
    /// How many bytes at the end of `records` are still to be read.
    unread: usize,
    /// What is wrong with the block at hand.
    loss: Option<Loss>,
    memory: Memory,
    streams: BTreeMap<u32, Stream>,
    shared: Shared,
}

impl PartReader {
    pub fn new(trace: &Inner, part: &Part) -> Self {
        let source = &trace.sources[part.process].file;
        let shared = Shared::new(&part.blocks, !source.losses.is_empty());
        let file = File::open(&source.path);
        let (records, streams) = (Vec::new(), BTreeMap::new());
        Self {
            file,
            next_block: 0,
            records,
            unread: 0,
            loss: None,
            memory: Memory::new(trace),
            streams,
            shared,
        }
    }

    /// Reads up to one block, or else finishes the part and returns false.
    pub fn step<V: Visitor>(
        &mut self,
        trace: &Inner,
        part: &Part,
        visitor: &mut V,
        findings: &mut Findings,
    ) -> Result<bool, V::Error> {
        let (source, process) = (&trace.sources[part.process], &trace.processes[part.process]);
        let (definitions, memory) = (&source.definitions, &mut self.memory);
        let out = &mut Emitter { trace, process, definitions, memory, visitor };
        let (file, block) = match (&self.file, part.blocks.get(self.next_block)) {
            (Ok(file), Some(block)) => (file, block),
            (Ok(_), None) => {
                self.shared.finish(&mut self.streams, out)?;
                findings.strays.extend(std::mem::take(&mut self.memory.strays).into_values());
                return Ok(false);
            }
            (Err(error), _) => {
                findings
                    .losses
                    .push(source.file.loss(LossKind::Damaged, format!("cannot be read: {error}")));
                return Ok(false);
            }
        };
        let stream = self
            .streams
            .entry(block.header.stream)
            .or_insert_with(|| Stream::new(part.process, source.shift_ns));
        if self.unread == 0 {
            self.loss = source.file.load(file, block, &mut self.records);
            self.unread = self.records.len();
            stream.begin_block(block, out)?;
        }
        let records = &self.records[self.records.len() - self.unread..];
        self.unread = stream.read(records, &mut self.shared, out)?.unwrap_or_else(|| {
            self.loss.get_or_insert_with(|| source.file.damage(block, "holds a damaged record"));
            0
        });
        if self.unread > 0 {
            return Ok(true);
        }
        self.next_block += 1;
        let mut loss = self.loss.take();
        stream.end_block(block, loss.is_none(), &mut self.shared);
        if std::mem::take(&mut stream.has_lost_payload) {
            let what = "holds a payload that is damaged or too large";
            loss.get_or_insert_with(|| source.file.damage(block, what));
        }
        findings.losses.extend(loss);
        out.visitor.progress(block.header.used() as u64);
        Ok(true)
    }
}
