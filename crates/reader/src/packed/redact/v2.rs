//! Version 2, in which every record must keep its place, since preambles refer to pushes by it.

use super::Shown;
use crate::blocks::Block;
use crate::emitter::event_id;
use foldhash::HashSet;
use nvtxide_format::label::{Label, Name};
use nvtxide_format::record::{Deferred, DeferredKind, HEAD, Payload, Record, head};
use std::ops::Range;

/// What is to become zeros, by its place among a block's records.
enum Blank {
    Number(Range<usize>),
    /// With its domain.
    Label(Range<usize>, u16),
    Record(Range<usize>),
    /// It becomes a plain sample, so that the later changes take their levels from their own sums.
    Change(Range<usize>, Deferred),
    /// All that follows a damaged record.
    Rest(usize),
}

/// `first_block` is the number that block 0 of the stream has in the trace.
pub fn blank(shown: &Shown, process: usize, first_block: u64, block: &Block, records: &mut [u8]) {
    let has_record_at = |sequence: u32, offset: usize| {
        shown.has_record(event_id(first_block.wrapping_add(sequence.into()), offset))
    };
    let (mut blanks, mut labels, mut used_labels) = (Vec::new(), Vec::new(), HashSet::default());
    let (mut payload, mut amend, mut next_range) = (None, None, 0u64);
    let mut input = &*records;
    loop {
        let start = records.len() - input.len();
        let Some(record) = Record::decode(&mut input) else {
            blanks.push(Blank::Rest(start));
            break;
        };
        let place = start..records.len() - input.len();
        let mut call = |label: Option<u16>, is_shown: bool| {
            used_labels.extend(label.filter(|_| is_shown).map(usize::from));
            blanks.extend(payload.take().filter(|_| !is_shown));
        };
        match record {
            Record::Push { label, .. }
            | Record::Mark { label, .. }
            | Record::Sample { label, .. } => {
                call(Some(label), has_record_at(block.sequence, start))
            }
            Record::Deferred(event)
                if event.kind == DeferredKind::Change && !has_record_at(block.sequence, start) =>
            {
                call(None, false);
                blanks.push(Blank::Change(place, event));
            }
            Record::Deferred(event) => {
                call(Some(event.label), has_record_at(block.sequence, start))
            }
            Record::Pop { .. } | Record::End { .. } | Record::EndById { .. } => {
                call(amend.take(), has_record_at(block.sequence, start));
            }
            Record::Start { label, .. } => {
                call(Some(label), shown.has_range(process, next_range));
                next_range = next_range.wrapping_add(1);
            }
            Record::OpenStart(it) => call(Some(it.label), shown.has_range(process, it.id)),
            Record::OpenPush(it) => {
                let (sequence, offset) = ((it.position >> 32) as u32, it.position as u32);
                call(Some(it.label), has_record_at(sequence, offset as usize));
            }
            Record::Payload(Payload::Number(_)) => {
                blanks.extend(payload.replace(Blank::Number(place)))
            }
            Record::Payload(_) => blanks.extend(payload.replace(Blank::Record(place))),
            Record::Label(label) => labels.push(Blank::Label(place, label.domain)),
            Record::Amend { label } => amend = Some(label),
            Record::NextRange(id) => next_range = id,
            Record::Definition(_) | Record::Unknown => blanks.push(Blank::Record(place)),
            Record::Time(_) | Record::Thread(_) | Record::Epoch { .. } | Record::Depth { .. } => {}
        }
    }
    let unused = labels.into_iter().enumerate().filter(|(number, _)| !used_labels.contains(number));
    for blank in blanks.into_iter().chain(payload).chain(unused.map(|(_, label)| label)) {
        match blank {
            Blank::Number(place) => records[place][1..].fill(0),
            Blank::Label(place, domain) => {
                overwrite(&mut records[place], Record::Label(Label::new(domain, Name::None)));
            }
            Blank::Change(place, event) => {
                let sample = Deferred { kind: DeferredKind::Sample, ..event };
                overwrite(&mut records[place], Record::Deferred(sample));
            }
            Blank::Record(place) => overwrite(&mut records[place], Record::Unknown),
            Blank::Rest(start) => records[start..].fill(0),
        }
    }
}

/// Gives a record with a length the tag and the body of `new`, which is no longer, and then zeros.
fn overwrite(record: &mut [u8], new: Record<'_>) {
    let mut bytes = Vec::new();
    new.encode(&mut bytes);
    bytes.resize(record.len(), 0);
    let head = head(bytes[0], (record.len() - HEAD) as u32);
    bytes[..HEAD].copy_from_slice(&head.to_le_bytes());
    record.copy_from_slice(&bytes);
}
