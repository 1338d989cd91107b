use crate::other_files::{self, Kind};
use crate::text::{self, counted};
use crate::{notes, wildcards};
use anyhow::{Context, Result, bail, ensure};
use nvtxide_import::Imported;
use nvtxide_os::output::{hold_interruptions, mark_unfinished};
use std::fs::{self, DirEntry, File};
use std::io;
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

    /// The trace folder, which must be new or empty. It gets nothing unless all is imported
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

const HIDDEN_PREFIX: &str = ".nvtxide-";

pub fn run(args: Args) -> Result<ExitCode> {
    let exports = Vec::from_iter(args.exports.into_iter().flat_map(wildcards::expand));
    exports.iter().try_for_each(|export| check_kind(export))?;
    let (output, name) = (std::path::absolute(&args.output)?, text::for_shell(&args.output));
    let is_there = output.exists();
    ensure!(!is_there || is_empty(&output), "{name} exists already; give a new folder");

    // A folder that is there stays. It may be a mount or someone's working folder, and Windows
    // replaces none.
    let cannot_write = || format!("cannot write {name}");
    let place = if is_there { &output } else { output.parent().unwrap_or(&output) };
    fs::create_dir_all(place).with_context(cannot_write)?;
    let hidden =
        tempfile::Builder::new().prefix(HIDDEN_PREFIX).suffix(".partial").tempdir_in(place);
    let hidden = hidden.with_context(cannot_write)?;
    mark_unfinished(hidden.path());
    // The hidden folder is private, whereas this one gets the usual permissions.
    let folder = hidden.path().join("trace");
    fs::create_dir(&folder).with_context(cannot_write)?;

    let mut imported = Imported::default();
    let added = exports.iter().try_for_each(|export| {
        imported.add(export, &folder).with_context(|| format!("cannot import {}", export.display()))
    });
    let _whole = hold_interruptions();
    added?;
    let moved = if is_there { move_files(&folder, &output) } else { fs::rename(&folder, &output) };
    moved.with_context(cannot_write)?;
    let (events, processes) =
        (counted(imported.events, "event"), counted(imported.processes, "process"));
    notes::warn(format_args!("imported {events} from {processes}. Next: nvtxide stats {name}"));
    Ok(ExitCode::SUCCESS)
}

/// But for what a killed import has left.
fn is_empty(folder: &Path) -> bool {
    let is_left = |entry: DirEntry| entry.file_name().to_string_lossy().starts_with(HIDDEN_PREFIX);
    folder.read_dir().is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(is_left)))
}

fn move_files(from: &Path, to: &Path) -> io::Result<()> {
    for entry in from.read_dir()?.collect::<io::Result<Vec<_>>>()? {
        fs::rename(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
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
