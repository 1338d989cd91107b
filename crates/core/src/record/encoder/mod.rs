//! Turning one thread's events into the records of its stream.
//!
//! The `quick_` methods are inlined into each callback. They call nothing, and give up unless the
//! label is in the block, the block has room and the clock is tied. The others see to all that.
#![forbid(unsafe_code)]

mod blocks;
mod clock;
mod identity;
mod labels;
mod open_ranges;
mod preamble;
mod writer;

use super::details::{Details, MAX_TEXT};
use super::file::Unkept;
use super::names::{Domain, STRINGS};
use super::process;
use crate::os::PageVec;
use crate::os::clock::ticks;
use identity::Identity;
use nvtxide_format::label::{Label, Name};
use nvtxide_format::record::{Deferred, Payload, Record};
use open_ranges::{Stacks, Start, Starts};
use writer::{Action, MOST_EVENT_BYTES, Writer, Written};

/// Any file has room for an event of this size.
const SHORT_EVENT: usize = 16 << 10;
/// What a flight recorder keeps of a name that is too long for it.
const CUT_NAME_BYTES: usize = 1024;

pub struct Encoder {
    writer: Writer,
    next_range: u64,
    pub stacks: Stacks,
    starts: Starts,
    /// `None` between two threads.
    identity: Option<Identity>,
    epoch: (u32, i64),
    /// When this stream took up the epoch.
    epoch_ns: i64,
    preamble: PageVec<u8>,
    inherited: process::Inherited,
}

impl Encoder {
    /// It writes nothing until it has a stream. `None` for want of memory.
    pub fn new() -> Option<Self> {
        Some(Self {
            writer: Writer::new()?,
            next_range: 0,
            stacks: Stacks::new(),
            starts: Starts::new(),
            identity: None,
            epoch: (0, 0),
            epoch_ns: 0,
            preamble: PageVec::new(),
            inherited: process::Inherited::default(),
        })
    }

    /// Returns the range's depth.
    #[inline(always)]
    pub fn quick_push(&mut self, domain: Domain, details: Details<'_>) -> Option<u32> {
        let label = self.writer.find_quickly(domain, &details)?;
        let stack = self.stacks.existing(domain).filter(|stack| stack.can_push_quickly())?;
        Some(stack.push(self.writer.write(Action::Push, domain, Some(label), None)?.into()))
    }

    #[inline(always)]
    pub fn quick_pop(&mut self, domain: Domain) -> Option<u32> {
        let stack = self.stacks.existing(domain).filter(|stack| stack.can_pop_quickly())?;
        stack.pop(self.writer.write(Action::Pop, domain, None, None)?.ns)
    }

    /// Returns the range's id.
    #[inline(always)]
    pub fn quick_start(&mut self, domain: Domain, details: Details<'_>) -> Option<u64> {
        let label = self.writer.find_quickly(domain, &details)?;
        let action = Action::Start { is_listed: true };
        if !self.starts.has_room() || !self.writer.stream.has_flags(action.flags()) {
            return None;
        }
        let written = self.writer.write(action, domain, Some(label), None)?;
        Some(self.list_start(written))
    }

    /// Only for the range that was started last.
    #[inline(always)]
    pub fn quick_end(&mut self, id: u64) -> Option<()> {
        let last = self.starts.listed().len().checked_sub(1)?;
        let action = Action::End { back: self.next_range.wrapping_sub(id).try_into().ok()? };
        if self.starts.listed()[last].id != id || !self.writer.stream.has_flags(action.flags()) {
            return None;
        }
        self.writer.write(action, Domain::DEFAULT, None, None)?;
        self.starts.remove(last);
        Some(())
    }

    /// A mark, or the sample of a counter.
    #[inline(always)]
    pub fn quick_instant(
        &mut self,
        is_sample: bool,
        domain: Domain,
        details: Details<'_>,
    ) -> Option<()> {
        let label = self.writer.find_quickly(domain, &details)?;
        self.writer
            .write(Action::instant(is_sample), domain, Some(label), details.payload)
            .map(drop)
    }

    /// Returns the range's depth, or `None` for want of memory.
    #[inline(never)]
    pub fn push(&mut self, domain: Domain, details: &Details<'_>) -> Option<u32> {
        self.stacks.of(domain)?;
        let written = self.write(Action::Push, domain, details, None);
        Some(self.stacks.existing(domain)?.push(written.into()))
    }

    /// Returns the range's depth, or `None` if none was open. `now` is in ticks.
    #[inline(never)]
    pub fn pop(&mut self, domain: Domain, details: &Details<'_>, now: u64) -> Option<u32> {
        let written = self.write(Action::Pop, domain, details, Some(now));
        let depth = self.stacks.of(domain)?.pop(written.ns);
        if depth.is_none() {
            self.inherited.domain(domain);
        }
        depth
    }

