//! `nvtx3.hpp` and the payload helper macros, compared with NVIDIA's.

mod clients;
mod compile_time;
mod differential;
mod mixing;

use nvtxide_tests::{Build, Nvtx, Run, command, log_tool, scratch};
use std::path::Path;

/// Unoptimised, which compiles several times faster.
fn build(source: &str, nvtx: Nvtx) -> Build {
    Build::new(format!("tests-cpp/{source}"), nvtx).args(["-O0", "-std=c++17"])
}

/// The program's output, between the calls that a tool received from it.
#[track_caller]
fn heard_from(program: &Path) -> String {
    command(program).env("NVTX_INJECTION64_PATH", log_tool()).quietly()
}

#[track_caller]
fn heard(build: Build) -> String {
    let out = scratch();
    heard_from(&build.program(&out))
}
