//! NVTX's predefined entry types.

use crate::abi::*;
use nvtxide_format::token::Number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Signed,
    Unsigned,
    Float,
    Double,
    Half,
    Bfloat16,
    /// The x87's 80 bits.
    Extended,
    Quad,
    Byte,
    Int128,
    ScopeId,
    StringHandle,
}

/// What an entry holds one or more of. Sizes are in bytes, and are also the alignments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Scalar(Scalar, usize),
    /// A number when alone; an array of them is a text.
    Letter(usize),
    /// A schema or an enum. It is looked up when used, since it may be registered later.
    Registered(u64),
}

/// The largest value of a predefined type, if that is an integer.
pub fn largest_integer(entry_type: u64) -> Option<u64> {
    Element::of(entry_type).largest_integer()
}

impl Element {
    pub fn largest_integer(self) -> Option<u64> {
        let (size, sign_bits) = match self {
            Self::Scalar(Scalar::Unsigned | Scalar::Byte, size) => (size, 0),
            Self::Scalar(Scalar::Signed, size) | Self::Letter(size) => (size, 1),
            _ => return None,
        };
        Some(u64::MAX >> (64 - 8 * size + sign_bits))
    }

    pub fn of(entry_type: u64) -> Self {
        use Scalar::*;
        // `long`, `long double` and `wchar_t` differ between platforms.
        let size_in_c = || usize::from(entry_types()[entry_type as usize].size);
        let (scalar, size) = match entry_type {
            NVTX_PAYLOAD_ENTRY_TYPE_CHAR
            | NVTX_PAYLOAD_ENTRY_TYPE_WCHAR..=NVTX_PAYLOAD_ENTRY_TYPE_CHAR32 => {
                return Self::Letter(size_in_c());
            }
            NVTX_PAYLOAD_ENTRY_TYPE_CSTRING | NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8 => {
                return Self::Letter(1);
            }
            NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF16 => return Self::Letter(2),
            NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32 => return Self::Letter(4),
            NVTX_PAYLOAD_ENTRY_TYPE_SHORT
            | NVTX_PAYLOAD_ENTRY_TYPE_INT
            | NVTX_PAYLOAD_ENTRY_TYPE_LONG
            | NVTX_PAYLOAD_ENTRY_TYPE_LONGLONG
            | NVTX_PAYLOAD_ENTRY_TYPE_INT8
            | NVTX_PAYLOAD_ENTRY_TYPE_INT16
            | NVTX_PAYLOAD_ENTRY_TYPE_INT32
            | NVTX_PAYLOAD_ENTRY_TYPE_INT64 => (Signed, size_in_c()),
            NVTX_PAYLOAD_ENTRY_TYPE_UCHAR
            | NVTX_PAYLOAD_ENTRY_TYPE_USHORT
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT
            | NVTX_PAYLOAD_ENTRY_TYPE_ULONG
            | NVTX_PAYLOAD_ENTRY_TYPE_ULONGLONG
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT8
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT16
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT32
            | NVTX_PAYLOAD_ENTRY_TYPE_UINT64
            | NVTX_PAYLOAD_ENTRY_TYPE_SIZE
            | NVTX_PAYLOAD_ENTRY_TYPE_ADDRESS => (Unsigned, size_in_c()),
            NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY
            | NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB
            | NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32
            | NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32
            | NVTX_PAYLOAD_ENTRY_TYPE_UNION_SELECTOR => (Unsigned, 4),
            NVTX_PAYLOAD_ENTRY_TYPE_RANGE_ID
            | NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT64
            | NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT64 => (Unsigned, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_FLOAT
            | NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32
            | NVTX_PAYLOAD_ENTRY_TYPE_TF32 => (Float, 4),
            NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE | NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64 => (Double, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE if size_in_c() == 8 => (Double, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE if cfg!(target_arch = "x86_64") => (Extended, 16),
            NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE | NVTX_PAYLOAD_ENTRY_TYPE_FLOAT128 => (Quad, 16),
            NVTX_PAYLOAD_ENTRY_TYPE_FLOAT16 => (Half, 2),
            NVTX_PAYLOAD_ENTRY_TYPE_BF16 => (Bfloat16, 2),
            NVTX_PAYLOAD_ENTRY_TYPE_INT128 | NVTX_PAYLOAD_ENTRY_TYPE_UINT128 => (Int128, 16),
            NVTX_PAYLOAD_ENTRY_TYPE_BYTE | NVTX_TYPE_PAYLOAD_SCHEMA_RAW => (Byte, 1),
            NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID => (ScopeId, 8),
            NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE => (StringHandle, 8),
            id => return Self::Registered(id),
        };
        Self::Scalar(scalar, size)
    }
}

pub(super) fn is_string(entry_type: u64) -> bool {
    (NVTX_PAYLOAD_ENTRY_TYPE_CSTRING..=NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32).contains(&entry_type)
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

/// Reads 1, 2, 4 or 8 bytes.
#[inline(always)]
fn signed(bytes: &[u8]) -> i64 {
    let unused_bits = 64 - 8 * bytes.len() as u32;
    ((unsigned(bytes) << unused_bits) as i64) >> unused_bits
}

impl Scalar {
    pub(super) fn integer(self, bytes: &[u8]) -> i128 {
        if self == Self::Signed { signed(bytes).into() } else { unsigned(bytes).into() }
    }

    /// The value in `bytes`, unless it is a handle or too wide for a number.
    #[inline(always)]
    pub fn number(self, bytes: &[u8]) -> Option<Number> {
        let bits = unsigned(bytes);
        Some(match self {
            Self::Unsigned | Self::Byte | Self::ScopeId => Number::unsigned(bits),
            Self::Signed => Number::signed(signed(bytes)),
            Self::Float => Number::float(f32::from_bits(bits as u32)),
            Self::Double => Number::double(f64::from_bits(bits)),
            Self::Bfloat16 => Number::float(f32::from_bits((bits as u32) << 16)),
            Self::Half => Number::float(to_double(u128::from(bits) << 112, 5) as f32),
            Self::Quad => {
                Number::double(to_double(u128::from_le_bytes(bytes.try_into().ok()?), 15))
            }
            Self::Extended => {
                // Its leading 1 is stored, unlike that of the other formats.
                let bits = u128::from_le_bytes(bytes.try_into().ok()?);
                let (sign_and_exponent, fraction) = (bits >> 64, bits & u128::from(u64::MAX >> 1));
                Number::double(to_double((sign_and_exponent << 112) | (fraction << 49), 15))
            }
            Self::Int128 | Self::StringHandle => return None,
        })
    }
}

/// Converts an IEEE 754 number whose sign is the top bit of `bits`. Stable Rust has no such types.
#[inline(never)]
fn to_double(bits: u128, exponent_bits: u32) -> f64 {
    let unsigned = bits << 1;
    let exponent = (unsigned >> (128 - exponent_bits)) as i32;
    let top_52_bits = ((unsigned << exponent_bits) >> (128 - 52)) as u64;
    let fraction = top_52_bits as f64 / (1u64 << 52) as f64;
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
