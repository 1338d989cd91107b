use crate::notes;
use crate::other_files::{self, Kind};
use crate::text::{self, counted};
use anyhow::{Context, Result, bail, ensure};
use nvtxide_import::Imported;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Make a trace from the NVTX events in an SQLite export of Nsight Systems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nsys export --type sqlite -o report.sqlite report.nsys-rep
  nvtxide import report.sqlite -o trace
  nvtxide import rank*.sqlite -o trace")]
pub struct Args {
    /// The export, or one for each rank of a job
    #[arg(value_name = "FILE", required = true)]
    exports: Vec<PathBuf>,

    /// The trace folder, which must be new or empty. It appears whole or not at all
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.exports.iter().try_for_each(|export| check_kind(export))?;
    let (output, name) = (std::path::absolute(&args.output)?, text::for_shell(&args.output));
    let is_empty = |folder: &Path| folder.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(!output.exists() || is_empty(&output), "{name} exists already; give a new folder");

    let cannot_write = || format!("cannot write {name}");
    let parent = output.parent().unwrap_or(&output);
    fs::create_dir_all(parent).with_context(cannot_write)?;
    let hidden = tempfile::Builder::new().prefix(".nvtxide-").suffix(".partial").tempdir_in(parent);
    let hidden = hidden.with_context(cannot_write)?;
    // The hidden folder is private, whereas this one gets the usual permissions.
    let folder = hidden.path().join("trace");
    fs::create_dir(&folder).with_context(cannot_write)?;

    let mut imported = Imported::default();
    for export in &args.exports {
        imported
            .add(export, &folder)
            .with_context(|| format!("cannot import {}", export.display()))?;
    }
    fs::rename(&folder, &output).with_context(cannot_write)?;
    let (events, processes) =
        (counted(imported.events, "event"), counted(imported.processes, "process"));
    notes::warn(format_args!("imported {events} from {processes}. Next: nvtxide stats {name}"));
    Ok(ExitCode::SUCCESS)
}

fn check_kind(export: &Path) -> Result<()> {
    File::open(export).with_context(|| format!("cannot read {}", export.display()))?;
    match other_files::kind_of(export) {
        Some(Kind::Sqlite) => Ok(()),
        Some(kind) => bail!(other_files::advice(export, kind)),
        None => bail!(
            "{} is not an SQLite file. `nsys export --type sqlite` makes one, and a trace of \
             nvtxide needs no import",
            export.display()
        ),
    }
}
