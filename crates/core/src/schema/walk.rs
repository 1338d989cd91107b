//! Going through a payload, field by field. Nothing is read past a size that the program gave.

use super::compile::{Kind, MAX_REFERENCED, Schema};
use super::entry::{Count, Entry, Place, Role};
use super::scalar::{Element, Scalar, is_string, unsigned};
use super::{Enum, Flex, Payload, Region, Type, Types};
use crate::abi::NVTX_TYPE_PAYLOAD_SCHEMA_RAW;
use nvtxide_format::record::MAX_BLOB;
use nvtxide_format::token::MAX_VALUES;

/// Schemas within schemas. It also ends a cycle, and bounds the use of the stack.
const MAX_DEPTH: usize = 8;

/// Gets each value as bytes in the program's own memory.
#[allow(unused_variables)]
pub trait Sink {
    type Mark: Default;

    /// One value follows, and then `end_field` with what this returned.
    fn begin_field(&mut self, entry: &Entry) -> Self::Mark {
        Self::Mark::default()
    }
    fn end_field(&mut self, entry: &Entry, mark: Self::Mark) {}
    /// A value made of the values or fields that follow, up to `close`.
    fn open(&mut self, group: Group) {}
    fn close(&mut self) {}
    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]) {}
    /// UTF-8, 16 or 32 by `unit`, without a terminator.
    fn text(&mut self, unit: usize, bytes: &[u8]) {}
    fn bytes(&mut self, bytes: &[u8]) {}
    fn enumerated(&mut self, names: &Enum, bytes: &[u8]) {}
    /// A value that lies outside the payload, or behind NULL.
    fn missing(&mut self) {}
    fn unregistered(&mut self) {}
    /// An address in the payload, before what it points to is shown.
    fn pointer(&mut self, bytes: &[u8]) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    List,
    Fields,
}

/// The walk broke off, perhaps with groups open.
pub enum Failure {
    UnknownSchema,
    TooLarge,
}

/// The bytes that a value took up, if that is known.
type Walked = Result<Option<usize>, Failure>;

pub struct Walk<'a, S> {
    types: &'a Types,
    domain: u64,
    /// All payloads of the event, which may point into each other.
    payloads: &'a [Payload<'a>],
    flex: Option<Flex<'a>>,
    /// The payload that is being walked.
    base: Region<'a>,
    sink: &'a mut S,
    depth: usize,
    values_left: usize,
}

/// A struct that is being walked.
struct Frame<'a> {
    entries: &'a [Entry],
    region: Region<'a>,
    /// One more than the offset of each entry that another refers to, or 0.
    noted: [u32; MAX_REFERENCED],
}

impl<'a> Frame<'a> {
    fn new(entries: &'a [Entry], region: Region<'a>) -> Self {
        Self { entries, region, noted: [0; MAX_REFERENCED] }
    }
}

