//! The records inside a block.
//!
//! Each starts with 32 bits: a tag in the lowest 4, and above them, for an event, the clock ticks
//! since the previous event or [`Clock`].
#![forbid(unsafe_code)]

use crate::bytes::{Output, Put, byte_enum, take, take_counted};
pub use crate::record::{MAX_BLOB, MAX_DOMAINS, NEVER, range_id};
use crate::token::Number;

/// No record is longer, apart from the bytes of a blob.
pub const MAX_RECORD: usize = 64;
/// A stream has this many places for the names that it spells out.
pub const NAME_SLOTS: usize = 4096;

const CLOCK: u32 = 10;
const NOTE: u32 = 11;

byte_enum! {
    Action {
        Push = 1,
        Pop = 2,
        Mark = 3,
        Start = 4,
        End = 5,
        Counter = 6,
        DeferredRange = 7,
        DeferredMark = 8,
        DeferredCounter = 9,
    }
}

impl Action {
    #[inline(always)]
    pub fn is_deferred(self) -> bool {
        matches!(self, Self::DeferredRange | Self::DeferredMark | Self::DeferredCounter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRef {
    None,
    /// The last [`Blob::Name`] of this stream with this slot.
    Slot(u16),
    /// A string of the definitions.
    String(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    None,
    Number(Number),
    /// The [`Blob::Payload`] before this event.
    Attached,
}

/// Says which range an [`Action::End`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeRef {
    /// This stream's latest start is 1, the one before it 2.
    Recent(u16),
    Id(u64),
}

/// After the first 32 bits comes a byte that says which fields follow, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub action: Action,
    pub delta: u32,
    pub domain: u16,
    pub name: NameRef,
    pub category: u32,
    pub color: Option<u32>,
    pub payload: Payload,
    /// Stored for an end only.
    pub range: RangeRef,
    /// The start and end of a deferred event. Stored for those only.
    pub times_ns: [i64; 2],
}

const HAS_NAME: u8 = 1;
const HAS_CATEGORY: u8 = 2;
const HAS_COLOR: u8 = 4;
const HAS_PAYLOAD: u8 = 8;
/// The upper half of that byte is the domain, or this if 16 bits follow.
const WIDE_DOMAIN: u16 = 15;
/// 16 bits of name are a slot, or `NAME_SLOTS` plus a string, or this if 32 bits follow.
const WIDE_STRING: u16 = u16::MAX;

impl Event {
    #[inline(always)]
    pub const fn new(action: Action, domain: u16) -> Self {
        Self {
            action,
            delta: 0,
            domain,
            name: NameRef::None,
            category: 0,
            color: None,
            payload: Payload::None,
            range: RangeRef::Id(0),
            times_ns: [0; 2],
        }
    }

    /// Returns the length.
    #[inline(always)]
    pub fn encode(&self, out: &mut [u8; MAX_RECORD]) -> usize {
        let mut fields = (self.domain.min(WIDE_DOMAIN) as u8) << 4;
        let mut put = Put::new(out);
        put.put(self.delta << 4 | self.action as u32).length += 1;
        if self.domain >= WIDE_DOMAIN {
            put.put(self.domain);
        }
        match self.name {
            NameRef::None => {}
            NameRef::Slot(slot) => _ = put.put(slot),
            NameRef::String(id) if id < u32::from(WIDE_STRING) - NAME_SLOTS as u32 => {
                put.put(id as u16 + NAME_SLOTS as u16);
            }
            NameRef::String(id) => _ = put.put(WIDE_STRING).put(id),
        }
        if self.name != NameRef::None {
            fields |= HAS_NAME;
        }
        if self.category != 0 {
            fields |= HAS_CATEGORY;
            put.put(self.category);
        }
        if let Some(color) = self.color {
            fields |= HAS_COLOR;
            put.put(color);
        }
        match self.payload {
            Payload::None => {}
            Payload::Number(number) => _ = put.put(number.kind as u8).put(number.bits),
            Payload::Attached => _ = put.put(0u8),
        }
        if self.payload != Payload::None {
            fields |= HAS_PAYLOAD;
        }
        match (self.action, self.range) {
            (Action::End, RangeRef::Recent(back)) => _ = put.put(back),
            (Action::End, RangeRef::Id(id)) => _ = put.put(0u16).put(id),
            (action, _) if action.is_deferred() => _ = put.put(self.times_ns),
            _ => {}
        }
        let length = put.length;
        out[4] = fields;
        length
    }

    #[inline(always)]
    fn decode(action: Action, delta: u32, input: &mut &[u8]) -> Option<Self> {
        let fields = take::<u8>(input)?;
        let mut event = Self { delta, ..Self::new(action, u16::from(fields >> 4)) };
        if event.domain == WIDE_DOMAIN {
            event.domain = take(input).filter(|&domain| usize::from(domain) < MAX_DOMAINS)?;
        }
        if fields & HAS_NAME != 0 {
            event.name = match take::<u16>(input)? {
                slot if usize::from(slot) < NAME_SLOTS => NameRef::Slot(slot),
                WIDE_STRING => NameRef::String(take(input)?),
                short => NameRef::String(u32::from(short) - NAME_SLOTS as u32),
            };
        }
        if fields & HAS_CATEGORY != 0 {
            event.category = take(input)?;
        }
        if fields & HAS_COLOR != 0 {
            event.color = Some(take(input)?);
        }
        if fields & HAS_PAYLOAD != 0 {
            event.payload = match take::<u8>(input)? {
                0 => Payload::Attached,
                kind => Payload::Number(Number::decode(kind, input)?),
            };
        }
        if action == Action::End {
            event.range = match take(input)? {
                0 => RangeRef::Id(take(input)?),
                back => RangeRef::Recent(back),
            };
        } else if action.is_deferred() {
            event.times_ns = take(input)?;
        }
        Some(event)
    }
}

/// Ties the ticks of the events that follow to `CLOCK_MONOTONIC`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub ns: i64,
    /// Nanoseconds per tick, times 2³².
    pub rate: u64,
}

impl Clock {
    pub fn encode(&self, out: &mut [u8; MAX_RECORD]) -> usize {
        Put::new(out).put(CLOCK).put(self.ns).put(self.rate).length
    }

