//! Turning one thread's events into the records of its stream.
//!
//! The `quick_` methods are inlined into each callback. They give up unless the call is simple,
//! the block has room and the clock is tied. The others see to all that.
#![forbid(unsafe_code)]

mod blocks;
mod clock;
mod identity;
mod labels;
mod open_ranges;
mod preamble;
mod writer;

use super::details::{Call, Details, MAX_TEXT, Message};
use super::file::Unkept;
use super::names::Domain;
use crate::os::PageVec;
use crate::os::clock::ticks;
use labels::Key;
use nvtxide_format::label::{Label, Name};
use nvtxide_format::record::{Deferred, Record};
use open_ranges::{Frame, Stacks, Start, Starts};
use writer::{Action, Writer, Written};

/// What a flight recorder keeps of a name that is too long for it.
const CUT_NAME_BYTES: usize = 1024;

pub struct Encoder {
    writer: Writer,
    next_range: u64,
    pub stacks: Stacks,
    starts: Starts,
    epoch: (u32, i64),
    /// When this stream took up the epoch.
    epoch_ns: i64,
    preamble: PageVec<u8>,
}

impl Encoder {
    /// It writes nothing until it has a stream. `None` for want of memory.
    pub fn new() -> Option<Self> {
        Some(Self {
            writer: Writer::new()?,
            next_range: 0,
            stacks: Stacks::new(),
            starts: Starts::new(),
            epoch: (0, 0),
            epoch_ns: 0,
            preamble: PageVec::new(),
        })
    }

    /// Returns the range's depth. `handle` is a domain's, and may be any number.
    #[inline(always)]
    pub fn quick_push(&mut self, handle: usize, call: impl Call) -> Option<u32> {
        let (domain, writer) = (Domain(handle as u16), &mut self.writer);
        self.stacks.existing(handle)?.quick_push(
            #[inline(always)]
            || writer.write_simple(Action::Push, domain, call).map(Frame::from),
        )
    }

    #[inline(always)]
    pub fn quick_pop(&mut self, handle: usize) -> Option<u32> {
        self.stacks.existing(handle)?.quick_pop(
            #[inline(always)]
            || Some(self.writer.write(Action::Pop, Domain(handle as u16), None, None)?.ns),
        )
    }

    /// Returns the range's id.
    #[inline(always)]
    pub fn quick_start(&mut self, domain: Domain, call: impl Call) -> Option<u64> {
        let action = Action::Start { is_listed: true };
        if !self.starts.has_room() || !self.writer.stream.has_flags(action.flags()) {
            return None;
        }
        let written = self.writer.write_simple(action, domain, call)?;
        Some(self.list_start(written))
    }

    /// Only for the range that was started last.
    #[inline(always)]
    pub fn quick_end(&mut self, id: u64) -> Option<()> {
        let action = Action::End { back: self.next_range.wrapping_sub(id).try_into().ok()? };
        if !self.writer.stream.has_flags(action.flags()) {
            return None;
        }
        self.starts.quick_end(
            id,
            #[inline(always)]
            || self.writer.write(action, Domain::DEFAULT, None, None).map(drop),
        )
    }

    /// A mark, or the sample of a counter.
    #[inline(always)]
    pub fn quick_instant(
        &mut self,
        is_sample: bool,
        domain: Domain,
        call: impl Call,
    ) -> Option<()> {
        self.writer.write_simple(Action::instant(is_sample), domain, call).map(drop)
    }

    /// Returns the range's depth, or `None` for want of memory.
    #[inline(always)]
    pub fn push(&mut self, domain: Domain, details: &Details<'_>) -> Option<u32> {
        self.stacks.of(domain)?;
        let written = self.write(Action::Push, domain, details, None);
        Some(self.stacks.existing(domain.0.into())?.push(written.into()))
    }

    /// Returns the range's depth, or `None` if none was open. `now` is in ticks.
    #[inline(never)]
    pub fn pop(&mut self, domain: Domain, details: &Details<'_>, now: u64) -> Option<u32> {
        let written = self.write(Action::Pop, domain, details, Some(now));
        let depth = self.stacks.of(domain)?.pop(written.ns);
        if depth.is_none() {
            self.writer.inherited.domain(domain);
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
            None => self.writer.inherited.domain(domain),
        }
    }

    #[inline(never)]
    pub fn instant(&mut self, is_sample: bool, domain: Domain, details: &Details<'_>) {
        self.write(Action::instant(is_sample), domain, details, None);
    }

    /// An event that brings its own times. Its label is that of `details`.
    pub fn deferred(&mut self, domain: Domain, details: &Details<'_>, event: &Deferred) {
        if let Some(file) = self.writer.stream.file() {
            file.note_deferred();
            self.write(Action::Deferred(*event), domain, details, None);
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
        let written = match self.write_here(action, domain, details, ended) {
            Some(written) => written,
            None => self.write_with_more_room(action, domain, *details, ended).unwrap_or_default(),
        };
        self.writer.settle(written.ns);
        written
    }

    /// `None` if the block has no room.
    #[inline(always)]
    fn write_here(
        &mut self,
        action: Action,
        domain: Domain,
        details: &Details<'_>,
        ended: Option<u64>,
    ) -> Option<Written> {
        let mut label = None;
        if !action.is_end() || details.needs_label() {
            label = Some(self.writer.label(Key::of(domain, details), action.may_be_sample())?);
        }
        let ticks = ended.unwrap_or_else(ticks);
        let offset = self.writer.clock.offset(ticks).unwrap_or_else(|| self.tie_clock(ticks));
        self.writer.stream.flag(action.flags());
        self.writer.put(action, domain, label, details.payload, offset)
    }

    /// Returns the offset of `ticks`.
    #[cold]
    #[inline(never)]
    fn tie_clock(&mut self, ticks: u64) -> u32 {
        let offset = self.writer.offset_at(ticks);
        self.writer.state_time();
        if let Some(identity) = &mut self.writer.identity {
            identity.look_again_if_due(self.writer.clock.base_ns());
        }
        offset
    }

    /// Cuts the event to what the file can hold. `None` if it has stopped.
    #[cold]
    #[inline(never)]
    fn write_with_more_room(
        &mut self,
        action: Action,
        domain: Domain,
        mut details: Details<'_>,
        ended: Option<u64>,
    ) -> Option<Written> {
        let text = details.message.text();
        if text.len() + details.layout_bytes().len() > MAX_TEXT {
            Unkept::LongText.count();
            details.message = Message::Text(&text[..MAX_TEXT - details.layout_bytes().len()]);
        }
        if most_bytes(&details) > self.writer.stream.file()?.max_event() {
            Unkept::LargeEvent.count();
            let message = Message::Text(&text[..text.len().min(CUT_NAME_BYTES)]);
            details = Details { message, payload: None, layout: None, ..details };
        }
        self.make_room(most_bytes(&details), ended);
        self.writer.state_time();
        self.write_here(action, domain, &details, ended)
    }
}

/// That an event takes, if its label is new and the clock is tied twice meanwhile.
fn most_bytes(details: &Details<'_>) -> usize {
    let name = Name::Registered { id: 0, text: details.message.text() };
    let label = Label { layout: details.layout_bytes(), ..Label::new(0, name) };
    let payload_size = details.payload.map_or(0, |payload| payload.record_size());
    label.record_size() + payload_size + 2 * Record::Time(0).size() + Deferred::MAX_BYTES
}
