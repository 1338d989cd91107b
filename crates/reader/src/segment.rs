//! Reading one segment: a stretch of a stream, or the streams that end each other's ranges.

use crate::blocks::Block;
use crate::decoder::{Damaged, Decoder, Input};
use crate::emitter::{Emitter, Memory};
use crate::overlapping::{self, Overlapping};
use crate::plan::{Part, Stretch};
use crate::stream::Stream;
use crate::{Loss, Stray, Thread, Trace, Visitor, deferred};
use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io;

/// What a segment has found besides events.
#[derive(Default)]
pub struct Outcome {
    pub strays: Vec<Stray>,
    pub losses: Vec<Loss>,
    /// The last thread of each stream that was read to its end, with the time of its last call.
    pub threads: Vec<(Thread, u64)>,
    /// The blocks that were read besides those of the plan, each with its process.
    pub past_window: Vec<(usize, Block)>,
}

pub struct SegmentReader {
    memory: Memory,
    file: io::Result<File>,
    walk: Walk,
}

/// The way through a segment's blocks.
struct Walk {
    stretch: Stretch,
    /// The blocks that are still to be read.
    queue: VecDeque<Block>,
    /// Whether those lie past the window, and are read only for the ends of its ranges.
    is_past_window: bool,
    /// Whether the ranges that are open at first have begun in the segment before.
    must_resume: bool,
    last_block: Option<Block>,
    records: Vec<u8>,
    current: Option<Current>,
    streams: BTreeMap<u32, StreamReader>,
    outcome: Outcome,
}

/// The block at hand.
struct Current {
    block: Block,
    /// Of the next record.
    offset: usize,
    loss: Option<Loss>,
}

struct StreamReader {
    decoder: Decoder,
    stream: Stream,
    /// That of the block which continues what has been read. `None` at first, and after damage.
    next_sequence: Option<u32>,
}

impl SegmentReader {
    pub fn new(trace: &Trace, stretch: Stretch) -> Self {
        let part = &trace.plan().parts[stretch.part];
        let blocks = &trace.opened.sources[part.process].blocks;
        let has_loss =
            !blocks.process.losses.is_empty() || trace.plan().losses.contains_key(&part.process);
        let queue = VecDeque::from_iter(part.blocks[stretch.blocks.clone()].iter().copied());
        let overlapping = Overlapping::new(queue.iter().map(|block| block.stream), has_loss);
        let walk = Walk {
            must_resume: stretch.blocks.start > 0,
            stretch,
            queue,
            is_past_window: false,
            last_block: None,
            records: Vec::new(),
            current: None,
            streams: BTreeMap::new(),
            outcome: Outcome::default(),
        };
        Self { memory: Memory::new(&trace.opened, overlapping), file: blocks.open(), walk }
    }

    /// Reads up to one block. Returns false once the segment is finished.
    pub fn step<V: Visitor>(&mut self, trace: &Trace, visitor: &mut V) -> Result<bool, V::Error> {
        let part = &trace.plan().parts[self.walk.stretch.part];
        let source = &trace.opened.sources[part.process];
        let file = match &self.file {
            Ok(file) => file,
            Err(error) => {
                self.walk.outcome.losses.push(source.blocks.unreadable(error));
                return Ok(false);
            }
        };
        let out = &mut Emitter {
            trace: &trace.opened,
            source,
            process: &trace.processes()[part.process],
            scope: trace.view.scope,
            takes: part.takes,
            is_catching_up: false,
            memory: &mut self.memory,
            visitor,
        };
        self.walk.step(trace, part, file, out)
    }

    pub fn into_outcome(self) -> Outcome {
        Outcome { strays: self.memory.strays.into_values().collect(), ..self.walk.outcome }
    }
}

impl Walk {
    fn step<V: Visitor>(
        &mut self,
        trace: &Trace,
        part: &Part,
        file: &File,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        if let Some(current) = self.current.take() {
            self.read(trace, current, out)?;
        } else if let Some(block) = self.queue.pop_front() {
            let current = self.enter(trace, block, file, out)?;
            self.read(trace, current, out)?;
        } else {
            return self.end(trace, part, file, out);
        }
        Ok(true)
    }

    /// Loads a block and reads its preamble. If that is lost, no records are left to read.
    fn enter<V: Visitor>(
        &mut self,
        trace: &Trace,
        block: Block,
        file: &File,
        out: &mut Emitter<'_, V>,
    ) -> Result<Current, V::Error> {
        let (process, blocks) = (out.process.index, &out.source.blocks);
        self.last_block = Some(block);
        let mut loss = blocks.load(file, &block, &mut self.records);
        let reader = self.streams.entry(block.stream).or_insert_with(|| {
            let kept_since_ns = trace.plan().kept_since_ns.get(&(process, block.stream));
            let first_block = out.source.first_blocks[&block.stream];
            let stream =
                Stream::new(process, block.stream, first_block, *kept_since_ns.unwrap_or(&0));
            StreamReader { decoder: Decoder::new(blocks), stream, next_sequence: None }
        });
        let mut offset = block.preamble as usize;
        let begun = match self.records.get(..offset).filter(|_| !self.records.is_empty()) {
            Some(preamble) => {
                let StreamReader { decoder, stream, next_sequence } = reader;
                let continues = *next_sequence == Some(block.sequence);
                let input = Input::new(preamble, 0, number(stream, &block));
                out.is_catching_up = trace.view.old_bytes(process, &block) > 0;
                decoder.begin_block(&block, input, continues, stream, out)?
            }
            None if block.used == 0 => Ok(()),
            None => Err(Damaged),
        };
        out.is_catching_up = false;
        if begun.is_err() {
            loss.get_or_insert_with(|| blocks.damage(&block, "holds a damaged record"));
            self.records.clear();
            offset = 0;
        } else if std::mem::take(&mut self.must_resume) {
            reader.stream.announce(out, V::resume)?;
        }
        Ok(Current { block, offset: offset.min(self.records.len()), loss })
    }

