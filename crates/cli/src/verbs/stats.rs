use crate::notes::{self, Notes};
use crate::progress;
use crate::selection::Selection;
use crate::tables::{self, Field, Format, Grid, JsonLists, Label, or_dash};
use crate::text::Time;
use nvtxide_reader::{Thread, Trace};
use nvtxide_stats::{Order, Query, Row, Stats};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// JSON has them all.
const LINES_OF_A_NOTE: usize = 50;

/// Show how often each range ran, and how long it took
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nvtxide stats trace --tree
  nvtxide stats trace --sort self --top 20
  nvtxide stats trace --by-rank --name allreduce
  nvtxide stats trace --from 10s --domain NCCL --format csv")]
pub struct Args {
    /// A trace folder, finished or still being written
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// Show each range under the one that it was pushed in
    #[arg(long)]
    tree: bool,

    /// Show each rank apart, and name the stragglers
    #[arg(long)]
    by_rank: bool,

    #[arg(long, default_value = "table")]
    format: Format,

    /// Only ranges whose name contains this. May be repeated
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,

    #[arg(long, value_name = "COLUMN", default_value = "total")]
    sort: Sort,

    /// Only the first N rows, and in a tree their ancestors
    #[arg(long, value_name = "N")]
    top: Option<usize>,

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
            tree: self.tree,
            by_rank: self.by_rank,
            names: self.names.clone(),
            order,
            top: self.top,
            is_bounded: false,
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let trace = args.selection.open(&args.trace)?;
    let stats = progress::stats(&trace, &args.query());
    notes::warn_of_losses(&stats.findings);
    let report = Report { args: &args, trace: &trace, stats: &stats };
    let out = &mut BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match args.format {
        Format::Table | Format::Markdown => {
            report.grid(out)?;
            report.notes(out)?;
        }
        Format::Csv => {
            tables::write_csv(out, &report.keys(), report.records())?;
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

impl Report<'_> {
    fn grid(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns = [
            ("rank", 5),
            ("total", 9),
            ("self", 9),
            ("count", 10),
            ("mean", 9),
            ("median", 9),
            ("p99", 9),
            ("min", 9),
            ("max", 9),
        ];
        let first = usize::from(!self.args.by_rank);
        let mut grid = Grid::new(out, self.args.format, &columns[first..])?;
        for row in &self.stats.rows {
            let [count, times @ ..] = figures(row);
            let times = times.map(|ns| ns.map(|ns| Time(ns as f64)));
            let [total, own, mean, median, p99, min, max] = times.each_ref().map(or_dash);
            let cells =
                [or_dash(&row.rank), total, own, or_dash(&count), mean, median, p99, min, max];
            let domain = self.trace.domain_name(row.domain);
            grid.row(&cells[first..], &Label { domain, name: &row.name, depth: row.depth })?;
        }
        Ok(())
    }

    fn notes(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut notes =
            Notes { out, trace: self.trace, format: self.args.format, most_lines: LINES_OF_A_NOTE };
        notes.oddities(self.stats)?;
        if !self.args.by_rank {
            Ok(())
        } else if self.trace.processes().iter().all(|process| process.rank.is_none()) {
            writeln!(notes.out, "\nNo process has a rank from MPI, Slurm or torchrun.")
        } else {
            notes.stragglers(&self.stats.stragglers)
        }
    }

    fn keys(&self) -> Vec<&'static str> {
        let mut keys = vec!["domain", "name"];
        keys.extend(FIGURES);
        keys.extend(self.args.by_rank.then_some("rank"));
        keys.extend(self.args.tree.then_some("depth"));
        keys
    }

    fn records(&self) -> impl Iterator<Item = impl IntoIterator<Item = Field<'_>>> {
        self.stats.rows.iter().map(|row| {
            [self.trace.domain_name(row.domain).into(), Field::Text(&row.name)]
                .into_iter()
                .chain(figures(row).map(Field::from))
                .chain(self.args.by_rank.then(|| row.rank.into()))
                .chain(self.args.tree.then(|| row.depth.into()))
        })
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { trace, stats, .. } = self;
        let domain = |id| Field::from(trace.domain_name(id));
        let mut json = JsonLists::new(out);
        json.list("ranges", &self.keys(), self.records())?;
        json.list(
            "unclosed",
            &[&["domain", "name", "count", "first_ns"][..], &PLACE].concat(),
            stats.unclosed.iter().map(|open| {
                [
                    domain(open.domain),
                    Field::Text(&open.name),
                    open.count.into(),
                    open.first_ns.into(),
                ]
                .into_iter()
                .chain(place(trace, &open.thread))
            }),
        )?;
        json.list(
            "strays",
            &[&["domain", "call", "after", "count", "first_ns"][..], &PLACE].concat(),
            stats.findings.strays.iter().map(|stray| {
                let call = Field::Text(if stray.is_pop { "pop" } else { "end" });
                [
                    domain(stray.domain),
                    call,
                    stray.after.as_deref().into(),
                    stray.count.into(),
                    stray.first_ns.into(),
                ]
                .into_iter()
                .chain(place(trace, &stray.thread))
            }),
        )?;
        json.list(
            "stragglers",
            &["rank", "domain", "name", "total_ns", "typical_ns"],
            stats.stragglers.iter().map(|late| {
                [
                    late.rank.into(),
                    domain(late.domain),
                    Field::Text(&late.name),
                    late.total_ns.into(),
                    late.typical_ns.into(),
                ]
            }),
        )?;
        json.list(
            "losses",
            &["file", "detail"],
            stats
                .findings
                .losses
                .iter()
                .map(|loss| [loss.file.to_str().into(), Field::Text(&loss.detail)]),
        )?;
        let cut = [Field::Text("cut ranges"), stats.totals.cut.into()];
        let unkept = stats
            .findings
            .unkept
            .iter()
            .map(|unkept| [Field::Text(&unkept.what), unkept.count.into()]);
        json.list(
            "left_out",
            &["what", "count"],
            unkept.chain((stats.totals.cut > 0).then_some(cut)),
        )?;
        json.finish()
    }
}

const FIGURES: [&str; 8] =
    ["count", "total_ns", "self_ns", "mean_ns", "median_ns", "p99_ns", "min_ns", "max_ns"];

fn figures(row: &Row) -> [Option<u64>; FIGURES.len()] {
    let calls = &row.durations;
    let per_call =
        [calls.mean().round() as u64, calls.median(), calls.p99(), calls.min(), calls.max()];
    let [mean, median, p99, min, max] = per_call.map(|ns| (calls.count() > 0).then_some(ns));
    [Some(calls.count()), Some(calls.total()), Some(row.self_ns), mean, median, p99, min, max]
}

const PLACE: [&str; 5] = ["pid", "tid", "thread", "host", "rank"];

fn place<'a>(trace: &'a Trace, thread: &'a Thread) -> [Field<'a>; PLACE.len()] {
    let process = &trace.processes()[thread.process];
    let name = thread.name.as_deref();
    [
        process.pid.into(),
        thread.tid.into(),
        name.into(),
        Field::Text(&process.host),
        process.rank.into(),
    ]
}
