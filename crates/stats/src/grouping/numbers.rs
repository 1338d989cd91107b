//! The numbers in a name: runs of digits, words in hexadecimal, and UUIDs.

use super::SIZES;
use std::ops::Range;

/// A set of a name's numbers, with a bit for each. The last bit stands for all further ones.
pub type Places = u64;

pub const ALL: Places = Places::MAX;

/// Shorter words, such as `fc1` and `add`, are seldom meant as hexadecimal.
const SHORTEST_HEX: usize = 4;
const UUID: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

pub fn place(index: usize) -> Places {
    1 << index.min(Places::BITS as usize - 1)
}

/// Sizes are never numbers to replace: they are in a name only because the user asked for them.
pub fn find(name: &str) -> impl Iterator<Item = Range<usize>> {
    let text = name.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < text.len() {
            let rest = &text[at..];
            if rest[0] == b',' && rest.starts_with(SIZES.as_bytes()) {
                break;
            }
            let starts_word = at == 0 || !text[at - 1].is_ascii_alphanumeric();
            let mut length = if starts_word { hex_length(rest) } else { 0 };
            if length == 0 {
                length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            }
            if length > 0 {
                at += length;
                return Some(at - length..at);
            }
            at += 1;
        }
        None
    })
}

/// The length of the UUID or the hexadecimal word that `text` begins with, or 0.
fn hex_length(text: &[u8]) -> usize {
    let prefix = if text.starts_with(b"0x") { 2 } else { 0 };
    let digits = text[prefix..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let fits_uuid = |(&byte, &model): (&u8, &u8)| match model {
        b'-' => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    if digits == 8 && text.len() >= UUID.len() && text.iter().zip(UUID).all(fits_uuid) {
        return UUID.len();
    }
    let is_whole_word = !text.get(prefix + digits).is_some_and(u8::is_ascii_alphanumeric);
    let shortest = if prefix > 0 { 1 } else { SHORTEST_HEX };
    if is_whole_word && digits >= shortest { prefix + digits } else { 0 }
}

/// A template is what the names that differ only in their numbers have in common.
pub fn write_template(name: &str, out: &mut String) {
    // No name from C holds a NUL, whereas one may hold a `#`.
    write(name, ALL, '\0', out);
}

pub fn write_replaced(name: &str, places: Places, out: &mut String) {
    write(name, places, '#', out);
}

fn write(name: &str, places: Places, sign: char, out: &mut String) {
    out.clear();
    let mut written = 0;
    for (index, number) in find(name).enumerate() {
        if places & place(index) != 0 {
            out.push_str(&name[written..number.start]);
            out.push(sign);
            written = number.end;
        }
    }
    out.push_str(&name[written..]);
}

/// Whether `pattern` is `name` with any of its numbers as `#`.
pub fn fits(mut pattern: &str, name: &str) -> bool {
    let mut matched = 0;
    for number in find(name) {
        let Some(rest) = pattern.strip_prefix(&name[matched..number.start]) else { return false };
        matched = number.end;
        let Some(rest) = rest.strip_prefix('#').or(rest.strip_prefix(&name[number])) else {
            return false;
        };
        pattern = rest;
    }
    pattern == &name[matched..]
}
