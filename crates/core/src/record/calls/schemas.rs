//! Registering schemas, enums and scopes.

use crate::abi::*;
use crate::edge::guard;
use crate::os::KeepErrno;
use crate::record::file::Unkept;
use crate::record::names::Namespace;
use crate::record::payload::{self, TYPES, label};
use crate::record::scopes;
use crate::schema::{Array, Enum, Schema, Type};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The id that the program chose, or else a new one. Schemas, scopes, time domains and counters
/// all draw the line between the two at the same numbers.
pub fn chosen_or_new(chosen: u64) -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START);
    let range = NVTX_PAYLOAD_SCHEMA_ID_STATIC_START..NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START;
    if range.contains(&chosen) { chosen } else { NEXT.fetch_add(1, Relaxed) }
}

pub unsafe extern "C-unwind" fn register_schema(
    domain: nvtxDomainHandle_t,
    given: *const nvtxPayloadSchemaAttr_t,
) -> u64 {
    // SAFETY: the same call.
    unsafe { register_schema_in(Namespace::of(domain), given) }
}

pub unsafe fn register_schema_in(space: Namespace, given: *const nvtxPayloadSchemaAttr_t) -> u64 {
    // SAFETY: the attributes are the current call's.
    let given = unsafe { Array::one(given) };
    register(space, |key| {
        let (schema, id) = Schema::compile(given.first()?, &TYPES, key, &label)?;
        Some((Type::Schema(schema), id))
    })
}

pub unsafe extern "C-unwind" fn register_enum(
    domain: nvtxDomainHandle_t,
    given: *const nvtxPayloadEnumAttr_t,
) -> u64 {
    // SAFETY: the same call.
    unsafe { register_enum_in(Namespace::of(domain), given) }
}

pub unsafe fn register_enum_in(space: Namespace, given: *const nvtxPayloadEnumAttr_t) -> u64 {
    // SAFETY: the attributes are the current call's.
    let given = unsafe { Array::one(given) };
    register(space, |_| {
        Enum::compile(given.first()?, &label).map(|(names, id)| (Type::Enum(names), id))
    })
}

pub unsafe extern "C-unwind" fn register_scope(
    domain: nvtxDomainHandle_t,
    given: *const nvtxScopeAttr_t,
) -> u64 {
    // SAFETY: the same call.
    unsafe { register_scope_in(Namespace::of(domain), given) }
}

pub unsafe fn register_scope_in(space: Namespace, given: *const nvtxScopeAttr_t) -> u64 {
    let _errno = KeepErrno::new();
    // SAFETY: the attributes are the current call's.
    let Some(given) = unsafe { Array::sized(given) }.first() else { return NVTX_SCOPE_NONE };
    let id = chosen_or_new(given.scopeId);
    guard(None, || scopes::register(space, id, given)).map_or(NVTX_SCOPE_NONE, |()| id)
}

fn register(space: Namespace, compile: impl FnOnce(u64) -> Option<(Type, u64)>) -> u64 {
    let _errno = KeepErrno::new();
    let registered = guard(None, || {
        let (compiled, chosen) = compile(space.key())?;
        let id = chosen_or_new(chosen);
        payload::register(space, id, compiled).map(|()| id)
    });
    registered.unwrap_or_else(|| {
        Unkept::BadSchema.count();
        0
    })
}
