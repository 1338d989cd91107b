//! One thread's calls as records, and the preambles that restate what it has open.

use crate::Limits;
use crate::stream::{Output, Stream};
use foldhash::HashMap;
use nvtxide_format::block::flag;
use nvtxide_format::label::Label;
use nvtxide_format::record::{
    Deferred, DeferredKind, MAX_BLOB, MAX_OFFSET, NO_LABEL, OpenPush, OpenStart, Payload, Record,
    Thread, range_id,
};
use std::collections::BTreeMap;

/// The bytes of the longest label or payload that a preamble restates.
const LONGEST_RESTATED: usize = 1024;
/// A longer name is cut, and a longer payload left out.
const LONGEST: usize = MAX_BLOB - (128 << 10);

/// The encoded `Label` and `Payload` records of a call. Either may be empty.
#[derive(Clone, Default)]
struct Details {
    label: Vec<u8>,
    payload: Vec<u8>,
}

#[derive(Clone, Default)]
struct OpenRange {
    details: Details,
    start_ns: i64,
    children_ns: u64,
    epoch: u32,
    position: u64,
}

pub struct ThreadState {
    pub stream: Stream,
    serial: u32,
    tid: u32,
    name: String,
    now_ns: i64,
    /// What the latest `Time` says.
    base_ns: i64,
    epoch: (u32, i64),
    next_range: u64,
    /// The block's.
    labels: HashMap<Vec<u8>, u16>,
    stacks: BTreeMap<u16, Vec<OpenRange>>,
    /// Those that preambles restate.
    starts: BTreeMap<u64, OpenRange>,
}

impl ThreadState {
    pub fn new(stream: Stream, serial: u32, tid: u32, name: &str) -> Self {
        Self {
            next_range: range_id::first(stream.header.stream),
            stream,
            serial,
            tid,
            name: name.to_owned(),
            now_ns: i64::MIN,
            base_ns: 0,
            epoch: (0, 0),
            labels: HashMap::default(),
            stacks: BTreeMap::new(),
            starts: BTreeMap::new(),
        }
    }

    fn put(&mut self, record: Record<'_>) {
        record.encode(&mut self.stream.records);
    }

    fn put_thread(&mut self) {
        let Self { serial, tid, .. } = *self;
        let thread = Thread { serial, owner: serial, tid, name: self.name.as_bytes() };
        Record::Thread(thread).encode(&mut self.stream.records);
    }

    /// Returns the number of the label.
    fn put_details(&mut self, Details { label, payload }: &Details) -> u16 {
        let mut number = NO_LABEL;
        if !label.is_empty() {
            number = self.labels.get(label).copied().unwrap_or(self.labels.len() as u16);
            if usize::from(number) == self.labels.len() {
                self.labels.insert(label.clone(), number);
                self.stream.records.extend(label);
            }
        }
        self.stream.records.extend(payload);
        number
    }

    fn begin_block(&mut self, limits: Limits) {
        self.labels.clear();
        (self.stream.header.first_ns, self.base_ns) = (self.now_ns, self.now_ns);
        self.put(Record::Time(self.now_ns));
        self.put_thread();
        self.put(Record::Epoch { epoch: self.epoch.0, since_ns: self.epoch.1 });
        self.put(Record::NextRange(self.next_range));

        let (stacks, starts) = (std::mem::take(&mut self.stacks), std::mem::take(&mut self.starts));
        for (&domain, stack) in &stacks {
            for (range, depth) in stack.iter().take(limits.restated).zip(0..) {
                let &OpenRange { start_ns, children_ns, position, .. } = range;
                let (label, is_cut) = (self.restate(&range.details), range.epoch != self.epoch.0);
                let push =
                    OpenPush { domain, label, depth, start_ns, children_ns, is_cut, position };
                self.put(Record::OpenPush(push));
            }
            if stack.len() > limits.restated {
                self.stream.flag(flag::ABRIDGED);
                self.put(Record::Depth {
                    domain,
                    depth: stack.len() as u32,
                    since_ns: self.now_ns,
                });
            }
        }
        for (&id, range) in &starts {
            let (label, is_cut) = (self.restate(&range.details), range.epoch != self.epoch.0);
            self.put(Record::OpenStart(OpenStart { id, label, start_ns: range.start_ns, is_cut }));
        }
        (self.stacks, self.starts) = (stacks, starts);
        self.stream.header.preamble = self.stream.records.len() as u32;
    }

    fn restate(&mut self, details: &Details) -> u16 {
        let is_long = details.label.len().max(details.payload.len()) > LONGEST_RESTATED;
        if is_long || self.labels.len() >= usize::from(NO_LABEL / 2) {
            self.stream.flag(flag::ABRIDGED);
            return NO_LABEL;
        }
        self.put_details(details)
    }
}

/// Writes one call of a thread.
pub struct ThreadWriter<'a> {
    state: &'a mut ThreadState,
    limits: Limits,
    /// Since the latest `Time`.
    offset: u32,
    earliest_ns: &'a mut i64,
}

impl<'a> ThreadWriter<'a> {
    pub(crate) fn new(
        state: &'a mut ThreadState,
        ns: i64,
        limits: Limits,
        output: &mut Output,
        earliest_ns: &'a mut i64,
    ) -> Self {
        state.now_ns = state.now_ns.max(ns);
        let Stream { header, records, .. } = &state.stream;
        if records.is_empty() {
            state.begin_block(limits);
        } else if records.len() - header.preamble as usize >= limits.block_bytes {
            state.stream.seal(state.now_ns, output);
            state.begin_block(limits);
        } else if state.now_ns.abs_diff(state.base_ns) > MAX_OFFSET.into() {
            state.base_ns = state.now_ns;
            state.put(Record::Time(state.now_ns));
        }
        Self { offset: state.now_ns.abs_diff(state.base_ns) as u32, state, limits, earliest_ns }
    }

