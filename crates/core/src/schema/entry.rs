//! One field of a schema: what it holds, how many, where, and what it means for the event.

use super::scalar::{Element, is_string};
use super::{Array, Borrowed, Labeller, Layout, Schema, Types};
use crate::abi::*;

/// The groups of bits in an entry's flags.
const ARRAY_BITS: u64 = 7 << 4;
const ROLE_BITS: u64 = 3 << 10;
const MOMENT_BITS: u64 = 7 << 12;

#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    /// What the tool made of the entry's name.
    pub label: u32,
    pub role: Role,
    pub moment: Moment,
    pub is_hidden: bool,
    pub semantics: Semantics,
    pub(super) element: Element,
    pub(super) count: Count,
    pub(super) place: Place,
    /// `None` if it follows something whose size depends on the payload.
    pub(super) offset: Option<usize>,
    /// The entry that selects the member, should this one be a union.
    pub(super) selector: usize,
    /// Where a walk notes this entry's offset, if a later entry refers to it.
    pub(super) noted_at: Option<u8>,
}

/// What an entry says about the event as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Data,
    Message,
    Category,
    Color,
    Time,
    RangeId,
    Scope,
    Process,
    Thread,
    /// Tells which member of its own union is set.
    Selector,
}

/// Which part of an event an entry belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Any,
    Begin,
    End,
    Mark,
    Counter,
    /// A scope that is meant for the event's timestamps.
    Timestamp,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Count {
    One,
    Fixed(usize),
    ZeroTerminated,
    /// The index of the entry that holds it.
    InEntry(usize),
    /// The index of the payload that holds it.
    InPayload(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Embedded,
    /// One that leads out of the event's payloads is followed only if `is_deep`.
    Pointer {
        is_deep: bool,
    },
    OffsetFromBase,
    OffsetFromHere,
}

/// What a list of semantics says. An id that it does not give is 0.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct Semantics {
    pub time_domain: u64,
    pub scope: u64,
    pub counter: Option<CounterSemantics>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct CounterSemantics {
    /// `NVTX_COUNTER_FLAG_*`.
    pub flags: u64,
    /// A label.
    pub unit: u32,
    /// A value times this fraction is in the unit. Neither part is 0.
    pub numerator: u64,
    pub denominator: u64,
    /// Their type, and the bits of the lower and the upper one. Zeros if the flags ask for neither.
    pub limits: [u64; 3],
}

impl CounterSemantics {
    pub const PLAIN: Self =
        Self { flags: 0, unit: 0, numerator: 1, denominator: 1, limits: [0; 3] };
}

impl Semantics {
    pub fn of(list: Array<'_, nvtxSemanticsHeader_t>, label: Labeller<'_>) -> Self {
        let counter = list.counter().map(|given| CounterSemantics {
            flags: given.flags,
            unit: given.unit().map_or(0, label),
            numerator: given.unitScaleNumerator.max(1),
            denominator: given.unitScaleDenominator.max(1),
            limits: given.limits(),
        });
        let time_domain = list.time_domain().unwrap_or(NVTX_TIME_DOMAIN_ID_NONE);
        Self { time_domain, scope: list.scope().unwrap_or(NVTX_SCOPE_NONE), counter }
    }
}

impl Entry {
    /// An unnamed entry at the start of a payload.
    pub(super) fn whole(element: Element, count: Count) -> Self {
        Self {
            label: 0,
            role: Role::Data,
            moment: Moment::Any,
            is_hidden: false,
            semantics: Semantics::default(),
            element,
            count,
            place: Place::Embedded,
            offset: Some(0),
            selector: 0,
            noted_at: None,
        }
    }

    pub(super) fn of(given: Borrowed<'_, nvtxPayloadSchemaEntry_t>, label: Labeller<'_>) -> Self {
        let has = |flag: u64| given.flags & flag != 0;
        let detail = given.arrayOrUnionDetail as usize;
        let is_string = is_string(given.r#type);
        let mut is_pointer = has(NVTX_PAYLOAD_ENTRY_FLAG_POINTER);
        let count = match given.flags & ARRAY_BITS {
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED => Count::ZeroTerminated,
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_INDEX => Count::InEntry(detail),
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_PAYLOAD_INDEX => Count::InPayload(detail),
            // A string with no length is a `char*`.
            _ if is_string && detail == 0 => {
                is_pointer = true;
                Count::ZeroTerminated
            }
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE => Count::Fixed(detail),
            _ if is_string => Count::Fixed(detail),
            _ => Count::One,
        };
        let place = if has(NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_BASE) {
            Place::OffsetFromBase
        } else if has(NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_HERE) {
            Place::OffsetFromHere
        } else if is_pointer {
            Place::Pointer { is_deep: is_string || has(NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY) }
        } else {
            Place::Embedded
        };
        let role = Role::of(&given);
        let moment = match given.flags & MOMENT_BITS {
            NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN => Moment::Begin,
            NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END => Moment::End,
            NVTX_PAYLOAD_ENTRY_FLAG_MARK => Moment::Mark,
            NVTX_PAYLOAD_ENTRY_FLAG_COUNTER => Moment::Counter,
            _ if given.flags & ROLE_BITS == NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP => Moment::Timestamp,
            _ => Moment::Any,
        };
        Self {
            label: given.name().map_or(0, label),
            role,
            moment,
            is_hidden: has(NVTX_PAYLOAD_ENTRY_FLAG_HIDE),
            semantics: Semantics::of(given.semantics(), label),
            place,
            offset: (given.offset != 0).then_some(given.offset as usize),
            selector: detail,
            ..Self::whole(Element::of(given.r#type), count)
        }
    }

    /// The schema of its values, if they have one.
    pub fn nested<'t>(&self, types: &'t Types, domain: u64) -> Option<&'t Schema> {
        let Element::Registered(id) = self.element else { return None };
        types.schema(domain, id)
    }

    pub fn largest_integer(&self) -> Option<u64> {
        self.element.largest_integer()
    }

    /// How the entry lies in its struct.
    pub(super) fn layout(&self, types: &Types, domain: u64) -> Option<Layout> {
        if self.place != Place::Embedded {
            return Some(Layout { size: Some(size_of::<usize>()), align: align_of::<usize>() });
        }
        let element = types.layout(domain, self.element)?;
        let size = match self.count {
            Count::One => element.size,
            Count::Fixed(count) => element.size.and_then(|size| size.checked_mul(count)),
            _ => None,
        };
        Some(Layout { size, ..element })
    }
}

impl Role {
    fn of(given: &nvtxPayloadSchemaEntry_t) -> Self {
        match (given.flags & ROLE_BITS, given.r#type) {
            (NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE, _) => Self::Message,
            (_, NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID) => Self::Scope,
            (NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP, _) => Self::Time,
            (_, NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY) => Self::Category,
            (_, NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB) => Self::Color,
            (_, NVTX_PAYLOAD_ENTRY_TYPE_RANGE_ID) => Self::RangeId,
            (_, NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32 | NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT64) => {
                Self::Process
            }
            (_, NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32 | NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT64) => {
                Self::Thread
            }
            (_, NVTX_PAYLOAD_ENTRY_TYPE_UNION_SELECTOR) => Self::Selector,
            _ => Self::Data,
        }
    }
}
