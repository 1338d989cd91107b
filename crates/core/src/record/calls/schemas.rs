//! Registering schemas, enums and scopes.

use super::names::string_of;
use crate::abi::*;
use crate::os::KeepErrno;
use crate::record::contain;
use crate::record::domain::Domain;
use crate::record::payload::TYPES;
use crate::record::unkept::Unkept;
use crate::schema::{Enum, Schema, Type};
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
    // SAFETY: the attributes are the current call's.
    register(domain, |domain| unsafe {
        let (schema, id) =
            Schema::compile(crate::schema::Array::new(given, 1).first()?, &TYPES, domain, &label)?;
        Some((Type::Schema(schema), id))
    })
}

pub unsafe extern "C-unwind" fn register_enum(
    domain: nvtxDomainHandle_t,
    given: *const nvtxPayloadEnumAttr_t,
) -> u64 {
    // SAFETY: the attributes are the current call's.
    register(domain, |_| unsafe {
        Enum::compile(crate::schema::Array::new(given, 1).first()?, &label)
            .map(|(names, id)| (Type::Enum(names), id))
    })
}

pub unsafe extern "C-unwind" fn register_scope(
    _: nvtxDomainHandle_t,
    given: *const nvtxScopeAttr_t,
) -> u64 {
    Unkept::Call(Function::nvtxScopeRegister).count();
    // SAFETY: the struct has the size that it states.
    let given = unsafe { super::sized(given) };
    given.map_or(NVTX_SCOPE_NONE, |given| chosen_or_new(given.scopeId))
}

fn label(name: &std::ffi::CStr) -> u32 {
    string_of(name.as_ptr()).unwrap_or(0)
}

fn register(domain: nvtxDomainHandle_t, compile: impl FnOnce(u64) -> Option<(Type, u64)>) -> u64 {
    let _errno = KeepErrno::new();
    let domain = Domain::of(domain).0.into();
    let registered = contain(|| {
        let (compiled, chosen) = compile(domain)?;
        let id = chosen_or_new(chosen);
        TYPES.insert(domain, id, compiled).map(|()| id)
    });
    registered.flatten().unwrap_or_else(|| {
        Unkept::BadSchema.count();
        0
    })
}
