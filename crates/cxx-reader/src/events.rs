//! Hands the reader's events to C++, a batch at a time.
#![forbid(unsafe_code)]

use crate::{ffi, signed};
use cxx::Exception;
use nvtxide_reader::{Event, Kind, Value, Visitor};
use std::fmt::Write;
use std::pin::Pin;

/// Each event of a batch owns its text, so long names must make for short batches.
const FULL_BYTES: usize = 1 << 20;
/// The ranges that a thread left open come in one batch.
const MOST_BYTES: usize = 400 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Allocation(#[from] Exception),
    #[error("the ranges left open hold more than {} MiB of text", MOST_BYTES >> 20)]
    TooMuchText,
}

pub struct Cursor(pub nvtxide_reader::Cursor);

impl Cursor {
    /// Adds some events, or perhaps none. Returns false after the last.
    pub fn step(&mut self, batch: Pin<&mut ffi::Batch>) -> Result<bool, Error> {
        self.0.step(&mut Filler { batch, key: String::new(), text_bytes: 0 })
    }
}

struct Filler<'a> {
    batch: Pin<&'a mut ffi::Batch>,
    /// The path to the payload value that is being added.
    key: String,
    text_bytes: usize,
}

impl Filler<'_> {
    fn add_value(&mut self, value: &Value) -> Result<(), Exception> {
        let (batch, key, parent) = (self.batch.as_mut(), &self.key, self.key.len());
        self.text_bytes += parent + if let Value::Text(text) = value { text.len() } else { 1 };
        match value {
            Value::Null => batch.add_null(key),
            &Value::U64(number) => batch.add_unsigned(key, number),
            &Value::U32(number) => batch.add_unsigned(key, number.into()),
            &Value::I64(number) => batch.add_signed(key, number),
            &Value::I32(number) => batch.add_signed(key, number.into()),
            &Value::F64(number) => batch.add_real(key, number),
            &Value::F32(number) => batch.add_real(key, number.into()),
            Value::Text(text) => batch.add_text(key, text),
            Value::List(items) => items.iter().enumerate().try_for_each(|(index, item)| {
                self.key.truncate(parent);
                let _ = write!(self.key, "[{index}]");
                self.add_value(item)
            }),
            Value::Fields(fields) => fields.iter().try_for_each(|(name, field)| {
                self.key.truncate(parent);
                self.key.extend([if parent > 0 { "." } else { "" }, name]);
                self.add_value(field)
            }),
        }
    }
}

impl Visitor for Filler<'_> {
    type Error = Error;

    fn is_full(&self) -> bool {
        self.text_bytes >= FULL_BYTES
    }

    fn event(&mut self, event: &Event<'_>) -> Result<(), Error> {
        let texts = [
            Some(event.name.as_str()),
            event.domain_name,
            event.category_name,
            event.thread.name.as_deref(),
        ];
        self.text_bytes += texts.into_iter().flatten().map(str::len).sum::<usize>();
        if self.text_bytes > MOST_BYTES {
            return Err(Error::TooMuchText);
        }
        self.batch.as_mut().add(&ffi::Event {
            kind: match event.kind {
                Kind::PushPop | Kind::StartEnd => ffi::Kind::Range,
                Kind::Mark => ffi::Kind::Mark,
                Kind::Counter => ffi::Kind::Counter,
            },
            name: event.name.as_str(),
            domain: event.domain_name.unwrap_or_default(),
            category: event.category,
            category_name: event.category_name.unwrap_or_default(),
            color: event.color.map_or(-1, i64::from),
            start_ns: signed(event.start_ns),
            end_ns: event.end_ns.map_or(-1, signed),
            self_ns: signed(event.self_ns),
            depth: event.depth,
            cut: event.cut,
            pid: event.process.pid,
            tid: event.thread.tid,
            thread: event.thread.name.as_deref().unwrap_or_default(),
            host: &event.process.host,
            rank: event.process.rank.map_or(-1, i64::from),
        })?;
        self.key.clear();
        Ok(event.payload.map_or(Ok(()), |payload| self.add_value(payload))?)
    }
}
