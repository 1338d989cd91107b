//! The `nvtxide` command.

mod data_set;
mod grouping;
mod injection;
mod no_trace;
mod notes;
mod other_files;
mod progress;
mod screen;
mod selection;
mod server;
mod stack_list;
mod summary;
mod tables;
mod text;
mod verbs;
mod whole_file;
mod wildcards;

use clap::Parser;
use std::io;
use std::process::ExitCode;

/// As for a bad flag. Status 1 is left to mean a regression.
const FAILED: u8 = 2;

/// Record the NVTX ranges of any program, then summarise, compare and export them.
#[derive(Parser)]
#[command(
    name = "nvtxide",
    version,
    after_help = "\
Examples:
  nvtxide record -o trace -- ./app --its-flags
  nvtxide stats trace --tree
  nvtxide slowest trace step
  nvtxide export trace -o trace.html
  nvtxide diff before after --fail-above 10"
)]
struct Cli {
    #[command(subcommand)]
    verb: verbs::Verb,
}

fn main() -> ExitCode {
    Cli::parse().verb.run().unwrap_or_else(|error| {
        let io_error = error.root_cause().downcast_ref::<io::Error>();
        if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        notes::warn(format_args!("{error:#}"));
        ExitCode::from(FAILED)
    })
}
