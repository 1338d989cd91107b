//! JSON Lines: one object per event.

use crate::Progress;
use crate::columns::{self, COLUMNS, Cell, Label, Row};
use crate::in_order::{self, Encoder};
use crate::json::{self, Payload};
use nvtxide_reader::{Event, Findings, Thread, Trace};
use std::fs::File;
use std::ops::Range;

/// Past this, the starts of lines are forgotten.
const REMEMBERED_BYTES: usize = 1 << 20;

pub fn write(trace: &Trace, out: &File, progress: Progress<'_>) -> anyhow::Result<Findings> {
    Ok(in_order::write(trace, progress, Lines::default, out)?)
}

#[derive(Default)]
struct Lines {
    text: Members,
    /// The starts of lines, which a name's memo numbers, with their places in `label_text`.
    labels: Vec<(Label, Range<usize>)>,
    label_text: Members,
    forgotten_labels: u32,
    thread: Option<Thread>,
    thread_text: Members,
}

/// A part of a JSON object.
#[derive(Default)]
struct Members(Vec<u8>);

impl Members {
    #[inline(always)]
    fn raw(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }
}

impl Row for Members {
    #[inline(always)]
    fn set(&mut self, position: usize, cell: Cell<'_>) {
        let key = COLUMNS[position].json_key;
        if position == 0 {
            self.raw("{");
        }
        self.raw(if position == 0 { &key[1..] } else { key });
        match cell {
            Cell::Null => self.raw("null"),
            Cell::Flag(true) => self.raw("true"),
            Cell::Flag(false) => self.raw("false"),
            Cell::Integer(number) => json::append_natural(&mut self.0, number.cast_unsigned()),
            Cell::Word(word) => ["\"", word, "\""].into_iter().for_each(|text| self.raw(text)),
            Cell::Text(text) => json::append_text(&mut self.0, text),
            Cell::Name(name) => json::append_text(&mut self.0, name.as_str()),
            Cell::Payload(payload) => json::append(&mut self.0, &Payload(payload)),
        }
    }
}

impl Lines {
    #[inline(never)]
    fn add_label(&mut self, event: &Event<'_>) -> Range<usize> {
        if self.label_text.0.len() > REMEMBERED_BYTES {
            self.forgotten_labels = self.forgotten_labels.wrapping_add(self.labels.len() as u32);
            self.labels.clear();
            self.label_text.0.clear();
        }
        let start = self.label_text.0.len();
        columns::of_label(event, &mut self.label_text);
        event.name.memo().set(self.forgotten_labels.wrapping_add(self.labels.len() as u32));
        self.labels.push((Label::of(event), start..self.label_text.0.len()));
        start..self.label_text.0.len()
    }

    #[cold]
    fn change_thread(&mut self, event: &Event<'_>) {
        self.thread = Some(event.thread.clone());
        self.thread_text.0.clear();
        columns::of_thread(event, &mut self.thread_text);
    }
}

impl Encoder for Lines {
    const SEGMENT_BYTES: u64 = 64 << 10;

    #[inline(never)]
    fn event(&mut self, event: &Event<'_>) {
        if !columns::is_same_thread(self.thread.as_ref(), event.thread) {
            self.change_thread(event);
        }
        let memo = Some(event.name.memo().get()).filter(|&memo| memo != u32::MAX);
        let known =
            memo.and_then(|it| self.labels.get(it.wrapping_sub(self.forgotten_labels) as usize));
        let place = match known {
            Some((label, place)) if *label == Label::of(event) => place.clone(),
            _ => self.add_label(event),
        };
        let line = &mut self.text;
        line.0.extend_from_slice(&self.label_text.0[place]);
        columns::of_call(event, line);
        line.0.extend_from_slice(&self.thread_text.0);
        columns::of_nesting(event, line);
        line.raw("}\n");
    }

    #[inline(always)]
    fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.text.0
    }
}
