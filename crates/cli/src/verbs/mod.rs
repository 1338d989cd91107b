//! One file per verb, each with its `Args` and its `run`.

mod completions;
mod diff;
mod export;
mod import;
mod pause;
mod record;
mod slowest;
mod stacks;
mod stats;
mod top;
mod view;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Verb {
    Record(record::Args),
    Pause(pause::Pause),
    Resume(pause::Resume),
    Stats(stats::Args),
    Slowest(slowest::Args),
    Stacks(stacks::Args),
    Top(top::Args),
    Import(import::Args),
    Export(export::Args),
    View(view::Args),
    Diff(diff::Args),
    Completions(completions::Args),
}

impl Verb {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Record(args) => record::run(args),
            Self::Pause(args) => pause::run(&args.trace, true),
            Self::Resume(args) => pause::run(&args.trace, false),
            Self::Stats(args) => stats::run(args),
            Self::Slowest(args) => slowest::run(args),
            Self::Stacks(args) => stacks::run(args),
            Self::Top(args) => top::run(args),
            Self::Import(args) => import::run(args),
            Self::Export(args) => export::run(args),
            Self::View(args) => view::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
