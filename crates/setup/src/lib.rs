//! What the recorder and the command agree on: settings, launchers and the trace folder.
//!
//! Most of it runs inside a recorded program, at its first NVTX call.
#![forbid(unsafe_code)]

pub mod control;
pub mod folder;
pub mod force;
pub mod launcher;
pub mod liveness;
pub mod local;
mod output;
pub mod run;
pub mod settings;
pub mod watch;

pub use output::expand_home;
