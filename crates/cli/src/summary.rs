//! The few lines that `record` prints when the program has ended.

use crate::notes::{self, Notes};
use crate::progress;
use crate::tables::{Format, Grid, Label};
use crate::text::{self, Time, counted};
use nvtxide_reader::Trace;
use nvtxide_stats::{Grouping, MOST_NAMES, Query, Stats, Totals};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

const TOP_RANGES: usize = 10;
const LINES_OF_A_NOTE: usize = 5;

/// Prints the summary of `trace`, which is in `folder`, on stderr.
pub fn print(
    folder: &Path,
    trace: &Trace,
    grouping: &Grouping,
    why_empty: &str,
) -> anyhow::Result<()> {
    let grouping = grouping.clone();
    // One more row tells whether there are more.
    let top = Some(TOP_RANGES + 1);
    let query = Query { grouping, top, most_groups: Some(MOST_NAMES), ..Query::default() };
    let stats = progress::stats(trace, &query);
    notes::warn_of_losses(&stats.findings);
    // One write, so that the summaries of ranks do not interleave.
    let mut out = Vec::new();
    let Totals { ranges, marks, counter_samples, .. } = stats.totals;
    if ranges + marks + counter_samples == 0 && stats.findings.losses.is_empty() {
        writeln!(out, "nvtxide: the recorder attached, but kept no events: {why_empty}")?;
    }
    describe(&mut out, folder, trace, &stats)?;
    Ok(io::stderr().write_all(&out)?)
}

fn describe(out: &mut Vec<u8>, folder: &Path, trace: &Trace, stats: &Stats) -> io::Result<()> {
    let folder = text::for_shell(folder);
    let Totals { ranges, marks, counter_samples, .. } = stats.totals;
    let kinds = [(ranges, "range"), (marks, "mark"), (counter_samples, "counter sample")];
    let events = kinds.into_iter().filter(|&(count, _)| count > 0);
    let events = Vec::from_iter(events.map(|(count, noun)| counted(count, noun))).join(", ");
    let ranks = BTreeSet::from_iter(trace.processes().iter().filter_map(|process| process.rank));
    // Where each rank has a `record` of its own, one table is enough.
    let is_later_rank = ranks.len() == 1 && !ranks.contains(&0);
    let source = match ranks.first() {
        None => counted(trace.processes().len() as u64, "process"),
        Some(rank) if ranks.len() == 1 => format!("rank {rank}"),
        Some(_) => counted(ranks.len() as u64, "rank"),
    };
    if !events.is_empty() {
        writeln!(out, "nvtxide: recorded {events} from {source} in {folder}")?;
    }

    let most_lines = LINES_OF_A_NOTE;
    if is_later_rank {
        return Notes { out, trace, format: Format::Table, most_lines }.oddities(stats);
    }
    if stats.has_too_many_names {
        writeln!(
            out,
            "\nWith more than {MOST_NAMES} distinct names, the top ranges are left to `stats`."
        )?;
    } else if !stats.rows.is_empty() {
        writeln!(out)?;
        let columns = [("total", 9), ("self", 9), ("count", 10), ("mean", 9)];
        let mut grid = Grid::new(out, Format::Table, &columns)?;
        for row in stats.rows.iter().take(TOP_RANGES) {
            let calls = &row.durations;
            grid.row(
                &[
                    &Time(row.total_ns as f64),
                    &Time(row.self_ns as f64),
                    &calls.count(),
                    &Time(calls.mean()),
                ],
                &Label { domain: trace.domain_name(row.domain), name: &row.name, depth: 0 },
            )?;
        }
        if stats.rows.len() > TOP_RANGES {
            writeln!(out, "These are the {TOP_RANGES} greatest totals. `stats` lists all ranges.")?;
        }
    }
    Notes { out, trace, format: Format::Table, most_lines }.oddities(stats)?;
    if !events.is_empty() {
        let flag = if ranks.is_empty() { "--tree" } else { "--by-rank" };
        writeln!(out, "\nNext: nvtxide stats {folder} {flag}\n  or: nvtxide view {folder}")?;
    }
    Ok(())
}
