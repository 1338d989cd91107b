use crate::selection::Selection;
use crate::whole_file::{self, Output};
use crate::{notes, progress};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use nvtxide_export::parquet::Rows;
use nvtxide_export::{Progress, jsonl, parquet, perfetto, sqlite};
use nvtxide_reader::{Filter, Findings, Trace};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Write a trace in another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nvtxide export trace -o trace.html
  nvtxide export trace -o step.pftrace --from 12s --to 12.5s
  nvtxide export trace -o - | jq 'select(.kind == \"mark\")'
  mpirun nvtxide export trace -o events --partitioned --rank mine")]
pub struct Args {
    /// A trace folder, finished or still being written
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
                let filter = args.selection.filter()?;
                Ok(nvtxide_html::write(trace, &filter, &mut { out.file }, progress)?)
            }
            Self::Parquet => parquet::write(trace, Rows::All, out.file, progress),
            Self::Sqlite => {
                sqlite::write(trace, out.path.context("SQLite needs a regular file")?, progress)
            }
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.partitioned {
        write_data_set(&args)?;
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

fn write_data_set(args: &Args) -> Result<()> {
    ensure!(args.output != Path::new("-"), "a partitioned data set is a folder, not a stream");
    let trace = args.selection.open(&args.trace)?;
    let filter = args.selection.filter()?;
    let ranks = BTreeSet::from_iter(trace.processes().iter().map(|process| process.rank));
    let mut losses = Vec::new();
    progress::shown("Exporting", trace.size(), |progress| {
        for rank in ranks {
            let path = prepare_part(&args.output, rank, &trace)?;
            let part = Trace::open(
                &args.trace,
                &Filter { ranks: Vec::from_iter(rank), ..filter.clone() },
            )?;
            // No filter selects the processes without a rank, so their part reads all the others too.
            let progress = if rank.is_some()
                || trace.processes().iter().all(|process| process.rank.is_none())
            {
                progress
            } else {
                &|_| ()
            };
            let findings = whole_file::write(&path, |out| {
                parquet::write(&part, Rows::OfRank(rank), out.file, progress)
            })?;
            losses.extend(findings.losses);
        }
        anyhow::Ok(())
    })?;
    notes::warn_of_losses(&Findings { losses, ..Findings::default() });
    Ok(())
}

/// A part is named after its trace, so that a second export replaces it and another trace is noticed.
fn prepare_part(data_set: &Path, rank: Option<u32>, trace: &Trace) -> Result<PathBuf> {
    let partition = rank.map_or("__HIVE_DEFAULT_PARTITION__".into(), |rank| rank.to_string());
    let folder = data_set.join(format!("rank={partition}"));
    let part = folder.join(format!("part-{}.parquet", trace.start_unix_ns()));
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    // Each host's folder may have its own processes without a rank.
    if rank.is_some() {
        for entry in fs::read_dir(&folder)? {
            let other = entry?.path();
            ensure!(
                other == part || other.extension() != part.extension(),
                "{} holds another trace: remove it or choose a new folder",
                data_set.display()
            );
        }
    }
    Ok(part)
}
