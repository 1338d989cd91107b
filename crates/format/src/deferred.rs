//! Events that bring their own times, and what is known of the clocks that those are on. The times
//! are kept as the program gave them, and are converted when they are read.
//!
//! A clock is known by NVTX's id: that of a timestamp type, or that of a time domain, which holds
//! only in its NVTX domain and NVTXW session. A scope is known by the [string](Subject::String) that is its path.
#![forbid(unsafe_code)]

use crate::bytes::{Output, Put, byte_enum, take, take_varint};
use crate::definition::{Definition, Subject};

/// A range with no end has this for one.
pub const NEVER: i64 = i64::MIN;

/// The clock of all other times in a file: NVTX's id for the monotonic clock.
pub const OWN_CLOCK: u64 = 14;

byte_enum! {
    DeferredKind {
        /// A whole range that may overlap others.
        Range = 1,
        Mark = 2,
        Sample = 3,
        /// A whole range that nests with the others of its [`Place`].
        NestedRange = 4,
        /// One end of a range that nests.
        Push = 5,
        Pop = 6,
        /// One end of a range that is known by its `range_id`.
        Start = 7,
        End = 8,
        /// The sample of a counter whose values are changes. It brings the sums of all changes so
        /// far, recorded or not: its payload is a list of the sample and of one sum for each number
        /// in that. Its `range_id` counts those samples from 0, and the ticks of its `end` are when
        /// the sums were read, on [`OWN_CLOCK`].
        Change = 9,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deferred {
    pub kind: DeferredKind,
    pub label: u16,
    /// The only time, or the start of a whole range.
    pub start: Timestamp,
    /// Of a whole range. Its ticks may be [`NEVER`].
    pub end: Timestamp,
    pub range_id: u64,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timestamp {
    pub ticks: i64,
    /// 0 leaves the clock to the scope.
    pub clock: u64,
    pub scope: u32,
}

/// Where an event happened, besides its scope. What the program has not said is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// It was on the thread that submitted it.
    pub is_own_thread: bool,
    /// The number of an NVTXW session. The event's clocks, category and range id are that session's.
    pub session: u32,
    /// The number of an NVTXW stream.
    pub stream: u32,
    pub pid: u32,
    pub tid: u32,
}

impl Deferred {
    /// Of a whole record.
    pub const MAX_BYTES: usize = 96;

    /// An event of the thread itself, on the file's own clock.
    pub fn new(kind: DeferredKind, label: u16, start_ns: i64, end_ns: i64) -> Self {
        let [start, end] =
            [start_ns, end_ns].map(|ticks| Timestamp { ticks, clock: OWN_CLOCK, scope: 0 });
        let place = Place { is_own_thread: true, ..Place::default() };
        Self { kind, label, start, end, range_id: 0, place }
    }

    pub(crate) fn encode<'o, O: Output>(&self, out: &'o mut O) -> &'o mut O {
        let Self { kind, label, start, end, range_id, place } = *self;
        out.put(kind as u8).put(label).put(u8::from(place.is_own_thread));
        // The end's are stored as their difference from the start's, which is nearly always none.
        out.put_varint(start.clock).put_varint(end.clock ^ start.clock).put_varint(range_id);
        let Place { session, stream, pid, tid, .. } = place;
        for number in [start.scope, end.scope ^ start.scope, session, stream, pid, tid] {
            out.put_varint(number.into());
        }
        // A packed file looks for them at the end.
        out.put([start.ticks, end.ticks])
    }

    #[inline(never)]
    pub(crate) fn decode(mut body: &[u8]) -> Option<Self> {
        let input = &mut body;
        let (kind, label) = (DeferredKind::from_code(take(input)?)?, take(input)?);
        let is_own_thread = take::<u8>(input)? != 0;
        let (clock, end_clock, range_id) =
            (take_varint(input)?, take_varint(input)?, take_varint(input)?);
        let mut next = || u32::try_from(take_varint(input)?).ok();
        let (scope, end_scope) = (next()?, next()?);
        let place =
            Place { is_own_thread, session: next()?, stream: next()?, pid: next()?, tid: next()? };
        let [ticks, end_ticks] = take(input)?;
        let start = Timestamp { ticks, clock, scope };
        let end =
            Timestamp { ticks: end_ticks, clock: end_clock ^ clock, scope: end_scope ^ scope };
        Some(Self { kind, label, start, end, range_id, place })
    }
}

/// Something that is known of `clock`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockFact {
    pub domain: u16,
    pub session: u32,
    pub clock: u64,
    pub fact: Fact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The fields of NVTX's time domain.
    TimeDomain { scope: u32, timestamp_type: u64, ticks_per_second: i64, start: u64 },
    /// The program says that the clock read `ticks` when `other` read `other_ticks`. `slope` is the
    /// bits of a double: the other's ticks for each of this one's, or 0.
    SyncPoint { ticks: i64, other: u64, other_ticks: i64, slope: u64 },
    /// The recorder has read the clock itself.
    Reading { ticks: i64, own_ns: i64 },
}

impl ClockFact {
    /// The text is four words, which are put into `body`.
    pub fn to_definition(self, body: &mut [u8; 32]) -> Definition<'_> {
        let (subject, words) = match self.fact {
            Fact::TimeDomain { scope, timestamp_type, ticks_per_second, start } => (
                Subject::TimeDomain,
                [scope.into(), timestamp_type, ticks_per_second as u64, start],
            ),
            Fact::SyncPoint { ticks, other, other_ticks, slope } => {
                (Subject::SyncPoint, [ticks as u64, other, other_ticks as u64, slope])
            }
            Fact::Reading { ticks, own_ns } => {
                (Subject::ClockReading, [ticks as u64, own_ns as u64, 0, 0])
            }
        };
        Put::new(body).put(words);
        Definition { subject, domain: self.domain, key: self.session, id: self.clock, text: body }
    }

    pub fn of_definition(definition: Definition<'_>) -> Option<Self> {
        let [a, b, c, d]: [u64; 4] = take(&mut { definition.text })?;
        let fact = match definition.subject {
            Subject::TimeDomain => Fact::TimeDomain {
                scope: a as u32,
                timestamp_type: b,
                ticks_per_second: c as i64,
                start: d,
            },
            Subject::SyncPoint => {
                Fact::SyncPoint { ticks: a as i64, other: b, other_ticks: c as i64, slope: d }
            }
            Subject::ClockReading => Fact::Reading { ticks: a as i64, own_ns: b as i64 },
            _ => return None,
        };
        Some(Self {
            domain: definition.domain,
            session: definition.key,
            clock: definition.id,
            fact,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Record;

    #[test]
    fn the_largest_event_reads_back_and_is_within_the_limit() {
        let start = Timestamp { ticks: -1, clock: u64::MAX, scope: u32::MAX };
        let [session, stream, pid, tid] = [0, 1, 2, 3].map(|less| u32::MAX - less);
        let place = Place { is_own_thread: false, session, stream, pid, tid };
        let end = Timestamp { ticks: 2, clock: 3, scope: 4 };
        let event =
            Deferred { kind: DeferredKind::End, label: 5, start, end, range_id: u64::MAX, place };
        let mut bytes = Vec::new();
        Record::Deferred(event).encode(&mut bytes);
        assert!(bytes.len() <= Deferred::MAX_BYTES);
        assert_eq!(Record::decode(&mut &bytes[..]), Some(Record::Deferred(event)));
    }
}
