//! Structs of plain numbers and enums, the usual payloads. The reader takes their fields apart.

use super::tokens::key_of;
use crate::os::PageVec;
use crate::record::details::{Layout, Message};
use crate::record::file::Unkept;
use crate::schema::{FlatField, Types};
use nvtxide_format::layout::{Field, put_enumerator};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// Of the struct, and of its layout, which each block repeats. Larger ones are recorded as tokens.
const MAX_BYTES: usize = 2048;

#[derive(PartialEq)]
pub struct FlatStruct {
    pub layout: Layout,
    /// Up to the end of the last field.
    pub size: usize,
    /// All ones for each byte of a field. Empty if there are no other bytes.
    mask: Vec<u8>,
}

impl FlatStruct {
    /// `None` if the type is no such struct, or for want of memory.
    pub fn of(types: &Types, domain: u64, id: u64) -> Option<Self> {
        // With this much room, nothing below allocates.
        let [mut fields, mut enumerators, mut mask] = [const { Vec::new() }; 3];
        for bytes in [&mut fields, &mut enumerators, &mut mask] {
            bytes.try_reserve_exact(MAX_BYTES).ok()?;
        }
        for field in types.flat_fields(domain, id)? {
            let FlatField { label, offset, kind, size, names } = field?;
            enumerators.clear();
            for named in names.iter().flat_map(|names| &names.values) {
                let name = Message::Registered(named.label).text();
                if named.is_flag || enumerators.len() + name.len() + 10 > MAX_BYTES {
                    return None;
                }
                put_enumerator(&mut enumerators, named.value, name);
            }
            let (key, end) = (key_of(label), offset.checked_add(size)?);
            if end > MAX_BYTES || fields.len() + key.len() + enumerators.len() + 8 > MAX_BYTES {
                return None;
            }
            let (offset, size) = (offset as u16, size as u8);
            Field { offset, kind, size, key, enumerators: &enumerators }.encode(&mut fields);
            mask.resize(mask.len().max(end), 0);
            mask[offset.into()..end].fill(u8::MAX);
        }
        if fields.is_empty() {
            return None;
        }
        let size = mask.len();
        if !mask.contains(&0) {
            mask.clear();
        }
        static COUNT: AtomicU16 = AtomicU16::new(0);
        let one_more = |count: u16| (count < Layout::MAX_COUNT).then_some(count + 1);
        let number = COUNT.fetch_update(Relaxed, Relaxed, one_more).ok()?;
        Some(Self {
            layout: Layout { number, fields: exact_copy(&fields)? },
            size,
            mask: exact_copy(&mask)?,
        })
    }

    /// Padding may hold anything that the program's memory once did, and must not reach the trace.
    #[inline(always)]
    pub fn without_padding<'a>(
        &self,
        bytes: &'a [u8],
        scratch: &'a mut PageVec<u8>,
    ) -> Option<&'a [u8]> {
        if self.mask.is_empty() { Some(bytes) } else { self.masked(bytes, scratch) }
    }

    #[inline(never)]
    fn masked<'a>(&self, bytes: &[u8], scratch: &'a mut PageVec<u8>) -> Option<&'a [u8]> {
        scratch.truncate(0);
        let mask = &self.mask[..bytes.len()];
        if scratch.extend_with(bytes.len(), |at| bytes[at] & mask[at]).is_none() {
            Unkept::NoMemory.count();
            return None;
        }
        Some(scratch)
    }
}

fn exact_copy(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.len()).ok()?;
    copy.extend(bytes);
    Some(copy)
}
