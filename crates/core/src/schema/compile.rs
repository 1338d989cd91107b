//! Copying what a program registers into a form that is quick to walk.

use super::scalar::Element;
use super::{Types, c_array};
use crate::abi::*;

/// How many entries of one schema may hold the length or the selector of another.
pub(super) const MAX_REFERENCED: usize = 16;
const MAX_ENTRIES: usize = 1 << 16;
/// A longer list of semantics must be a cycle.
pub const MAX_SEMANTICS: usize = 64;

#[derive(PartialEq)]
pub struct Schema {
    pub(super) entries: Vec<Entry>,
    pub(super) kind: Kind,
    /// `None` if it depends on the payload.
    pub(super) size: Option<usize>,
    pub(super) align: usize,
    /// No entry is aligned to more than this.
    pub(super) pack: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Struct,
    Union,
    /// NVTX does not say where its selector lies, so it is shown as bytes.
    SelfSelectingUnion,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    /// What the tool made of the entry's name.
    pub label: u32,
    pub role: Role,
    pub is_hidden: bool,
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
    Time { is_end: bool, of_range: bool, clock: u64 },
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

impl Schema {
    /// Returns the schema and the id that the program chose for it, or 0.
    ///
    /// # Safety
    /// The pointers in `given` are NULL or valid.
    pub unsafe fn compile(
        given: &nvtxPayloadSchemaAttr_t,
        types: &Types,
        domain: u64,
        label: impl Fn(*const c_char) -> u32,
    ) -> Option<(Self, u64)> {
        let field = |bit: u64, value: u64| if given.fieldMask & bit != 0 { value } else { 0 };
        let kind = match given.r#type {
            NVTX_PAYLOAD_SCHEMA_TYPE_STATIC | NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC => Kind::Struct,
            NVTX_PAYLOAD_SCHEMA_TYPE_UNION => Kind::Union,
            NVTX_PAYLOAD_SCHEMA_TYPE_UNION_WITH_INTERNAL_SELECTOR => Kind::SelfSelectingUnion,
            _ => return None,
        };
        let flags = field(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS, given.flags);
        // SAFETY: the caller's promise.
        let entries = unsafe {
            copy(given.entries, given.numEntries, |entry| {
                Entry::of(entry, flags, label(entry.name))
            })?
        };
        let pack = field(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT, given.packAlign as u64) as usize;
        let pack = if pack == 0 { usize::MAX } else { pack };
        let mut schema = Self { entries, kind, size: None, align: 1, pack };
        schema.lay_out(types, domain);
        schema.note_references()?;
        let size =
            field(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE, given.payloadStaticSize as u64);
        if size > 0 && given.r#type != NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC {
            schema.size = Some(size as usize);
        }
        Some((schema, field(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID, given.schemaId)))
    }

    /// Fixes each offset that does not depend on the payload, by C's rules.
    fn lay_out(&mut self, types: &Types, domain: u64) {
        let (mut next, mut size) = (Some(0), Some(0));
        for entry in &mut self.entries {
            let layout = entry.layout(types, domain);
            let align = layout.map(|(_, align)| align.min(self.pack));
            self.align = self.align.max(align.unwrap_or(1));
            if self.kind != Kind::Struct {
                next = Some(0);
            }
            entry.offset = entry.offset.or_else(|| match next? {
                0 => Some(0),
                next => usize::checked_next_multiple_of(next, align?),
            });
            next = entry.offset.and_then(|offset| offset.checked_add(layout?.0?));
            size = size.zip(next).map(|(size, end)| usize::max(size, end));
        }
        self.size = size.and_then(|size| size.checked_next_multiple_of(self.align));
    }

    fn note_references(&mut self) -> Option<()> {
        let mut noted = 0;
        for index in 0..self.entries.len() {
            let referenced = match self.entries[index] {
                Entry { count: Count::InEntry(length), .. } => length,
                Entry { count: Count::One, element: Element::Registered(_), selector, .. } => {
                    selector
                }
                _ => continue,
            };
            let referenced = self.entries.get_mut(referenced);
            if let Some(entry) =
                referenced.filter(|it| it.offset.is_none() && it.noted_at.is_none())
            {
                entry.noted_at = Some((noted < MAX_REFERENCED).then_some(noted as u8)?);
                noted += 1;
            }
        }
        Some(())
    }
}

impl Entry {
    /// An unnamed entry at the start of a payload.
    pub(super) fn whole(element: Element, count: Count) -> Self {
        let (role, place, offset) = (Role::Data, Place::Embedded, Some(0));
        Self {
            label: 0,
            role,
            is_hidden: false,
            element,
            count,
            place,
            offset,
            selector: 0,
            noted_at: None,
        }
    }

