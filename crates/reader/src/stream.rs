//! Turning the records of a stream into calls of a visitor.

use crate::definitions::Joiner;
use crate::emitter::{Emitter, Said, Shape};
use crate::file::Block;
use crate::nesting::Stack;
use crate::overlapping::{Half, Overlapping, show_cut};
use crate::{Kind, Name, Thread, ThreadId, Value, Visitor};
use foldhash::HashMap;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::v1::record::{
    self, Action, Blob, Clock, MAX_DOMAINS, NEVER, NameRef, Note, Payload, RangeRef, Record,
    range_id,
};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What the streams of a part have in common.
#[derive(Default)]
pub struct Shared {
    strings: HashMap<u32, Rc<Name>>,
    overlapping: Overlapping,
    /// Each other stream's next range id. A stream that has not begun has 0.
    next_ranges: HashMap<u32, u64>,
    /// Whether a start may be missing.
    has_loss: bool,
}

pub struct Stream {
    /// Whether what follows the latest block is gone.
    is_broken_off: bool,
    next_sequence: u32,
    thread: Rc<Thread>,
    clock: Clock,
    ticks: u64,
    now_ns: u64,
    epoch: u32,
    since_ns: u64,
    next_range: u64,
    names: Vec<Option<Rc<Name>>>,
    payload: Option<Value>,
    pub has_lost_payload: bool,
    joiner: Joiner,
    stacks: Vec<Stack>,
    /// Adds to the process's times to give the trace's.
    shift_ns: i64,
}

impl Shared {
    pub fn new(blocks: &[Block], has_loss: bool) -> Self {
        let next_ranges = blocks.iter().map(|block| (block.header.stream, 0)).collect();
        Self { next_ranges, has_loss, ..Self::default() }
    }

    pub fn finish<V: Visitor>(
        &mut self,
        streams: &mut BTreeMap<u32, Stream>,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let has_stopped = out.trace.sources[out.process.index].file.header.stop != 0;
        let last_epoch = streams.values().map(|stream| stream.epoch).max();
        for stream in streams.values_mut() {
            stream.abandon(has_stopped || stream.is_broken_off, out)?;
        }
        let may_lack_ends = has_stopped || streams.values().any(|stream| stream.is_broken_off);
        let is_cut = |start: &Half| may_lack_ends || Some(start.said.epoch) != last_epoch;
        for (id, end) in self.overlapping.finish(is_cut, out)? {
            unmatched(id, end, !self.has_loss, out)?;
        }
        Ok(())
    }
}

/// An end with no start is the program's fault only if the start would have been in the trace.
fn unmatched<V: Visitor>(
    id: u64,
    end: Half,
    is_whole: bool,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let first_stream = out.trace.sources[out.process.index].file.header.first_stream;
    if id ^ range_id::UNRECORDED < MAX_DOMAINS as u64 {
        show_cut(id, id as u16, end, out)
    } else if !is_whole || (1..first_stream).contains(&range_id::stream(id)) {
        show_cut(id, end.said.domain, end, out)
    } else {
        out.stray(&end.said, &end.thread, false, None);
        Ok(())
    }
}

impl Stream {
    pub fn new(process: usize, shift_ns: i64) -> Self {
        Self {
            is_broken_off: false,
            next_sequence: 0,
            thread: Rc::new(Thread {
                id: ThreadId((process as u64) << 32),
                process,
                tid: 0,
                name: None,
            }),
            clock: Clock::default(),
            ticks: 0,
            now_ns: 0,
            epoch: 0,
            since_ns: 0,
            next_range: 0,
            names: Vec::new(),
            payload: None,
            has_lost_payload: false,
            joiner: Joiner::default(),
            stacks: Vec::new(),
            shift_ns,
        }
    }

    pub fn begin_block<V: Visitor>(
        &mut self,
        block: &Block,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if block.header.sequence() != self.next_sequence {
            self.abandon(true, out)?;
            (self.names, self.payload, self.joiner) = Default::default();
            self.since_ns = self.trace_time(block.header.start_ns);
        }
        Ok(())
    }

    pub fn end_block(&mut self, block: &Block, is_whole: bool, shared: &mut Shared) {
        self.next_sequence = block.header.sequence().wrapping_add(is_whole.into());
        self.is_broken_off = !is_whole || !block.is_live();
        shared.has_loss |= !is_whole;
        shared.next_ranges.insert(block.header.stream, self.next_range);
    }

