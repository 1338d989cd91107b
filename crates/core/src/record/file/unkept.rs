//! Counting what the recorder hears and does not keep.

use super::TraceFile;
use crate::abi::Function;
use nvtxide_format::file::{FileHeader, UnkeptCount, padded};
use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;

const ENTRIES: usize = 48;
/// The word after an entry's text claims the entry. Its first byte is 0, which ends the text.
const MAX_TEXT: usize = 56;

#[derive(Clone, Copy)]
pub enum Unkept {
    /// A function of the memory extension.
    Call(Function),
    Reentered,
    NoMemory,
    LongText,
    BadSchema,
    UnknownSchema,
    UnknownType,
    BadPayload,
    UnknownCounter,
    NoTimestamp,
    ForkedChild,
    UnprivilegedChild,
    ResourceName,
    OtherName,
    LargeEvent,
    Thread,
}

impl Unkept {
    #[cold]
    pub fn count(self) {
        if let Some(file) = super::current() {
            self.count_in(file);
        }
    }

    pub fn count_in(self, file: &TraceFile) {
        let what = self.what().as_bytes();
        let hash = nvtxide_format::hash(what, 0);
        let claim = (hash | 1) << 8;
        for probe in 0..ENTRIES {
            let index = (hash as usize % ENTRIES + probe) % ENTRIES;
            let entry = offset_of!(FileHeader, unkept) + index * size_of::<UnkeptCount>();
            let text = entry + offset_of!(UnkeptCount, what);
            let owner = file.word(text + MAX_TEXT);
            if owner.load(Relaxed) == 0
                && owner.compare_exchange(0, claim, Relaxed, Relaxed).is_ok()
            {
                file.store_text(text, &padded::<MAX_TEXT>(what));
            }
            if owner.load(Relaxed) == claim {
                file.word(entry).fetch_add(1, Relaxed);
                return;
            }
        }
    }

    /// At most [`MAX_TEXT`] bytes.
    fn what(self) -> &'static str {
        match self {
            Self::Call(function) => function.name(),
            Self::Reentered => "calls made from within other calls",
            Self::NoMemory => "calls that found no memory",
            Self::LongText => "the ends of strings over 16 MiB",
            Self::BadSchema => "schemas and enums that are not valid",
            Self::UnknownSchema => "payloads with an unknown schema",
            Self::UnknownType => "payload fields of a type that was not registered",
            Self::BadPayload => "payloads that are too large or too deep",
            Self::UnknownCounter => "samples of unknown counters",
            Self::NoTimestamp => "deferred events with no start time",
            Self::ForkedChild => "forked processes that could not create their files",
            Self::UnprivilegedChild => "forked processes that lost permission for the folder",
            Self::ResourceName => "resource names past a quarter of the maximum size",
            Self::OtherName => "thread and category names that the size left no room for",
            Self::LargeEvent => "names and payloads too large for the maximum size",
            Self::Thread => "threads that the maximum size left no room for",
        }
    }
}
