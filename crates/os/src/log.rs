//! Lines on the host's stderr.

use crate::platform::stderr;
use std::fmt::Display;
use std::io::{Cursor, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAX_LINE: usize = 1024;

/// The identity of the file that stderr was at [`note_stderr`], or 0.
static NOTED_STDERR: AtomicU64 = AtomicU64::new(0);

/// Says something if `NVTXIDE_LOG` asks for it.
pub fn log(message: impl Display) {
    if super::setting("NVTXIDE_LOG").is_some_and(|value| value != "0") {
        warn(message);
    }
}

/// Says something in any case, in one write and with no allocation.
pub fn warn(message: impl Display) {
    write_line(&message);
}

/// From now on nothing is said once the host has put another file in stderr's place.
pub fn note_stderr() {
    NOTED_STDERR.store(stderr::identity(), Relaxed);
}

#[inline(never)]
fn write_line(message: &dyn Display) {
    let _errno = super::KeepErrno::new();
    if [0, stderr::identity()].contains(&NOTED_STDERR.load(Relaxed)) {
        let mut line = [b'\n'; MAX_LINE];
        let mut text = Cursor::new(&mut line[..MAX_LINE - 1]);
        let _ = write!(text, "nvtxide: {message}");
        let end = text.position() as usize;
        stderr::write(&line[..=end]);
    }
}
