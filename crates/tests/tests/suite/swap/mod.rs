//! The rule of the swap: whatever compiles, links, loads and runs with NVIDIA's NVTX does so with
//! nvtxide in its place. The ignored tests are slow or need large downloads: `make test-swap`.

mod binding;
mod libraries;
mod matrix;
mod other_systems;
mod real_projects;

use crate::packaging::workspace::{Cmake, Workspace};
use crate::packaging::{recorded_steps, steps_in_trace};
use nvtxide_tests::*;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Whose headers and libraries a program gets. NVIDIA's are the control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Nvidia,
    Ours,
}

impl Side {
    const BOTH: [Self; 2] = [Self::Nvidia, Self::Ours];

    fn headers(self) -> PathBuf {
        if self == Self::Ours { prefix("include") } else { Nvtx::Nvidia.include_dir() }
    }

    fn nvtx2_headers(self) -> PathBuf {
        if self == Self::Ours { prefix("include") } else { Nvtx::NvidiaV2.include_dir() }
    }
}

/// The consumer programs in a scratch folder, with `$P` for the tree and `$TOOL` for the source of
/// a tool that prints each range's name.
fn shell(workspace: &Workspace, script: &str) -> Command {
    let mut shell = workspace.shell(script);
    shell.env("P", prefix("")).env("TOOL", repo("examples/tree_tool.c"));
    shell
}

fn workspace() -> Workspace {
    Workspace::without_rust(Cmake::Newest)
}

/// NVIDIA's two libraries in one folder, with the links that a toolkit has.
fn nvidias_libraries(workspace: &Workspace) -> PathBuf {
    let script = r#"mkdir nvidia; cp "$0" "$1" nvidia; cd nvidia
        for file in *.1; do ln -s $file ${file%.1}; done"#;
    let libraries = [Nvtx::NvidiaV2, Nvtx::NvidiaInterop].map(|nvtx| nvtx.library().unwrap());
    workspace.shell(script).args(libraries).quietly();
    workspace.path("nvidia")
}

/// Runs a program under `nvtxide record`, and counts the ranges named "step".
#[track_caller]
fn steps_under_record(program: &Path, arguments: &[PathBuf]) -> usize {
    let out = scratch();
    let trace = out.path().join("trace");
    let mut record = command(prefix("bin/nvtxide"));
    record.args(["record", "-o"]).arg(&trace).arg("--").arg(program).args(arguments).succeed();
    steps_in_trace(&trace)
}
