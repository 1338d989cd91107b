//! Turning records into calls on a stream.

use crate::blocks::Block;
use crate::decoder::{Damaged, Input};
use crate::emitter::{Call, Emitter, Ending};
use crate::stream::Stream;
use crate::{Kind, Name, Value, Visitor};
use foldhash::HashMap;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::v1::record::{
    Action, Blob, Clock, Event, MAX_BLOB, MAX_DOMAINS, NEVER, NameRef, Note, Payload, RangeRef,
    Record,
};
use std::rc::Rc;

#[derive(Default)]
pub struct Decoder {
    clock: Clock,
    ticks: u64,
    /// By slot.
    names: Vec<Option<Rc<Name>>>,
    strings: HashMap<u32, Rc<Name>>,
    payload: Option<Value>,
    pub has_lost_payload: bool,
    joiner: Joiner,
}

/// Joins the parts of a long blob.
#[derive(Default)]
struct Joiner {
    parts: Vec<u8>,
}

impl Joiner {
    /// Calls `whole` once a blob is complete.
    #[inline]
    fn add(&mut self, kind: Blob, bytes: &[u8], whole: impl FnOnce(&[u8])) {
        if kind != Blob::Part && self.parts.is_empty() {
            return whole(bytes);
        }
        self.parts.extend(&bytes[..bytes.len().min(MAX_BLOB - self.parts.len())]);
        if kind != Blob::Part {
            whole(&std::mem::take(&mut self.parts));
        }
    }
}

