//! An event's attributes and payload, as the arguments of a slice.

use super::fields::{argument, event};
use super::wire::Message;
use nvtxide_reader::{Event, Value};

fn add(out: &mut Message, name: &str, value: impl FnOnce(&mut Message)) {
    out.message(event::ARGUMENTS, |out| {
        out.text(argument::NAME, name);
        value(out);
    });
}

#[inline]
pub fn attributes(out: &mut Message, event: &Event<'_>) {
    if event.category != 0 {
        add(out, "category", |out| out.uint(argument::UNSIGNED, event.category.into()));
    }
    if let Some(name) = event.category_name {
        add(out, "category_name", |out| out.text(argument::TEXT, name));
    }
    if let Some(color) = event.color {
        add(out, "color", |out| out.uint(argument::UNSIGNED, color.into()));
        // The UI picks a slice's hue from this, so equal colours stay equal.
        out.uint(event::CORRELATION_ID, color.into());
    }
    if let Some(payload) = event.payload.filter(|payload| has_value(payload)) {
        add(out, "payload", |out| value(out, payload));
    }
}

/// What a range was pushed with. A pop with a payload may change any of it.
pub struct Pushed {
    name_address: usize,
    category: u32,
    color: Option<u32>,
    payload: Option<Value>,
}

impl Pushed {
    #[inline]
    pub fn new(range: &Event<'_>) -> Self {
        let name_address = std::ptr::from_ref(range.name).addr();
        Self {
            name_address,
            category: range.category,
            color: range.color,
            payload: range.payload.cloned(),
        }
    }

    /// Perfetto takes new arguments at a slice's end, but no new name.
    #[inline]
    pub fn amend(&self, out: &mut Message, range: &Event<'_>) {
        if self.name_address != std::ptr::from_ref(range.name).addr() {
            add(out, "name", |out| out.text(argument::TEXT, range.name.as_str()));
        }
        if (self.category, self.color, self.payload.as_ref())
            != (range.category, range.color, range.payload)
        {
            attributes(out, range);
        }
    }
}

/// What is known of a range only at its end.
#[inline]
pub fn ending(out: &mut Message, range: &Event<'_>) {
    if range.cut {
        add(out, "cut", |out| out.uint(argument::BOOL, 1));
    }
    if let Some(thread) = range.end_thread.filter(|thread| thread.id != range.thread.id) {
        add(out, "end_tid", |out| out.uint(argument::UNSIGNED, thread.tid.into()));
    }
}

/// Perfetto has no null, and no empty list.
fn has_value(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::List(items) => items.iter().any(has_value),
        Value::Fields(fields) => fields.iter().any(|(_, field)| has_value(field)),
        _ => true,
    }
}

fn value(out: &mut Message, payload: &Value) {
    match *payload {
        Value::U64(number) => out.uint(argument::UNSIGNED, number),
        Value::U32(number) => out.uint(argument::UNSIGNED, number.into()),
        Value::I64(number) => out.uint(argument::SIGNED, number as u64),
        Value::I32(number) => out.uint(argument::SIGNED, i64::from(number) as u64),
        Value::F64(number) => out.double(argument::DOUBLE, number),
        Value::F32(number) => out.double(argument::DOUBLE, number.into()),
        Value::Text(ref text) => out.text(argument::TEXT, text),
        // Only in a list, whose other items must keep their places.
        Value::Null => out.text(argument::TEXT, "null"),
        Value::List(ref items) => {
            items.iter().for_each(|item| out.message(argument::ITEMS, |out| value(out, item)));
        }
        Value::Fields(ref fields) => {
            for (name, field) in fields.iter().filter(|(_, field)| has_value(field)) {
                out.message(argument::FIELDS, |out| {
                    out.text(argument::NAME, name);
                    value(out, field);
                });
            }
        }
    }
}
