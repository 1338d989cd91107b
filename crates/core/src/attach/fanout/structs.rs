//! Where ids sit inside NVTX's structs.

use super::copies::CopyOnWrite;
use super::ids::{self, Handle};
use super::{Translator, payloads};
use crate::abi::*;
use crate::schema::{Array, Borrowed, MAX_SEMANTICS};
use std::mem::offset_of;

/// A struct with ids inside. A method that returns `None` has run out of memory.
pub trait HoldsIds: Copy {
    /// Rewrites the ids in the tool's copy, and points it to copies of the structs that hold more.
    fn rewrite(given: Borrowed<'_, Self>, fields: &mut Fields<'_, '_>) -> Option<()>;
}

/// The structs as the translator's tool is to see them.
#[inline(always)]
pub fn translate<T: HoldsIds>(
    array: Array<'_, T>,
    translator: &Translator<'_>,
) -> Option<*const T> {
    let mut copy = CopyOnWrite::new(translator.arena, array.region(), size_of::<T>());
    for (index, given) in array.iter().enumerate() {
        let (start, size) = (index * array.stride(), array.stride());
        T::rewrite(given, &mut Fields { copy: &mut copy, start, size, translator })?;
    }
    Some(copy.start().cast())
}

/// One struct in a tool's copy. A field that lies beyond the struct's size is left alone.
pub struct Fields<'c, 'a> {
    copy: &'c mut CopyOnWrite<'a>,
    start: usize,
    size: usize,
    translator: &'c Translator<'a>,
}

impl Fields<'_, '_> {
    #[inline(always)]
    fn update(&mut self, field: usize, change: impl FnOnce(u64) -> u64) -> Option<()> {
        if field + size_of::<u64>() > self.size {
            return Some(());
        }
        self.copy.update(self.start + field, change)
    }

    fn id(&mut self, field: usize) -> Option<()> {
        let tool = self.translator.tool;
        self.update(field, |id| ids::value_for(id, tool))
    }

    #[inline(always)]
    fn message(&mut self, kind: i32, field: usize) -> Option<()> {
        if kind != nvtxMessageType_t::NVTX_MESSAGE_TYPE_REGISTERED as i32 {
            return Some(());
        }
        let tool = self.translator.tool;
        self.update(field, |handle| ids::handle_for(handle, Handle::String, tool))
    }

    fn region(&mut self, kind: u32, field: usize) -> Option<()> {
        if kind == NVTX_MEM_REGION_REF_TYPE_HANDLE { self.id(field) } else { Some(()) }
    }

    /// `target` is NULL where there was nothing to translate.
    fn point<T>(&mut self, field: usize, target: *const T) -> Option<()> {
        self.update(
            field,
            |old| if target.is_null() { old } else { target.expose_provenance() as u64 },
        )
    }

    fn array<T: HoldsIds>(&mut self, field: usize, array: Array<'_, T>) -> Option<()> {
        self.point(field, translate(array, self.translator)?)
    }

