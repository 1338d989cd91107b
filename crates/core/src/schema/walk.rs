//! Going through a payload, field by field. Nothing is read past a size that the program gave.

use super::compile::{Count, Entry, Enum, Kind, MAX_REFERENCED, Place, Schema, is_string};
use super::scalar::{Element, Scalar, unsigned};
use super::{Region, Type, Types};
use crate::abi::nvtxPayloadData_t;
use nvtxide_format::token::MAX_VALUES;
use nvtxide_format::v1::record::MAX_BLOB;

/// Schemas within schemas. It also ends a cycle, and bounds the use of the stack.
const MAX_DEPTH: usize = 8;

/// Gets each value as bytes in the program's own memory.
pub trait Sink {
    type Mark;

    /// One value follows, and then `end_field` with what this returned.
    fn begin_field(&mut self, entry: &Entry) -> Self::Mark;
    fn end_field(&mut self, entry: &Entry, mark: Self::Mark);
    /// A value made of the values or fields that follow, up to `close`.
    fn open(&mut self, group: Group);
    fn close(&mut self);
    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]);
    /// UTF-8, 16 or 32 by `unit`, without a terminator.
    fn text(&mut self, unit: usize, bytes: &[u8]);
    fn bytes(&mut self, bytes: &[u8]);
    fn enumerated(&mut self, names: &Enum, bytes: &[u8]);
    /// A value that lies outside the payload, or behind NULL.
    fn missing(&mut self);
    fn unregistered(&mut self) {
        self.missing();
    }
    /// An address in the payload, before what it points to is shown.
    fn pointer(&mut self, _bytes: &[u8]) {}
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
    payloads: &'a [nvtxPayloadData_t],
    /// A batch's flexible data.
    flex: Option<Region>,
    base: Region,
    sink: &'a mut S,
    depth: usize,
    values_left: usize,
}

/// A struct that is being walked.
struct Frame<'a> {
    entries: &'a [Entry],
    region: Region,
    noted: [Option<u32>; MAX_REFERENCED],
}

impl<'a, S: Sink> Walk<'a, S> {
    pub fn new(
        types: &'a Types,
        domain: u64,
        payloads: &'a [nvtxPayloadData_t],
        flex: Option<Region>,
        sink: &'a mut S,
    ) -> Self {
        let (base, values_left) =
            (Region::new(std::ptr::null(), 0), MAX_VALUES / payloads.len().max(1));
        Self { types, domain, payloads, flex, base, sink, depth: 0, values_left }
    }

    /// Shows the fields of a struct, with no group around them. Any other payload is one value,
    /// in an unnamed field if `as_field`.
    ///
    /// # Safety
    /// The event's payloads, and what their schemas say they point to, are readable.
    pub unsafe fn payload(
        &mut self,
        data: &nvtxPayloadData_t,
        as_field: bool,
    ) -> Result<(), Failure> {
        let region = Region::new(data.payload, data.size);
        self.base = self.flex.unwrap_or(region);
        let element = Element::of(data.schemaId);
        if let Element::Registered(id) = element
            && let Type::Schema(schema) =
                self.types.get(self.domain, id).ok_or(Failure::UnknownSchema)?
            && schema.kind == Kind::Struct
        {
            return self.fields(schema, region).map(drop);
        }
        let size = self.types.layout(self.domain, element).and_then(|(size, _)| size);
        let count = match region.length().zip(size).and_then(|(all, each)| all.checked_div(each)) {
            _ if is_string(data.schemaId) => Count::ZeroTerminated,
            Some(count @ 2..) => Count::Fixed(count),
            _ => Count::One,
        };
        let entry = Entry::whole(element, count);
        let mark = as_field.then(|| self.sink.begin_field(&entry));
        self.values(
            &entry,
            &Frame { entries: &[], region, noted: [None; MAX_REFERENCED] },
            region,
        )?;
        if let Some(mark) = mark {
            self.sink.end_field(&entry, mark);
        }
        Ok(())
    }

    fn fields(&mut self, schema: &Schema, region: Region) -> Walked {
        self.members(schema, &schema.entries, region)
    }

