//! JSON Lines: one object per event.

use crate::json::{self, Payload};
use crate::pipeline::{self, Batcher};
use crate::{Progress, style};
use nvtxide_reader::{Event, Findings, ThreadId, Trace};
use std::fs::File;

pub fn write(trace: &Trace, out: &File, progress: Progress<'_>) -> anyhow::Result<Findings> {
    pipeline::write_bytes(trace, progress, Lines::default, out)
}

#[derive(Default)]
struct Lines {
    text: Text,
    /// The end of a line, which is the same for all events of a thread.
    ending: Text,
    ending_of: Option<ThreadId>,
}

#[derive(Default)]
struct Text(Vec<u8>);

/// `before` is the punctuation and key that precede the value.
impl Text {
    #[inline(always)]
    fn raw(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    fn number(&mut self, before: &str, number: Option<impl itoa::Integer>) {
        self.raw(before);
        match number {
            Some(number) => self.raw(itoa::Buffer::new().format(number)),
            None => self.raw("null"),
        }
    }

    #[inline(always)]
    fn text(&mut self, before: &str, text: Option<&str>) {
        self.raw(before);
        match text {
            Some(text) => json::append_text(&mut self.0, text),
            None => self.raw("null"),
        }
    }
}

impl Lines {
    #[cold]
    fn change_thread(&mut self, Event { process, thread, .. }: &Event<'_>) {
        self.ending_of = Some(thread.id);
        let ending = &mut self.ending;
        ending.0.clear();
        ending.number(r#","pid":"#, Some(process.pid));
        ending.number(r#","tid":"#, Some(thread.tid));
        ending.text(r#","thread":"#, thread.name.as_deref());
        ending.text(r#","host":"#, Some(&process.host));
        ending.number(r#","rank":"#, process.rank);
        ending.number(r#","process":"#, Some(process.index));
        ending.raw("}\n");
    }
}

impl Batcher for Lines {
    type Batch = Vec<u8>;

    fn add(&mut self, event: &Event<'_>) {
        if self.ending_of != Some(event.thread.id) {
            self.change_thread(event);
        }
        let line = &mut self.text;
        line.text(r#"{"kind":"#, Some(event.kind.column()));
        line.text(r#","name":"#, Some(event.name.as_str()));
        line.text(r#","domain":"#, event.domain_name);
        line.number(r#","category":"#, Some(event.category));
        line.text(r#","category_name":"#, event.category_name);
        line.number(r#","color":"#, event.color);
        line.raw(r#","payload":"#);
        match event.payload {
            Some(payload) => json::append(&mut line.0, &Payload(payload)),
            None => line.raw("null"),
        }
        line.number(r#","start_ns":"#, Some(event.start_ns));
        line.number(r#","end_ns":"#, event.end_ns);
        line.number(r#","self_ns":"#, Some(event.self_ns));
        line.number(r#","depth":"#, Some(event.depth));
        line.text(r#","style":"#, style(event.kind));
        line.raw(if event.cut { r#","cut":true"# } else { r#","cut":false"# });
        line.number(r#","end_tid":"#, event.end_thread.map(|thread| thread.tid));
        line.0.extend_from_slice(&self.ending.0);
    }

    fn is_full(&self) -> bool {
        self.text.0.len() >= pipeline::FULL_BYTES
    }

    fn take(&mut self) -> Vec<u8> {
        std::mem::replace(&mut self.text.0, pipeline::byte_buffer())
    }
}
