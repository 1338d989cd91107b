//! `stats`: its flags. The rows are written by `for_people` and `for_programs`.

mod for_people;
mod for_programs;

use crate::grouping::GroupFlag;
use crate::selection::Selection;
use crate::tables::{Field, Format};
use crate::{notes, progress};
use nvtxide_reader::{Thread, Trace};
use nvtxide_stats::{Order, Query, Row, Split, Stats, Totals};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Show how often each range ran, and how long it took
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nvtxide stats trace --tree --depth 3 --skip 2
  nvtxide stats trace --sort self --top 20 --group shapes
  nvtxide stats trace --by-rank --name allreduce
  nvtxide stats trace --from 10s --domain NCCL --format csv")]
pub struct Args {
    /// A trace folder, finished or still being written, or a packed trace
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// Show each range under the one that it was pushed in
    #[arg(long)]
    tree: bool,

    /// Show each rank apart, and name the stragglers
    #[arg(long)]
    by_rank: bool,

    /// Show each process apart
    #[arg(long, conflicts_with = "by_rank")]
    by_process: bool,

    /// Show each thread apart
    #[arg(long, conflicts_with_all = ["by_rank", "by_process"])]
    by_thread: bool,

    #[command(flatten)]
    group: GroupFlag,

    /// The output format
    #[arg(long, default_value = "table")]
    format: Format,

    /// Only ranges whose name contains this. May be repeated
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,

    /// The column to sort by
    #[arg(long, value_name = "COLUMN", default_value = "total")]
    sort: Sort,

    /// Only the first N rows, and in a tree their ancestors
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Only the outermost N levels of nesting
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Leave out the first N calls of each row on each thread
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    skip: u64,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sort {
    Total,
    #[value(name = "self")]
    SelfTime,
    Count,
    Mean,
    Max,
    Name,
}

impl Args {
    fn split(&self) -> Split {
        if self.by_thread {
            Split::Thread
        } else if self.by_process {
            Split::Process
        } else if self.by_rank {
            Split::Rank
        } else {
            Split::None
        }
    }

    fn query(&self) -> Query {
        let order = match self.sort {
            Sort::Total => Order::Total,
            Sort::SelfTime => Order::SelfTime,
            Sort::Count => Order::Count,
            Sort::Mean => Order::Mean,
            Sort::Max => Order::Max,
            Sort::Name => Order::Name,
        };
        Query {
            grouping: self.group.grouping.clone(),
            tree: self.tree,
            split: self.split(),
            depth: self.depth,
            skip: self.skip,
            names: self.names.clone(),
            order,
            top: self.top,
            ..Query::default()
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let trace = args.selection.open(&args.trace)?;
    let stats = progress::stats(&trace, &args.query());
    notes::warn_of_losses(&stats.findings);
    let is_empty = stats.rows.is_empty() && stats.marks.is_empty() && stats.counters.is_empty();
    // Opening the trace has told of an empty window, and the notes tell of unclosed ranges.
    let is_explained = (args.selection.has_window() && stats.totals == Totals::default())
        || (args.names.is_empty() && !stats.unclosed.is_empty());
    if is_empty && !is_explained {
        notes::warn_of_no_match(&args.names);
    }
    let report = Report { args: &args, trace: &trace, stats: &stats };
    let out = &mut BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match args.format {
        Format::Table | Format::Markdown => {
            report.tables(out)?;
            report.notes(out)?;
        }
        Format::Csv => {
            report.csv(out)?;
            let _ = report.notes(&mut io::stderr());
        }
        Format::Json => report.json(out)?,
    }
    out.flush()?;
    // Freeing millions of rows one by one would only delay the exit.
    std::mem::forget((stats, trace));
    Ok(ExitCode::SUCCESS)
}

struct Report<'a> {
    args: &'a Args,
    trace: &'a Trace,
    stats: &'a Stats,
}

impl<'a> Report<'a> {
    /// The columns that say whose row it is.
    fn owner_keys(&self) -> &'static [&'static str] {
        const KEYS: [&str; 6] = ["rank", "pid", "host", "tid", "thread", "scope"];
        match self.args.split() {
            Split::None => &[],
            Split::Rank => &KEYS[..1],
            Split::Process => &KEYS[..3],
            Split::Thread => &KEYS,
        }
    }

    fn owner(
        &self,
        rank: Option<u32>,
        thread: Option<&'a Thread>,
    ) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let [pid, tid, name, host, _, scope] =
            thread.map_or([Field::Null; 6], |thread| crate::tables::place(self.trace, thread));
        [rank.into(), pid, host, tid, name, scope].into_iter().take(self.owner_keys().len())
    }
}

const FIGURES: [&str; 8] =
    ["count", "total_ns", "self_ns", "mean_ns", "median_ns", "p99_ns", "min_ns", "max_ns"];

fn figures(row: &Row) -> [Option<u64>; FIGURES.len()] {
    let calls = &row.durations;
    let per_call =
        [calls.mean().round() as u64, calls.median(), calls.p99(), calls.min(), calls.max()];
    let [mean, median, p99, min, max] = per_call.map(|ns| (calls.count() > 0).then_some(ns));
    [Some(calls.count()), Some(row.total_ns), Some(row.self_ns), mean, median, p99, min, max]
}
