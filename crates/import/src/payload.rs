//! The fields of a payload, which nsys exports as JSON.

use nvtxide_format::token::{MAX_KEY, MAX_NESTING, Number, Token};
use serde_json::Value;

/// What is not JSON stays text.
pub fn tokens(json: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    match serde_json::from_slice(json) {
        Ok(value) => append(&value, MAX_NESTING - 1, &mut out),
        Err(_) => put(Token::Text(json), &mut out),
    }
    out
}

fn append(value: &Value, levels_left: usize, out: &mut Vec<u8>) {
    match value {
        Value::Null => put(Token::Null, out),
        Value::Bool(truth) => put(Token::Number(Number::unsigned((*truth).into())), out),
        Value::Number(number) => {
            let integer =
                number.as_u64().map(Number::unsigned).or(number.as_i64().map(Number::signed));
            let number = integer.or(number.as_f64().map(Number::double));
            put(number.map_or(Token::Null, Token::Number), out);
        }
        Value::String(text) => put(Token::Text(text.as_bytes()), out),
        _ if levels_left == 0 => put(Token::Text(value.to_string().as_bytes()), out),
        Value::Array(items) => {
            put(Token::List, out);
            items.iter().for_each(|item| append(item, levels_left - 1, out));
            put(Token::End, out);
        }
        Value::Object(fields) => {
            put(Token::Fields, out);
            for (key, field) in fields {
                put(Token::TextKey(&key.as_bytes()[..key.len().min(MAX_KEY)]), out);
                append(field, levels_left - 1, out);
            }
            put(Token::End, out);
        }
    }
}

fn put(token: Token<'_>, out: &mut Vec<u8>) {
    let mut head = [0; Token::MAX_HEAD];
    let (length, text) = token.encode(&mut head);
    out.extend(head[..length].iter().chain(text));
}
