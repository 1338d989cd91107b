//! Decoded payloads.

use crate::definitions::Definitions;
use crate::prefix;
use foldhash::HashSet;
use nvtxide_format::layout::Field;
use nvtxide_format::token::{MAX_KEY, MAX_NESTING, MAX_VALUES, Number, NumberKind, Token};
use std::sync::Arc;

/// Five bytes can refer to megabytes of string, which an export spells out each time. So a payload
/// may cost this much: its registered strings, and for each value the keys that lead to it.
const MOST_TEXT: usize = 128 << 20;

/// The six numbers are NVTX's scalar payload types. Narrower fields of a schema are widened.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A null pointer, or a field that lies outside its payload.
    Null,
    U64(u64),
    I64(i64),
    F64(f64),
    U32(u32),
    I32(i32),
    F32(f32),
    /// A string, the name of an enum's value, or raw bytes in hexadecimal.
    Text(Arc<str>),
    List(Vec<Value>),
    /// In the schema's order. No key occurs twice.
    Fields(Vec<(Arc<str>, Value)>),
}

impl Value {
    /// Any of the six numbers.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::U64(number) => Some(number as f64),
            Self::I64(number) => Some(number as f64),
            Self::F64(number) => Some(number),
            Self::U32(number) => Some(number.into()),
            Self::I32(number) => Some(number.into()),
            Self::F32(number) => Some(number.into()),
            Self::Null | Self::Text(_) | Self::List(_) | Self::Fields(_) => None,
        }
    }

    #[inline]
    pub(crate) fn of_number(Number { kind, bits }: Number) -> Self {
        match kind {
            NumberKind::U64 => Self::U64(bits),
            NumberKind::I64 => Self::I64(bits as i64),
            NumberKind::F64 => Self::F64(f64::from_bits(bits)),
            NumberKind::U32 => Self::U32(bits as u32),
            NumberKind::I32 => Self::I32(bits as i32),
            NumberKind::F32 => Self::F32(f32::from_bits(bits as u32)),
        }
    }

    /// `None` means damage, or too much text.
    pub(crate) fn decode(input: &[u8], definitions: &Definitions) -> Option<Self> {
        let mut decoder =
            Decoder { input, definitions, tokens_left: 4 * MAX_VALUES, text_left: MOST_TEXT };
        let first = decoder.token()?;
        decoder.value(first, MAX_NESTING, 0)
    }

    /// Adds the payload of a range's end to that of its beginning.
    pub(crate) fn extended_by(self, later: Self) -> Self {
        let fields = |value| match value {
            Self::Fields(fields) => fields,
            other => vec![("value".into(), other)],
        };
        let mut all = fields(self);
        all.extend(fields(later));
        Self::Fields(with_distinct_keys(all))
    }
}

struct Decoder<'a> {
    input: &'a [u8],
    definitions: &'a Definitions,
    tokens_left: usize,
    text_left: usize,
}

impl<'a> Decoder<'a> {
    fn token(&mut self) -> Option<Token<'a>> {
        self.tokens_left = self.tokens_left.checked_sub(1)?;
        Token::decode(&mut self.input)
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.text_left.checked_sub(bytes).map(|left| self.text_left = left)
    }

    fn key(&self, id: u32) -> Arc<str> {
        let text = self.definitions.string(id);
        if text.len() <= MAX_KEY { text.clone() } else { prefix(text, MAX_KEY).into() }
    }

    /// The items up to the next `End`.
    fn group<T>(&mut self, item: impl Fn(&mut Self, Token<'a>) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        loop {
            match self.token()? {
                Token::End => return Some(items),
                token => items.push(item(self, token)?),
            }
        }
    }

    /// `path` is the length of the keys that lead here.
    fn value(&mut self, token: Token<'a>, nesting: usize, path: usize) -> Option<Value> {
        let nesting = nesting.checked_sub(1)?;
        self.spend(path)?;
        Some(match token {
            Token::Null => Value::Null,
            Token::Number(number) => Value::of_number(number),
            Token::Text(text) => Value::Text(String::from_utf8_lossy(text).into()),
            Token::String(id) => {
                let text = self.definitions.string(id);
                self.spend(text.len()).map(|()| Value::Text(text.clone()))?
            }
            Token::Bytes(bytes) => {
                let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
                let digits = digits.filter_map(|digit| char::from_digit(digit.into(), 16));
                Value::Text(String::from_iter(digits).into())
            }
            Token::List => Value::List(self.group(|this, token| this.value(token, nesting, path))?),
            Token::Flags => {
                let flags = self.group(|this, token| match token {
                    Token::String(id) => {
                        let flag = this.key(id);
                        this.spend(flag.len()).map(|()| flag)
                    }
                    Token::Text(flag) => Some(key_of(flag)),
                    Token::Number(rest) => Some(format!("{:#x}", rest.bits).into()),
                    _ => None,
                })?;
                Value::Text(flags.join("|").into())
            }
            Token::Fields => Value::Fields(with_distinct_keys(self.group(|this, token| {
                let key = match token {
                    Token::Key(0) => key_of(b""),
                    Token::Key(id) => this.key(id),
                    Token::TextKey(text) => key_of(text),
                    _ => return None,
                };
                let first = this.token()?;
                let value = this.value(first, nesting, path + key.len())?;
                Some((key, value))
            })?)),
            Token::Key(_) | Token::TextKey(_) | Token::End => return None,
        })
    }
}

/// Where the fields of a flat struct lie.
pub(crate) struct StructLayout {
    encoded: Vec<u8>,
    keys: Vec<(Arc<str>, ())>,
}

impl StructLayout {
    /// `None` means damage.
    pub fn decode(encoded: &[u8]) -> Option<Self> {
        let (mut input, mut keys) = (encoded, Vec::new());
        while !input.is_empty() {
            keys.push((key_of(Field::decode(&mut input)?.key), ()));
        }
        Some(Self { encoded: encoded.to_owned(), keys: with_distinct_keys(keys) })
    }

    pub fn value_of(&self, bytes: &[u8]) -> Value {
        let mut input = &self.encoded[..];
        let fields = self.keys.iter().map(|(key, ())| {
            let value = match Field::decode(&mut input).map(|field| field.value_in(bytes)) {
                Some(Token::Number(number)) => Value::of_number(number),
                Some(Token::Text(name)) => Value::Text(String::from_utf8_lossy(name).into()),
                _ => Value::Null,
            };
            (key.clone(), value)
        });
        Value::Fields(fields.collect())
    }
}

fn key_of(text: &[u8]) -> Arc<str> {
    if text.is_empty() {
        "value".into()
    } else {
        prefix(&String::from_utf8_lossy(text), MAX_KEY).into()
    }
}

/// A key that recurs gets its field's position: `size`, `size_3`.
fn with_distinct_keys<T>(mut fields: Vec<(Arc<str>, T)>) -> Vec<(Arc<str>, T)> {
    let is_new = |index: usize| fields[..index].iter().all(|(key, _)| *key != fields[index].0);
    if fields.len() > 16 || !(0..fields.len()).all(is_new) {
        let mut seen = HashSet::default();
        for (position, (key, _)) in (1..).zip(&mut fields) {
            while !seen.insert(key.clone()) {
                *key = format!("{key}_{position}").into();
            }
        }
    }
    fields
}
