//! Writes a trace in other formats. Each exporter streams, in memory that does not grow with the
//! number of events or names, and returns what the reading found besides events.
#![forbid(unsafe_code)]

mod columns;
mod dictionary;
mod in_order;
pub mod json;
pub mod jsonl;
pub mod parquet;
pub mod perfetto;
mod pids;
pub mod sqlite;

/// Is told of bytes read, out of [`Trace::size`](nvtxide_reader::Trace::size).
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Whether a character would steer a terminal, or break or reorder a line.
pub fn steers_display(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