    unsafe fn of(given: &nvtxPayloadSchemaEntry_t, schema_flags: u64, label: u32) -> Self {
        let (flags, detail) = (given.flags, given.arrayOrUnionDetail as usize);
        let has = |flag: u64| flags & flag != 0;
        let mut element = Element::of(given.r#type);
        let mut count = match flags & 7 << 4 {
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE => Count::Fixed(detail),
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED => Count::ZeroTerminated,
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_INDEX => Count::InEntry(detail),
            NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_PAYLOAD_INDEX => Count::InPayload(detail),
            _ => Count::One,
        };
        let is_string = is_string(given.r#type);
        let is_plain_string = is_string && count == Count::One && detail == 0;
        let place = if has(NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_BASE) {
            Place::OffsetFromBase
        } else if has(NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_HERE) {
            Place::OffsetFromHere
        } else if has(NVTX_PAYLOAD_ENTRY_FLAG_POINTER) || is_plain_string {
            Place::Pointer { is_deep: is_string || has(NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY) }
        } else {
            Place::Embedded
        };
        match (element, count) {
            _ if !is_string => {}
            _ if is_plain_string => count = Count::ZeroTerminated,
            (_, Count::One) => count = Count::Fixed(detail),
            (Element::Letter(unit), Count::ZeroTerminated) if detail > 0 => {
                element = Element::Text { unit, length: detail };
            }
            _ => {}
        }
        Self {
            label,
            // SAFETY: the promise made to `compile`.
            role: unsafe { Role::of(given, schema_flags) },
            is_hidden: has(NVTX_PAYLOAD_ENTRY_FLAG_HIDE),
            place,
            offset: (given.offset != 0).then_some(given.offset as usize),
            selector: detail,
            ..Self::whole(element, count)
        }
    }

    /// The size, if fixed, and the alignment that the entry has in its struct.
    pub(super) fn layout(&self, types: &Types, domain: u64) -> Option<(Option<usize>, usize)> {
        if self.place != Place::Embedded {
            return Some((Some(size_of::<usize>()), size_of::<usize>()));
        }
        let (size, align) = types.layout(domain, self.element)?;
        let count = match self.count {
            Count::One => Some(1),
            Count::Fixed(count) => Some(count),
            _ => None,
        };
        Some((size.zip(count).and_then(|(size, count)| size.checked_mul(count)), align))
    }
}

pub(super) fn is_string(entry_type: u64) -> bool {
    (NVTX_PAYLOAD_ENTRY_TYPE_CSTRING..=NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32).contains(&entry_type)
}

impl Role {
    unsafe fn of(given: &nvtxPayloadSchemaEntry_t, schema_flags: u64) -> Self {
        match (given.flags & 3 << 10, given.r#type) {
            (NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE, _) => Self::Message,
            (NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP, _) => {
                let event = given.flags & 7 << 12;
                let is_end = event == NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END;
                let ranges = [
                    NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP,
                    NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND,
                ];
                let of_range = is_end
                    || event == NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN
                    || (event == 0 && ranges.contains(&(schema_flags & 7 << 3)));
                // SAFETY: the promise made to `compile`.
                Self::Time { is_end, of_range, clock: unsafe { time_domain(given.semantics) } }
            }
            (_, NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY) => Self::Category,
            (_, NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB) => Self::Color,
            _ => Self::Data,
        }
    }
}

#[derive(PartialEq)]
pub struct Enum {
    pub values: Vec<Enumerator>,
    pub(super) size: usize,
}

#[derive(PartialEq)]
pub struct Enumerator {
    pub label: u32,
    /// Cut to the enum's size.
    pub value: u64,
    pub is_flag: bool,
}

impl Enum {
    pub fn label_of(&self, value: u64) -> Option<u32> {
        Some(self.values.iter().find(|named| named.value == value)?.label)
    }

    /// Returns the enum and the id that the program chose for it, or 0.
    ///
    /// # Safety
    /// The pointers in `given` are NULL or valid.
    pub unsafe fn compile(
        given: &nvtxPayloadEnumAttr_t,
        label: impl Fn(*const c_char) -> u32,
    ) -> Option<(Self, u64)> {
        let has = |bit: u64| given.fieldMask & bit != 0;
        let size = if has(NVTX_PAYLOAD_ENUM_ATTR_FIELD_SIZE) {
            given.sizeOfEnum
        } else {
            size_of::<c_int>()
        };
        matches!(size, 1 | 2 | 4 | 8).then_some(())?;
        // SAFETY: the caller's promise.
        let values = unsafe {
            copy(given.entries, given.numEntries, |entry| Enumerator {
                label: label(entry.name),
                value: entry.value & u64::MAX >> (64 - 8 * size),
                is_flag: entry.isFlag != 0,
            })?
        };
        Some((
            Self { values, size },
            if has(NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID) { given.schemaId } else { 0 },
        ))
    }
}

unsafe fn copy<T, U>(items: *const T, count: usize, convert: impl Fn(&T) -> U) -> Option<Vec<U>> {
    (!items.is_null() && (1..=MAX_ENTRIES).contains(&count)).then_some(())?;
    let mut copies = Vec::new();
    copies.try_reserve_exact(count).ok()?;
    // SAFETY: the promise made to `compile`.
    copies.extend(unsafe { c_array(items, count) }.iter().map(convert));
    Some(copies)
}

/// The struct with this `id` in a list of semantics.
///
/// # Safety
/// `list` is NULL or valid, and `T` is the struct that goes with `id`.
pub unsafe fn semantics<'a, T>(list: *const nvtxSemanticsHeader_t, id: u16) -> Option<&'a T> {
    // SAFETY: the caller's promise. The list may be a ring.
    unsafe {
        let headers = std::iter::successors(list.as_ref().map(|_| list), |&it| {
            Some((*it).next).filter(|next| !next.is_null())
        });
        let found = headers.take(MAX_SEMANTICS).find(|&it| (*it).semanticId == id)?;
        ((*found).structSize as usize >= size_of::<T>()).then(|| &*found.cast())
    }
}

/// The time domain that a list of semantics names, or 0.
///
/// # Safety
/// `list` is NULL or valid.
pub unsafe fn time_domain(list: *const nvtxSemanticsHeader_t) -> u64 {
    // SAFETY: the caller's promise.
    let time = unsafe { semantics::<nvtxSemanticsTime_t>(list, NVTX_SEMANTIC_ID_TIME_V1) };
    time.map_or(0, |time| time.timeDomainId)
}
