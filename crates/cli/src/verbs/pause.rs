//! `pause` and `resume`.

use anyhow::{Context, bail, ensure};
use nvtxide_setup::{control, folder, liveness};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Pause the programs that are recording into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nvtxide pause trace")]
pub struct Pause {
    /// The trace folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub trace: PathBuf,
}

/// Resume the programs that are recording into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:
  nvtxide record --paused -o trace -- ./train &
  sleep 60; nvtxide resume trace; sleep 10; nvtxide pause trace")]
pub struct Resume {
    /// The trace folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub trace: PathBuf,
}

pub fn run(trace: &Path, pause: bool) -> anyhow::Result<ExitCode> {
    let name = trace.display();
    let unreachable = || format!("cannot reach a recording in {name}");
    let files = folder::process_files(trace).with_context(unreachable)?;
    if !liveness::is_recording(trace) {
        ensure!(files.is_empty(), "the recording in {name} has finished");
        bail!("{}: nothing is recording there", unreachable());
    }
    let runs = control::command(trace, pause).with_context(unreachable)?;
    ensure!(runs > 0, "{}: run this command on each host that records", unreachable());
    Ok(ExitCode::SUCCESS)
}
