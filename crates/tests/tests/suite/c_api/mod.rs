//! The C ABI and the C headers, against NVIDIA's.

mod attach;
mod clients;
mod cuda_driver;
mod differential;
mod headers;
mod layout;
mod libraries;
mod names;
mod writer;

use nvtxide_tests::{Run, command};
use std::path::Path;

/// Runs a program under a tool. Returns stdout, which holds the lines of both.
#[track_caller]
pub fn run_under(tool: impl AsRef<Path>, program: &Path) -> String {
    command(program).env("NVTX_INJECTION64_PATH", tool.as_ref()).env("LD_BIND_NOW", "1").quietly()
}
