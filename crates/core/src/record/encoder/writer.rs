//! Putting one event into a block: its label, its payload, and its time.

use super::clock::ThreadClock;
use super::identity::Identity;
use super::labels::{Fields, Key, LabelCache, Spelled};
use super::open_ranges::{Frame, Positions};
use crate::os::clock;
use crate::record::details::{Call, Details, Message, Simple, Style};
use crate::record::file::TraceFile;
use crate::record::names::{Domain, STRINGS};
use crate::record::process::Inherited;
use crate::record::stream::Stream;
use nvtxide_format::Put;
use nvtxide_format::block::flag;
use nvtxide_format::record::{Deferred, Payload, Record};

/// Of an event's own record, with an `Amend`, unless it is deferred.
const MOST_EVENT_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub enum Action {
    Push,
    Pop,
    Mark,
    Sample,
    Start { is_listed: bool },
    End { back: u16 },
    EndById { id: u64 },
    Deferred(Deferred),
}

impl Action {
    #[inline(always)]
    pub fn instant(is_sample: bool) -> Self {
        if is_sample { Self::Sample } else { Self::Mark }
    }

    /// An end is timed before the recorder's own work, and anything else after it.
    #[inline(always)]
    pub fn is_end(self) -> bool {
        matches!(self, Self::Pop | Self::End { .. } | Self::EndById { .. })
    }

    #[inline(always)]
    pub fn may_be_sample(self) -> bool {
        matches!(self, Self::Sample | Self::Deferred(_))
    }

    /// What a block that holds it must say of itself.
    #[inline(always)]
    pub fn flags(self) -> u32 {
        match self {
            Self::Push | Self::Pop | Self::Mark | Self::Sample => 0,
            Self::Start { is_listed: true } | Self::End { .. } => flag::STARTS,
            Self::Start { is_listed: false } => flag::STARTS | flag::UNLISTED_STARTS,
            Self::EndById { .. } => flag::ENDS_BY_ID,
            Self::Deferred(_) => flag::DEFERRED,
        }
    }

    #[inline(always)]
    fn record(self, offset: u32, Domain(domain): Domain, label: u16) -> Record<'static> {
        match self {
            Self::Push => Record::Push { offset, label },
            Self::Pop => Record::Pop { offset, domain },
            Self::Mark => Record::Mark { offset, label },
            Self::Sample => Record::Sample { offset, label },
            Self::Start { .. } => Record::Start { offset, label },
            Self::End { back } => Record::End { offset, back },
            Self::EndById { id } => Record::EndById { offset, domain, id },
            Self::Deferred(event) => Record::Deferred(Deferred { label, ..event }),
        }
    }
}

/// An event that is in the block.
#[derive(Clone, Copy, Default)]
pub struct Written {
    pub ns: i64,
    pub positions: Positions,
    position: u32,
}

impl From<Written> for Frame {
    #[inline(always)]
    fn from(Written { ns, positions, position }: Written) -> Self {
        Self { start_ns: ns, children_ns: 0, positions, push: position.into() }
    }
}

pub struct Writer {
    pub stream: Stream,
    pub clock: ThreadClock,
    pub labels: LabelCache,
    /// What the block's latest `Time` says.
    pub stated_base_ns: i64,
    /// `None` between two threads.
    pub identity: Option<Identity>,
    pub inherited: Inherited,
}

impl Writer {
    /// `None` for want of memory.
    pub fn new() -> Option<Self> {
        Some(Self {
            stream: Stream::closed(),
            clock: ThreadClock::default(),
            labels: LabelCache::new()?,
            stated_base_ns: 0,
            identity: None,
            inherited: Inherited::default(),
        })
    }

    /// The label of a simple call. `None` if the block has no room for it.
    #[inline(always)]
    fn simple_label(&mut self, domain: Domain, simple: Simple<'_>) -> Option<Spelled> {
        let key = |message, Style { category, color }| {
            Key::of(domain, &Details { message, category, color, ..Details::NONE })
        };
        let (key, is_bare) = match simple {
            Simple::Text(text) => {
                (key(Message::Text(text), Style::NONE), domain == Domain::DEFAULT)
            }
            Simple::StyledText(text, style) => (key(Message::Text(text), style), false),
            // The general way spells it, once in a block.
            Simple::Registered(id, style) => {
                let key = key(Message::Registered(id), style);
                return self.labels.find_quickly(self.stream.bytes(), key, false);
            }
        };
        match self.labels.find_quickly(self.stream.bytes(), key, is_bare) {
            None => self.find_or_spell_text(key.fields, key.text),
            found => found,
        }
    }

    /// `None` if the block has no room for it.
    #[inline(always)]
    pub fn label(&mut self, key: Key<'_>, may_be_sample: bool) -> Option<Spelled> {
        match self.labels.find_quickly(self.stream.bytes(), key, false) {
            // A copy, so that the way above need not keep the key in memory.
            None => self.find_or_spell_any(&Key { ..key }, may_be_sample),
            found => found,
        }
    }