    /// Reads on in the block at hand, and keeps it if the visitor is full before its end.
    fn read<V: Visitor>(
        &mut self,
        trace: &Trace,
        Current { block, mut offset, mut loss }: Current,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let blocks = &out.source.blocks;
        let Some(reader) = self.streams.get_mut(&block.stream) else { return Ok(()) };
        let old_bytes = trace.view.old_bytes(out.process.index, &block).min(self.records.len());
        out.is_catching_up = offset < old_bytes;
        let end = if out.is_catching_up { old_bytes } else { self.records.len() };
        let mut input = Input::new(&self.records[..end], offset, number(&reader.stream, &block));
        offset = match reader.decoder.read(&mut input, &mut reader.stream, out)? {
            Ok(()) => input.offset(),
            Err(Damaged) => {
                loss.get_or_insert_with(|| blocks.damage(&block, "holds a damaged record"));
                self.records.len()
            }
        };
        if offset < self.records.len() {
            self.current = Some(Current { block, offset, loss });
            return Ok(());
        }

        reader.next_sequence = Some(block.sequence.wrapping_add(1)).filter(|_| loss.is_none());
        let overlapping = &mut out.memory.overlapping;
        overlapping.has_loss |= loss.is_some();
        overlapping.next_ranges.insert(block.stream, reader.stream.next_range);
        if reader.decoder.take_lost_payload() {
            let what = "holds a payload that is damaged or too large";
            loss.get_or_insert_with(|| blocks.damage(&block, what));
        }
        self.outcome.losses.extend(loss);
        if !self.is_past_window {
            out.visitor.progress(block.used.into());
        }
        Ok(())
    }

    /// Deals with the ranges that are still open. Returns whether that takes further blocks.
    fn end<V: Visitor>(
        &mut self,
        trace: &Trace,
        part: &Part,
        file: &File,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        // With no sound block of its own, the segment before has looked past this one.
        if self.must_resume {
            return Ok(false);
        }
        if part.takes.nested && out.source.blocks.have_preambles() {
            if !self.is_past_window && self.hand_over(trace, part, file, out)? {
                return Ok(false);
            }
            if let Some(is_needed) = self.look_past_window(file, out) {
                return Ok(is_needed);
            }
        }
        self.finish(out).map(|()| false)
    }

    /// Leaves the open ranges to the next segment, if there is one with a sound block. Reading that
    /// block's preamble settles the ranges that do not get there.
    fn hand_over<V: Visitor>(
        &mut self,
        trace: &Trace,
        part: &Part,
        file: &File,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        for &block in &part.blocks[self.stretch.blocks.end..] {
            self.enter(trace, block, file, out)?;
            let Some(reader) = self.streams.get_mut(&block.stream) else { continue };
            if !self.records.is_empty() {
                return reader.stream.announce(out, V::begin).map(|()| true);
            }
            reader.next_sequence = None;
        }
        Ok(false)
    }

    /// Queues the next block in which a range of the window closes, and returns whether there is
    /// one. `None` at the end of the stream.
    fn look_past_window<V: Visitor>(&mut self, file: &File, out: &Emitter<'_, V>) -> Option<bool> {
        let (source, last) = (out.source, self.last_block?);
        let history = source.blocks.history(file, &source.blocks.streams[&last.stream]);
        let next = history.after(&last)?;
        let sought = self.streams.get(&last.stream)?.stream.sought(out);
        if sought.is_empty() {
            return Some(false);
        }
        let closing = history.last_where(next, |block| {
            source.blocks.load_preamble(file, block, &mut self.records);
            sought.are_all_in(&self.records, |ns| source.trace_time(ns))
        });
        self.queue.extend(history.between(&history.unabridged(closing, next.sequence), &closing));
        self.outcome.past_window.extend(self.queue.iter().map(|&it| (out.process.index, it)));
        self.is_past_window = true;
        Some(true)
    }

    /// At the end of the streams, shows the open ranges as never closed.
    fn finish<V: Visitor>(&mut self, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
        let blocks = &out.source.blocks;
        let has_stopped = blocks.process.header.stop != 0;
        let (mut may_lack_ends, mut last_epoch) = (has_stopped, 0);
        for (number, StreamReader { stream, next_sequence, .. }) in &mut self.streams {
            let is_broken_off = next_sequence.is_none() || blocks.streams[number].is_broken_off;
            stream.abandon(has_stopped || is_broken_off, out)?;
            may_lack_ends |= is_broken_off;
            last_epoch = last_epoch.max(stream.epoch);
            if stream.has_thread() && out.takes.nested {
                self.outcome.threads.push((Thread::clone(&stream.thread), stream.now_ns));
            }
        }
        overlapping::abandon(
            |_, start| Some(may_lack_ends || start.call.epoch != last_epoch),
            out,
        )?;
        deferred::finish(out)?;
        overlapping::finish(out)
    }
}

/// A block's number in the trace.
fn number(stream: &Stream, block: &Block) -> u64 {
    stream.first_block.wrapping_add(block.sequence.into())
}