    fn semantics(&mut self, field: usize, list: Array<'_, nvtxSemanticsHeader_t>) -> Option<()> {
        self.point(field, semantics(list, self.translator, MAX_SEMANTICS)?)
    }
}

fn semantics(
    link: Array<'_, nvtxSemanticsHeader_t>,
    translator: &Translator<'_>,
    links_left: usize,
) -> Option<*const c_void> {
    let mut copy = CopyOnWrite::new(translator.arena, link.region(), 0);
    if let Some(header) = link.first()
        && links_left > 0
    {
        let mut fields = Fields { copy: &mut copy, start: 0, size: link.stride(), translator };
        match header.semanticId {
            NVTX_SEMANTIC_ID_SCOPE_V1 => fields.id(offset_of!(nvtxSemanticsScope_t, scopeId))?,
            NVTX_SEMANTIC_ID_TIME_V1 => fields.id(offset_of!(nvtxSemanticsTime_t, timeDomainId))?,
            _ => {}
        }
        let next = semantics(header.next(), translator, links_left - 1)?;
        fields.point(offset_of!(nvtxSemanticsHeader_t, next), next)?;
    }
    Some(copy.start())
}

macro_rules! holds_ids {
    ($($type:ty => |$given:pat_param, $fields:ident| $body:block)*) => { $(
        impl HoldsIds for $type {
            #[inline(always)]
            fn rewrite($given: Borrowed<'_, Self>, $fields: &mut Fields<'_, '_>) -> Option<()> $body
        }
    )* };
}

holds_ids! {
    nvtxEventAttributes_t => |event, fields| {
        if event.payloadType == NVTX_PAYLOAD_TYPE_EXT {
            let list = payloads::list(event.payloads(), fields.translator)?;
            fields.point(offset_of!(Self, payload), list)?;
        }
        fields.message(event.messageType, offset_of!(Self, message))
    }
    nvtxResourceAttributes_t => |resource, fields| {
        fields.message(resource.messageType, offset_of!(Self, message))
    }
    nvtxSyncUserAttributes_t => |lock, fields| {
        fields.message(lock.messageType, offset_of!(Self, message))
    }
    nvtxPayloadSchemaAttr_t => |schema, fields| {
        fields.array(offset_of!(Self, entries), schema.entries())
    }
    nvtxPayloadSchemaEntry_t => |entry, fields| {
        fields.id(offset_of!(Self, r#type))?;
        fields.semantics(offset_of!(Self, semantics), entry.semantics())
    }
    nvtxScopeAttr_t => |_, fields| {
        fields.id(offset_of!(Self, parentScope))
    }
    nvtxTimeDomainAttr_t => |_, fields| {
        fields.id(offset_of!(Self, scopeId))
    }
    nvtxEventBatch_t => |batch, fields| {
        let [events, flex] = payloads::array(batch.events(), batch.flex(), fields.translator)?;
        fields.point(offset_of!(Self, events), events)?;
        fields.point(offset_of!(Self, flexData), flex)?;
        fields.id(offset_of!(Self, eventSchemaId))?;
        fields.id(offset_of!(Self, scope))
    }
    nvtxCounterAttr_t => |counter, fields| {
        fields.id(offset_of!(Self, schemaId))?;
        fields.id(offset_of!(Self, scopeId))?;
        fields.semantics(offset_of!(Self, semantics), counter.semantics())
    }
    nvtxCounterBatch_t => |batch, fields| {
        let translator = fields.translator;
        if let Some(schema) = payloads::counter_schema(translator.context.domain, batch.counterId) {
            let [samples, _] = payloads::array(batch.samples(schema), None, translator)?;
            fields.point(offset_of!(Self, counters), samples)?;
        }
        fields.id(offset_of!(Self, counterId))
    }
    nvtxMemHeapDesc_t => |heap, fields| {
        fields.message(heap.messageType as i32, offset_of!(Self, message))
    }
    nvtxMemRegionsRegisterBatch_t => |_, fields| {
        fields.id(offset_of!(Self, heap))
    }
    nvtxMemRegionRef_t => |_, fields| {
        fields.id(0)
    }
    nvtxMemRegionsUnregisterBatch_t => |batch, fields| {
        if batch.refType != NVTX_MEM_REGION_REF_TYPE_HANDLE {
            return Some(());
        }
        fields.array(offset_of!(Self, refElements), batch.regions())
    }
    nvtxMemRegionNameDesc_t => |name, fields| {
        fields.region(name.regionRefType, offset_of!(Self, region))?;
        fields.message(name.nameType as i32, offset_of!(Self, name))
    }
    nvtxMemRegionsNameBatch_t => |batch, fields| {
        fields.array(offset_of!(Self, regionElements), batch.regions())
    }
    nvtxMemPermissionsAssignRegionDesc_t => |rights, fields| {
        fields.region(rights.regionRefType, offset_of!(Self, region))
    }
    nvtxMemPermissionsAssignBatch_t => |batch, fields| {
        fields.id(offset_of!(Self, permissions))?;
        fields.array(offset_of!(Self, regionElements), batch.regions())
    }
}
