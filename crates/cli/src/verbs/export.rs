use crate::grouping::GroupFlag;
use crate::selection::Selection;
use crate::whole_file::{self, Output};
use crate::{data_set, notes, progress};
use anyhow::{Context, Result};
use clap::ValueEnum;
use nvtxide_export::parquet::Rows;
use nvtxide_export::{Progress, jsonl, parquet, perfetto, sqlite};
use nvtxide_reader::{Findings, Trace};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Write a trace in another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nvtxide export trace -o trace.html
  nvtxide export trace -o run.nvtxide
  nvtxide export trace -o step.pftrace --from 12s --to 12.5s
  nvtxide export trace -o - | jq 'select(.kind == \"mark\")'
  mpirun -n 8 nvtxide export trace -o events --partitioned --rank mine")]
pub struct Args {
    /// A trace folder, finished or still being written, or a packed trace
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// The file to write, or - for stdout. It appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// By default the file's extension, and jsonl for stdout
    #[arg(long)]
    format: Option<Format>,

    /// Write a folder of Parquet files, one for each rank
    #[arg(long, conflicts_with = "format")]
    partitioned: bool,

    #[command(flatten)]
    group: GroupFlag,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One JSON object per event
    Jsonl,
    /// For the Perfetto UI and trace processor
    #[value(alias = "perfetto")]
    Pftrace,
    /// One self-contained page with a summary and a timeline
    Html,
    /// For DuckDB, Spark and data frames
    Parquet,
    /// With the NVTX tables of Nsight Systems
    Sqlite,
    /// The trace itself in one small file, which every command reads
    #[value(alias = "packed")]
    Nvtxide,
}

impl Format {
    fn of(output: &Path) -> Result<Self> {
        if output == Path::new("-") {
            return Ok(Self::Jsonl);
        }
        let extension = output.extension().unwrap_or_default().to_string_lossy();
        Self::from_str(&extension, true).ok().with_context(|| {
            let formats = Self::value_variants().iter().filter_map(Self::to_possible_value);
            let known = Vec::from_iter(formats.map(|format| format!(".{}", format.get_name())));
            format!(
                "{} ends in none of {}; rename it or give --format",
                output.display(),
                known.join(", ")
            )
        })
    }

    fn write(
        self,
        args: &Args,
        trace: &Trace,
        out: Output<'_>,
        progress: Progress<'_>,
    ) -> Result<Findings> {
        match self {
            Self::Jsonl => jsonl::write(trace, out.file, progress),
            Self::Pftrace => perfetto::write(trace, out.file, progress),
            Self::Html => {
                let (filter, grouping) = (args.selection.filter()?, &args.group.grouping);
                Ok(nvtxide_html::write(trace, &filter, grouping, &mut { out.file }, progress)?)
            }
            Self::Parquet => parquet::write(trace, Rows::All, out.file, progress),
            Self::Nvtxide => Ok(trace.pack(out.file, progress)?),
            Self::Sqlite => {
                sqlite::write(trace, out.path.context("SQLite needs a regular file")?, progress)
            }
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.partitioned {
        data_set::write(&args.trace, &args.selection, &args.output)?;
    } else {
        let format = args.format.map_or_else(|| Format::of(&args.output), Ok)?;
        let trace = args.selection.open(&args.trace)?;
        let findings = progress::shown("Exporting", trace.size(), |progress| {
            whole_file::write(&args.output, |out| format.write(&args, &trace, out, progress))
        })?;
        notes::warn_of_losses(&findings);
    }
    Ok(ExitCode::SUCCESS)
}