    /// Returns the range's id.
    #[inline(never)]
    pub fn start(&mut self, domain: Domain, details: &Details<'_>) -> u64 {
        let action = Action::Start { is_listed: self.starts.has_room() };
        let written = self.write(action, domain, details, None);
        self.list_start(written)
    }

    /// The id alone says which range ends, whichever function began it.
    #[inline(never)]
    pub fn end(&mut self, domain: Domain, id: u64, details: &Details<'_>, now: u64) {
        let listed = self.starts.find(id);
        let action = match u16::try_from(self.next_range.wrapping_sub(id)) {
            Ok(back) if listed.is_some() => Action::End { back },
            _ => Action::EndById { id },
        };
        self.write(action, domain, details, Some(now));
        match listed {
            Some(index) => self.starts.remove(index),
            None => self.inherited.domain(domain),
        }
    }

    #[inline(never)]
    pub fn instant(&mut self, is_sample: bool, domain: Domain, details: &Details<'_>) {
        self.write(Action::instant(is_sample), domain, details, None);
    }

    /// An event that brings its own times. Its label is that of `details`.
    pub fn deferred(&mut self, domain: Domain, details: &Details<'_>, event: Deferred) {
        if let Some(file) = self.writer.stream.file() {
            file.note_time(event.start_ns);
            self.write(Action::Deferred(event), domain, details, None);
        }
    }

    #[inline(always)]
    fn list_start(&mut self, Written { ns, positions, .. }: Written) -> u64 {
        let id = self.next_range;
        self.next_range += 1;
        self.starts.add(Start { id, start_ns: ns, positions });
        id
    }

    /// `ended` is the ticks of an end.
    #[inline(always)]
    fn write(
        &mut self,
        action: Action,
        domain: Domain,
        details: &Details<'_>,
        ended: Option<u64>,
    ) -> Written {
        let (mut label, mut payload) = (details.label(domain), details.payload);
        if let Name::Registered { id, .. } = label.name {
            label.name =
                STRINGS.text(id).map_or(Name::Unknown, |text| Name::Registered { id, text });
        }
        let size = most_bytes(&label, payload);
        if size > SHORT_EVENT || self.writer.stream.space(size).is_none() {
            let Some(fitted) = self.make_room_for(label, payload, ended) else {
                return Written::default();
            };
            (label, payload) = fitted;
        }
        let mut spelled = None;
        if !action.is_end() || details.needs_label() {
            spelled = Some(match self.writer.find(&label) {
                Ok(found) => found,
                Err(vacancy) => {
                    self.look_around(&label, action);
                    self.writer.spell(vacancy, &label)
                }
            });
        }
        let ticks = ended.unwrap_or_else(ticks);
        let offset = self.writer.clock.offset(ticks).unwrap_or_else(|| self.tie_clock(ticks));
        self.writer.stream.flag(action.flags());
        let written = self.writer.put(action, domain, spelled, payload, offset).unwrap_or_default();
        self.writer.settle(written.ns);
        written
    }

    /// A new label is when to see to what is named elsewhere.
    #[inline(always)]
    fn look_around(&mut self, label: &Label<'_>, action: Action) {
        self.inherited.names_of(label, matches!(action, Action::Sample | Action::Deferred(_)));
        if let Some(identity) = &mut self.identity {
            identity.look_again_if_new();
        }
    }

    /// Returns the offset of `ticks`.
    #[cold]
    #[inline(never)]
    fn tie_clock(&mut self, ticks: u64) -> u32 {
        let offset = self.writer.offset_at(ticks);
        self.writer.state_time();
        if let Some(identity) = &mut self.identity {
            identity.look_again_if_due(self.writer.clock.base_ns());
        }
        offset
    }

    /// Returns the label and the payload, cut to what the file can hold. `None` if it has stopped.
    #[cold]
    #[inline(never)]
    fn make_room_for<'a>(
        &mut self,
        mut label: Label<'a>,
        mut payload: Option<Payload<'a>>,
        ended: Option<u64>,
    ) -> Option<(Label<'a>, Option<Payload<'a>>)> {
        if label.name.text().len() + label.layout.len() > MAX_TEXT {
            Unkept::LongText.count();
            label = label.with_text_cut_to(MAX_TEXT - label.layout.len());
        }
        if most_bytes(&label, payload) > self.writer.stream.file()?.max_event() {
            Unkept::LargeEvent.count();
            (label, payload) =
                (Label { layout: &[], ..label.with_text_cut_to(CUT_NAME_BYTES) }, None);
        }
        self.make_room(most_bytes(&label, payload), ended);
        Some((label, payload))
    }
}

/// That an event takes, if its label is new and the clock is due to be tied.
#[inline(always)]
fn most_bytes(label: &Label<'_>, payload: Option<Payload<'_>>) -> usize {
    let payload_size = payload.map_or(0, |payload| Record::Payload(payload).size());
    Record::Label(*label).size() + payload_size + Record::Time(0).size() + MOST_EVENT_BYTES
}
