//! What the recorder and the command agree on: settings, launchers and the trace folder.
#![forbid(unsafe_code)]

pub mod folder;
pub mod launcher;
pub mod run;
pub mod settings;
