use crate::grouping::GroupFlag;
use crate::selection::Selection;
use crate::tables::{self, Field, Format, Grid, JsonLists, Label, or_dash};
use crate::text::{Time, counted};
use crate::{notes, progress};
use anyhow::{Result, ensure};
use nvtxide_export::json::line_serializer;
use nvtxide_reader::Trace;
use nvtxide_stats::{Calls, Comparison, Difference, Measure, Query, Verdict};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Show which ranges got slower or faster between two runs
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 for a regression beyond --fail-above, and 2 for an error.

Examples:
  nvtxide diff before after
  nvtxide diff trace trace    # the last two runs in one folder
  nvtxide diff before after --fail-above 10 --skip 3
  nvtxide diff before after --format markdown >> \"$GITHUB_STEP_SUMMARY\"")]
pub struct Args {
    /// The baseline: a trace folder or a packed trace
    before: PathBuf,

    /// The new trace, which is checked against the baseline
    after: PathBuf,

    /// Fail if a range's mean time per call clearly rose by more than this
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_above: Option<f64>,

    /// The output format
    #[arg(long, default_value = "table")]
    format: Format,

    /// Only ranges whose name contains this. May be repeated
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,

    /// Leave out the first N calls of each range on each thread
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    skip: u64,

    #[command(flatten)]
    group: GroupFlag,

    #[command(flatten)]
    selection: Selection,
}

fn parse_percent(text: &str) -> Result<f64> {
    let percent: f64 = text.trim_end_matches('%').parse()?;
    ensure!(percent.is_finite() && percent >= 0.0, "it must be 0 or more");
    Ok(percent)
}

impl Args {
    fn compare<'a>(&self, traces: [&'a Trace; 2]) -> Comparison<'a> {
        let (grouping, names) = (self.group.grouping.clone(), self.names.clone());
        let query = Query { grouping, names, skip: self.skip, ..Query::default() };
        let size = traces[0].size() + traces[1].size();
        let comparison = progress::shown("Reading", size, |progress| {
            Comparison::of(traces, &query, self.fail_above, progress)
        });
        comparison.findings.iter().for_each(notes::warn_of_losses);
        for (path, unclosed) in [&self.before, &self.after].iter().zip(comparison.unclosed) {
            if unclosed > 0 {
                let (ranges, path) = (counted(unclosed, "unclosed range"), path.display());
                notes::warn(format_args!(
                    "{ranges} of {path} left out; `nvtxide stats` names them"
                ));
            }
        }
        comparison
    }

    fn fails(&self, row: &Difference<'_>) -> bool {
        let excess =
            row.estimate.zip(self.fail_above).map(|(estimate, limit)| estimate.percent() - limit);
        row.verdict == Verdict::Slower && excess > Some(0.0)
    }

    fn verdict(&self, row: &Difference<'_>) -> &'static str {
        match row.verdict {
            _ if self.fails(row) => "REGRESSION",
            Verdict::Slower => "slower",
            Verdict::Faster => "faster",
            Verdict::New => "new",
            Verdict::Gone => "gone",
            Verdict::Unclear => "unclear",
            Verdict::Same => "same",
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (before, after) = args.selection.open_pair(&args.before, &args.after)?;
    if before.is_none() && args.fail_above.is_some() {
        notes::warn("this compares a run with itself, so the check cannot fail");
    }
    let rows = args.compare([before.as_ref().unwrap_or(&after), &after]).rows;
    if rows.is_empty() {
        notes::warn_of_no_match(&args.names);
    }

    let out = &mut BufWriter::new(io::stdout().lock());
    let records = rows.iter().map(|row| record(&args, row));
    let written = match args.format {
        Format::Table | Format::Markdown => write_grid(out, &args, &rows),
        Format::Csv => tables::write_csv(out, &KEYS, records),
        Format::Json => {
            let mut out = line_serializer(out);
            let mut json = JsonLists::new(&mut out)?;
            json.list("ranges", &KEYS, records).and_then(|()| json.finish())
        }
    };
    // The status must tell of a regression even when nobody reads to the end.
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
        _ => {}
    }
    ensure!(
        args.fail_above.is_none() || rows.iter().any(|row| row.estimate.is_some()),
        "the two runs have no closed range in common, so nothing was checked"
    );
    Ok(u8::from(rows.iter().any(|row| args.fails(row))).into())
}

fn measure_name(measure: Measure) -> &'static str {
    match measure {
        Measure::Mean => "mean",
        Measure::Trimmed => "trimmed",
        Measure::Fast => "fast",
    }
}

