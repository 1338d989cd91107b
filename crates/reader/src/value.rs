//! Decoded payloads.

use std::sync::Arc;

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
}