    /// The time, `ticks` later.
    #[inline(always)]
    pub fn after(&self, ticks: u64) -> i64 {
        self.ns.wrapping_add(((u128::from(ticks) * u128::from(self.rate)) >> 32) as i64)
    }
}

/// The state of a stream. Each block begins with all of it, so that it can be read alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// Whose events follow. `serial` is new whenever a thread takes over a stream; `owner` is the
    /// first serial that the thread had, and `pthread` the low half of its `pthread_t`.
    Thread { serial: u32, owner: u32, tid: u32, pthread: u32 },
    /// So many ranges are open, recorded or not.
    Depth { domain: u32, depth: u32 },
    /// The id of the next start.
    NextRange(u64),
    /// The count of pauses and resumptions. A range is cut if it changed while the range was open.
    Epoch { epoch: u32, since_ns: i64 },
}

impl Note {
    pub fn encode(&self, out: &mut [u8; MAX_RECORD]) -> usize {
        let head = |kind: u32| kind << 4 | NOTE;
        let mut put = Put::new(out);
        match *self {
            Self::Thread { serial, owner, tid, pthread } => {
                put.put([head(0), serial, owner, tid, pthread])
            }
            Self::Depth { domain, depth } => put.put([head(1), domain, depth]),
            Self::NextRange(id) => put.put(head(2)).put(id),
            Self::Epoch { epoch, since_ns } => put.put([head(3), epoch]).put(since_ns),
        }
        .length
    }

    fn decode(kind: u32, input: &mut &[u8]) -> Option<Self> {
        Some(match kind {
            0 => {
                let [serial, owner, tid, pthread] = take(input)?;
                Self::Thread { serial, owner, tid, pthread }
            }
            1 => {
                let domain = take(input).filter(|&domain| domain < MAX_DOMAINS as u32)?;
                Self::Depth { domain, depth: take(input)? }
            }
            2 => Self::NextRange(take(input)?),
            3 => Self::Epoch { epoch: take(input)?, since_ns: take(input)? },
            _ => return None,
        })
    }
}

byte_enum! {
    /// A record of counted bytes.
    Blob {
        /// The text of a name slot.
        Name = 12,
        /// A run of [`Token`](crate::token::Token)s.
        Payload = 13,
        /// A [`Definition`](crate::definition::Definition).
        Definition = 14,
        /// The beginning of the next blob, which was too long for one record.
        Part = 15,
    }
}

impl Blob {
    pub const HEAD: usize = 8;

    /// What precedes the bytes. Only a name has a `slot`.
    #[inline(always)]
    pub fn head(self, slot: u16, length: usize) -> [u8; Self::HEAD] {
        ((length as u64) << 32 | u64::from(slot) << 4 | self as u64).to_le_bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record<'a> {
    Event(Event),
    Clock(Clock),
    Note(Note),
    Blob { kind: Blob, slot: u16, bytes: &'a [u8] },
}

impl<'a> Record<'a> {
    /// Takes one record off `input`. `None` means damage.
    #[inline(always)]
    pub fn decode(input: &mut &'a [u8]) -> Option<Self> {
        let head = take::<u32>(input)?;
        let (tag, rest) = (head & 15, head >> 4);
        if let Some(action) = Action::from_code(tag as u8) {
            return Event::decode(action, rest, input).map(Self::Event);
        }
        match tag {
            CLOCK => Some(Self::Clock(Clock { ns: take(input)?, rate: take(input)? })),
            NOTE => Note::decode(rest, input).map(Self::Note),
            _ => {
                let kind = Blob::from_code(tag as u8).filter(|_| rest < NAME_SLOTS as u32)?;
                Some(Self::Blob { kind, slot: rest as u16, bytes: take_counted(input)? })
            }
        }
    }
}
