use crate::grouping::GroupFlag;
use crate::selection::Selection;
use crate::tables::{self, Field, Format, Grid, JsonLists, Label, PLACE, or_dash};
use crate::text::{self, Time, counted};
use crate::{notes, progress};
use anyhow::{Result, anyhow};
use nvtxide_export::json::Payload;
use nvtxide_export::json::line_serializer;
use nvtxide_reader::Trace;
use nvtxide_stats::{Excess, SlowCall, Slowest};
use serde_json::{Value, json};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

/// Show the slowest calls of a range, and what made each one slow
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nvtxide slowest trace step
  nvtxide slowest trace 'request #' --top 30
  nvtxide slowest trace forward --rank 3 --format json")]
pub struct Args {
    /// A trace folder, finished or still being written, or a packed trace
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// A row of `nvtxide stats`, or a part of just one row's name
    name: String,

    /// How many calls to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    #[command(flatten)]
    group: GroupFlag,

    /// The output format
    #[arg(long, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let trace = args.selection.open(&args.trace)?;
    let slowest = progress::shown("Reading", trace.size(), |progress| {
        Slowest::of(&trace, &args.name, &args.group.grouping, args.top, progress)
    });
    let slowest = slowest.map_err(|names| no_such_range(&args.name, &names))?;
    notes::warn_of_losses(&slowest.findings);

    let report = Report { trace: &trace, slowest: &slowest, format: args.format };
    let out = &mut BufWriter::new(io::stdout().lock());
    let nested = Vec::from_iter(slowest.calls.iter().map(|call| report.nested(call)));
    let records = slowest.calls.iter().zip(&nested).map(|(call, it)| report.record(call, it));
    let keys = [&KEYS[..], &PLACE].concat();
    match args.format {
        Format::Table | Format::Markdown => report.table(out)?,
        Format::Csv => tables::write_csv(out, &keys, records)?,
        Format::Json => {
            let mut out = line_serializer(out);
            let mut json = JsonLists::new(&mut out)?;
            json.list("calls", &keys, records)?;
            json.finish()?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn no_such_range(name: &str, known: &[Arc<str>]) -> anyhow::Error {
    const MOST_NAMES: usize = 5;
    let names = known.iter().take(MOST_NAMES).map(|name| Format::Table.quoted(name));
    let names = Vec::from_iter(names).join(", ");
    if known.is_empty() {
        anyhow!("no closed range is named \"{name}\": the chosen part of the trace holds none")
    } else {
        anyhow!("no closed range is named \"{name}\"; try one such as {names}")
    }
}

const KEYS: [&str; 11] = [
    "index",
    "duration_ns",
    "cause",
    "cause_ns",
    "typical_ns",
    "start_ns",
    "warm_up",
    "domain",
    "name",
    "payload",
    "excess",
];

struct Report<'a> {
    trace: &'a Trace,
    slowest: &'a Slowest,
    format: Format,
}

impl<'a> Report<'a> {
    /// The payload, and where the excess was spent.
    fn nested(&self, call: &SlowCall) -> [Value; 2] {
        let excesses = call.excesses.iter().map(|excess| {
            let path = Vec::from_iter(excess.path.iter().map(|(_, name)| &**name));
            json!({"path": path, "excess_ns": excess.ns})
        });
        [json!(call.payload.as_ref().map(Payload)), excesses.collect()]
    }

    fn record(&self, call: &'a SlowCall, [payload, excess]: &'a [Value; 2]) -> Vec<Field<'a>> {
        let cause = call.cause.as_ref();
        let own: [Field<'a>; KEYS.len()] = [
            call.index.into(),
            call.duration_ns.into(),
            cause.and_then(|cause| cause.path.last()).map(|(_, name)| &**name).into(),
            cause.map(|cause| cause.ns).into(),
            self.slowest.typical_ns.into(),
            call.start_ns.into(),
            Field::Bool(call.is_warm_up),
            self.trace.domain_name(call.domain).into(),
            Field::Text(&call.name),
            Field::Json(payload),
            Field::Json(excess),
        ];
        [&own[..], &tables::place(self.trace, &call.thread)].concat()
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let Slowest { name, count, typical_ns, calls, unlisted_warm_ups, .. } = self.slowest;
        let (name, typical) = (self.format.quoted(name), Time(*typical_ns as f64));
        writeln!(
            out,
            "{name} has {}, and a typical one takes {typical}.\n",
            counted(*count, "call")
        )?;
        let threads = Vec::from_iter(calls.iter().map(|call| match call.thread.id.is_track() {
            true => self.format.bare(&call.thread.title()),
            false => call.thread.tid.to_string(),
        }));
        let width = threads.iter().map(|thread| thread.chars().count()).fold(8, usize::max);
        let columns = [("index", 7), ("duration", 9), ("start", 9), ("rank", 5), ("thread", width)];
        let mut grid = Grid::titled(out, self.format, &columns, "excess over a typical call")?;
        for (call, thread) in calls.iter().zip(&threads) {
            let [duration, start] = [call.duration_ns, call.start_ns].map(|ns| Time(ns as f64));
            let rank = self.trace.processes()[call.thread.process].rank;
            let cells: [&dyn Display; 5] = [&call.index, &duration, &start, or_dash(&rank), thread];
            grid.line(&cells, &self.remarks(call))?;
        }
        if *unlisted_warm_ups > 0 {
            let calls = counted(*unlisted_warm_ups, "slow call");
            writeln!(out, "\nLeft out for the later ones: {calls} or more of the warm-up.")?;
        }
        Ok(())
    }

    fn remarks(&self, call: &SlowCall) -> String {
        const MOST_EXCESSES: usize = 3;
        let excesses = call.excesses.iter().take(MOST_EXCESSES);
        let mut remarks = Vec::from_iter(excesses.map(|excess| self.excess(excess))).join(", ");
        let mut details = Vec::from_iter(call.is_warm_up.then(|| "warm-up".to_owned()));
        if call.name != self.slowest.name {
            details.push(self.format.bare(&call.name));
        }
        if let Some(payload) = &call.payload {
            details.push(format!(
                "payload {}",
                self.format.bare(&json!(Payload(payload)).to_string())
            ));
        }
        if !details.is_empty() {
            remarks += &format!(" ({})", details.join("; "));
        }
        remarks.trim_start().to_owned()
    }

    fn excess(&self, excess: &Excess) -> String {
        let names = excess.path.iter().map(|(domain, name)| {
            Label { domain: self.trace.domain_name(*domain), name, depth: 0 }.text()
        });
        let time = Time(excess.ns as f64);
        match text::path(names.collect()).as_str() {
            "" => format!("+{time} in its own code or spread out"),
            path => format!("+{time} in {}", self.format.bare(path)),
        }
    }
}
