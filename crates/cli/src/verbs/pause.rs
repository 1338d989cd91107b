//! `pause` and `resume`.

use anyhow::Context;
use nvtxide_setup::folder;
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
  nvtxide resume trace; sleep 10; nvtxide pause trace")]
pub struct Resume {
    /// The trace folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub trace: PathBuf,
}

pub fn run(trace: &Path, pause: bool) -> anyhow::Result<ExitCode> {
    let context = || format!("cannot reach a recording in {}", trace.display());
    folder::command(trace, pause).with_context(context).map(|()| ExitCode::SUCCESS)
}
