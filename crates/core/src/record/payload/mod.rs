//! Recording a call's payloads: a flat struct as its bytes, and anything else as tokens.
#![forbid(unsafe_code)]

mod flat;
mod tokens;
mod whereabouts;

use super::details::Details;
use super::names::{Domain, Namespace};
use crate::os::PageVec;
use crate::schema::{Payload, Table, Type, Types};
use flat::FlatStruct;
use nvtxide_format::record;

pub use tokens::{Encoded, TokenWriter, key_of, put_token};
pub use whereabouts::{Edge, Precedence, Whereabouts};

/// The schemas and enums of all domains. Their labels are registered strings.
pub static TYPES: Types = Types::new();
static FLAT_STRUCTS: Table<Option<FlatStruct>> = Table::new();

/// The label of a name in a schema, or 0 for want of memory.
pub fn label(name: &std::ffi::CStr) -> u32 {
    super::process::with(|process| process.register_string(name.to_bytes())).unwrap_or(0)
}

/// `None` for want of memory.
pub fn register(space: Namespace, id: u64, compiled: Type) -> Option<()> {
    let key = space.key();
    if TYPES.get(key, id) == Some(&compiled) {
        return Some(());
    }
    TYPES.insert(key, id, compiled)?;
    // A session's events are all deferred, and so recorded as tokens.
    if space.session != 0 {
        return Some(());
    }
    FLAT_STRUCTS.insert(key, id, FlatStruct::of(&TYPES, key, id))
}

/// `details` with what the payloads in `list` say.
#[inline(always)]
pub fn add<'a>(
    details: Details<'a>,
    domain: Domain,
    list: &[Payload<'a>],
    scratch: &'a mut PageVec<u8>,
) -> Details<'a> {
    if let [only] = list
        && let Some(Some(flat)) = FLAT_STRUCTS.get(domain.0.into(), only.schemaId)
        && let Some(bytes) = only.region().first(flat.size)
    {
        let payload = flat.without_padding(bytes, scratch).map(record::Payload::Struct);
        return Details { payload, layout: Some(&flat.layout), ..details };
    }
    // A copy, so that the way above need not keep the details in memory.
    let details = Details { ..details };
    walk(&details, domain, list, scratch)
}

#[inline(never)]
fn walk<'a>(
    details: &Details<'a>,
    domain: Domain,
    list: &[Payload<'_>],
    scratch: &'a mut PageVec<u8>,
) -> Details<'a> {
    TokenWriter::new(*details, scratch, None).encode(domain.into(), list, None).details
}
