//! String handles and scope ids inside the bytes of payloads, which only their schemas reveal.

use super::translator::Translator;
use super::{FORWARDING, ids};
use crate::abi::*;
use crate::schema::{
    self, Entry, Enum, Group, Region, Scalar, Schema, Sink, Table, Type, Types, Walk,
};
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

fn may_hold_ids(schema_id: u64) -> bool {
    is_id_type(schema_id) || ANY_SCHEMA_HOLDS_IDS.load(Ordering::Acquire)
}

/// A client may use the id that it chose, or the one that it got back.
fn remember<T: PartialEq + Send + Sync>(
    table: &Table<T>,
    domain: nvtxDomainHandle_t,
    returned: u64,
    compile: impl Fn() -> Option<(T, u64)>,
) -> Option<()> {
    let (value, chosen) = compile()?;
    table.insert(domain as u64, returned, value)?;
    (chosen != 0 && chosen != returned).then_some(())?;
    table.insert(domain as u64, chosen, compile()?.0)
}

pub unsafe extern "C-unwind" fn register_schema(
    domain: nvtxDomainHandle_t,
    attr: *const nvtxPayloadSchemaAttr_t,
) -> u64 {
    // SAFETY: the client's arguments follow NVTX's rules.
    unsafe {
        let id = FORWARDING.nvtxPayloadSchemaRegister.map_or(0, |forward| forward(domain, attr));
        remember(&TYPES, domain, id, || {
            let given = attr.as_ref()?;
            let (schema, chosen) = Schema::compile(given, &TYPES, domain as u64, |_| 0)?;
            if schema::c_array(given.entries, given.numEntries).iter().any(|e| is_id_type(e.r#type))
            {
                ANY_SCHEMA_HOLDS_IDS.store(true, Ordering::Release);
            }
            Some((Type::Schema(schema), chosen))
        });
        id
    }
}

pub unsafe extern "C-unwind" fn register_enum(
    domain: nvtxDomainHandle_t,
    attr: *const nvtxPayloadEnumAttr_t,
) -> u64 {
    // SAFETY: the client's arguments follow NVTX's rules.
    unsafe {
        let id = FORWARDING.nvtxPayloadEnumRegister.map_or(0, |forward| forward(domain, attr));
        remember(&TYPES, domain, id, || {
            Enum::compile(attr.as_ref()?, |_| 0).map(|(names, chosen)| (Type::Enum(names), chosen))
        });
        id
    }
}

pub unsafe extern "C-unwind" fn register_counter(
    domain: nvtxDomainHandle_t,
    attr: *const nvtxCounterAttr_t,
) -> u64 {
    // SAFETY: the client's arguments follow NVTX's rules.
    unsafe {
        let id = FORWARDING.nvtxCounterRegister.map_or(0, |forward| forward(domain, attr));
        remember(&COUNTER_SCHEMAS, domain, id, || {
            attr.as_ref().map(|it| (it.schemaId, it.counterId))
        });
        id
    }
}

/// Some of the client's bytes, and one tool's copy of them.
struct Block {
    original: usize,
    size: usize,
    copy: *mut u8,
}

impl Block {
    /// Points `bytes` to a copy. What is NULL or of unknown size becomes an empty block.
    ///
    /// # Safety
    /// `bytes` is NULL or readable for `size`.
    unsafe fn copy(
        bytes: &mut *const c_void,
        size: Option<usize>,
        to: &mut Translator,
    ) -> Option<Self> {
        let (original, size) = (*bytes as usize, size.filter(|_| !bytes.is_null()).unwrap_or(0));
        if size > 0 {
            // SAFETY: the caller's promise.
            *bytes = unsafe { to.copy_bytes(bytes.cast(), size) }?.cast();
        }
        Some(Self { original, size, copy: bytes.cast_mut().cast() })
    }
}

/// Is shown the originals, and writes into the copies.
struct Patcher<'a> {
    blocks: &'a [Block],
    tool: usize,
}

impl Patcher<'_> {
    fn in_copy(&self, address: usize, size: usize) -> Option<*mut u8> {
        self.blocks.iter().find_map(|block| {
            let offset = address.checked_sub(block.original)?;
            (offset <= block.size.checked_sub(size)?).then(|| block.copy.wrapping_add(offset))
        })
    }

    fn replace(&self, field: &[u8], value: u64) {
        if let Some(copy) = self.in_copy(field.as_ptr() as usize, size_of::<u64>()) {
            // SAFETY: these 8 bytes lie in a copy, which is ours.
            unsafe { copy.cast::<u64>().write_unaligned(value) };
        }
    }
}