    /// Returns how many bytes are left because the visitor is full, or `None` at a damaged record.
    pub fn read<V: Visitor>(
        &mut self,
        mut records: &[u8],
        shared: &mut Shared,
        out: &mut Emitter<'_, V>,
    ) -> Result<Option<usize>, V::Error> {
        while !records.is_empty() {
            match Record::decode(&mut records) {
                Some(Record::Event(event)) => self.event(&event, shared, out)?,
                Some(Record::Clock(clock)) => (self.clock, self.ticks) = (clock, 0),
                Some(Record::Note(note)) => self.note(note, out)?,
                Some(Record::Blob { kind: Blob::Definition, bytes, .. }) => {
                    let Some(range) = Definition::decode(bytes) else { return Ok(None) };
                    self.reopen(range, shared, out)?;
                }
                Some(Record::Blob { kind, slot, bytes }) => {
                    self.blob(kind, slot.into(), bytes, out)
                }
                None => return Ok(None),
            }
            if out.visitor.is_full() {
                break;
            }
        }
        Ok(Some(records.len()))
    }

    #[inline(always)]
    fn event<V: Visitor>(
        &mut self,
        event: &record::Event,
        shared: &mut Shared,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.ticks = self.ticks.wrapping_add(event.delta.into());
        self.now_ns = self.now_ns.max(self.trace_time(self.clock.after(self.ticks)));
        let &record::Event { action, domain, category, color, .. } = event;
        // Most records. They never become a `Said` in memory, which is slow to copy.
        if matches!(event.payload, Payload::None) && out.selects_domain(domain) {
            let (ns, epoch) = (self.now_ns, self.epoch);
            if action == Action::Push {
                let name = self.name(event.name, shared, out);
                let said = Said { name, domain, category, color, payload: None, ns, epoch };
                return stack(&mut self.stacks, domain).push(said, &self.thread, out);
            }
            if let (Action::Pop, NameRef::None, 0, None) = (action, event.name, category, color)
                && let stack = stack(&mut self.stacks, domain)
                && stack.top_is_shown()
            {
                return stack.pop_plain((ns, epoch), &self.thread, out);
            }
        }
        let payload = match event.payload {
            Payload::None => None,
            Payload::Number(number) => Some(Value::of_number(number)),
            Payload::Attached => self.payload.take(),
        };
        let name = self.name(event.name, shared, out);
        let mut said =
            Said { name, domain, category, color, payload, ns: self.now_ns, epoch: self.epoch };
        match action {
            Action::Push | Action::Pop if !out.selects_domain(domain) => Ok(()),
            Action::Push => stack(&mut self.stacks, domain).push(said, &self.thread, out),
            Action::Pop => stack(&mut self.stacks, domain).pop(said, &self.thread, out),
            Action::Start => {
                let id = self.next_range;
                self.next_range = id.wrapping_add(1);
                shared.overlapping.start(id, self.half(said), out)
            }
            Action::End => self.end(event.range, said, shared, out),
            Action::Mark | Action::Counter => {
                let is_mark = action == Action::Mark;
                let (kind, depth) = if is_mark {
                    (Kind::Mark, stack(&mut self.stacks, domain).depth)
                } else {
                    (Kind::Counter, 0)
                };
                out.show_alone(
                    &said,
                    Shape { depth, ..Shape::new(kind, &self.thread, Some(said.ns)) },
                )
            }
            Action::DeferredRange | Action::DeferredMark | Action::DeferredCounter => {
                let [start, end] = event.times_ns;
                said.ns = self.trace_time(start);
                let (kind, end_ns) = match action {
                    Action::DeferredRange => {
                        (Kind::StartEnd, (end != NEVER).then(|| self.trace_time(end)))
                    }
                    Action::DeferredMark => (Kind::Mark, Some(said.ns)),
                    _ => (Kind::Counter, Some(said.ns)),
                };
                out.show_alone(&said, Shape::new(kind, &self.thread, end_ns))
            }
        }
    }

    fn end<V: Visitor>(
        &self,
        range: RangeRef,
        said: Said,
        shared: &mut Shared,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let id = match range {
            RangeRef::Recent(back) => self.next_range.wrapping_sub(back.into()),
            RangeRef::Id(id) => id,
        };
        let Shared { overlapping, next_ranges, .. } = shared;
        let starter = range_id::stream(id);
        let start_may_come = || {
            starter != range_id::stream(self.next_range)
                && next_ranges.get(&starter).is_some_and(|&next| id >= next)
        };
        let Some(end) = overlapping.end(id, self.half(said), start_may_come, out)? else {
            return Ok(());
        };
        unmatched(id, end, !shared.has_loss, out)
    }