impl<'a, S: Sink> Walk<'a, S> {
    pub fn new(
        types: &'a Types,
        domain: u64,
        payloads: &'a [Payload<'a>],
        flex: Option<Flex<'a>>,
        sink: &'a mut S,
    ) -> Self {
        let values_left = MAX_VALUES / payloads.len().max(1);
        Self { types, domain, payloads, flex, base: Region::EMPTY, sink, depth: 0, values_left }
    }

    /// Shows the fields of a struct, with no group around them. Any other payload is one value,
    /// in an unnamed field if `as_field`.
    pub fn payload(&mut self, payload: &Payload<'a>, as_field: bool) -> Walked {
        let region = payload.region();
        self.base = region;
        if let Element::Registered(id) = Element::of(payload.schemaId)
            && let Type::Schema(schema) =
                self.types.get(self.domain, id).ok_or(Failure::UnknownSchema)?
            && schema.is_struct()
        {
            return self.members(schema, &schema.entries, region);
        }
        let entry = self.bare_entry(payload);
        let mark = as_field.then(|| self.sink.begin_field(&entry));
        let size = self.values(&entry, &Frame::new(&[], region), region)?;
        if let Some(mark) = mark {
            self.sink.end_field(&entry, mark);
        }
        Ok(size)
    }

    /// The entry that stands for a payload which is no struct: as many values as fit its size.
    fn bare_entry(&self, payload: &Payload<'a>) -> Entry {
        let element = Element::of(payload.schemaId);
        let sizes = payload.region().length().zip(self.size_of(element));
        let count = match sizes.and_then(|(all, each)| all.checked_div(each)) {
            _ if is_string(payload.schemaId) => Count::ZeroTerminated,
            Some(count) if count > 1 || payload.schemaId == NVTX_TYPE_PAYLOAD_SCHEMA_RAW => {
                Count::Fixed(count)
            }
            _ => Count::One,
        };
        Entry::whole(element, count)
    }

    fn members(&mut self, schema: &Schema, entries: &'a [Entry], region: Region<'a>) -> Walked {
        self.spend(entries.len())?;
        let mut frame = Frame::new(entries, region);
        let (mut cursor, mut end) = (Some(0usize), 0);
        for entry in entries {
            let offset = entry.offset.or_else(|| {
                let align = entry.layout(self.types, self.domain)?.align.min(schema.pack);
                cursor?.checked_next_multiple_of(align)
            });
            if let (Some(index), Some(offset)) = (entry.noted_at, offset) {
                frame.noted[usize::from(index)] = offset.saturating_add(1).try_into().unwrap_or(0);
            }
            let mark = self.sink.begin_field(entry);
            let size = match offset.and_then(|offset| region.after(offset)) {
                None => self.missing(),
                Some(at) if entry.place != Place::Embedded => self.indirect(entry, &frame, at)?,
                Some(at) => match (entry.element, entry.count) {
                    (Element::Scalar(scalar, size), Count::One) => self.scalar(at, scalar, size),
                    _ => self.values(entry, &frame, at)?,
                },
            };
            self.sink.end_field(entry, mark);
            cursor = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size));
            end = cursor.unwrap_or(0).max(end);
        }
        Ok(schema.layout.size.or_else(|| cursor.and(schema.padded(end))))
    }

    /// An entry that holds an address or an offset.
    fn indirect(&mut self, entry: &Entry, frame: &Frame<'a>, at: Region<'a>) -> Walked {
        let Some(bytes) = at.first(size_of::<usize>()) else { return Ok(self.missing()) };
        let word = unsigned(bytes) as usize;
        let target = match (entry.place, self.flex) {
            (Place::OffsetFromBase, None) => self.base.after(word),
            (Place::OffsetFromBase, Some(flex)) if word < flex.skipped => None,
            (Place::OffsetFromBase, Some(flex)) => flex.whole.after(word),
            (Place::OffsetFromHere, _) => at.after(bytes.len()).and_then(|end| end.after(word)),
            _ if word == 0 => None,
            (place, _) => {
                self.sink.pointer(bytes);
                match self.within_event(word) {
                    Some(region) => Some(region),
                    #[allow(unsafe_code)]
                    // SAFETY: `at` is where the payload's schema has this entry, a deep pointer.
                    None if place == (Place::Pointer { is_deep: true }) => unsafe { at.pointee() },
                    None if self.count(entry, frame, Region::EMPTY) == Some(0)
                        && entry.count != Count::ZeroTerminated =>
                    {
                        None
                    }
                    None => return Ok(self.scalar(at, Scalar::Unsigned, bytes.len())),
                }
            }
        };
        match (target, entry.count) {
            (Some(target), _) => _ = self.values(entry, frame, target)?,
            // An array of length 0 need not lie anywhere.
            (None, Count::InEntry(_) | Count::InPayload(_)) => {
                self.values(entry, frame, Region::EMPTY)?;
            }
            (None, _) => self.sink.missing(),
        }
        Ok(Some(bytes.len()))
    }

    /// The rest of the payload, or of the flexible data, that `address` lies in.
    fn within_event(&self, address: usize) -> Option<Region<'a>> {
        let flex = self.flex.map(|flex| flex.whole);
        let mut regions = self.payloads.iter().map(Payload::region).chain(flex);
        regions.find_map(|region| region.after(region.offset_of(address)?))
    }

    /// How many values an entry has that starts at `at`.
    fn count(&self, entry: &Entry, frame: &Frame<'a>, at: Region<'a>) -> Option<usize> {
        match entry.count {
            Count::One => Some(1),
            Count::Fixed(count) => Some(count),
            Count::ZeroTerminated => Some(terminated_length(at, self.size_of(entry.element)?)),
            Count::InEntry(index) => self.length_in(frame, index),
            Count::InPayload(index) => {
                let payload = self.payloads.get(index)?;
                let bare = [self.bare_entry(payload)];
                let schema = self.types.schema(self.domain, payload.schemaId);
                let entries = schema.map_or(&bare[..], |schema| &schema.entries);
                self.length_in(&Frame::new(entries, payload.region()), 0)
            }
        }
    }

    /// The one value, or the array, that starts at `at`.
    fn values(&mut self, entry: &Entry, frame: &Frame<'a>, at: Region<'a>) -> Walked {
        if entry.count == Count::One {
            return self.value(entry, frame, at);
        }
        let Some(count) = self.count(entry, frame, at) else { return Ok(self.missing()) };
        let size = self.size_of(entry.element);
        let total = size.map(|size| size.saturating_mul(count));
        if total.is_some_and(|total| at.after(total).is_none()) {
            return Ok(self.missing());
        }
        let used = match (entry.element, total) {
            (Element::Letter(_) | Element::Scalar(Scalar::Byte, _), Some(MAX_BLOB..)) => {
                return Err(Failure::TooLarge);
            }
            (Element::Letter(unit), Some(total)) => {
                // A text ends at its first zero.
                let length = terminated_length(at.up_to(total), unit) * unit;
                self.leaf(at, total, |sink, field| sink.text(unit, &field[..length]))
            }
            (Element::Scalar(Scalar::Byte, _), Some(total)) => self.leaf(at, total, S::bytes),
            _ => self.list(entry, frame, at, count)?,
        };
        let terminator = if entry.count == Count::ZeroTerminated { size } else { Some(0) };
        Ok(used.zip(terminator).map(|(used, terminator)| used.saturating_add(terminator)))
    }

    fn list(&mut self, entry: &Entry, frame: &Frame<'a>, at: Region<'a>, count: usize) -> Walked {
        self.spend(count)?;
        self.sink.open(Group::List);
        let mut used = Some(0);
        for _ in 0..count {
            let Some(next) = used.and_then(|used| at.after(used)) else { break };
            let size = self.value(entry, frame, next)?;
            used = used.zip(size).and_then(|(used, size)| used.checked_add(size));
        }
        self.sink.close();
        Ok(used)
    }

    fn value(&mut self, entry: &Entry, frame: &Frame<'a>, at: Region<'a>) -> Walked {
        Ok(match entry.element {
            Element::Scalar(scalar, size) => self.scalar(at, scalar, size),
            Element::Letter(1) => self.scalar(at, Scalar::Signed, 1),
            Element::Letter(size) => self.scalar(at, Scalar::Unsigned, size),
            Element::Registered(id) => match self.types.get(self.domain, id) {
                None => {
                    self.sink.unregistered();
                    self.missing()
                }
                Some(Type::Enum(names)) => {
                    self.leaf(at, names.size, |sink, bytes| sink.enumerated(names, bytes))
                }
                Some(Type::Schema(schema)) => self.nested(schema, entry, frame, at)?,
            },
        })
    }

    fn nested(
        &mut self,
        schema: &'a Schema,
        entry: &Entry,
        frame: &Frame<'a>,
        at: Region<'a>,
    ) -> Walked {
        let member = |index: usize| schema.entries.get(index..=index);
        let members = match schema.kind {
            Kind::Static | Kind::Dynamic => Some(&schema.entries[..]),
            Kind::Union => self.selector_in(frame, entry.selector).and_then(member),
            Kind::SelfSelectingUnion => self.internal_selector(schema, at).and_then(member),
        };
        let Some(members) = members else {
            return Ok(match schema.layout.size {
                Some(size) => self.leaf(at, size, S::bytes),
                None => self.missing(),
            });
        };
        if self.depth == MAX_DEPTH {
            return Err(Failure::TooLarge);
        }
        self.depth += 1;
        self.sink.open(Group::Fields);
        let size = self.members(schema, members, at)?;
        self.sink.close();
        self.depth -= 1;
        Ok(size)
    }

    /// The selector is an entry of the union itself, or one that its member structs have in common.
    fn internal_selector(&self, union: &'a Schema, at: Region<'a>) -> Option<usize> {
        let read = |schema: &'a Schema, at| {
            let index = schema.entries.iter().position(|entry| entry.role == Role::Selector)?;
            self.selector_in(&Frame::new(&schema.entries, at), index)
        };
        read(union, at).or_else(|| {
            union.entries.iter().find_map(|member| match member.element {
                Element::Registered(id) if member.place == Place::Embedded => {
                    read(self.types.schema(self.domain, id)?, at.after(member.offset?)?)
                }
                _ => None,
            })
        })
    }

    fn selector_in(&self, frame: &Frame<'_>, index: usize) -> Option<usize> {
        self.integers_in(frame, index)?.next()?.try_into().ok()
    }

    /// The product of the dimensions in an entry. A negative one counts as 0.
    fn length_in(&self, frame: &Frame<'_>, index: usize) -> Option<usize> {
        let mut dimensions = self.integers_in(frame, index)?;
        dimensions
            .try_fold(1usize, |product, length| product.checked_mul(length.max(0).try_into().ok()?))
    }

    /// The values of an entry that holds one integer or an array of them.
    fn integers_in<'f>(
        &self,
        frame: &Frame<'f>,
        index: usize,
    ) -> Option<impl Iterator<Item = i128> + use<'f, S>> {
        let entry = frame.entries.get(index).filter(|entry| entry.place == Place::Embedded)?;
        let noted = || (frame.noted[usize::from(entry.noted_at?)] as usize).checked_sub(1);
        let at = frame.region.after(entry.offset.or_else(noted)?)?;
        let (scalar, size) = match entry.element {
            Element::Scalar(scalar @ (Scalar::Signed | Scalar::Unsigned | Scalar::Byte), size) => {
                (scalar, size)
            }
            Element::Scalar(..) => return None,
            Element::Letter(size) => (Scalar::Signed, size),
            Element::Registered(id) => match self.types.get(self.domain, id)? {
                Type::Enum(names) => (Scalar::Unsigned, names.size),
                Type::Schema(_) => return None,
            },
        };
        let count = match entry.count {
            Count::One => 1,
            Count::Fixed(count) => count,
            Count::ZeroTerminated => terminated_length(at, size),
            Count::InEntry(_) | Count::InPayload(_) => return None,
        };
        let values = at.first(size.checked_mul(count)?)?.chunks_exact(size);
        Some(values.map(move |bytes| scalar.integer(bytes)))
    }

    fn size_of(&self, element: Element) -> Option<usize> {
        self.types.layout(self.domain, element)?.size
    }

    #[inline(always)]
    fn scalar(&mut self, at: Region<'a>, scalar: Scalar, size: usize) -> Option<usize> {
        self.leaf(at, size, |sink, bytes| sink.scalar(scalar, bytes))
    }

    #[inline(always)]
    fn leaf(
        &mut self,
        at: Region<'a>,
        size: usize,
        show: impl FnOnce(&mut S, &[u8]),
    ) -> Option<usize> {
        match at.first(size) {
            Some(bytes) => show(self.sink, bytes),
            None => self.sink.missing(),
        }
        Some(size)
    }

    fn missing(&mut self) -> Option<usize> {
        self.sink.missing();
        None
    }

    fn spend(&mut self, values: usize) -> Result<(), Failure> {
        self.values_left = self.values_left.checked_sub(values).ok_or(Failure::TooLarge)?;
        Ok(())
    }
}

/// The elements before the first that is all zeros, or before the region ends.
fn terminated_length(at: Region<'_>, size: usize) -> usize {
    let is_set = |index: &usize| {
        let element = at.after(index.saturating_mul(size)).and_then(|rest| rest.first(size));
        element.is_some_and(|bytes| bytes.iter().any(|&byte| byte != 0))
    };
    (0..MAX_BLOB).take_while(is_set).count()
}
