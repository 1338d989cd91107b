//! String handles and scope ids inside the bytes of payloads, which only their schemas reveal.
//! A function that returns `None` has run out of memory.

use super::copies::CopyOnWrite;
use super::{Translator, ids};
use crate::abi::*;
use crate::schema::{
    Borrowed, Enum, Flex, Payload, Region, Scalar, Schema, Sink, Table, Type, Types, Walk, unsigned,
};
use std::mem::offset_of;
use std::sync::atomic::{AtomicBool, Ordering};

/// By the domain handles and ids that the client knows.
static TYPES: Types = Types::new();
static COUNTER_SCHEMAS: Table<u64> = Table::new();

/// Few programs have such a schema, and the rest need no copies and no walk.
static ANY_SCHEMA_HOLDS_IDS: AtomicBool = AtomicBool::new(false);

fn is_id_type(entry_type: u64) -> bool {
    [NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID, NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE]
        .contains(&entry_type)
}

fn may_hold_ids(payload: &Payload<'_>) -> bool {
    is_id_type(payload.schemaId) || ANY_SCHEMA_HOLDS_IDS.load(Ordering::Acquire)
}

/// A client may use the id that it got back, or the one that it chose, which `make` returns.
fn remember<T: PartialEq + Send + Sync>(
    table: &Table<T>,
    domain: u64,
    returned: u64,
    make: impl Fn() -> Option<(T, u64)>,
) -> Option<()> {
    let (value, chosen) = make()?;
    if chosen != 0 && chosen != returned {
        table.insert(domain, chosen, make()?.0)?;
    }
    table.insert(domain, returned, value)
}

pub fn note_schema(domain: u64, id: u64, given: Borrowed<'_, nvtxPayloadSchemaAttr_t>) {
    remember(&TYPES, domain, id, || {
        let (schema, chosen) = Schema::compile(given, &TYPES, domain, &|_| 0)?;
        if given.entries().iter().any(|entry| is_id_type(entry.r#type)) {
            ANY_SCHEMA_HOLDS_IDS.store(true, Ordering::Release);
        }
        Some((Type::Schema(schema), chosen))
    });
}

pub fn note_enum(domain: u64, id: u64, given: Borrowed<'_, nvtxPayloadEnumAttr_t>) {
    remember(&TYPES, domain, id, || {
        Enum::compile(given, &|_| 0).map(|(names, chosen)| (Type::Enum(names), chosen))
    });
}

pub fn note_counter(domain: u64, id: u64, given: Borrowed<'_, nvtxCounterAttr_t>) {
    let is_refused_duplicate =
        id == NVTX_COUNTER_ID_NONE && counter_schema(domain, given.counterId).is_some();
    if is_refused_duplicate {
        return;
    }
    remember(&COUNTER_SCHEMAS, domain, id, || Some((given.schemaId, given.counterId)));
}

pub fn counter_schema(domain: u64, counter: u64) -> Option<u64> {
    COUNTER_SCHEMAS.get(domain, counter).copied()
}

/// Is shown the originals, and writes into the copies.
struct Patcher<'c, 'a> {
    copies: &'c mut [CopyOnWrite<'a>],
    tool: usize,
    is_out_of_memory: bool,
}

impl<'a> Patcher<'_, 'a> {
    /// The copy that stands for `address`, and the offset in it.
    fn find(&mut self, address: usize) -> Option<(&mut CopyOnWrite<'a>, usize)> {
        self.copies.iter_mut().find_map(|copy| {
            let offset = copy.original().offset_of(address)?;
            Some((copy, offset))
        })
    }

    fn replace(&mut self, field: &[u8], value: u64) {
        if let Some((copy, offset)) = self.find(field.as_ptr().addr()) {
            self.is_out_of_memory |= copy.update(offset, |_| value).is_none();
        }
    }
}

impl Sink for Patcher<'_, '_> {
    type Mark = ();

    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]) {
        let value = match scalar {
            Scalar::ScopeId => ids::value_for(unsigned(bytes), self.tool),
            Scalar::StringHandle => {
                ids::handle_for(unsigned(bytes), ids::Handle::String, self.tool)
            }
            _ => return,
        };
        self.replace(bytes, value);
    }

    fn pointer(&mut self, bytes: &[u8]) {
        if let Some((copy, offset)) = self.find(unsigned(bytes) as usize) {
            // What it leads to may yet change.
            let is_copied = copy.detach().is_some();
            let target = copy.start().expose_provenance() + offset;
            self.is_out_of_memory |= !is_copied;
            self.replace(bytes, target as u64);
        }
    }
}

/// Rewrites the ids of one event. A walk that breaks off has patched what it could.
fn patch(
    payloads: &[Payload<'_>],
    flex: Option<Flex<'_>>,
    copies: &mut [CopyOnWrite<'_>],
    translator: &Translator<'_>,
) -> Option<()> {
    let mut patcher = Patcher { copies, tool: translator.tool, is_out_of_memory: false };
    let domain = translator.context.domain;
    for payload in payloads {
        _ = Walk::new(&TYPES, domain, payloads, flex, &mut patcher).payload(payload, false);
    }
    if patcher.is_out_of_memory { None } else { Some(()) }
}

/// One tool's view of the payloads of an event. NULL if there are none.
pub fn list(
    payloads: &[Payload<'_>],
    translator: &Translator<'_>,
) -> Option<*const nvtxPayloadData_t> {
    if payloads.is_empty() {
        return Some(std::ptr::null());
    }
    let (tool, domain) = (translator.tool, translator.context.domain);
    let mut contents = Vec::new();
    if payloads.iter().any(may_hold_ids) {
        contents.try_reserve_exact(payloads.len()).ok()?;
        for payload in payloads {
            let region = payload.region();
            let size = region.length().or_else(|| TYPES.size_of(domain, payload.schemaId));
            // Of a bare string, that is the size of one letter, and nothing in it is to change.
            let size = size.filter(|size| *size >= size_of::<u64>()).unwrap_or(0);
            contents.push(CopyOnWrite::new(translator.arena, region.up_to(size), 0));
        }
        patch(payloads, None, &mut contents, translator)?;
    }
    let stride = size_of::<nvtxPayloadData_t>();
    let mut list = CopyOnWrite::new(translator.arena, Payload::as_array(payloads).region(), stride);
    for index in 0..payloads.len() {
        let schema_id = index * stride + offset_of!(nvtxPayloadData_t, schemaId);
        list.update(schema_id, |id| ids::value_for(id, tool))?;
    }
    for (index, copy) in contents.iter().enumerate() {
        let payload = index * stride + offset_of!(nvtxPayloadData_t, payload);
        list.update(payload, |_| copy.start().expose_provenance() as u64)?;
    }
    Some(list.start().cast())
}

/// One tool's view of an array of payloads of one schema, and of its flexible data.
pub fn array(
    array: Payload<'_>,
    flex: Option<Flex<'_>>,
    translator: &Translator<'_>,
) -> Option<[*const c_void; 2]> {
    let regions = [array.region(), flex.map_or(Region::EMPTY, |flex| flex.whole)];
    if !may_hold_ids(&array) {
        return Some(regions.map(Region::start));
    }
    let domain = translator.context.domain;
    let mut copies = regions.map(|region| CopyOnWrite::new(translator.arena, region, 0));
    for item in TYPES.items(domain, array, flex).into_iter().flatten() {
        patch(&[item], flex, &mut copies, translator)?;
    }
    Some(copies.map(|copy| copy.start()))
}
