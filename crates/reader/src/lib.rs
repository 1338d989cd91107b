//! Reads a trace folder, finished or still being written, as a stream of events.
//!
//! Open a [`Trace`], and hand a [`Visitor`] to one of its `read` methods.
#![forbid(unsafe_code)]

mod definitions;
mod emitter;
mod file;
mod filter;
mod findings;
mod model;
mod names;
mod nesting;
mod overlapping;
mod part;
mod reading;
mod stream;
mod trace;
mod value;

pub use filter::Filter;
pub use findings::{Findings, Loss, LossKind, Stray, Unkept};
pub use model::{Counter, Event, Kind, Process, Resource, Thread, ThreadId, Visitor};
pub use names::{DomainId, Name, NameId, PathId, PathNode, prefix};
pub use nvtxide_setup::launcher::rank as own_rank;
pub use reading::Cursor;
pub use trace::{Error, Trace, own_recording};
pub use value::Value;
