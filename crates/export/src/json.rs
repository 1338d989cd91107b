//! JSON that is safe to show in a terminal or to paste into a page.

use nvtxide_reader::Value;
use serde_core::{Serialize, Serializer};
use serde_json::ser::{CompactFormatter, Formatter};
use std::io::{self, BufWriter, Write};

/// Appends `value`. Infinities and NaN, which JSON lacks, become null.
pub fn append(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    let mut serializer = serde_json::Serializer::with_formatter(out, Harmless);
    value.serialize(&mut serializer).expect("a Vec takes every write, and every key is text");
}

pub type LineSerializer<'a> = serde_json::Serializer<BufWriter<&'a mut dyn Write>, RecordLines>;

/// For one object whose members are lists of records. Its end flushes `out`.
pub fn line_serializer(out: &mut dyn Write) -> LineSerializer<'_> {
    serde_json::Serializer::with_formatter(BufWriter::new(out), RecordLines { objects: 0 })
}

/// As [`append`], and faster for plain ASCII.
#[inline]
pub fn append_text(out: &mut Vec<u8>, text: &str) {
    let is_plain =
        |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\') & (byte != b'<');
    if !text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return append(out, text);
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

/// As [`append`], and faster.
#[inline(always)]
pub(crate) fn append_natural(out: &mut Vec<u8>, number: u64) {
    match number {
        ..10 => out.push(b'0' + number as u8),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Escapes more characters than JSON demands.
struct Harmless;

impl Formatter for Harmless {
    fn write_string_fragment<W>(&mut self, out: &mut W, text: &str) -> io::Result<()>
    where
        W: io::Write + ?Sized,
    {
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| c == '<' || crate::steers_display(c)) {
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

/// As [`Harmless`], with a line for each list and for each record.
pub struct RecordLines {
    /// How many are open.
    objects: u32,
}

impl RecordLines {
    fn break_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        if self.objects == 1 { writeln!(out) } else { Ok(()) }
    }
}

impl Formatter for RecordLines {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        Harmless.write_string_fragment(out, text)
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.break_line(out)?;
        self.objects += 1;
        CompactFormatter.begin_object(out)
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        CompactFormatter.begin_object_key(out, first)?;
        if first { Ok(()) } else { self.break_line(out) }
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        CompactFormatter.end_object(out)?;
        self.objects -= 1;
        if self.objects == 0 { writeln!(out).and_then(|()| out.flush()) } else { Ok(()) }
    }
}

pub struct Payload<'a>(pub &'a Value);

impl Serialize for Payload<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Null => out.serialize_none(),
            Value::U64(number) => number.serialize(out),
            Value::I64(number) => number.serialize(out),
            Value::F64(number) => number.serialize(out),
            Value::U32(number) => number.serialize(out),
            Value::I32(number) => number.serialize(out),
            Value::F32(number) => number.serialize(out),
            Value::Text(text) => out.serialize_str(text),
            Value::List(items) => out.collect_seq(items.iter().map(Payload)),
            Value::Fields(fields) => {
                out.collect_map(fields.iter().map(|(key, value)| (&**key, Payload(value))))
            }
        }
    }
}

/// The JSON text of a payload, in a buffer that is used again and again.
pub(crate) fn payload_text<'a>(buffer: &'a mut Vec<u8>, payload: &Value) -> &'a str {
    buffer.clear();
    append(buffer, &Payload(payload));
    str::from_utf8(buffer).expect("JSON is UTF-8")
}
