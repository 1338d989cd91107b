//! Where the fields of a flat struct lie, so that recording one is a copy of its bytes.
//!
//! A layout is a run of fields. Each is an offset (16 bits), a kind (8), a size (8), its key and its
//! enumerators; the last two have a 16-bit length before them.
#![forbid(unsafe_code)]

use crate::bytes::{Output, byte_enum, take, take_short};
use crate::token::{Number, NumberKind, Token};

byte_enum! {
    FieldKind {
        Unsigned = 1,
        Signed = 2,
        Float = 3,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub offset: u16,
    pub kind: FieldKind,
    /// 1, 2, 4 or 8 bytes.
    pub size: u8,
    /// Empty for a field with no name.
    pub key: &'a [u8],
    /// What [`put_enumerator`] wrote, if the field is an enum.
    pub enumerators: &'a [u8],
}

pub fn put_enumerator(out: &mut impl Output, value: u64, name: &[u8]) {
    out.put(value).put_short(name);
}

impl<'a> Field<'a> {
    pub fn encode(&self, out: &mut impl Output) {
        out.put(self.offset).put([self.kind as u8, self.size]);
        out.put_short(self.key).put_short(self.enumerators);
    }

    /// Takes one field off a layout. `None` means damage.
    pub fn decode(input: &mut &'a [u8]) -> Option<Self> {
        Some(Self {
            offset: take(input)?,
            kind: FieldKind::from_code(take(input)?)?,
            size: take(input).filter(|size| matches!(size, 1 | 2 | 4 | 8))?,
            key: take_short(input)?,
            enumerators: take_short(input)?,
        })
    }

    /// A number, the name of an enum's value, or null if the struct is too short.
    pub fn value_in(&self, bytes: &[u8]) -> Token<'a> {
        let (start, size) = (usize::from(self.offset), usize::from(self.size));
        let Some(bytes) = bytes.get(start..start + size) else { return Token::Null };
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let input = &mut { self.enumerators };
        while let (Some(value), Some(name)) = (take::<u64>(input), take_short(input)) {
            if value == bits {
                return Token::Text(name);
            }
        }
        let unused = 64 - 8 * size;
        Token::Number(match self.kind {
            FieldKind::Unsigned => Number::unsigned(bits),
            FieldKind::Signed => Number::signed(((bits << unused) as i64) >> unused),
            FieldKind::Float if size == 8 => Number { kind: NumberKind::F64, bits },
            FieldKind::Float => Number { kind: NumberKind::F32, bits },
        })
    }
}
