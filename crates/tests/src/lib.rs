//! The harness shared by the test suite and the benchmarks.
#![forbid(unsafe_code)]

mod build;
mod emulation;
mod nsys;
mod paths;
mod run;
mod tools;

pub use build::{Build, Compiler, Nvtx};
pub use emulation::is_emulated;
pub use nsys::{nsys, nsys_profile, sqlite_rows};
pub use paths::{dep, prefix, repo, scratch};
pub use run::{Ran, Run, command};
pub use tools::{log_tool, log_tool_build, log_tool_with};