impl Decoder {
    /// Returns false if any record is damaged.
    pub fn definitions(
        &mut self,
        mut records: &[u8],
        mut define: impl FnMut(Definition<'_>),
    ) -> bool {
        let mut is_sound = true;
        while !records.is_empty() {
            let Some(Record::Blob { kind, bytes, .. }) = Record::decode(&mut records) else {
                return false;
            };
            self.joiner.add(kind, bytes, |whole| match Definition::decode(whole) {
                Some(definition) => define(definition),
                None => is_sound = false,
            });
        }
        is_sound
    }

    /// Begins a stream's first block, or one whose predecessor is gone.
    pub fn restart<V: Visitor>(
        &mut self,
        block: &Block,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if block.sequence > 0 {
            (self.names, self.payload, self.joiner) = Default::default();
            stream.since_ns = out.source.trace_time(block.first_ns);
        }
        stream.abandon(true, out)
    }

    pub fn read<V: Visitor>(
        &mut self,
        input: &mut Input<'_>,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<Result<(), Damaged>, V::Error> {
        let mut at = *input;
        while at.has_more() {
            let id = at.event_id();
            match Record::decode(&mut at.rest) {
                Some(Record::Event(event)) => self.event(&event, id, stream, out)?,
                Some(Record::Clock(clock)) => (self.clock, self.ticks) = (clock, 0),
                Some(Record::Note(next)) => note(next, stream, out)?,
                Some(Record::Blob { kind: Blob::Definition, bytes, .. }) => {
                    let Some(range) = Definition::decode(bytes) else { return Ok(Err(Damaged)) };
                    self.reopen(range, id, stream, out)?;
                }
                Some(Record::Blob { kind, slot, bytes }) => {
                    self.blob(kind, slot.into(), bytes, out);
                }
                None => return Ok(Err(Damaged)),
            }
            if out.visitor.is_full() {
                break;
            }
        }
        *input = at;
        Ok(Ok(()))
    }

    #[inline(always)]
    fn event<V: Visitor>(
        &mut self,
        event: &Event,
        id: u64,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.ticks = self.ticks.wrapping_add(event.delta.into());
        let ns = stream.now_ns.max(out.source.trace_time(self.clock.after(self.ticks)));
        let &Event { action, domain, category, color, .. } = event;
        if let (Action::Pop, NameRef::None, 0, None, Payload::None) =
            (action, event.name, category, color, event.payload)
            && stream.pop_plain(domain, ns, out)?
        {
            return Ok(());
        }
        let payload = match event.payload {
            Payload::Number(number) if V::PAYLOADS => Some(Value::of_number(number)),
            Payload::Attached => self.payload.take(),
            _ => None,
        };
        let label = out.label(self.name(event.name, out), domain, category, color);
        if action == Action::Push {
            let wanted = out.wanted_times(&stream.thread);
            if payload.is_none() && stream.push_plain(&label, ns, id, &wanted, out)? {
                return Ok(());
            }
            return stream.push(Call { label, payload, ns, epoch: stream.epoch, id }, out);
        }
        stream.now_ns = ns;
        if let Action::Pop | Action::End = action {
            let ending = Ending { label: Some(label), payload, ..stream.ending(ns, id) };
            return match (action, event.range) {
                (Action::Pop, _) => stream.pop(domain, ending, out),
                (_, RangeRef::Id(range)) => stream.end(range, domain, ending, out),
                (_, RangeRef::Recent(back)) => {
                    stream.end(stream.recent_range(back), domain, ending, out)
                }
            };
        }
        let [start, end] = event.times_ns;
        let ns = if action.is_deferred() { out.source.trace_time(start) } else { ns };
        let call = Call { label, payload, ns, epoch: stream.epoch, id };
        match action {
            Action::Start => stream.start(call, out),
            Action::Mark => stream.mark(&call, out),
            Action::DeferredRange => {
                let end_ns = (end != NEVER).then(|| out.source.trace_time(end));
                stream.deferred(Kind::StartEnd, &call, end_ns, out)
            }
            Action::DeferredMark => stream.deferred(Kind::Mark, &call, Some(ns), out),
            _ => out.show_sample(&call, &stream.thread, 0, &[]),
        }
    }

    #[inline(always)]
    fn name<V: Visitor>(&mut self, name: NameRef, out: &Emitter<'_, V>) -> Option<Rc<Name>> {
        let known = match name {
            NameRef::None => return None,
            NameRef::Slot(slot) => self.names.get(usize::from(slot)).cloned().flatten(),
            NameRef::String(id) => self.strings.get(&id).cloned().or_else(|| {
                let text = out.source.definitions.known_string(id)?;
                let name = out.name(text.as_bytes(), true, None);
                Some(self.strings.entry(id).or_insert(name).clone())
            }),
        };
        known.or_else(|| Some(out.memory.unknown.clone()))
    }

    /// Takes up a push whose own block is gone.
    fn reopen<V: Visitor>(
        &mut self,
        Definition { subject, domain, key: depth, id: start, text }: Definition<'_>,
        id: u64,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if usize::from(domain) >= MAX_DOMAINS || stream.depth(domain) > depth {
            return Ok(());
        }
        let name = match (subject, text.try_into()) {
            (Subject::OpenRangeByString, Ok(string)) => {
                self.name(NameRef::String(u32::from_le_bytes(string)), out)
            }
            _ => Some(out.name(text, false, None)),
        };
        let label = out.label(name, domain, 0, None);
        stream.reopen(
            depth,
            Call { label, ..stream.earlier_call(start as i64, true, id, out) },
            out,
        )
    }

    fn blob<V: Visitor>(&mut self, kind: Blob, slot: usize, bytes: &[u8], out: &Emitter<'_, V>) {
        self.joiner.add(kind, bytes, |whole| {
            if kind == Blob::Payload && V::PAYLOADS {
                self.payload = Value::decode(whole, &out.source.definitions);
                self.has_lost_payload |= self.payload.is_none();
            } else if kind == Blob::Name {
                self.names.resize(self.names.len().max(slot + 1), None);
                self.names[slot] = Some(out.name(whole, false, self.names[slot].take()));
            }
        });
    }
}

fn note<V: Visitor>(
    note: Note,
    stream: &mut Stream,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    match note {
        Note::Thread { serial, owner, tid, pthread } => {
            let definitions = &out.source.definitions;
            let name = definitions.latest_thread_name(owner, tid, pthread);
            stream.set_thread(serial, tid, name, out)?;
        }
        Note::Depth { domain, depth } => {
            stream.deepen(domain as u16, depth, stream.since_ns.max(stream.now_ns), out);
        }
        Note::NextRange(id) => stream.next_range = id,
        Note::Epoch { epoch, since_ns } => stream.set_epoch(epoch, out.source.trace_time(since_ns)),
    }
    Ok(())
}
