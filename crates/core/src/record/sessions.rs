//! The sessions and streams of NVTXW. All sessions of a process go into its one trace file. A handle
//! is a number, so a stale or made-up one is harmless.
#![forbid(unsafe_code)]

use super::deferred::Defaults;
use crate::schema::Table;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Whether each is open.
static SESSIONS: Table<bool> = Table::new();
/// Each open one.
static STREAMS: Table<Option<Defaults>> = Table::new();
static NEXT_NUMBER: AtomicU32 = AtomicU32::new(1);

/// Starts the recorder, if it does not run yet. `None` if it cannot record.
pub fn begin(config: &[u8]) -> Option<u32> {
    let output = option(config, b"output").and_then(|folder| str::from_utf8(folder).ok());
    if !super::start(output.unwrap_or(nvtxide_setup::settings::DEFAULT_OUTPUT)) {
        return None;
    }
    let session = NEXT_NUMBER.fetch_add(1, Relaxed);
    SESSIONS.insert(0, session.into(), true).map(|()| session)
}

pub fn is_open(session: u32) -> bool {
    SESSIONS.get(0, session.into()) == Some(&true)
}

pub fn end(session: u32) -> Option<()> {
    if is_open(session) { SESSIONS.insert(0, session.into(), false) } else { None }
}

pub fn open_stream(defaults: Defaults) -> Option<usize> {
    let stream = NEXT_NUMBER.fetch_add(1, Relaxed);
    STREAMS.insert(0, stream.into(), Some(Defaults { stream, ..defaults }))?;
    Some(stream as usize)
}

/// `None` unless it is open, and its session too.
pub fn stream(number: usize) -> Option<Defaults> {
    (*STREAMS.get(0, number as u64)?).filter(|defaults| is_open(defaults.space.session))
}

pub fn close_stream(number: usize) -> Option<()> {
    stream(number)?;
    STREAMS.insert(0, number as u64, None)
}

/// The first value of `key` in a session's options.
fn option<'a>(config: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    config.split(|byte| b"|\n\r".contains(byte)).find_map(|entry| {
        let value = entry.trim_ascii().strip_prefix(key)?.trim_ascii_start().strip_prefix(b"=")?;
        Some(value.trim_ascii_start()).filter(|value| !value.is_empty())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_value_of_an_option_holds() {
        let config = b"#output=a|outputs=b|output=\r\n output = c=d \n|output=e";
        assert_eq!(super::option(config, b"output"), Some(&b"c=d"[..]));
    }
}
