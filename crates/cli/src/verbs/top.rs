use crate::grouping::GroupFlag;
use crate::screen::{Screen, Wake};
use crate::selection::Selection;
use crate::stack_list;
use crate::tables::{Format, Grid, Label};
use crate::text::{self, Time, counted};
use anyhow::Result;
use nvtxide_stats::{MOST_NAMES, Query, Recent, Row, is_running, stacks};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const SPAN_NS: u64 = 5_000_000_000;
const INTERVAL: Duration = Duration::from_secs(1);
const HEIGHT_WITHOUT_TERMINAL: usize = 50;

/// Watch the last few seconds of a running job
#[derive(clap::Args)]
#[command(after_help = "\
It shows the last 5 s, or what --last says. Press q to quit. Into a pipe, it prints one table.

Examples:
  nvtxide top trace
  nvtxide top trace --last 1m --rank 0")]
pub struct Args {
    /// A trace folder that is being written
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// Only ranges whose name contains this. May be repeated
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,

    #[command(flatten)]
    group: GroupFlag,

    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let trace = args.selection.open(&args.trace)?;
    let (grouping, names) = (args.group.grouping.clone(), args.names.clone());
    let query = Query { grouping, names, most_groups: Some(MOST_NAMES), ..Query::default() };
    let mut recent = Recent::new(trace, query, args.selection.last_ns().unwrap_or(SPAN_NS));
    if !io::stdout().is_terminal() {
        io::stdout().write_all(frame(&args, &recent, HEIGHT_WITHOUT_TERMINAL)?.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let screen = Screen::take()?;
    let mut deadline = Instant::now() + INTERVAL;
    loop {
        screen.draw(&frame(&args, &recent, screen.height())?)?;
        match screen.wait_until(deadline)? {
            Wake::Quit => return Ok(ExitCode::SUCCESS),
            Wake::Resize => {}
            Wake::Timeout => {
                recent.refresh()?;
                deadline = Instant::now() + INTERVAL;
            }
        }
    }
}

fn frame(args: &Args, recent: &Recent, height: usize) -> Result<String> {
    let (trace, covered_ns) = (recent.trace(), recent.covered_ns() as f64);
    let mut out = Vec::new();
    let processes = counted(trace.processes().len() as u64, "process");
    let state = if is_running(trace) { "running" } else { "not running on this machine" };
    let (folder, span) = (text::for_shell(&args.trace), Time(covered_ns));
    writeln!(out, "{folder}: {processes}, {state}. Ranges that closed in the last {span}:\n")?;

    let mut stack_lines = Vec::new();
    for stack in stacks(trace, &args.group.grouping).iter().take(height / 6) {
        let levels = stack_list::levels(trace, stack);
        let age = levels
            .last()
            .map(|(age, _)| format!(", {} {age}", stack_list::open_for(stack)))
            .unwrap_or_default();
        let path = text::path(levels.into_iter().map(|(_, name)| name).collect());
        let path = if path.is_empty() { "in no range".into() } else { text::shortened(&path) };
        stack_lines.push(format!("{}:", stack_list::heading(trace, stack, Format::Table)));
        stack_lines.push(format!("  {path}{age}"));
    }

    let rows = recent.rows();
    if recent.lacks_rows() {
        writeln!(
            out,
            "They have over {MOST_NAMES} names. Group them with `--group`, or use `stats`."
        )?;
    } else if rows.is_empty() {
        writeln!(out, "None.")?;
    } else {
        // The heading, the titles and two empty lines take the rest.
        let room = height.saturating_sub(stack_lines.len() + 4);
        write_rows(&mut out, recent, &rows[..rows.len().min(room)])?;
    }
    if !stack_lines.is_empty() {
        writeln!(out, "\n{}", stack_lines.join("\n"))?;
    }
    Ok(String::from_utf8(out)?)
}

fn write_rows(out: &mut dyn Write, recent: &Recent, rows: &[Row]) -> io::Result<()> {
    let (trace, covered_ns) = (recent.trace(), recent.covered_ns() as f64);
    let columns = ["calls/s", "total", "self", "mean", "p99", "max"].map(|title| (title, 9));
    let mut grid = Grid::new(out, Format::Table, &columns)?;
    for row in rows {
        let calls = &row.durations;
        let rate = format!("{:.1}", calls.count() as f64 * 1e9 / covered_ns.max(1.0));
        let [total, own, p99, max] =
            [row.total_ns, row.self_ns, calls.p99(), calls.max()].map(|ns| Time(ns as f64));
        let label = Label { domain: trace.domain_name(row.domain), name: &row.name, depth: 0 };
        grid.row(&[&rate, &total, &own, &Time(calls.mean()), &p99, &max], &label)?;
    }
    Ok(())
}
