//! `record`.

use crate::{child, injection, summary, text};
use anyhow::{Context, bail};
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use nvtxide_reader::Filter;
use nvtxide_setup::folder::{self, Claim};
use nvtxide_setup::run::{self, Run};
use nvtxide_setup::settings::{self, Setting, Settings};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

const DEFAULT_FOLDER: &str = "nvtxide-trace";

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
    given: Given,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "CMD")]
    #[arg(value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

pub fn run(Args { output, given, command }: Args) -> anyhow::Result<ExitCode> {
    let settings = given.check()?;
    let library = injection::library()?;
    let run = Run::of_command();
    let (folder, run_id) = claim(output, &run, &settings)?;

    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).envs(&given.0);
    program.env(settings::OUTPUT, std::path::absolute(&folder)?);
    program.env(run::VARIABLE, format!("{run_id:x}"));
    injection::inject(&mut program, &library);
    let ending = child::run(program);
    if ending.has_run() {
        // The other ranks may still be running, and each prints its own.
        let ranks = Vec::from_iter(nvtxide_reader::own_rank().filter(|_| run.is_job));
        if let Err(error) = summary::print(&folder, &Filter { ranks, ..Filter::default() }) {
            let _ = writeln!(io::stderr(), "nvtxide: {error:#}");
        }
    }
    if !run.is_job {
        let _ = folder::release_if_unused(&folder);
    }
    Ok(ending.imitate())
}

/// All ranks of a job come to the same folder, since they pass over the same earlier traces.
fn claim(
    output: Option<PathBuf>,
    run: &Run,
    settings: &Settings,
) -> anyhow::Result<(PathBuf, u64)> {
    let mut folder = output.clone().unwrap_or(DEFAULT_FOLDER.into());
    let mut number = 1;
    loop {
        let context = || format!("cannot record into {}", folder.display());
        match folder::claim(&folder, run, settings).with_context(context)? {
            Claim::Granted(run_id) => return Ok((folder, run_id)),
            Claim::Taken if output.is_some() => bail!(
                "{} holds an earlier trace: choose another folder, or pass --force or --append",
                text::for_shell(&folder)
            ),
            Claim::Taken => number += 1,
        }
        folder = format!("{DEFAULT_FOLDER}-{number}").into();
    }
}

/// The texts of the recorder's settings, from flags or the environment, by variable.
struct Given(BTreeMap<&'static str, String>);

impl Given {
    fn check(&self) -> anyhow::Result<Settings> {
        let mut problems = Vec::new();
        let settings = Settings::read(
            |setting| self.0.get(setting.variable).cloned(),
            |setting| format!("--{}", setting.flag),
            |problem| problems.push(problem),
        );
        if settings.append && settings.force {
            problems.push("--append and --force exclude each other".into());
        }
        if problems.is_empty() { Ok(settings) } else { bail!(problems.join("; ")) }
    }
}

fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.flag).long(setting.flag).env(setting.variable).help(setting.help);
    match setting.value {
        Some(name) if setting.is_list => flag.value_name(name).action(ArgAction::Append),
        Some(name) => flag.value_name(name).allow_negative_numbers(true),
        None => flag.action(ArgAction::Set).num_args(0).default_missing_value("1"),
    }
}

impl clap::Args for Given {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(settings::ALL.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let texts = settings::ALL.iter().filter_map(|setting| {
            let values = Vec::from_iter(matches.get_many::<String>(setting.flag)?.cloned());
            Some((setting.variable, values.join(",")))
        });
        Ok(Self(texts.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
