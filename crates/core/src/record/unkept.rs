//! Counting what the recorder hears and does not keep.
#![forbid(unsafe_code)]

use super::file::TraceFile;
use super::process;
use crate::abi::{Function, Module};

#[derive(Clone, Copy)]
pub enum Unkept {
    /// A function of the memory or the payload extension.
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
    UnknownClock,
    ForkedChild,
    ResourceName,
}

impl Unkept {
    #[cold]
    pub fn count(self) {
        process::file().into_iter().for_each(|file| self.count_in(file));
    }

    pub fn count_in(self, file: &TraceFile) {
        let (index, what) = match self {
            Self::Reentered => (0, "calls made from within other calls"),
            Self::NoMemory => (1, "calls that found no memory"),
            Self::LongText => (2, "the ends of strings over 16 MiB"),
            Self::BadSchema => (3, "schemas and enums that are not valid"),
            Self::UnknownSchema => (4, "payloads with an unknown schema"),
            Self::BadPayload => (5, "payloads that are too large or too deep"),
            Self::UnknownCounter => (6, "samples of unknown counters"),
            Self::NoTimestamp => (7, "deferred events with no start time"),
            Self::UnknownClock => (8, "timestamps on an unknown clock (submission time used)"),
            Self::UnknownType => (9, "payload fields of a type that was not registered"),
            Self::ForkedChild => (10, "forked processes that could not create their files"),
            Self::ResourceName => (11, "resource names past a quarter of the maximum size"),
            Self::Call(call) if call.module() == Module::Mem => (12 + call.id(), call.name()),
            Self::Call(call) => (30 + call.id(), call.name()),
        };
        file.count_unkept(index, what);
    }
}
