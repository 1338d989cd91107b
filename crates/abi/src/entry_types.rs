//! The size and alignment of the payload entry types that stand for C types.

use super::*;
use libc::{c_long, c_longlong, c_short};

const fn of<T>() -> nvtxPayloadEntryTypeInfo_t {
    nvtxPayloadEntryTypeInfo_t { size: size_of::<T>() as u16, align: align_of::<T>() as u16 }
}

/// A type with the size and alignment of `long double`.
#[cfg(any(target_env = "msvc", all(target_vendor = "apple", target_arch = "aarch64")))]
type LongDouble = f64;
#[cfg(not(any(target_env = "msvc", all(target_vendor = "apple", target_arch = "aarch64"))))]
type LongDouble = u128;

const COUNT: usize = NVTX_PAYLOAD_ENTRY_TYPE_INFO_ARRAY_SIZE as usize;

/// By `NVTX_PAYLOAD_ENTRY_TYPE_*`.
#[rustfmt::skip]
pub static ENTRY_TYPES: [nvtxPayloadEntryTypeInfo_t; COUNT] = [
    nvtxPayloadEntryTypeInfo_t { size: COUNT as u16, align: of::<nvtxPayloadEntryTypeInfo_t>().size },
    of::<c_char>(), of::<c_char>(), of::<c_short>(), of::<c_short>(), of::<c_int>(), of::<c_int>(),
    of::<c_long>(), of::<c_long>(), of::<c_longlong>(), of::<c_longlong>(),
    of::<i8>(), of::<u8>(), of::<i16>(), of::<u16>(), of::<i32>(), of::<u32>(), of::<i64>(), of::<u64>(),
    of::<f32>(), of::<f64>(), of::<LongDouble>(),
    of::<size_t>(), of::<*const c_void>(),
    of::<wchar_t>(), of::<u8>(), of::<u16>(), of::<u32>(),
];