    pub fn push(self, label: Label<'_>, payload: Option<Payload<'_>>) {
        let Self { state, offset, .. } = self;
        let details = details(Some(label), payload);
        let number = state.put_details(&details);
        let Stream { header, records, .. } = &state.stream;
        let position = u64::from(header.sequence) << 32 | records.len() as u64;
        state.put(Record::Push { offset, label: number });
        let (start_ns, epoch) = (state.now_ns, state.epoch.0);
        let range = OpenRange { details, start_ns, children_ns: 0, epoch, position };
        state.stacks.entry(label.domain).or_default().push(range);
    }

    pub fn pop(self, domain: u16) {
        let Self { state, offset, .. } = self;
        state.put(Record::Pop { offset, domain });
        if let Some(stack) = state.stacks.get_mut(&domain)
            && let Some(closed) = stack.pop()
            && let Some(parent) = stack.last_mut()
        {
            let duration_ns = state.now_ns.abs_diff(closed.start_ns);
            parent.children_ns = parent.children_ns.saturating_add(duration_ns);
        }
    }

    /// What the pop or end that follows says besides.
    pub fn amend(self, label: Option<Label<'_>>, payload: Option<Payload<'_>>) -> Self {
        let label = self.state.put_details(&details(label, payload));
        if label != NO_LABEL {
            self.state.put(Record::Amend { label });
        }
        self
    }

    pub fn mark(self, label: Label<'_>, payload: Option<Payload<'_>>) {
        let label = self.state.put_details(&details(Some(label), payload));
        self.state.put(Record::Mark { offset: self.offset, label });
    }

    pub fn sample(self, label: Label<'_>, value: Option<Payload<'_>>) {
        let label = self.state.put_details(&details(Some(label), value));
        self.state.put(Record::Sample { offset: self.offset, label });
    }

    /// Returns the range's id, by which any thread may end it.
    pub fn start(self, label: Label<'_>, payload: Option<Payload<'_>>) -> u64 {
        let Self { state, offset, limits, .. } = self;
        let (details, id) = (details(Some(label), payload), state.next_range);
        let label = state.put_details(&details);
        state.put(Record::Start { offset, label });
        state.next_range += 1;
        state.stream.flag(flag::STARTS);
        if state.starts.len() < limits.restated {
            let (start_ns, epoch) = (state.now_ns, state.epoch.0);
            state.starts.insert(id, OpenRange { details, start_ns, epoch, ..OpenRange::default() });
        } else {
            state.stream.flag(flag::UNLISTED_STARTS);
        }
        id
    }

    pub fn end(self, domain: u16, id: u64) {
        let Self { state, offset, .. } = self;
        match (state.starts.remove(&id), u16::try_from(state.next_range.wrapping_sub(id))) {
            (Some(_), Ok(back)) => {
                state.put(Record::End { offset, back });
                state.stream.flag(flag::STARTS);
            }
            _ => {
                state.put(Record::EndById { offset, domain, id });
                state.stream.flag(flag::ENDS_BY_ID);
            }
        }
    }

    /// An event with a start and an end of its own. That of a range may be [`NEVER`](crate::NEVER).
    pub fn deferred(
        self,
        kind: DeferredKind,
        [start_ns, end_ns]: [i64; 2],
        label: Label<'_>,
        payload: Option<Payload<'_>>,
    ) {
        let label = self.state.put_details(&details(Some(label), payload));
        self.state.put(Record::Deferred(Deferred::new(kind, label, start_ns, end_ns)));
        self.state.stream.flag(flag::DEFERRED);
        *self.earliest_ns = nvtxide_format::file::FileHeader::HAS_DEFERRED;
    }

    /// Recording goes on after a pause, which cuts the open ranges. Meanwhile, so many `unseen`
    /// ranges have been pushed in the domain.
    pub fn resume(self, domain: u16, unseen: usize) {
        let state = self.state;
        let (epoch, since_ns) = (state.epoch.0 + 1, state.now_ns);
        state.epoch = (epoch, since_ns);
        let stack = state.stacks.entry(domain).or_default();
        stack
            .resize(stack.len() + unseen, OpenRange { start_ns: since_ns, ..OpenRange::default() });
        let depth = stack.len() as u32;
        state.put(Record::Epoch { epoch, since_ns });
        state.put(Record::Depth { domain, depth, since_ns });
    }

    pub(crate) fn hand_over(self, serial: u32, tid: u32, name: &str) {
        let state = self.state;
        if std::mem::take(&mut state.stacks).values().any(|stack| !stack.is_empty()) {
            state.stream.flag(flag::LEFT_OPEN);
        }
        if !std::mem::take(&mut state.starts).is_empty() {
            state.stream.flag(flag::UNLISTED_STARTS);
        }
        (state.serial, state.tid, state.name) = (serial, tid, name.to_owned());
        state.put_thread();
    }
}

fn details(label: Option<Label<'_>>, payload: Option<Payload<'_>>) -> Details {
    let mut details = Details::default();
    if let Some(mut label) = label {
        if label.name.text().len() > LONGEST {
            label.name = crate::Name::Text(&label.name.text()[..LONGEST]);
        }
        Record::Label(label).encode(&mut details.label);
    }
    if let Some(payload) = payload.map(Record::Payload).filter(|it| it.size() <= LONGEST) {
        payload.encode(&mut details.payload);
    }
    details
}