impl Sink for Patcher<'_> {
    type Mark = ();

    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]) {
        let value = match scalar {
            Scalar::ScopeId => ids::value_for(schema::unsigned(bytes), self.tool),
            Scalar::StringHandle => {
                ids::handle_for(schema::unsigned(bytes), ids::Handle::String, self.tool)
            }
            _ => return,
        };
        self.replace(bytes, value);
    }

    fn pointer(&mut self, bytes: &[u8]) {
        if let Some(target) = self.in_copy(schema::unsigned(bytes) as usize, 1) {
            self.replace(bytes, target as u64);
        }
    }

    fn begin_field(&mut self, _: &Entry) {}
    fn end_field(&mut self, _: &Entry, (): ()) {}
    fn open(&mut self, _: Group) {}
    fn close(&mut self) {}
    fn text(&mut self, _: usize, _: &[u8]) {}
    fn bytes(&mut self, _: &[u8]) {}
    fn enumerated(&mut self, _: &Enum, _: &[u8]) {}
    fn missing(&mut self) {}
}

/// Patches the copies of one event's payloads. A walk that breaks off has patched what it could.
///
/// # Safety
/// The payloads are valid as their schemas define them.
unsafe fn patch(
    payloads: &[nvtxPayloadData_t],
    flex: Option<Region>,
    blocks: &[Block],
    to: &Translator,
) {
    let mut patcher = Patcher { blocks, tool: to.tool };
    for data in payloads {
        // SAFETY: the caller's promise.
        _ = unsafe {
            Walk::new(&TYPES, to.domain, payloads, flex, &mut patcher).payload(data, false)
        };
    }
}

/// One tool's copy of a list of payloads.
///
/// # Safety
/// `list` is NULL, or `count` payloads that are valid as their schemas define them.
pub unsafe fn list(
    list: *const nvtxPayloadData_t,
    count: usize,
    to: &mut Translator,
) -> Option<*const nvtxPayloadData_t> {
    // SAFETY: the caller's promise. If there are originals, `copies` is a copy and ours.
    unsafe {
        let (originals, copies) = (schema::c_array(list, count), to.list(list, count)?);
        if originals.iter().any(|data| may_hold_ids(data.schemaId)) {
            let mut blocks = Vec::new();
            blocks.try_reserve_exact(count).ok()?;
            for (index, data) in originals.iter().enumerate() {
                let size = Region::new(data.payload, data.size).length();
                let size = size.or_else(|| TYPES.size_of(to.domain, data.schemaId));
                blocks.push(Block::copy(&mut (*copies.cast_mut().add(index)).payload, size, to)?);
            }
            patch(originals, None, &blocks, to);
        }
        Some(copies)
    }
}

/// Points an array of payloads of one schema, and its flexible data, to one tool's copies.
///
/// # Safety
/// Each is NULL or readable for its size, and valid as the schema defines it.
unsafe fn array(
    schema_id: u64,
    (items, size): (&mut *const c_void, usize),
    (flex, flex_size, flex_offset): (&mut *const c_void, usize, usize),
    to: &mut Translator,
) -> Option<()> {
    let Some(size) = Region::new(*items, size).length().filter(|_| may_hold_ids(schema_id)) else {
        return Some(());
    };
    let stride = TYPES.size_of(to.domain, schema_id).unwrap_or(size).max(1);
    let (first, flex_region) = (*items, Region::new(*flex, flex_size));
    // SAFETY: the caller's promise.
    unsafe {
        let blocks =
            [Block::copy(items, Some(size), to)?, Block::copy(flex, flex_region.length(), to)?];
        let flex = flex_region.after(flex_offset).filter(|_| !flex.is_null());
        for offset in (0..size).step_by(stride) {
            let (size, payload) = (stride.min(size - offset), first.byte_add(offset));
            patch(&[nvtxPayloadData_t { schemaId: schema_id, size, payload }], flex, &blocks, to);
        }
    }
    Some(())
}

/// # Safety
/// The batch is valid, and still has the client's schema id.
pub unsafe fn events(batch: &mut nvtxEventBatch_t, to: &mut Translator) -> Option<()> {
    let flex = (&mut batch.flexData, batch.flexDataSize, batch.flexDataOffset);
    // SAFETY: the caller's promise.
    unsafe { array(batch.eventSchemaId, (&mut batch.events, batch.size), flex, to) }
}

/// # Safety
/// `values` is NULL, or `size` bytes of that counter's samples.
pub unsafe fn samples(
    counter: u64,
    values: &mut *const c_void,
    size: usize,
    to: &mut Translator,
) -> Option<()> {
    let Some(&schema_id) = COUNTER_SCHEMAS.get(to.domain, counter) else { return Some(()) };
    // SAFETY: the caller's promise.
    unsafe { array(schema_id, (values, size), (&mut std::ptr::null(), 0, 0), to) }
}
