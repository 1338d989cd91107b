//! Packing a trace.

use super::columns::Encoder;
use super::index::{Index, PackedBlocks};
use super::redact::{Redactor, Shown};
use super::{INCOMPLETE, MAGIC, VERSION, checksum};
use crate::blocks::{Block, Blocks};
use crate::emitter::Scope;
use crate::reading::{cores, on_threads};
use crate::segment::Outcome;
use crate::{Findings, Loss, ProcessFile, Trace};
use nvtxide_format::block::BlockHeader;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// So many blocks for each core are compressed, and then written.
const BLOCKS_PER_ROUND: usize = 128;

/// By process, stream and sequence number.
type Chosen = BTreeMap<(usize, u32, u32), Block>;

struct Compressed {
    header: BlockHeader,
    bytes: Vec<u8>,
    loss: Option<Loss>,
}

impl Trace {
    /// Writes the trace as one file, which [`Trace::open`] takes. `progress` is told of bytes.
    pub fn pack(&self, out: impl Write, progress: &(dyn Fn(u64) + Sync)) -> io::Result<Findings> {
        let mut out = BufWriter::new(out);
        out.write_all(&MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let mut chosen = self.blocks_to_pack()?;
        let is_whole =
            self.window_ns() == (0, u64::MAX) && !self.opened.selected_domains.contains(&false);
        let redactor = if is_whole { None } else { Some(self.read_part(&mut chosen)?) };
        let chosen = Vec::from_iter(chosen);
        let mut streams = BTreeMap::<usize, BTreeMap<u32, Vec<Block>>>::new();
        let mut outcome = Outcome::default();
        for round in chosen.chunks(BLOCKS_PER_ROUND * cores()) {
            let compressed = self.compress(round, redactor.as_ref())?;
            for (&((process, stream, _), _), block) in round.iter().zip(compressed) {
                out.write_all(&block.bytes)?;
                progress(block.header.used.into());
                outcome.losses.extend(block.loss);
                let blocks = streams.entry(process).or_default().entry(stream).or_default();
                blocks.push(Block { offset: 0, header: block.header });
            }
        }
        let processes = self.sources().map(|(process, source)| {
            described(&source.blocks, streams.remove(&process).unwrap_or_default())
        });
        let mut processes = Vec::from_iter(processes);
        if let Some(first) = processes.first_mut() {
            first.losses.extend(self.opened.empty_files.iter().map(with_file_name));
        }
        let Scope { from_ns, to_ns, .. } = self.view.scope;
        let (start_unix_ns, domains) = (self.opened.start_unix_ns, redactor.map(|it| it.domains()));
        Index { start_unix_ns, window: [from_ns, to_ns], domains, processes }.write(&mut out)?;
        out.flush()?;
        Ok(self.findings(vec![outcome]))
    }

    /// Those of the plan, and the ones that tell where each stream begins and ends.
    fn blocks_to_pack(&self) -> io::Result<Chosen> {
        let mut chosen = Chosen::new();
        let mut add = |process: usize, blocks: &[Block]| {
            chosen.extend(blocks.iter().map(|it| ((process, it.stream, it.sequence), *it)));
        };
        for part in &self.plan().parts {
            add(part.process, &part.blocks);
        }
        for (process, source) in self.sources() {
            let (blocks, file) = (&source.blocks, source.blocks.open()?);
            for stream in blocks.streams.values() {
                add(process, &[blocks.history(&file, stream).oldest(), stream.newest]);
            }
            if let Some(stream) = &blocks.definitions {
                add(process, &blocks.history(&file, stream).all());
            }
        }
        Ok(chosen)
    }

    /// Finds what the view shows, and adds the blocks in which its ranges end to `chosen`.
    fn read_part(&self, chosen: &mut Chosen) -> io::Result<Redactor<'_>> {
        let Ok((parts, outcomes)) = self.read_segments(Shown::default);
        let mut shown = Shown::default();
        parts.into_iter().for_each(|part| shown.merge(part));
        for Outcome { past_window, strays, .. } in outcomes {
            let keyed = |(process, it): (usize, Block)| ((process, it.stream, it.sequence), it);
            chosen.extend(past_window.into_iter().map(keyed));
            shown.domains.extend(strays.iter().map(|stray| stray.domain));
        }
        Redactor::new(self, shown)
    }

    /// Keeps the order.
    fn compress(
        &self,
        blocks: &[((usize, u32, u32), Block)],
        redactor: Option<&Redactor<'_>>,
    ) -> io::Result<Vec<Compressed>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let (mut encoder, mut records, mut done) = (Encoder::new()?, Vec::new(), Vec::new());
            while let position = next.fetch_add(1, Relaxed)
                && let Some(&((process, ..), block)) = blocks.get(position)
            {
                let source = &self.opened.sources[process].blocks;
                let loss = source.load(&source.open()?, &block, &mut records);
                if let Some(redactor) = redactor {
                    redactor.redact(process, &block, &mut records);
                }
                let bytes = encoder.encode(source.version(), &mut records)?;
                let header = BlockHeader {
                    used: records.len() as u32,
                    flags: block.flags | if loss.is_some() { INCOMPLETE } else { 0 },
                    last_ns: 0,
                    previous: 0,
                    link: bytes.len() as u64,
                    checksum: checksum(&bytes),
                    ..block.header
                };
                done.push((position, Compressed { header, bytes, loss }));
            }
            io::Result::Ok(done)
        };
        let mut all = Vec::new();
        for done in on_threads(cores(), work) {
            all.extend(done?);
        }
        all.sort_by_key(|(position, _)| *position);
        Ok(all.into_iter().map(|(_, block)| block).collect())
    }
}

/// A process as the index has it.
fn described(blocks: &Blocks, streams: BTreeMap<u32, Vec<Block>>) -> ProcessFile {
    let is_broken_off = |number| blocks.streams.get(&number).is_some_and(|it| it.is_broken_off);
    let streams = streams.into_iter().map(|(number, all)| (is_broken_off(number), all)).collect();
    let mut process = blocks.process.clone();
    process.packed = Some(Arc::new(PackedBlocks { version: blocks.version(), streams }));
    if blocks.process.packed.is_none() {
        process.losses = process.losses.iter().map(with_file_name).collect();
    }
    // It is aligned already, and will not grow, whether or not the process still runs.
    (process.header.clock_id, process.header.pid_space) = (0, 0);
    process
}

fn with_file_name(loss: &Loss) -> Loss {
    Loss { detail: loss.to_string(), ..loss.clone() }
}
