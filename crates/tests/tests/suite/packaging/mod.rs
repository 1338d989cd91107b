//! Every way to get nvtxide into a build. The consumer projects are in `crates/tests/packaging/`.

mod binaries;
mod dist;
mod guide;
mod install;
mod installed;
mod vendored;
pub mod workspace;

use nvtxide_tests::{Run, command, log_tool, prefix, scratch};
use std::path::Path;
use std::process::Command;

/// What the logging tool prints for each consumer.
const STEP: [&str; 2] = ["\"step\"", "Pop"];

/// Runs a consumer, and checks that the tool received its one range.
#[track_caller]
fn assert_tool_hears(program: &mut Command) {
    let log = program.env("NVTX_INJECTION64_PATH", log_tool()).quietly();
    assert_eq!(steps_in(&log), 1, "{program:?}");
}

/// How many ranges named "step" a log holds, each opened and closed. Other lines are ignored.
#[track_caller]
fn steps_in(log: &str) -> usize {
    let calls = || log.lines().filter(|line| line.starts_with("nvtx"));
    let [pushes, pops] = STEP.map(|text| calls().filter(|call| call.contains(text)).count());
    assert_eq!(pushes, pops, "{log}");
    pushes
}

/// Runs a consumer under the tool, and checks which NVTX library it was linked to, if any.
#[track_caller]
fn assert_works(program: impl AsRef<Path>, library: Option<&str>) {
    assert_tool_hears(&mut command(program.as_ref()));
    let mut linked = needed_by(program.as_ref());
    linked.retain(|name| name.starts_with("libnv"));
    assert_eq!(linked, Vec::from_iter(library), "{}", program.as_ref().display());
}

/// Checks that `NVTXIDE_OUTPUT` alone records a consumer's range, so that it reaches the library.
#[track_caller]
fn assert_is_recorded(program: &Path) {
    assert_eq!(recorded_steps(&mut command(program)), 1, "{}", program.display());
}

/// Runs with `NVTXIDE_OUTPUT`, and counts the ranges named "step" in the trace.
#[track_caller]
pub fn recorded_steps(program: &mut Command) -> usize {
    let out = scratch();
    program.env("NVTXIDE_OUTPUT", out.path().join("trace")).quietly();
    steps_in_trace(&out.path().join("trace"))
}

#[track_caller]
pub fn steps_in_trace(trace: &Path) -> usize {
    let events =
        command(prefix("bin/nvtxide")).arg("export").arg(trace).args(["-o", "-"]).succeed();
    events.stdout.matches(r#""name":"step""#).count()
}

fn needed_by(binary: &Path) -> Vec<String> {
    let headers = command("objdump").arg("-p").arg(binary).quietly();
    let names = headers.lines().filter_map(|line| line.trim().strip_prefix("NEEDED"));
    names.map(|name| name.trim().to_owned()).collect()
}

#[track_caller]
fn assert_exports_only_step(library: &Path) {
    let symbols = command("nm").args(["-DC", "--defined-only"]).arg(library).quietly();
    let names: Vec<_> = symbols.lines().map(|line| line.splitn(3, ' ').last().unwrap()).collect();
    assert_eq!(names, ["step"]);
}
