//! A structured payload, as a run of tokens. Reading one takes no knowledge of its schema.
#![forbid(unsafe_code)]

use crate::bytes::{Output, Put, byte_enum, take, take_counted, take_short};

/// The most values in one payload.
pub const MAX_VALUES: usize = 1 << 20;
/// The longest key or name of a flag, in bytes.
pub const MAX_KEY: usize = 256;
/// How deep lists and fields nest.
pub const MAX_NESTING: usize = 64;

byte_enum! {
    /// Numbered as NVTX numbers its scalar payload types.
    NumberKind {
        U64 = 1,
        I64 = 2,
        F64 = 3,
        U32 = 4,
        I32 = 5,
        F32 = 6,
    }
}

impl NumberKind {
    #[inline(always)]
    pub fn has_64_bits(self) -> bool {
        matches!(self, Self::U64 | Self::I64 | Self::F64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub kind: NumberKind,
    /// A 32-bit number is in the lower half.
    pub bits: u64,
}

impl Number {
    pub fn unsigned(value: u64) -> Self {
        Self { kind: NumberKind::U64, bits: value }
    }

    pub fn signed(value: i64) -> Self {
        Self { kind: NumberKind::I64, bits: value as u64 }
    }

    pub fn double(value: f64) -> Self {
        Self { kind: NumberKind::F64, bits: value.to_bits() }
    }

    pub fn float(value: f32) -> Self {
        Self { kind: NumberKind::F32, bits: value.to_bits().into() }
    }

    pub fn to_f64(self) -> f64 {
        match self.kind {
            NumberKind::U64 => self.bits as f64,
            NumberKind::I64 => self.bits as i64 as f64,
            NumberKind::F64 => f64::from_bits(self.bits),
            NumberKind::U32 => (self.bits as u32).into(),
            NumberKind::I32 => (self.bits as i32).into(),
            NumberKind::F32 => f32::from_bits(self.bits as u32).into(),
        }
    }

    #[inline(always)]
    pub(crate) fn decode(kind: u8, input: &mut &[u8]) -> Option<Self> {
        Some(Self { kind: NumberKind::from_code(kind)?, bits: take(input)? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Null,
    Number(Number),
    Text(&'a [u8]),
    /// Version 1 only: a string of the definitions.
    String(u32),
    Bytes(&'a [u8]),
    /// Values, up to `End`.
    List,
    /// The set flags of an enum, as texts and perhaps a number, up to `End`.
    Flags,
    /// Pairs of a key and a value, up to `End`.
    Fields,
    /// Version 1 only: a string of the definitions, or 0 for a field with no name.
    Key(u32),
    /// A key that is spelled out, in at most [`MAX_KEY`] bytes. Empty for a field with no name.
    TextKey(&'a [u8]),
    End,
}

impl<'a> Token<'a> {
    pub const MAX_HEAD: usize = 9;

    /// Writes all but the bytes of a text or of `Bytes`, and returns the length and those bytes.
    #[inline(always)]
    pub fn encode(self, out: &mut [u8; Token::MAX_HEAD]) -> (usize, &'a [u8]) {
        let mut put = Put::new(out);
        match self {
            Self::Null => put.put(0u8),
            Self::Number(number) => put.put(number.kind as u8).put(number.bits),
            Self::Text(bytes) => return (put.put(7u8).put(bytes.len() as u32).length, bytes),
            Self::String(id) => put.put(8u8).put(id),
            Self::Bytes(bytes) => return (put.put(9u8).put(bytes.len() as u32).length, bytes),
            Self::List => put.put(10u8),
            Self::Flags => put.put(11u8),
            Self::Fields => put.put(12u8),
            Self::Key(id) => put.put(13u8).put(id),
            Self::End => put.put(14u8),
            Self::TextKey(key) => return (put.put(15u8).put(key.len() as u16).length, key),
        };
        (put.length, &[])
    }

    pub fn decode(input: &mut &'a [u8]) -> Option<Self> {
        Some(match take::<u8>(input)? {
            0 => Self::Null,
            7 => Self::Text(take_counted(input)?),
            8 => Self::String(take(input)?),
            9 => Self::Bytes(take_counted(input)?),
            10 => Self::List,
            11 => Self::Flags,
            12 => Self::Fields,
            13 => Self::Key(take(input)?),
            14 => Self::End,
            15 => Self::TextKey(take_short(input)?),
            kind => Self::Number(Number::decode(kind, input)?),
        })
    }
}
