//! Where ids sit inside the structs of the core, payload and counters modules.

use super::ids::{self, Handle};
use super::payload_bytes;
use super::translator::{HoldsIds, Translator};
use crate::abi::*;
use crate::schema::MAX_SEMANTICS;

pub fn message(kind: i32, message: &mut nvtxMessageValue_t, translator: &Translator) {
    if kind == nvtxMessageType_t::NVTX_MESSAGE_TYPE_REGISTERED as i32 {
        // SAFETY: the kind says that this member is set.
        let handle = unsafe { message.registered } as u64;
        message.registered = ids::handle_for(handle, Handle::String, translator.tool) as _;
    }
}

/// Points `list` to a copy of its links, with their scope and time domain ids rewritten.
///
/// # Safety
/// Each link is readable for its `structSize`.
unsafe fn semantics(
    mut list: &mut *const nvtxSemanticsHeader_t,
    translator: &mut Translator,
) -> Option<()> {
    for _ in 0..MAX_SEMANTICS {
        // SAFETY: the caller's promise. A copy is only read as a struct that fits in it.
        unsafe {
            let Some(&link) = list.as_ref() else { break };
            let size = (link.structSize as usize).max(size_of_val(&link));
            let copy = translator.copy_bytes(list.cast(), size)?;
            match link.semanticId {
                NVTX_SEMANTIC_ID_SCOPE_V1 if size >= size_of::<nvtxSemanticsScope_t>() => {
                    translator.id(&mut (*copy.cast::<nvtxSemanticsScope_t>()).scopeId);
                }
                NVTX_SEMANTIC_ID_TIME_V1 if size >= size_of::<nvtxSemanticsTime_t>() => {
                    translator.id(&mut (*copy.cast::<nvtxSemanticsTime_t>()).timeDomainId);
                }
                _ => {}
            }
            *list = copy.cast();
            list = &mut (*copy.cast::<nvtxSemanticsHeader_t>()).next;
        }
    }
    Some(())
}

/// Implements `HoldsIds` from a block that may follow the struct's pointers.
macro_rules! holds_ids {
    ($($type:ty => |$this:ident, $translator:ident| $body:block)*) => { $(
        impl HoldsIds for $type {
            unsafe fn rewrite(&mut self, $translator: &mut Translator) -> Option<()> {
                let $this = self;
                #[allow(unused_unsafe)]
                // SAFETY: the caller's promise.
                unsafe { $body };
                Some(())
            }
        }
    )* };
}
pub(super) use holds_ids;

holds_ids! {
    nvtxEventAttributes_t => |event, translator| {
        message(event.messageType, &mut event.message, translator);
        if event.payloadType == NVTX_PAYLOAD_TYPE_EXT {
            let payloads = event.payload.ullValue as *const nvtxPayloadData_t;
            let count = event.reserved0.max(0) as usize;
            event.payload.ullValue = payload_bytes::list(payloads, count, translator)? as u64;
        }
    }
    nvtxResourceAttributes_t => |resource, translator| {
        message(resource.messageType, &mut resource.message, translator);
    }
    nvtxSyncUserAttributes_t => |lock, translator| {
        message(lock.messageType, &mut lock.message, translator);
    }
    nvtxPayloadData_t => |data, translator| {
        translator.id(&mut data.schemaId);
    }
    nvtxPayloadSchemaAttr_t => |schema, translator| {
        schema.entries = translator.list(schema.entries, schema.numEntries)?;
    }
    nvtxPayloadSchemaEntry_t => |entry, translator| {
        translator.id(&mut entry.r#type);
        semantics(&mut entry.semantics, translator)?;
    }
    nvtxScopeAttr_t => |scope, translator| {
        translator.id(&mut scope.parentScope);
    }
    nvtxTimeDomainAttr_t => |clock, translator| {
        translator.id(&mut clock.scopeId);
    }
    nvtxEventBatch_t => |batch, translator| {
        payload_bytes::events(batch, translator)?;
        translator.id(&mut batch.eventSchemaId);
        translator.id(&mut batch.scope);
    }
    nvtxCounterAttr_t => |counter, translator| {
        translator.id(&mut counter.schemaId);
        translator.id(&mut counter.scopeId);
        semantics(&mut counter.semantics, translator)?;
    }
    nvtxCounterBatch_t => |batch, translator| {
        payload_bytes::samples(batch.counterId, &mut batch.counters, batch.countersSize, translator)?;
        translator.id(&mut batch.counterId);
    }
}
