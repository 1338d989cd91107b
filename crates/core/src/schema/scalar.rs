//! NVTX's predefined entry types, on 64-bit Linux.
#![forbid(unsafe_code)]

use crate::abi::*;
use nvtxide_format::token::Number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Signed,
    Unsigned,
    Float,
    Double,
    Half,
    Brain,
    /// The x87's 80 bits.
    Extended,
    Quad,
    Byte,
    /// An integer of 128 bits.
    Huge,
    ScopeId,
    StringHandle,
}

/// What an entry holds one or more of. Sizes are in bytes, and are also the alignments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Scalar(Scalar, usize),
    /// A number when alone; an array of them is a text.
    Letter(usize),
    /// A string in a field of `length` letters.
    Text {
        unit: usize,
        length: usize,
    },
    /// A schema or an enum. It is looked up when used, since it may be registered later.
    Registered(u64),
}

impl Element {
    pub fn of(entry_type: u64) -> Self {
        use Scalar::*;
        let (scalar, size) = match entry_type {
            NVTX_PAYLOAD_ENTRY_TYPE_CHAR
            | NVTX_PAYLOAD_ENTRY_TYPE_CHAR8
            | NVTX_PAYLOAD_ENTRY_TYPE_CSTRING
            | NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8 => return Self::Letter(1),
            NVTX_PAYLOAD_ENTRY_TYPE_CHAR16 | NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF16 => {
                return Self::Letter(2);
            }
            NVTX_PAYLOAD_ENTRY_TYPE_WCHAR
            | NVTX_PAYLOAD_ENTRY_TYPE_CHAR32
            | NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32 => return Self::Letter(4),
            NVTX_PAYLOAD_ENTRY_TYPE_INT8 => (Signed, 1),
            NVTX_PAYLOAD_ENTRY_TYPE_UCHAR | NVTX_PAYLOAD_ENTRY_TYPE_UINT8 => (Unsigned, 1),
            NVTX_PAYLOAD_ENTRY_TYPE_SHORT | NVTX_PAYLOAD_ENTRY_TYPE_INT16 => (Signed, 2),
            NVTX_PAYLOAD_ENTRY_TYPE_USHORT | NVTX_PAYLOAD_ENTRY_TYPE_UINT16 => (Unsigned, 2),
            NVTX_PAYLOAD_ENTRY_TYPE_INT | NVTX_PAYLOAD_ENTRY_TYPE_INT32 => (Signed, 4),
            NVTX_PAYLOAD_ENTRY_TYPE_UINT
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT32
            | NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY
            | NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB
            | NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32
            | NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32
            | NVTX_PAYLOAD_ENTRY_TYPE_UNION_SELECTOR => (Unsigned, 4),
            NVTX_PAYLOAD_ENTRY_TYPE_LONG
            | NVTX_PAYLOAD_ENTRY_TYPE_LONGLONG
            | NVTX_PAYLOAD_ENTRY_TYPE_INT64 => (Signed, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_ULONG
            | NVTX_PAYLOAD_ENTRY_TYPE_ULONGLONG
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT64
            | NVTX_PAYLOAD_ENTRY_TYPE_SIZE
            | NVTX_PAYLOAD_ENTRY_TYPE_ADDRESS
            | NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT64
            | NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT64 => (Unsigned, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_FLOAT
            | NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32
            | NVTX_PAYLOAD_ENTRY_TYPE_TF32 => (Float, 4),
            NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE | NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64 => (Double, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE if cfg!(target_arch = "x86_64") => (Extended, 16),
            NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE | NVTX_PAYLOAD_ENTRY_TYPE_FLOAT128 => (Quad, 16),
            NVTX_PAYLOAD_ENTRY_TYPE_FLOAT16 => (Half, 2),
            NVTX_PAYLOAD_ENTRY_TYPE_BF16 => (Brain, 2),
            NVTX_PAYLOAD_ENTRY_TYPE_INT128 | NVTX_PAYLOAD_ENTRY_TYPE_UINT128 => (Huge, 16),
            NVTX_PAYLOAD_ENTRY_TYPE_BYTE | NVTX_TYPE_PAYLOAD_SCHEMA_RAW => (Byte, 1),
            NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID => (ScopeId, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE => (StringHandle, 8),
            id => return Self::Registered(id),
        };
        Self::Scalar(scalar, size)
    }
}

/// Reads 1, 2, 4 or 8 bytes.
#[inline(always)]
pub fn unsigned(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a] => a.into(),
        _ => 0,
    }
}

impl Scalar {
    /// The value in `bytes`, unless it is a handle or too wide for a number.
    #[inline(always)]
    pub fn number(self, bytes: &[u8]) -> Option<Number> {
        let bits = unsigned(bytes);
        Some(match self {
            Self::Unsigned | Self::Byte | Self::ScopeId => Number::unsigned(bits),
            Self::Signed => {
                let unused = 64 - 8 * bytes.len() as u32;
                Number::signed(((bits << unused) as i64) >> unused)
            }
            Self::Float => Number::float(f32::from_bits(bits as u32)),
            Self::Double => Number::double(f64::from_bits(bits)),
            Self::Brain => Number::float(f32::from_bits((bits as u32) << 16)),
            Self::Half => Number::float(to_double(u128::from(bits) << 112, 5) as f32),
            Self::Quad => {
                Number::double(to_double(u128::from_le_bytes(bytes.try_into().ok()?), 15))
            }
            Self::Extended => {
                // Its leading 1 is stored, unlike that of the other formats.
                let bits = u128::from_le_bytes(bytes.try_into().ok()?);
                Number::double(to_double(bits >> 64 << 112 | bits << 65 >> 16, 15))
            }
            Self::Huge | Self::StringHandle => return None,
        })
    }
}

/// Converts an IEEE 754 number whose sign is the top bit of `bits`. Stable Rust has no such types.
#[inline(never)]
fn to_double(bits: u128, exponent_bits: u32) -> f64 {
    let exponent = (bits << 1 >> (128 - exponent_bits)) as i32;
    let fraction = (bits << (1 + exponent_bits) >> 76) as u64 as f64 / (1u64 << 52) as f64;
    let bias = (1 << (exponent_bits - 1)) - 1;
    let power =
        |exponent: i32| f64::from_bits(((exponent - bias + 1023).clamp(0, 2047) as u64) << 52);
    let magnitude = match exponent {
        0 => fraction * power(1),
        _ if exponent <= 2 * bias => (1.0 + fraction) * power(exponent),
        _ if fraction == 0.0 => f64::INFINITY,
        _ => f64::NAN,
    };
    if bits >> 127 == 1 { -magnitude } else { magnitude }
}