    /// PyTorch's calls all come here, since each has a name of its own.
    #[inline(never)]
    fn find_or_spell_text(&mut self, fields: Fields, text: &[u8]) -> Option<Spelled> {
        self.find_or_spell(&Key { fields, id: 0, text, layout: &[] }, false)
    }

    #[inline(never)]
    fn find_or_spell_any(&mut self, key: &Key<'_>, may_be_sample: bool) -> Option<Spelled> {
        self.find_or_spell(key, may_be_sample)
    }

    /// A new label is also when to see to what is named elsewhere.
    #[inline(always)]
    fn find_or_spell(&mut self, key: &Key<'_>, may_be_sample: bool) -> Option<Spelled> {
        let vacancy = match self.labels.find(self.stream.bytes(), key) {
            Ok(found) => return Some(found),
            Err(vacancy) => vacancy,
        };
        self.inherited.names_of(key.domain(), key.category(), may_be_sample);
        if let Some(identity) = &mut self.identity {
            identity.look_again_if_new();
        }
        let registered = if key.id == 0 { None } else { STRINGS.text(key.id) };
        let label = key.label(registered.unwrap_or(b"(unknown)"));
        let (position, size) = (self.stream.cursor(), label.record_size());
        label.encode_with(key.fields, &mut Put::new(self.stream.space(size)?));
        self.stream.commit(size);
        Some(self.labels.insert(vacancy, key, position))
    }

    /// As [`Self::write`], if the call is simple. One with no number gets shorter code of its own.
    #[inline(always)]
    pub fn write_simple(
        &mut self,
        action: Action,
        domain: Domain,
        call: impl Call,
    ) -> Option<Written> {
        let label = Some(self.simple_label(domain, call.simple()?)?);
        match call.number() {
            None => self.write(action, domain, label, None),
            Some(number) => self.write(action, domain, label, Some(Payload::Number(number))),
        }
    }

    /// An event that happens now, by the CPU's counter. `None` if the clock is due to be tied.
    #[inline(always)]
    pub fn write(
        &mut self,
        action: Action,
        domain: Domain,
        label: Option<Spelled>,
        payload: Option<Payload<'_>>,
    ) -> Option<Written> {
        let offset = self.clock.offset(clock::counter())?;
        self.put(action, domain, label, payload, offset)
    }

    /// `None` if the block has no room.
    #[inline(always)]
    pub fn put(
        &mut self,
        action: Action,
        domain: Domain,
        label: Option<Spelled>,
        payload: Option<Payload<'_>>,
        offset: u32,
    ) -> Option<Written> {
        let start = self.stream.cursor();
        // No payload is near 4 GiB, and saying so spares checks for overflow.
        let payload_size = payload.as_ref().map_or(0, Payload::record_size) as u32 as usize;
        let is_deferred = matches!(action, Action::Deferred(_));
        let event_size = if is_deferred { Deferred::MAX_BYTES } else { MOST_EVENT_BYTES };
        let space = self.stream.space(payload_size + event_size)?;
        let (payload_space, event_space) = space.split_at_mut(payload_size);
        if let Some(payload) = payload {
            payload.encode(&mut Put::new(payload_space));
        }
        let mut out = Put::new(event_space);
        let Spelled { position: label_position, number } = label.unwrap_or_default();
        if action.is_end() && label.is_some() {
            Record::Amend { label: number }.encode(&mut out);
        }
        action.record(offset, domain, number).encode(&mut out);
        let length = payload_size + out.length;
        self.stream.commit(length);
        let payload_position = if payload.is_some() { start } else { 0 };
        Some(Written {
            ns: self.clock.base_ns() + i64::from(offset),
            positions: Positions { label: label_position, payload: payload_position },
            position: start + payload_size as u32,
        })
    }

    /// Ties the clock if that is due. [`Self::state_time`] must then come before the next event.
    pub fn offset_at(&mut self, ticks: u64) -> u32 {
        self.clock.offset(ticks).unwrap_or_else(|| {
            self.clock.tie(ticks, clock::read_ticks());
            0
        })
    }

    /// The same, as a time.
    pub fn ns_at(&mut self, ticks: u64) -> i64 {
        let offset = self.offset_at(ticks);
        self.clock.base_ns() + i64::from(offset)
    }

    /// If the block has no room for that, it has none for an event either.
    pub fn state_time(&mut self) {
        let base_ns = self.clock.base_ns();
        if self.stated_base_ns != base_ns && self.stream.append(&Record::Time(base_ns)) {
            self.stated_base_ns = base_ns;
        }
    }

    /// Follows each write but the quick ones.
    #[inline(always)]
    pub fn settle(&mut self, now_ns: i64) {
        if self.stream.needs_settling() {
            self.stream.settle(now_ns);
            // Each further event must be copied to the folder, so none may be quick.
            if self.stream.file().is_some_and(TraceFile::is_complete) {
                self.clock.expire(now_ns);
            }
        }
    }
}
