use crate::selection::Selection;
use crate::tables::{self, Field, Format, Grid, JsonLists, Label, or_dash};
use crate::text::{Time, counted};
use crate::{notes, progress};
use anyhow::{Result, ensure};
use nvtxide_reader::Trace;
use nvtxide_stats::{Difference, Measure, Query, Row, Stats, Verdict, differences};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Show which ranges got slower or faster between two runs
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 for a regression beyond --fail-above, and 2 for an error.

Examples:
  nvtxide diff before after
  nvtxide diff before after --fail-above 10 --from 2s
  nvtxide diff before after --format markdown >> \"$GITHUB_STEP_SUMMARY\"")]
pub struct Args {
    /// The trace to compare with
    before: PathBuf,

    /// The trace to judge
    after: PathBuf,

    /// Fail if a range's time per call rose by more than this, and by more than noise
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_above: Option<f64>,

    #[arg(long, default_value = "table")]
    format: Format,

    /// Only ranges whose name contains this. May be repeated
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,

    #[command(flatten)]
    selection: Selection,
}

fn parse_percent(text: &str) -> Result<f64> {
    let percent: f64 = text.trim_end_matches('%').parse()?;
    ensure!(percent.is_finite() && percent >= 0.0, "it must be 0 or more");
    Ok(percent)
}

impl Args {
    fn read(&self, path: &Path) -> Result<(Trace, Stats)> {
        let trace = self.selection.open(path)?;
        let stats = progress::stats(&trace, &Query::default());
        notes::warn_of_losses(&stats.findings);
        let unclosed = stats.unclosed.iter().map(|open| open.count).sum();
        if unclosed > 0 {
            let ranges = counted(unclosed, "unclosed range");
            notes::warn(format_args!(
                "{ranges} of {} left out; `nvtxide stats` names them",
                path.display()
            ));
        }
        Ok((trace, stats))
    }

    fn fails(&self, row: &Difference<'_>) -> bool {
        let excess =
            row.change.zip(self.fail_above).map(|(change, limit)| change.percent() - limit);
        row.verdict() == Verdict::Slower && excess > Some(0.0)
    }

    fn verdict(&self, row: &Difference<'_>) -> &'static str {
        match row.verdict() {
            _ if self.fails(row) => "REGRESSION",
            Verdict::Slower => "slower",
            Verdict::Faster => "faster",
            Verdict::New => "new",
            Verdict::Gone => "gone",
            Verdict::Same => "same",
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (before, after) = (args.read(&args.before)?, args.read(&args.after)?);
    // Every range helps to judge the noise, so names are chosen last.
    let mut rows = differences((&before.0, &before.1.rows), (&after.0, &after.1.rows));
    let query = Query { names: args.names.clone(), ..Query::default() };
    rows.retain(|row| query.wants(row.name));

    let out = &mut BufWriter::new(io::stdout().lock());
    let records = rows.iter().map(|row| record(&args, row));
    let written = match args.format {
        Format::Table | Format::Markdown => write_grid(out, &args, &rows),
        Format::Csv => tables::write_csv(out, &KEYS, records),
        Format::Json => {
            let mut json = JsonLists::new(out);
            json.list("ranges", &KEYS, records).and_then(|()| json.finish())
        }
    };
    // The status must tell of a regression even when nobody reads to the end.
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
        _ => {}
    }
    ensure!(
        args.fail_above.is_none() || rows.iter().any(|row| row.change.is_some()),
        "the two runs have no closed range in common, so nothing was checked"
    );
    Ok(u8::from(rows.iter().any(|row| args.fails(row))).into())
}

fn measure_name(measure: Measure) -> &'static str {
    match measure {
        Measure::Median => "median",
        Measure::Mean => "mean",
        Measure::Fast => "p10",
    }
}

fn write_grid(out: &mut dyn Write, args: &Args, rows: &[Difference<'_>]) -> io::Result<()> {
    let columns =
        [("verdict", 10), ("change", 9), ("before", 9), ("after", 9), ("by", 6), ("calls", 16)];
    let mut grid = Grid::new(out, args.format, &columns)?;
    for row in rows {
        let change = row.change.map(|change| format!("{:+.1}%", change.percent()));
        let [before, after] = row.per_call_ns().map(|ns| ns.map(Time));
        let calls =
            match [row.before, row.after].map(|run| run.map_or(0, |run| run.durations.count())) {
                [before, after] if before == after => before.to_string(),
                [before, after] => format!("{before} → {after}"),
            };
        grid.row(
            &[
                &args.verdict(row),
                or_dash(&change),
                or_dash(&before),
                or_dash(&after),
                &measure_name(row.measure()),
                &calls,
            ],
            &Label { domain: row.domain, name: row.name, depth: 0 },
        )?;
    }
    let [slower, faster, new, gone, same] =
        [Verdict::Slower, Verdict::Faster, Verdict::New, Verdict::Gone, Verdict::Same]
            .map(|verdict| rows.iter().filter(|row| row.verdict() == verdict).count());
    writeln!(
        out,
        "\n{slower} slower, {faster} faster, {new} new, {gone} gone, {same} within the noise."
    )?;
    match (args.fail_above, rows.iter().filter(|row| args.fails(row)).count() as u64) {
        (Some(limit), failed @ 1..) => {
            writeln!(out, "Failed: {} slowed by more than {limit}%.", counted(failed, "range"))
        }
        _ => Ok(()),
    }
}

const KEYS: [&str; 11] = [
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
];

fn record<'a>(args: &Args, row: &Difference<'a>) -> [Field<'a>; KEYS.len()] {
    let [before, after] = row.per_call_ns().map(|ns| ns.map(|ns| ns.round() as u64));
    let count = |run: Option<&Row>| run.map_or(0, |run| run.durations.count()).into();
    let total = |run: Option<&Row>| run.map_or(0, |run| run.durations.total()).into();
    [
        row.domain.into(),
        row.name.into(),
        args.verdict(row).into(),
        row.change
            .map_or(Field::Null, |change| Field::Real((change.percent() * 10.0).round() / 10.0)),
        measure_name(row.measure()).into(),
        before.into(),
        after.into(),
        count(row.before),
        count(row.after),
        total(row.before),
        total(row.after),
    ]
}
