//! The rows of `stats` as tables, and the notes below them.

use super::{Report, figures};
use crate::notes::Notes;
use crate::tables::{Grid, Label, or_dash};
use crate::text::Time;
use nvtxide_reader::Thread;
use nvtxide_stats::{Instants, Split};
use std::fmt::Display;
use std::io::{self, Write};

/// JSON has them all.
const LINES_OF_A_NOTE: usize = 50;
/// Unless `--top` asks for more.
const MOST_INSTANTS: usize = 20;

impl Report<'_> {
    pub fn tables(&self, out: &mut dyn Write) -> io::Result<()> {
        self.ranges(out)?;
        let columns = [("count", 10), ("first", 9), ("last", 9)];
        self.table_of_instants(out, "mark", &columns, &self.stats.marks, |row| {
            let times = [row.first_ns, row.last_ns].map(|ns| Time(ns as f64).to_string());
            [row.count.to_string()].into_iter().chain(times).collect()
        })?;
        let mut columns =
            vec![("samples", 10), ("min", 11), ("mean", 11), ("max", 11), ("last", 11)];
        let has_units = self.stats.counters.iter().any(|row| row.unit.is_some());
        columns.extend(has_units.then_some(("unit", 8)));
        self.table_of_instants(out, "counter", &columns, &self.stats.counters, |row| {
            let values = row.values.map(|it| [it.min, it.mean(), it.max, it.last].map(number));
            let values = values.unwrap_or(["-"; 4].map(String::from));
            let unit = row.unit.as_ref().map_or("-".into(), |unit| self.args.format.bare(unit));
            [row.count.to_string()]
                .into_iter()
                .chain(values)
                .chain(has_units.then_some(unit))
                .collect()
        })
    }

    fn owner_columns(&self) -> &'static [(&'static str, usize)] {
        const COLUMNS: [(&str, usize); 3] = [("rank", 5), ("pid", 8), ("thread", 24)];
        match self.args.split() {
            Split::None => &[],
            Split::Rank => &COLUMNS[..1],
            Split::Process => &COLUMNS[..2],
            Split::Thread => &COLUMNS,
        }
    }

    fn owner_cells(&self, rank: Option<u32>, thread: Option<&Thread>) -> Vec<String> {
        let mut cells = Vec::new();
        if self.args.split() >= Split::Rank {
            cells.push(or_dash(&rank).to_string());
        }
        if let Some(thread) = thread {
            cells.push(self.trace.processes()[thread.process].pid.to_string());
            if self.args.by_thread && thread.id.is_track() {
                cells.push(self.args.format.bare(&thread.title()));
            } else if self.args.by_thread {
                let name = thread.name.as_ref().map(|name| self.args.format.bare(name) + " ");
                cells.push(format!("{}{}", name.unwrap_or_default(), thread.tid));
            }
        }
        cells
    }

    fn ranges(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut columns = self.owner_columns().to_vec();
        columns.extend(self.args.tree.then_some(("parent", 6)));
        columns.extend([("total", 9), ("self", 9), ("count", 10)]);
        columns.extend(["mean", "median", "p99", "min", "max"].map(|title| (title, 9)));
        let mut grid = Grid::new(out, self.args.format, &columns)?;
        for row in &self.stats.rows {
            let owner = self.owner_cells(row.rank, row.thread.as_deref());
            let share = row.percent_of_parent.map(|percent| format!("{percent:.1}%"));
            let [count, times @ ..] = figures(row);
            let times = times.map(|ns| ns.map(|ns| Time(ns as f64)));
            let [total, own, mean, median, p99, min, max] = times.each_ref().map(or_dash);
            let mut cells = as_cells(&owner);
            cells.extend(self.args.tree.then_some(or_dash(&share)));
            cells.extend([total, own, or_dash(&count), mean, median, p99, min, max]);
            let domain = self.trace.domain_name(row.domain);
            grid.row(&cells, &Label { domain, name: &row.name, depth: row.depth })?;
        }
        Ok(())
    }

    fn table_of_instants(
        &self,
        out: &mut dyn Write,
        title: &str,
        columns: &[(&str, usize)],
        rows: &[Instants],
        figures: impl Fn(&Instants) -> Vec<String>,
    ) -> io::Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        let columns = [self.owner_columns(), columns].concat();
        let mut grid = Grid::titled(out, self.args.format, &columns, title)?;
        let most = self.args.top.unwrap_or(MOST_INSTANTS);
        for row in rows.iter().take(most) {
            let cells = [self.owner_cells(row.rank, row.thread.as_ref()), figures(row)].concat();
            let domain = self.trace.domain_name(row.domain);
            grid.row(&as_cells(&cells), &Label { domain, name: &row.name, depth: 0 })?;
        }
        if rows.len() > most {
            writeln!(out, "\nand {} more, which `--top` or `--name` shows", rows.len() - most)?;
        }
        Ok(())
    }

    pub fn notes(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut notes =
            Notes { out, trace: self.trace, format: self.args.format, most_lines: LINES_OF_A_NOTE };
        notes.oddities(self.stats)?;
        if self.args.by_rank { notes.stragglers(self.stats) } else { Ok(()) }
    }
}

fn as_cells(texts: &[String]) -> Vec<&dyn Display> {
    texts.iter().map(|text| text as &dyn Display).collect()
}

/// A counter's value, in at most 11 characters.
fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e10 {
        format!("{value}")
    } else if (0.1..1e6).contains(&value.abs()) {
        format!("{value:.3}")
    } else {
        format!("{value:.3e}")
    }
}
