//! One file per verb, each with its `Args` and its `run`.

mod completions;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Verb {
    Completions(completions::Args),
}

impl Verb {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Completions(args) => completions::run(args),
        }
    }
}
