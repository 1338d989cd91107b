//! `record`.

mod destination;
mod flags;
mod replacement;

use crate::grouping::GroupFlag;
use crate::{injection, no_trace, notes, summary, text};
use clap::ValueHint;
use destination::Destination;
use flags::Given;
use nvtxide_format::file::Origin;
use nvtxide_os::child::{self, Ended};
use nvtxide_reader::{Filter, RunChoice, Trace};
use nvtxide_setup::folder::{self, FileName};
use nvtxide_setup::settings::{self, Settings};
use nvtxide_setup::watch::Watch;
use nvtxide_setup::{local, run};
use replacement::Replacement;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

/// Run a program, and record the NVTX events of it and its children
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nvtxide record -- ./app --its-flags
  nvtxide record -o trace --capture-range step --capture-skip 100 --capture-count 3 -- python train.py
  nvtxide record -o trace --max-size 200M --keep-newest -- ./server
  mpirun -n 8 nvtxide record -o trace -- ./app")]
pub struct Args {
    /// The trace folder [default: nvtxide-trace, or nvtxide-trace-2 if that is taken, and so on]
    #[arg(short, long, value_name = "DIR", env = settings::OUTPUT, value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    group: GroupFlag,
    #[command(flatten)]
    given: Given,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "CMD")]
    #[arg(value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

pub fn run(Args { output, group, given, command }: Args) -> anyhow::Result<ExitCode> {
    let settings = given.check()?;
    let library = injection::library()?;
    let origin = run::of_command(&settings);
    let mut program = child::command(&command[0]);
    program.args(&command[1..]);

    let is_of_job = origin.job != 0 || destination::launches_one_node(&command);
    let mut destination = match Destination::open(output, &origin, &settings, is_of_job) {
        Ok(destination) => destination,
        // The other ranks would wait for this one for ever.
        Err(error) if is_of_job => {
            notes::warn(format_args!("{error:#}; running the program unrecorded"));
            let ended = child::run(program.env_remove(settings::OUTPUT), &mut || {});
            return Ok(exit_code(&program, ended));
        }
        Err(error) => return Err(error),
    };
    let folder = std::path::absolute(&destination.folder)?;
    let mut replacement = settings.force.then(|| Replacement::begin(&folder, &origin));

    program.envs(&given.0).env_remove(settings::FORCE);
    program.env(settings::OUTPUT, &folder).env(run::VARIABLE, run::to_variable(&origin));
    injection::inject(&mut program, &library);
    let mut watch = Watch::new(&folder, origin.family);
    let ended = child::run(&mut program, &mut || {
        destination.marker.keep_fresh();
        watch.iter_mut().for_each(Watch::tick);
        local::catch_up_folder(&folder);
        replacement.iter_mut().for_each(Replacement::tick);
    });
    if let Ok(ended) = &ended {
        local::finish(&folder);
        replacement.iter().for_each(Replacement::finish);
        if let Err(error) = report(&destination, &origin, &settings, &program, ended, &group) {
            notes::warn(format_args!("{error:#}"));
        }
    }
    if ended.as_ref().is_ok_and(|ended| ended.has_survivors) {
        drop(destination);
    } else {
        destination.leave(&origin);
    }
    Ok(exit_code(&program, ended))
}

/// Only this command's own files are opened: each rank of a job reports for itself.
fn report(
    destination: &Destination,
    origin: &Origin,
    settings: &Settings,
    program: &Command,
    ended: &Ended,
    group: &GroupFlag,
) -> anyhow::Result<()> {
    let folder = &destination.folder;
    let is_own = |path: &PathBuf| FileName::of(path).is_some_and(|it| it.family == origin.family);
    let files = folder::process_files(folder).unwrap_or_default();
    let (own, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_own);
    if !own.is_empty() {
        let filter = Filter { run: RunChoice::All, ..Filter::default() };
        let why_empty = no_trace::why_no_events(settings, ended.status);
        summary::print(folder, &Trace::open_files(&own, &filter)?, &group.grouping, &why_empty)?;
    } else if !ended.has_survivors {
        no_trace::explain(program, ended.status, destination.marker.is_there());
    }

    let folder = text::for_shell(folder);
    if ended.has_survivors {
        notes::warn(format_args!(
            "the program has left processes running in the background; what they record goes to {folder}"
        ));
    }
    let jobs = Vec::from_iter(own.iter().filter_map(|path| FileName::of(path)).map(|it| it.job));
    let may_be_fellow = |path: &PathBuf| {
        FileName::of(path)
            .is_some_and(|it| it.job != 0 && (it.job == origin.job || jobs.contains(&it.job)))
    };
    if origin.rank == 0 && !origin.has(Origin::APPEND) && !others.iter().all(may_be_fellow) {
        notes::warn(format_args!(
            "{folder} also holds other runs; the verbs read the latest, unless you pass --run N or --run all"
        ));
    }
    Ok(())
}

/// As a shell gives it.
fn exit_code(program: &Command, ended: io::Result<Ended>) -> ExitCode {
    match ended {
        Ok(ended) => child::imitate(ended.status),
        Err(error) => {
            notes::warn(format_args!("cannot run {}: {error}", program.get_program().display()));
            ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
        }
    }
}
