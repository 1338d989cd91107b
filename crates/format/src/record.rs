//! The records inside a block.
//!
//! Each starts with a tag byte. An event has 24 bits of time after it, and a length that its tag
//! fixes. From tag 32 on, the 24 bits are the length of what follows, so that a reader can skip
//! a record that it does not know. Later versions add only such records.
#![forbid(unsafe_code)]

use crate::bytes::{ByteCount, Output, take};
pub use crate::deferred::{Deferred, DeferredKind, NEVER};
use crate::definition::Definition;
use crate::label::Label;
use crate::token::{Number, NumberKind};

/// An event is at most so many nanoseconds after the latest [`Record::Time`].
pub const MAX_OFFSET: u32 = (1 << 24) - 1;
/// Every record is shorter.
pub const MAX_BLOB: usize = 16 << 20;
pub const MAX_DOMAINS: usize = 4096;
/// The bytes before the body of a record with a length.
pub const HEAD: usize = 4;
/// In place of a label's number: the push was not recorded, or its name is not restated.
pub const NO_LABEL: u16 = u16::MAX;

/// A range id is a stream number above a count of that stream's starts, and three flags.
pub mod range_id {
    /// Started while paused.
    pub const UNRECORDED: u64 = 1 << 62;
    /// Started in an excluded domain. Never in a file.
    pub const EXCLUDED: u64 = 1 << 61;
    /// An occurrence of the capture range. Never in a file.
    pub const CAPTURED: u64 = 1 << 60;

    pub fn first(stream: u32) -> u64 {
        u64::from(stream) << 40
    }

    pub fn stream(id: u64) -> u32 {
        (id >> 40) as u32 & 0xf_ffff
    }
}

/// The first byte of each record.
pub mod tag {
    pub const PUSH: u8 = 1;
    /// In the default domain.
    pub const POP: u8 = 2;
    pub const POP_IN_DOMAIN: u8 = 3;
    pub const MARK: u8 = 4;
    pub const SAMPLE: u8 = 5;
    pub const START: u8 = 6;
    pub const END: u8 = 7;
    pub const END_BY_ID: u8 = 8;
    /// Plus a [`NumberKind`](crate::token::NumberKind). The 4 or 8 bytes follow the tag directly.
    pub const NUMBER: u8 = 16;

    /// From here on, records have a length.
    pub const TIME: u8 = 32;
    pub const LABEL: u8 = 33;
    pub const TOKENS: u8 = 34;
    pub const STRUCT: u8 = 35;
    pub const AMEND: u8 = 36;
    pub const THREAD: u8 = 37;
    pub const EPOCH: u8 = 38;
    pub const NEXT_RANGE: u8 = 39;
    pub const DEPTH: u8 = 40;
    pub const OPEN_PUSH: u8 = 41;
    pub const OPEN_START: u8 = 42;
    pub const DEFERRED: u8 = 43;
    pub const DEFINITION: u8 = 44;
}

