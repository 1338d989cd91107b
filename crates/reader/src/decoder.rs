//! The one door to the records of every version.

use crate::blocks::{Block, Blocks};
use crate::emitter::{Emitter, event_id};
use crate::stream::Stream;
use crate::{Visitor, v1, v2};
use nvtxide_format::definition::Definition;

/// A record makes no sense, and the rest of its block is lost.
pub struct Damaged;

/// A stretch of a block's records.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub rest: &'a [u8],
    /// The offset in the block at which `rest` ends.
    end: usize,
    /// The block's number in the trace.
    block: u64,
}

impl<'a> Input<'a> {
    pub fn new(records: &'a [u8], start: usize, block: u64) -> Self {
        Self { rest: &records[start..], end: records.len(), block }
    }

    #[inline(always)]
    pub fn has_more(&self) -> bool {
        !self.rest.is_empty()
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// For an event whose record comes next.
    #[inline(always)]
    pub fn event_id(&self) -> u64 {
        event_id(self.block, self.offset())
    }
}

/// What one stream's records need of those before them.
pub enum Decoder {
    V1(v1::decoder::Decoder),
    V2(v2::decoder::Decoder),
}

impl Decoder {
    pub fn new(blocks: &Blocks) -> Self {
        match blocks.have_preambles() {
            true => Self::V2(Default::default()),
            false => Self::V1(Default::default()),
        }
    }

    /// Begins a block, of which `preamble` is the start. Unless it `continues` the block that was
    /// read last, the stream's state is set up anew.
    pub fn begin_block<V: Visitor>(
        &mut self,
        block: &Block,
        mut preamble: Input<'_>,
        continues: bool,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<Result<(), Damaged>, V::Error> {
        match self {
            Self::V1(_) if continues => Ok(Ok(())),
            Self::V1(decoder) => decoder.restart(block, stream, out).map(Ok),
            Self::V2(decoder) => decoder.begin_block(block, &mut preamble, continues, stream, out),
        }
    }

    /// Reads until the input ends or the visitor is full, but at least one record.
    pub fn read<V: Visitor>(
        &mut self,
        input: &mut Input<'_>,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<Result<(), Damaged>, V::Error> {
        match self {
            Self::V1(decoder) => decoder.read(input, stream, out),
            Self::V2(decoder) => decoder.read(input, stream, out),
        }
    }

    /// Whether a payload has been left out since this was last asked.
    pub fn take_lost_payload(&mut self) -> bool {
        std::mem::take(match self {
            Self::V1(decoder) => &mut decoder.has_lost_payload,
            Self::V2(decoder) => &mut decoder.labels.has_lost_payload,
        })
    }

    /// Reads a block of the stream of definitions. Returns false if any record is damaged.
    pub fn definitions(&mut self, records: &[u8], define: impl FnMut(Definition<'_>)) -> bool {
        match self {
            Self::V1(decoder) => decoder.definitions(records, define),
            Self::V2(_) => v2::decoder::definitions(records, define),
        }
    }
}
