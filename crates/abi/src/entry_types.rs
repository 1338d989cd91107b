//! The size and alignment of the payload entry types that stand for C types.

use super::*;
use libc::{c_long, c_longlong, c_short};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const fn of<T>() -> nvtxPayloadEntryTypeInfo_t {
    nvtxPayloadEntryTypeInfo_t { size: size_of::<T>() as u16, align: align_of::<T>() as u16 }
}

const COUNT: usize = NVTX_PAYLOAD_ENTRY_TYPE_INFO_ARRAY_SIZE as usize;

type EntryTypes = [nvtxPayloadEntryTypeInfo_t; COUNT];

/// On Windows, `long double` has 8 bytes with MSVC and 16 with mingw. The latest client decides.
static HAS_WIDE_LONG_DOUBLE: AtomicBool = AtomicBool::new(!cfg!(windows));

/// By `NVTX_PAYLOAD_ENTRY_TYPE_*`.
pub fn entry_types() -> &'static EntryTypes {
    static WIDE: EntryTypes = with_long_double::<u128>();
    static NARROW: EntryTypes = with_long_double::<f64>();
    if HAS_WIDE_LONG_DOUBLE.load(Relaxed) { &WIDE } else { &NARROW }
}

/// For a client that begins to use payloads.
pub fn note_long_double(is_wide: bool) {
    if cfg!(windows) {
        HAS_WIDE_LONG_DOUBLE.store(is_wide, Relaxed);
    }
}

/// The same, for a client that has a table of its own.
///
/// # Safety
/// `info` follows the injection protocol.
pub unsafe fn note_entry_types(info: *const nvtxExtModuleInfo_t) {
    // SAFETY: the payload module's `extInfo` is NULL, or such a table.
    unsafe {
        if cfg!(windows)
            && let Some(info) = info.as_ref()
            && info.module() == Some(Module::Payload)
            && !info.extInfo.is_null()
        {
            let table = info.extInfo.cast::<nvtxPayloadEntryTypeInfo_t>();
            let long_double = table.add(NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE as usize).read();
            note_long_double(usize::from(long_double.size) > size_of::<f64>());
        }
    }
}

#[rustfmt::skip]
const fn with_long_double<LongDouble>() -> EntryTypes {[
    nvtxPayloadEntryTypeInfo_t { size: COUNT as u16, align: of::<nvtxPayloadEntryTypeInfo_t>().size },
    of::<c_char>(), of::<c_char>(), of::<c_short>(), of::<c_short>(), of::<c_int>(), of::<c_int>(),
    of::<c_long>(), of::<c_long>(), of::<c_longlong>(), of::<c_longlong>(),
    of::<i8>(), of::<u8>(), of::<i16>(), of::<u16>(), of::<i32>(), of::<u32>(), of::<i64>(), of::<u64>(),
    of::<f32>(), of::<f64>(), of::<LongDouble>(),
    of::<size_t>(), of::<*const c_void>(),
    of::<wchar_t>(), of::<u8>(), of::<u16>(), of::<u32>(),
]}
