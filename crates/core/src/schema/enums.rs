//! The names of an enum's values.

use super::{Borrowed, Labeller, collect_entries};
use crate::abi::*;

#[derive(PartialEq)]
pub struct Enum {
    pub values: Vec<Enumerator>,
    pub(super) size: usize,
}

#[derive(PartialEq)]
pub struct Enumerator {
    pub label: u32,
    /// Cut to the enum's size.
    pub value: u64,
    pub is_flag: bool,
}

impl Enum {
    /// Returns the enum and the id that the program chose for it, or 0.
    pub fn compile(
        given: Borrowed<'_, nvtxPayloadEnumAttr_t>,
        label: Labeller<'_>,
    ) -> Option<(Self, u64)> {
        let has = |field: u64| given.fieldMask & field != 0;
        let size = if has(NVTX_PAYLOAD_ENUM_ATTR_FIELD_SIZE) {
            given.sizeOfEnum
        } else {
            size_of::<c_int>()
        };
        if !matches!(size, 1 | 2 | 4 | 8) {
            return None;
        }
        let mask = u64::MAX >> (64 - 8 * size);
        let values = collect_entries(given.entries().iter().map(|entry| Enumerator {
            label: entry.name().map_or(0, label),
            value: entry.value & mask,
            is_flag: entry.isFlag != 0,
        }))?;
        let chosen = if has(NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID) { given.schemaId } else { 0 };
        Some((Self { values, size }, chosen))
    }

    pub fn label_of(&self, value: u64) -> Option<u32> {
        Some(self.values.iter().find(|named| named.value == value)?.label)
    }
}
