//! A program's text, cut to a length that a page can afford.

use nvtxide_reader::Value;
use std::fmt::Write;

/// In bytes.
const LONGEST: usize = 240;

/// As much of `text` as the page keeps.
#[inline]
pub fn kept(text: &str) -> &str {
    if text.len() > LONGEST { nvtxide_reader::prefix(text, LONGEST) } else { text }
}

pub fn shortened(text: &str) -> String {
    if text.len() > LONGEST { format!("{}…", kept(text)) } else { text.into() }
}

/// Replaces `text` with a payload for people to read: `{peer: 3, shape: [2, 8]}`.
pub fn write_payload(text: &mut String, payload: &Value) {
    text.clear();
    append(text, payload);
    if text.len() > LONGEST {
        *text = shortened(text);
    }
}

fn append(text: &mut String, value: &Value) {
    let _ = match value {
        Value::Null => text.write_str("null"),
        Value::U64(number) => write!(text, "{number}"),
        Value::I64(number) => write!(text, "{number}"),
        Value::U32(number) => write!(text, "{number}"),
        Value::I32(number) => write!(text, "{number}"),
        Value::F64(number) => write!(text, "{number:?}"),
        Value::F32(number) => write!(text, "{number:?}"),
        Value::Text(string) => text.write_str(&shortened(string)),
        Value::List(items) => {
            return append_all(text, ['[', ']'], items.iter().map(|item| (None, item)));
        }
        Value::Fields(fields) => {
            let fields = fields.iter().map(|(key, value)| (Some(&**key), value));
            return append_all(text, ['{', '}'], fields);
        }
    };
}

fn append_all<'a>(
    text: &mut String,
    brackets: [char; 2],
    items: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
) {
    text.push(brackets[0]);
    for (at, (key, value)) in items.enumerate() {
        if text.len() > LONGEST {
            return;
        }
        if at > 0 {
            text.push_str(", ");
        }
        text.extend(key.into_iter().flat_map(|key| [kept(key), ": "]));
        append(text, value);
    }
    text.push(brackets[1]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_payload(payload: &Value) -> String {
        let mut text = "earlier".to_owned();
        write_payload(&mut text, payload);
        text
    }

    #[test]
    fn a_payload_reads_as_fields() {
        let shape = Value::List(vec![Value::U32(2), Value::F32(0.1)]);
        let fields = vec![("op".into(), Value::Text("sum".into())), ("shape".into(), shape)];
        assert_eq!(of_payload(&Value::Fields(fields)), "{op: sum, shape: [2, 0.1]}");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        let long = of_payload(&Value::List(vec![Value::Text("€€€€".into()); 100_000]));
        assert!(long.len() <= LONGEST + '…'.len_utf8() && long.ends_with('…'), "{long}");
    }
}
