//! Copying a schema that a program registers into a form that is quick to walk.

use super::entry::{Count, Entry};
use super::scalar::Element;
use super::{Borrowed, Labeller, Layout, Types, collect_entries};
use crate::abi::*;

/// How many entries at no fixed offset may hold the length or the selector of another.
pub(super) const MAX_REFERENCED: usize = 32;

/// The bits of a schema's flags that say what its payloads stand for.
const EVENT_BITS: u64 = 15 << 3;

#[derive(PartialEq)]
pub struct Schema {
    /// What the tool made of the schema's name.
    pub label: u32,
    pub entries: Vec<Entry>,
    pub event: Option<EventKind>,
    pub(super) kind: Kind,
    /// Whether it is a struct of plain values that are all shown.
    pub(super) is_flat: bool,
    pub(super) layout: Layout,
    /// No entry is aligned to more than this.
    pub(super) pack: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Static,
    /// Its size is where its last field ends: there is no padding after that.
    Dynamic,
    Union,
    SelfSelectingUnion,
}

/// What a deferred event of a schema is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EventKind {
    CounterGroup,
    Mark,
    PushPop,
    StartEnd,
    Push,
    Pop,
    Start,
    End,
}

impl EventKind {
    fn of(schema_flags: u64) -> Option<Self> {
        Some(match schema_flags & EVENT_BITS {
            NVTX_PAYLOAD_SCHEMA_FLAG_COUNTER_GROUP => Self::CounterGroup,
            NVTX_PAYLOAD_SCHEMA_FLAG_MARK => Self::Mark,
            NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP => Self::PushPop,
            NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND => Self::StartEnd,
            NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSH => Self::Push,
            NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_POP => Self::Pop,
            NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_START => Self::Start,
            NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_END => Self::End,
            _ => return None,
        })
    }
}

impl Schema {
    /// Returns the schema and the id that the program chose for it, or 0.
    pub fn compile(
        given: Borrowed<'_, nvtxPayloadSchemaAttr_t>,
        types: &Types,
        domain: u64,
        label: Labeller<'_>,
    ) -> Option<(Self, u64)> {
        let has = |field: u64| given.fieldMask & field != 0;
        let kind = match given.r#type {
            NVTX_PAYLOAD_SCHEMA_TYPE_STATIC => Kind::Static,
            NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC => Kind::Dynamic,
            NVTX_PAYLOAD_SCHEMA_TYPE_UNION => Kind::Union,
            NVTX_PAYLOAD_SCHEMA_TYPE_UNION_WITH_INTERNAL_SELECTOR => Kind::SelfSelectingUnion,
            _ => return None,
        };
        let is_packed = has(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT) && given.packAlign > 0;
        let flags = if has(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS) { given.flags } else { 0 };
        let mut schema = Self {
            label: given.name().map_or(0, label),
            entries: collect_entries(given.entries().iter().map(|entry| Entry::of(entry, label)))?,
            event: EventKind::of(flags),
            kind,
            is_flat: false,
            layout: Layout { size: None, align: 1 },
            pack: if is_packed { given.packAlign } else { usize::MAX },
        };
        schema.lay_out(types, domain);
        schema.note_references()?;
        schema.is_flat = schema.is_struct() && schema.entries.iter().all(Entry::is_flat);
        if has(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE)
            && given.payloadStaticSize > 0
            && kind != Kind::Dynamic
        {
            schema.layout.size = Some(given.payloadStaticSize);
        }
        let chosen = if has(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID) { given.schemaId } else { 0 };
        Some((schema, chosen))
    }

    pub(super) fn is_struct(&self) -> bool {
        matches!(self.kind, Kind::Static | Kind::Dynamic)
    }

    /// The size of a value whose fields reach up to `end`.
    pub(super) fn padded(&self, end: usize) -> Option<usize> {
        match self.kind {
            Kind::Dynamic => Some(end),
            _ => end.checked_next_multiple_of(self.layout.align),
        }
    }

    /// Fixes each offset that does not depend on the payload, by C's rules.
    fn lay_out(&mut self, types: &Types, domain: u64) {
        let is_struct = self.is_struct();
        let (mut cursor, mut end) = (Some(0usize), Some(0));
        for entry in &mut self.entries {
            let layout = entry.layout(types, domain);
            let align = layout.map(|layout| layout.align.min(self.pack));
            self.layout.align = self.layout.align.max(align.unwrap_or(1));
            if entry.offset.is_none() {
                entry.offset = match (cursor, align) {
                    _ if !is_struct => Some(0),
                    (Some(0), _) => Some(0),
                    (Some(cursor), Some(align)) => cursor.checked_next_multiple_of(align),
                    _ => None,
                };
            }
            cursor = entry.offset.and_then(|offset| offset.checked_add(layout?.size?));
            end = end.zip(cursor).map(|(end, cursor)| cursor.max(end));
        }
        self.layout.size = end.and_then(|end| self.padded(end));
    }

    /// `None` if there are more than a walk can note.
    fn note_references(&mut self) -> Option<()> {
        let mut places = 0..MAX_REFERENCED as u8;
        for index in 0..self.entries.len() {
            let referenced = match self.entries[index] {
                Entry { count: Count::InEntry(length), .. } => length,
                Entry { count: Count::One, element: Element::Registered(_), selector, .. } => {
                    selector
                }
                _ => continue,
            };
            if let Some(entry) = self.entries.get_mut(referenced)
                && entry.offset.is_none()
                && entry.noted_at.is_none()
            {
                entry.noted_at = Some(places.next()?);
            }
        }
        Some(())
    }
}