fn write_grid(out: &mut dyn Write, args: &Args, rows: &[Difference<'_>]) -> io::Result<()> {
    let columns =
        [("verdict", 10), ("change", 9), ("before", 9), ("after", 9), ("by", 14), ("calls", 13)];
    let mut grid = Grid::new(out, args.format, &columns)?;
    for row in rows {
        let change = row.estimate.map(|estimate| format!("{:+.1}%", estimate.percent()));
        let by = row.estimate.map(|estimate| {
            let measure = measure_name(estimate.measure);
            match estimate.margin_percent().ceil() {
                margin @ ..1000.0 => format!("{measure} ±{margin}%"),
                _ => format!("{measure} >999%"),
            }
        });
        let [before, after] = row.per_call_ns().map(|ns| ns.map(Time));
        let calls = match row.calls.each_ref().map(Calls::count) {
            [before, after] if before == after => before.to_string(),
            [before, after] => format!("{before} → {after}"),
        };
        grid.row(
            &[
                &args.verdict(row),
                or_dash(&change),
                or_dash(&before),
                or_dash(&after),
                or_dash(&by),
                &calls,
            ],
            &Label { domain: row.domain, name: &row.name, depth: 0 },
        )?;
    }
    write_summary(out, args, rows)
}

fn write_summary(out: &mut dyn Write, args: &Args, rows: &[Difference<'_>]) -> io::Result<()> {
    use Verdict::{Faster, Gone, New, Same, Slower, Unclear};
    let grouped = rows.iter().filter(|row| row.is_grouped).map(|row| &*row.name);
    notes::of_grouping(out, args.format, &args.group.grouping, grouped)?;
    let [slower, faster, new, gone, same, unclear] = [Slower, Faster, New, Gone, Same, Unclear]
        .map(|verdict| rows.iter().filter(|row| row.verdict == verdict).count());
    writeln!(
        out,
        "\n{slower} slower, {faster} faster, {new} new, {gone} gone, {same} within the noise."
    )?;
    if unclear > 0 {
        let ranges = counted(unclear as u64, "range");
        writeln!(
            out,
            "The data cannot tell for {ranges}: the calls are too few, short or uneven."
        )?;
    }
    match (args.fail_above, rows.iter().filter(|row| args.fails(row)).count() as u64) {
        (Some(limit), failed @ 1..) => {
            writeln!(out, "Failed: {} slowed by more than {limit}%.", counted(failed, "range"))
        }
        _ => Ok(()),
    }
}

const KEYS: [&str; 12] = [
    "domain",
    "name",
    "verdict",
    "change_percent",
    "measure",
    "before_ns",
    "after_ns",
    "before_count",
    "after_count",
    "before_total_ns",
    "after_total_ns",
    "margin_percent",
];

fn record<'a>(args: &Args, row: &'a Difference<'_>) -> [Field<'a>; KEYS.len()] {
    let [before, after] = row.per_call_ns().map(|ns| ns.map(|ns| ns.round() as u64));
    [
        row.domain.into(),
        Field::Text(&row.name),
        args.verdict(row).into(),
        tables::percent(row.estimate.map(|estimate| estimate.percent())),
        measure_name(row.estimate.map_or(Measure::Mean, |estimate| estimate.measure)).into(),
        before.into(),
        after.into(),
        row.calls[0].count().into(),
        row.calls[1].count().into(),
        row.calls[0].total_ns().into(),
        row.calls[1].total_ns().into(),
        tables::percent(row.estimate.map(|estimate| estimate.margin_percent())),
    ]
}
