//! What a reading found besides events.

use crate::{DomainId, Thread};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Unclosed and cut ranges are not listed here: they are events.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub strays: Vec<Stray>,
    pub unkept: Vec<Unkept>,
    pub unsynced: Unsynced,
    pub losses: Vec<Loss>,
}

/// Counts of the deferred timestamps whose clocks lead to none of the recorder's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unsynced {
    /// Nothing is known of the clock. The events lie at their submission, and have no duration.
    pub unknown: u64,
    /// Only its rate is known. The events lie near their submission, and have true durations.
    pub shifted: u64,
}

/// Pops with nothing pushed, or ends of ranges that were not open, summed by thread and domain.
#[derive(Clone, Debug)]
pub struct Stray {
    pub thread: Thread,
    pub domain: DomainId,
    /// A pop, as opposed to the end of a start/end range.
    pub is_pop: bool,
    pub count: u64,
    pub first_ns: u64,
    /// The range that closed last before the first stray pop: the likely one popped twice.
    pub after: Option<Arc<str>>,
}

/// Calls that the recorder heard and did not keep, or kept in part, summed over processes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unkept {
    /// A function's name, or a phrase such as `payloads with an unknown schema`.
    pub what: String,
    pub count: u64,
}

/// Events are missing from a process. `Display` gives a whole sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    pub file: PathBuf,
    pub kind: LossKind,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossKind {
    /// Recording stopped early: a full disk, a failed write, or the size limit.
    Stopped,
    /// The flight recorder dropped its oldest events, as asked.
    Overwritten,
    /// A part of the file cannot be read.
    Damaged,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.file_name().unwrap_or_default();
        write!(out, "{}: {}", file.display(), self.detail)
    }
}
