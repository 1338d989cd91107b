//! Turning records into calls on a stream.

use super::batch::Batcher;
use super::labels::Labels;
use crate::blocks::Block;
use crate::decoder::{Damaged, Input};
use crate::emitter::{Call, Emitter, Ending, event_id};
use crate::nesting::Restated;
use crate::stream::{Restatement, Stream};
use crate::{Visitor, deferred};
use nvtxide_format::block::flag;
use nvtxide_format::definition::Definition;
use nvtxide_format::record::{NO_LABEL, OpenPush, OpenStart, Payload, Record, tag};
use nvtxide_format::take;

#[derive(Default)]
pub struct Decoder {
    pub labels: Labels,
    batcher: Batcher,
    /// The latest `Time`, on the trace's axis.
    base_ns: i64,
    /// Whether the stream's state comes from a preamble that left something out.
    is_unsure: bool,
}

/// Returns false at a damaged record.
pub fn definitions(mut records: &[u8], mut define: impl FnMut(Definition<'_>)) -> bool {
    while !records.is_empty() {
        match Record::decode(&mut records) {
            Some(Record::Definition(definition)) => define(definition),
            Some(_) => {}
            None => return false,
        }
    }
    true
}

impl Decoder {
    /// `input` is the preamble. The ranges that it restates are news only after a gap.
    pub fn begin_block<V: Visitor>(
        &mut self,
        block: &Block,
        input: &mut Input<'_>,
        continues: bool,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<Result<(), Damaged>, V::Error> {
        let is_abridged = block.has(flag::ABRIDGED);
        let is_wanted = !continues || (self.is_unsure && !is_abridged);
        let first_unseen = stream.next_range;
        self.labels.clear();
        let mut restatement = Restatement::default();
        let mut payload = None;
        while input.has_more() {
            let id = input.event_id();
            match Record::decode(&mut input.rest) {
                None => return Ok(Err(Damaged)),
                Some(Record::Payload(next)) => payload = Some(next).filter(|_| is_wanted),
                Some(Record::OpenPush(push)) if is_wanted => {
                    restatement.pushes.push(self.open_push(push, payload.take(), stream, out));
                }
                Some(Record::OpenStart(start)) if is_wanted => {
                    let call = self.open_start(start, payload.take(), id, stream, out);
                    restatement.starts.push((start.id, call));
                }
                Some(Record::Depth { domain, depth, since_ns }) => {
                    restatement.depths.push((domain, depth, out.source.trace_time(since_ns)));
                }
                Some(other) => self.note(other, stream, out)?,
            }
        }
        stream.now_ns = stream.now_ns.max(self.time(0));
        if is_wanted {
            self.is_unsure = is_abridged;
            stream.restate(restatement, first_unseen, out)?;
        }
        Ok(Ok(()))
    }

    fn open_push<V: Visitor>(
        &mut self,
        OpenPush { domain, label, depth, start_ns, children_ns, is_cut, position }: OpenPush,
        payload: Option<Payload<'_>>,
        stream: &Stream,
        out: &Emitter<'_, V>,
    ) -> Restated {
        let block = stream.first_block.wrapping_add(position >> 32);
        let id = event_id(block, position as u32 as usize);
        let call = Call {
            payload: self.labels.value(payload, label, out),
            label: self.labels.get(label).cloned().unwrap_or_else(|| out.unknown_label(domain)),
            ..stream.earlier_call(start_ns, is_cut, id, out)
        };
        Restated { domain, depth, children_ns, is_recorded: label != NO_LABEL, call }
    }

    fn open_start<V: Visitor>(
        &mut self,
        OpenStart { label, start_ns, is_cut, .. }: OpenStart,
        payload: Option<Payload<'_>>,
        id: u64,
        stream: &Stream,
        out: &Emitter<'_, V>,
    ) -> Call {
        let mut call = stream.earlier_call(start_ns, is_cut || label == NO_LABEL, id, out);
        call.payload = self.labels.value(payload, label, out);
        if let Some(label) = self.labels.get(label) {
            call.label = label.clone();
        }
        call
    }

    /// Reads until the input ends or the visitor is full.
    pub fn read<V: Visitor>(
        &mut self,
        input: &mut Input<'_>,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<Result<(), Damaged>, V::Error> {
        while input.has_more() {
            if input.rest[0] == tag::LABEL {
                let Some(rest) = self.labels.take(input.rest, out) else { return Ok(Err(Damaged)) };
                input.rest = rest;
                continue;
            }
            let start = input.offset();
            let is_pop = matches!(input.rest[0], tag::POP | tag::POP_IN_DOMAIN);
            if V::BATCHES
                && out.takes.nested
                && !is_pop
                && (0..i64::MAX / 2).contains(&self.base_ns)
            {
                self.batcher.read(input, &mut self.labels, self.base_ns as u64, stream, out)?;
            } else if out.takes.nested && (is_pop || input.rest[0] == tag::PUSH) {
                self.read_plain(input, stream, out)?;
            }
            if input.offset() == start
                && let Err(damaged) = self.read_one_event(input, stream, out)?
            {
                return Ok(Err(damaged));
            }
            if out.visitor.is_full() {
                break;
            }
        }
        Ok(Ok(()))
    }

    /// Reads for as long as there are only labels, and pushes and pops with no payload, which most
    /// records are.
    #[inline(never)]
    fn read_plain<V: Visitor>(
        &mut self,
        input: &mut Input<'_>,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let (mut at, wanted) = (*input, out.wanted_times(&stream.thread));
        while let Some((&head, mut rest)) = at.rest.split_first_chunk() {
            let head = u32::from_le_bytes(head);
            let ns = self.time(head >> 8);
            let is_done = if head as u8 == tag::PUSH && !V::BATCHES {
                let label = take(&mut rest).and_then(|number| self.labels.get(number));
                let Some(label) = label else { break };
                stream.push_plain(label, ns, at.event_id(), &wanted, out)?
            } else if head as u8 == tag::LABEL {
                let Some(after) = self.labels.take(at.rest, out) else { break };
                rest = after;
                true
            } else {
                let domain = match head as u8 {
                    tag::POP => Some(0),
                    tag::POP_IN_DOMAIN => take(&mut rest),
                    _ => None,
                };
                let Some(domain) = domain else { break };
                stream.pop_plain(domain, ns, out)?
            };
            if !is_done {
                break;
            }
            at.rest = rest;
            if out.visitor.is_full() {
                break;
            }
        }
        *input = at;
        Ok(())
    }

    /// Reads up to and with the next event.
    fn read_one_event<V: Visitor>(
        &mut self,
        input: &mut Input<'_>,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<Result<(), Damaged>, V::Error> {
        let (mut payload, mut amend) = (None, NO_LABEL);
        while input.has_more() {
            let id = input.event_id();
            let Some(record) = Record::decode(&mut input.rest) else { return Ok(Err(Damaged)) };
            let (number, ns) = match record {
                Record::Push { label, offset }
                | Record::Mark { label, offset }
                | Record::Sample { label, offset }
                | Record::Start { label, offset } => (label, self.time(offset)),
                Record::Deferred(it) => (it.label, self.time(0)),
                Record::Pop { offset, .. }
                | Record::End { offset, .. }
                | Record::EndById { offset, .. } => {
                    let label = self.labels.get(amend).cloned();
                    let payload = self.labels.value(payload, amend, out);
                    let ending = Ending { label, payload, ..stream.ending(self.time(offset), id) };
                    return close(record, ending, stream, out).map(Ok);
                }
                Record::Payload(next) => {
                    payload = Some(next);
                    continue;
                }
                Record::Amend { label } => {
                    amend = label;
                    continue;
                }
                other => {
                    self.note(other, stream, out)?;
                    continue;
                }
            };
            let Some(label) = self.labels.get(number).cloned() else { return Ok(Err(Damaged)) };
            let payload = self.labels.value(payload, number, out);
            let call = Call { label, payload, ns, epoch: stream.epoch, id };
            return open(record, call, stream, out).map(Ok);
        }
        Ok(Ok(()))
    }

    /// Takes in a record that is no event.
    #[inline(always)]
    fn note<V: Visitor>(
        &mut self,
        record: Record<'_>,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        match record {
            Record::Label(label) => self.labels.add(&label, out),
            Record::Time(ns) => self.base_ns = ns.wrapping_add(out.source.shift_ns),
            Record::Thread(thread) => {
                let definitions = &out.source.definitions;
                let name = definitions.thread_name(thread.owner, thread.tid, thread.name);
                stream.set_thread(thread.serial, thread.tid, name, out)?;
            }
            Record::Epoch { epoch, since_ns } => {
                stream.set_epoch(epoch, out.source.trace_time(since_ns));
            }
            Record::NextRange(id) => stream.next_range = id,
            Record::Depth { domain, depth, since_ns } if out.takes.nested => {
                stream.deepen(domain, depth, out.source.trace_time(since_ns), out);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn time(&self, offset: u32) -> u64 {
        self.base_ns.wrapping_add(offset.into()).max(0) as u64
    }
}

/// `record` is a push, a start, or an event that stands alone.
#[inline(always)]
fn open<V: Visitor>(
    record: Record<'_>,
    call: Call,
    stream: &mut Stream,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let takes = out.takes;
    match record {
        Record::Push { .. } if takes.nested => stream.push(call, out),
        Record::Mark { .. } if takes.nested => stream.mark(&call, out),
        Record::Sample { .. } if takes.nested => stream.sample(&call, out),
        Record::Start { .. } => stream.start(call, out),
        Record::Deferred(event) if takes.deferred => {
            deferred::add(&event, call, &stream.thread, out)
        }
        _ => Ok(()),
    }
}

/// `record` is a pop or an end.
#[inline(always)]
fn close<V: Visitor>(
    record: Record<'_>,
    ending: Ending,
    stream: &mut Stream,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    match record {
        Record::Pop { domain, .. } if out.takes.nested => stream.pop(domain, ending, out),
        Record::End { back, .. } => stream.end(stream.recent_range(back), 0, ending, out),
        Record::EndById { domain, id, .. } => stream.end(id, domain, ending, out),
        _ => Ok(()),
    }
}