    #[inline(always)]
    fn name<V>(
        &self,
        name: NameRef,
        shared: &mut Shared,
        out: &Emitter<'_, V>,
    ) -> Option<Rc<Name>> {
        let known = match name {
            NameRef::None => return None,
            NameRef::Slot(slot) => self.names.get(usize::from(slot)).cloned().flatten(),
            NameRef::String(id) => shared.strings.get(&id).cloned().or_else(|| {
                let name = Name::new(out.definitions.known_string(id)?, true, &out.memory.tables);
                Some(shared.strings.entry(id).or_insert(name).clone())
            }),
        };
        known.or_else(|| Some(out.memory.unknown.clone()))
    }

    /// Takes up a push whose own block is gone.
    fn reopen<V: Visitor>(
        &mut self,
        range: Definition<'_>,
        shared: &mut Shared,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let Definition { subject, domain, key: depth, id: start, text } = range;
        if usize::from(domain) >= MAX_DOMAINS
            || !out.selects_domain(domain)
            || stack(&mut self.stacks, domain).depth > depth
        {
            return Ok(());
        }
        let name = match (subject, text.try_into()) {
            (Subject::OpenRangeByString, Ok(id)) => {
                self.name(NameRef::String(u32::from_le_bytes(id)), shared, out)
            }
            _ => Some(Name::new(&String::from_utf8_lossy(text), false, &out.memory.tables)),
        };
        // No end has the stand-in's epoch, so the range is cut.
        let said = Said { name, ..out.unknown_beginning(domain, self.trace_time(start as i64)) };
        let stack = stack(&mut self.stacks, domain);
        stack.deepen(depth, said.ns);
        stack.push(said, &self.thread, out)
    }

    fn blob<V>(&mut self, kind: Blob, slot: usize, bytes: &[u8], out: &Emitter<'_, V>) {
        self.joiner.add(kind, bytes, |whole| {
            if kind == Blob::Payload {
                self.payload = Value::decode(whole, out.definitions);
                self.has_lost_payload |= self.payload.is_none();
            } else if kind == Blob::Name {
                let text = str::from_utf8(whole)
                    .map_or_else(|_| String::from_utf8_lossy(whole), Into::into);
                self.names.resize(self.names.len().max(slot + 1), None);
                match self.names[slot].as_mut().and_then(Rc::get_mut) {
                    Some(name) if name.as_str().len() <= 1024 => name.reuse(&text),
                    _ => self.names[slot] = Some(Name::new(&text, false, &out.memory.tables)),
                }
            }
        });
    }

    fn note<V: Visitor>(&mut self, note: Note, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
        match note {
            Note::Thread { serial, owner, tid, pthread } => {
                let process = self.thread.process;
                let id = ThreadId((process as u64) << 32 | u64::from(serial));
                if id != self.thread.id {
                    self.abandon(false, out)?;
                    let name = out.definitions.thread_name(owner, tid, pthread);
                    self.thread = Rc::new(Thread { id, process, tid, name });
                }
            }
            Note::Depth { domain, depth } => {
                stack(&mut self.stacks, domain as u16)
                    .deepen(depth, self.since_ns.max(self.now_ns));
            }
            Note::NextRange(id) => self.next_range = id,
            Note::Epoch { epoch, since_ns } => {
                (self.epoch, self.since_ns) = (epoch, self.since_ns.max(self.trace_time(since_ns)));
            }
        }
        Ok(())
    }

    fn abandon<V: Visitor>(
        &mut self,
        is_cut: bool,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let is_cut = |epoch| is_cut || epoch != self.epoch;
        self.stacks.iter_mut().try_for_each(|stack| stack.abandon(is_cut, &self.thread, out))
    }

    fn half(&self, said: Said) -> Half {
        Half { said, thread: self.thread.clone(), since_ns: self.since_ns }
    }

    #[inline(always)]
    fn trace_time(&self, ns: i64) -> u64 {
        ns.wrapping_add(self.shift_ns).max(0) as u64
    }
}

#[inline(always)]
fn stack(stacks: &mut Vec<Stack>, domain: u16) -> &mut Stack {
    let index = usize::from(domain);
    if index >= stacks.len() {
        stacks.resize_with(index + 1, Stack::default);
    }
    &mut stacks[index]
}
