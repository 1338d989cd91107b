//! Reads a trace, finished or still being written, as a stream of events.
//!
//! Open a [`Trace`], and hand a [`Visitor`] to one of its `read` methods.
//!
//! Opening reads each process's `header`, its `definitions`, and where its newest `blocks` are. A
//! reading makes a `plan` of the blocks that it needs, and shares them out as `segment`s. There the
//! `decoder` of the file's version turns records into calls on a `stream`, which matches them by
//! `nesting` or as `overlapping` ranges, and the `emitter` shows the events to the visitor.
#![forbid(unsafe_code)]

mod blocks;
mod choice;
mod copies;
mod counters;
mod decoder;
mod deferred;
mod definitions;
mod emitter;
mod filter;
mod findings;
mod header;
mod live;
mod model;
mod names;
mod nesting;
mod open;
mod overlapping;
mod packed;
mod plan;
mod reading;
mod runs;
mod segment;
mod stream;
mod trace;
mod v1;
mod v2;
mod value;

pub use counters::{Counter, Interpolation, Level, Meaning, Sample};
pub use filter::{Filter, RunChoice};
pub use findings::{Findings, Loss, LossKind, Stray, Unkept, Unsynced};
pub use header::{ProcessFile, own_recording};
pub use live::{Liveness, OpenRange, ThreadState};
pub use model::{
    Batch, Category, Closed, Event, Kind, Process, Resource, Segment, Thread, ThreadId, Untimed,
    Visitor,
};
pub use names::{DomainId, Name, NameId, PathId, PathNode, prefix};
pub use nvtxide_setup::launcher::own_rank;
pub use open::Error;
pub use reading::Cursor;
pub use trace::Trace;
pub use value::Value;