    fn members(&mut self, schema: &Schema, entries: &[Entry], region: Region) -> Walked {
        self.spend(entries.len())?;
        let mut frame = Frame { entries, region, noted: [None; MAX_REFERENCED] };
        let mut next = Some(0);
        for entry in entries {
            let offset = entry.offset.or_else(|| {
                let align = entry.layout(self.types, self.domain)?.1.min(schema.pack);
                usize::checked_next_multiple_of(next?, align)
            });
            if let Some(index) = entry.noted_at {
                frame.noted[usize::from(index)] = offset.and_then(|offset| offset.try_into().ok());
            }
            let mark = self.sink.begin_field(entry);
            let size = match (offset.and_then(|offset| region.after(offset)), entry) {
                (None, _) => self.missing(),
                (
                    Some(at),
                    &Entry {
                        element: Element::Scalar(scalar, size),
                        count: Count::One,
                        place: Place::Embedded,
                        ..
                    },
                ) => self.leaf(at, size, |sink, bytes| sink.scalar(scalar, bytes)),
                (Some(at), Entry { place: Place::Embedded, .. }) => {
                    self.values(entry, &frame, at)?
                }
                (Some(at), _) => self.indirect(entry, &frame, at)?,
            };
            self.sink.end_field(entry, mark);
            next = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size));
        }
        Ok(schema.size.or_else(|| next?.checked_next_multiple_of(schema.align)))
    }

    fn indirect(&mut self, entry: &Entry, frame: &Frame<'_>, at: Region) -> Walked {
        let Some(bytes) = read(at, size_of::<usize>()) else { return Ok(self.missing()) };
        let word = unsigned(bytes) as usize;
        let target = match entry.place {
            Place::OffsetFromBase => self.base.after(word),
            Place::OffsetFromHere => at.after(bytes.len()).and_then(|end| end.after(word)),
            _ if word == 0 => None,
            place => {
                self.sink.pointer(bytes);
                let regions = self.payloads.iter().map(|data| Region::new(data.payload, data.size));
                let inside = regions.chain(self.flex).find_map(|region| region.at_address(word));
                if inside.is_none() && place != (Place::Pointer { is_deep: true }) {
                    self.sink.scalar(Scalar::Unsigned, bytes);
                    return Ok(Some(bytes.len()));
                }
                inside.or(Some(Region::new(
                    std::ptr::with_exposed_provenance(word),
                    Region::UNBOUNDED,
                )))
            }
        };
        match target {
            Some(target) => _ = self.values(entry, frame, target)?,
            None => self.sink.missing(),
        }
        Ok(Some(bytes.len()))
    }

    /// The one value, or the array, that starts at `at`.
    fn values(&mut self, entry: &Entry, frame: &Frame<'_>, at: Region) -> Walked {
        let size = self.types.layout(self.domain, entry.element).and_then(|(size, _)| size);
        let count = match entry.count {
            Count::One => return self.value(entry, frame, at),
            Count::Fixed(count) => Some(count),
            Count::ZeroTerminated => size.map(|size| terminated_length(at, size)),
            Count::InEntry(index) => self.number_in(frame, index),
            Count::InPayload(index) => self.payloads.get(index).and_then(|data| {
                let region = Region::new(data.payload, data.size);
                let whole = [Entry::whole(Element::of(data.schemaId), Count::One)];
                let schema = self.types.schema(self.domain, data.schemaId);
                let entries = schema.map_or(&whole[..], |schema| &schema.entries);
                self.number_in(&Frame { entries, region, noted: [None; MAX_REFERENCED] }, 0)
            }),
        };
        let Some(count) = count else { return Ok(self.missing()) };
        let total = size.map(|size| size.saturating_mul(count));
        if total.is_some_and(|total| at.after(total).is_none()) {
            return Ok(self.missing());
        }
        let used = match (entry.element, total) {
            (Element::Letter(_) | Element::Scalar(Scalar::Byte, _), Some(MAX_BLOB..)) => {
                return Err(Failure::TooLarge);
            }
            (Element::Letter(unit), Some(total)) => self.text(at, unit, total),
            (Element::Scalar(Scalar::Byte, _), Some(total)) => self.leaf(at, total, S::bytes),
            _ => self.list(entry, frame, at, count)?,
        };
        let terminator = if entry.count == Count::ZeroTerminated { size } else { Some(0) };
        Ok(used.zip(terminator).map(|(used, terminator)| used.saturating_add(terminator)))
    }

    fn list(&mut self, entry: &Entry, frame: &Frame<'_>, at: Region, count: usize) -> Walked {
        self.spend(count)?;
        self.sink.open(Group::List);
        let mut used = Some(0);
        for _ in 0..count {
            let Some(next) = used.and_then(|used| at.after(used)) else { break };
            used = used.zip(self.value(entry, frame, next)?).and_then(|(a, b)| a.checked_add(b));
        }
        self.sink.close();
        Ok(used)
    }

    fn value(&mut self, entry: &Entry, frame: &Frame<'_>, at: Region) -> Walked {
        Ok(match entry.element {
            Element::Scalar(scalar, size) => {
                self.leaf(at, size, |sink, it| sink.scalar(scalar, it))
            }
            Element::Letter(size) => {
                let scalar = if size == 1 { Scalar::Signed } else { Scalar::Unsigned };
                self.leaf(at, size, |sink, bytes| sink.scalar(scalar, bytes))
            }
            Element::Text { unit, length } => self.text(at, unit, unit.saturating_mul(length)),
            Element::Registered(id) => match self.types.get(self.domain, id) {
                None => {
                    self.sink.unregistered();
                    None
                }
                Some(Type::Enum(names)) => {
                    self.leaf(at, names.size, |sink, it| sink.enumerated(names, it))
                }
                Some(Type::Schema(schema)) => self.nested(schema, entry, frame, at)?,
            },
        })
    }

    fn nested(&mut self, schema: &Schema, entry: &Entry, frame: &Frame<'_>, at: Region) -> Walked {
        let members = match schema.kind {
            Kind::Struct => Some(&schema.entries[..]),
            Kind::Union => {
                self.number_in(frame, entry.selector).and_then(|it| schema.entries.get(it..=it))
            }
            Kind::SelfSelectingUnion => None,
        };
        let Some(members) = members else {
            return Ok(match schema.size {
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

    /// The integer in an entry, or the product of the dimensions in it.
    fn number_in(&self, frame: &Frame<'_>, index: usize) -> Option<usize> {
        let entry = frame.entries.get(index).filter(|entry| entry.place == Place::Embedded)?;
        let noted = || Some(frame.noted[usize::from(entry.noted_at?)]? as usize);
        let at = frame.region.after(entry.offset.or_else(noted)?)?;
        let size = self
            .types
            .layout(self.domain, entry.element)?
            .0
            .filter(|size| (1..=8).contains(size))?;
        let dimensions = match entry.count {
            Count::One => 1,
            Count::Fixed(count) => count,
            Count::ZeroTerminated => terminated_length(at, size),
            Count::InEntry(_) | Count::InPayload(_) => return None,
        };
        let mut lengths = read(at, size.checked_mul(dimensions)?)?.chunks_exact(size).map(unsigned);
        lengths.try_fold(1usize, |product, length| product.checked_mul(length as usize))
    }

    /// A text ends at its first zero.
    fn text(&mut self, at: Region, unit: usize, size: usize) -> Option<usize> {
        self.leaf(at, size, |sink, field| {
            let length = terminated_length(Region::new(field.as_ptr().cast(), size), unit);
            sink.text(unit, &field[..length * unit]);
        })
    }

    #[inline(always)]
    fn leaf(&mut self, at: Region, size: usize, show: impl FnOnce(&mut S, &[u8])) -> Option<usize> {
        match read(at, size) {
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

#[inline(always)]
fn read<'a>(at: Region, size: usize) -> Option<&'a [u8]> {
    // SAFETY: the promise made to `Walk::payload`, from which all regions here descend.
    unsafe { at.first(size) }
}

/// The elements before the first that is all zeros, or before the region ends.
fn terminated_length(at: Region, size: usize) -> usize {
    let is_set = |index: &usize| {
        let element = at.after(index.saturating_mul(size)).and_then(|it| read(it, size));
        element.is_some_and(|bytes| bytes.iter().any(|&byte| byte != 0))
    };
    (0..MAX_BLOB).take_while(is_set).count()
}