/// `offset` is the nanoseconds since the latest `Time`. `label` counts the block's `Label`s from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record<'a> {
    Push {
        offset: u32,
        label: u16,
    },
    Pop {
        offset: u32,
        domain: u16,
    },
    Mark {
        offset: u32,
        label: u16,
    },
    /// The label has the counter's name, and for a category the `key` of its definition, or 0.
    Sample {
        offset: u32,
        label: u16,
    },
    /// It takes the stream's next range id.
    Start {
        offset: u32,
        label: u16,
    },
    /// Ends the range whose id is `back` less than the next. This block has its start, or restates it.
    End {
        offset: u32,
        back: u16,
    },
    /// Ends any other range, or none.
    EndById {
        offset: u32,
        domain: u16,
        id: u64,
    },
    Deferred(Deferred),

    /// The payload of the next event, `OpenPush` or `OpenStart`.
    Payload(Payload<'a>),
    /// What the next pop or end says besides: a name, category and colour replace the range's.
    Amend {
        label: u16,
    },
    Label(Label<'a>),
    /// On the monotonic clock.
    Time(i64),

    /// Whose events follow. If the serial is new, the ranges that were pushed stay open for good.
    Thread(Thread<'a>),
    /// The count of pauses, resumptions and forks. A range is cut if it changed while the range was
    /// open.
    Epoch {
        epoch: u32,
        since_ns: i64,
    },
    /// The id of the next start.
    NextRange(u64),
    /// So many ranges are open in the domain. Those that are new to the reader were not recorded,
    /// and count from `since_ns`.
    Depth {
        domain: u16,
        depth: u32,
        since_ns: i64,
    },
    /// Only in a preamble, outermost first.
    OpenPush(OpenPush),
    /// Only in a preamble.
    OpenStart(OpenStart),

    /// Only in the stream of definitions.
    Definition(Definition<'a>),
    /// Of a later version.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload<'a> {
    Number(Number),
    /// A run of [`Token`](crate::token::Token)s.
    Tokens(&'a [u8]),
    /// The bytes of a struct. The event's label has its [layout](crate::layout).
    Struct(&'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread<'a> {
    /// New whenever a thread takes over a stream.
    pub serial: u32,
    /// The first serial that the thread had. A signal handler's calls may go to a second stream.
    pub owner: u32,
    pub tid: u32,
    /// Its name at the time, or empty. A [`Definition`] comes before this.
    pub name: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenPush {
    pub domain: u16,
    /// Or [`NO_LABEL`].
    pub label: u16,
    /// From 0.
    pub depth: u32,
    pub start_ns: i64,
    /// The sum of the ranges that have closed directly inside it, before this block.
    pub children_ns: u64,
    /// It began in an earlier epoch.
    pub is_cut: bool,
    /// Where the push is: its block's sequence number, above its offset among the block's records.
    /// 0 if it was not recorded.
    pub position: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenStart {
    pub id: u64,
    /// Or [`NO_LABEL`].
    pub label: u16,
    pub start_ns: i64,
    /// It began in an earlier epoch.
    pub is_cut: bool,
}

/// The first 32 bits of a record: `rest` is an event's offset, or a length.
#[inline(always)]
pub const fn head(tag: u8, rest: u32) -> u32 {
    rest << 8 | tag as u32
}

impl Payload<'_> {
    #[inline(always)]
    pub fn record_size(&self) -> usize {
        let mut count = ByteCount::default();
        self.encode(&mut count);
        count.0
    }

    /// As a whole record.
    #[inline(always)]
    pub fn encode(&self, out: &mut impl Output) {
        match *self {
            Self::Number(Number { kind, bits }) => {
                out.put(tag::NUMBER + kind as u8);
                if kind.has_64_bits() { out.put(bits) } else { out.put(bits as u32) }
            }
            Self::Tokens(bytes) => out.put(head(tag::TOKENS, bytes.len() as u32)).put_bytes(bytes),
            Self::Struct(bytes) => out.put(head(tag::STRUCT, bytes.len() as u32)).put_bytes(bytes),
        };
    }
}

impl<'a> Record<'a> {
    /// The bytes that it takes.
    #[inline(always)]
    pub fn size(&self) -> usize {
        let mut count = ByteCount::default();
        self.encode(&mut count);
        count.0
    }

    #[inline(always)]
    pub fn encode(&self, out: &mut impl Output) {
        match *self {
            Self::Push { offset, label } => out.put(head(tag::PUSH, offset)).put(label),
            Self::Pop { offset, domain: 0 } => out.put(head(tag::POP, offset)),
            Self::Pop { offset, domain } => out.put(head(tag::POP_IN_DOMAIN, offset)).put(domain),
            Self::Mark { offset, label } => out.put(head(tag::MARK, offset)).put(label),
            Self::Sample { offset, label } => out.put(head(tag::SAMPLE, offset)).put(label),
            Self::Start { offset, label } => out.put(head(tag::START, offset)).put(label),
            Self::End { offset, back } => out.put(head(tag::END, offset)).put(back),
            Self::EndById { offset, domain, id } => {
                out.put(head(tag::END_BY_ID, offset)).put(domain).put(id)
            }
            Self::Payload(payload) => {
                payload.encode(out);
                out
            }
            Self::Label(label) => {
                label.encode(out);
                out
            }
            _ => {
                let mut length = ByteCount::default();
                let tag = self.encode_body(&mut length);
                self.encode_body(out.put(head(tag, length.0 as u32)));
                out
            }
        };
    }

    /// Of a record with a length. Returns the tag.
    #[inline(always)]
    fn encode_body(&self, out: &mut impl Output) -> u8 {
        let (tag, _) = match *self {
            Self::Time(ns) => (tag::TIME, out.put(ns)),
            Self::Amend { label } => (tag::AMEND, out.put(label)),
            Self::Thread(Thread { serial, owner, tid, name }) => {
                (tag::THREAD, out.put([serial, owner, tid]).put_bytes(name))
            }
            Self::Epoch { epoch, since_ns } => (tag::EPOCH, out.put(epoch).put(since_ns)),
            Self::NextRange(id) => (tag::NEXT_RANGE, out.put(id)),
            Self::Depth { domain, depth, since_ns } => {
                (tag::DEPTH, out.put(domain).put(depth).put(since_ns))
            }
            Self::OpenPush(push) => {
                out.put([push.domain, push.label]).put(push.depth).put(push.start_ns);
                out.put(push.children_ns).put(u8::from(push.is_cut));
                (tag::OPEN_PUSH, out.put(push.position))
            }
            Self::OpenStart(OpenStart { id, label, start_ns, is_cut }) => {
                (tag::OPEN_START, out.put(id).put(label).put(start_ns).put(u8::from(is_cut)))
            }
            Self::Deferred(event) => (tag::DEFERRED, event.encode(out)),
            Self::Definition(definition) => {
                (tag::DEFINITION, out.put(definition.head()).put_bytes(definition.text))
            }
            _ => (u8::MAX, out),
        };
        tag
    }

    /// Takes one record off `input`. `None` means damage.
    #[inline(always)]
    pub fn decode(input: &mut &'a [u8]) -> Option<Self> {
        let whole = *input;
        let head = take::<u32>(input)?;
        let offset = head >> 8;
        Some(match head as u8 {
            tag::PUSH => Self::Push { offset, label: take(input)? },
            tag::POP => Self::Pop { offset, domain: 0 },
            tag::POP_IN_DOMAIN => Self::Pop { offset, domain: take_domain(input)? },
            tag::MARK => Self::Mark { offset, label: take(input)? },
            tag::SAMPLE => Self::Sample { offset, label: take(input)? },
            tag::START => Self::Start { offset, label: take(input)? },
            tag::END => Self::End { offset, back: take(input)? },
            tag::END_BY_ID => {
                Self::EndById { offset, domain: take_domain(input)?, id: take(input)? }
            }
            tag @ tag::TIME.. => Self::decode_body(tag, input.split_off(..offset as usize)?)?,
            tag => {
                let kind = NumberKind::from_code(tag.checked_sub(tag::NUMBER)?)?;
                *input = &whole[1..];
                let bits =
                    if kind.has_64_bits() { take(input)? } else { take::<u32>(input)?.into() };
                Self::Payload(Payload::Number(Number { kind, bits }))
            }
        })
    }

    /// A body of fixed fields may be longer than this version knows.
    fn decode_body(tag: u8, mut body: &'a [u8]) -> Option<Self> {
        let input = &mut body;
        Some(match tag {
            tag::TIME => Self::Time(take(input)?),
            tag::LABEL => Self::Label(Label::decode(body)?),
            tag::TOKENS => Self::Payload(Payload::Tokens(body)),
            tag::STRUCT => Self::Payload(Payload::Struct(body)),
            tag::AMEND => Self::Amend { label: take(input)? },
            tag::THREAD => {
                let [serial, owner, tid] = take(input)?;
                Self::Thread(Thread { serial, owner, tid, name: body })
            }
            tag::EPOCH => Self::Epoch { epoch: take(input)?, since_ns: take(input)? },
            tag::NEXT_RANGE => Self::NextRange(take(input)?),
            tag::DEPTH => Self::Depth {
                domain: take_domain(input)?,
                depth: take(input)?,
                since_ns: take(input)?,
            },
            tag::OPEN_PUSH => Self::OpenPush(OpenPush {
                domain: take_domain(input)?,
                label: take(input)?,
                depth: take(input)?,
                start_ns: take(input)?,
                children_ns: take(input)?,
                is_cut: take::<u8>(input)? != 0,
                position: take(input)?,
            }),
            tag::OPEN_START => Self::OpenStart(OpenStart {
                id: take(input)?,
                label: take(input)?,
                start_ns: take(input)?,
                is_cut: take::<u8>(input)? != 0,
            }),
            tag::DEFERRED => Self::Deferred(Deferred::decode(body)?),
            // A later version may define further subjects.
            tag::DEFINITION if body.len() >= Definition::HEAD => {
                Definition::decode(body).map_or(Self::Unknown, Self::Definition)
            }
            tag::DEFINITION => return None,
            _ => Self::Unknown,
        })
    }
}

#[inline(always)]
pub(crate) fn take_domain(input: &mut &[u8]) -> Option<u16> {
    take(input).filter(|&domain| usize::from(domain) < MAX_DOMAINS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::Subject;
    use crate::label::Name;

    #[test]
    fn every_record_reads_back() {
        let name = Name::Registered { id: 7, text: b"step" };
        let label = Label { domain: 3, category: 4, color: Some(5), name, layout: b"fields" };
        let (offset, start_ns, is_cut) = (MAX_OFFSET, -9, true);
        let records = [
            Record::Push { offset, label: 1 },
            Record::Pop { offset, domain: 0 },
            Record::Pop { offset, domain: 4095 },
            Record::Mark { offset, label: 2 },
            Record::Sample { offset, label: 3 },
            Record::Start { offset, label: 4 },
            Record::End { offset, back: 5 },
            Record::EndById { offset, domain: 6, id: 1 << 62 },
            Record::Deferred(Deferred::new(DeferredKind::Range, 1, start_ns, 2)),
            Record::Payload(Payload::Number(Number::signed(-1))),
            Record::Payload(Payload::Number(Number::float(1.5))),
            Record::Payload(Payload::Tokens(b"tokens")),
            Record::Payload(Payload::Struct(b"struct")),
            Record::Amend { label: 9 },
            Record::Label(label),
            Record::Label(Label { name: Name::Text(b""), color: None, layout: b"", ..label }),
            Record::Label(Label { name: Name::None, ..label }),
            Record::Time(i64::MAX),
            Record::Thread(Thread { serial: 1, owner: 2, tid: 3, name: b"main" }),
            Record::Epoch { epoch: 1, since_ns: 2 },
            Record::NextRange(3),
            Record::Depth { domain: 1, depth: 2, since_ns: 3 },
            Record::OpenPush(OpenPush {
                domain: 1,
                label: 2,
                depth: 3,
                start_ns,
                children_ns: 4,
                is_cut,
                position: 5,
            }),
            Record::OpenStart(OpenStart { id: 1, label: NO_LABEL, start_ns, is_cut }),
            Record::Definition(Definition::new(Subject::Domain, b"NCCL")),
        ];
        let mut bytes = Vec::new();
        records.iter().for_each(|record| record.encode(&mut bytes));
        assert_eq!(bytes.len(), records.iter().map(Record::size).sum());
        let mut input = &bytes[..];
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| Record::decode(&mut input))), records);
    }

    #[test]
    fn a_record_of_a_later_version_is_skipped() {
        let mut input = &[200, 2, 0, 0, 1, 1, tag::POP, 5, 0, 0][..];
        assert_eq!(Record::decode(&mut input), Some(Record::Unknown));
        assert_eq!(Record::decode(&mut input), Some(Record::Pop { offset: 5, domain: 0 }));
    }
}
