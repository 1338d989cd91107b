//! Sentences about what is odd in a trace, or missing from it.

use crate::tables::{Format, Label};
use crate::text::{self, Time, counted};
use nvtxide_reader::{DomainId, Findings, Thread, Trace, Unsynced};
use nvtxide_stats::{Grouping, Stats, Straggler, lives};
use std::fmt::Display;
use std::io::{self, Write};

/// Prints one line on stderr. A closed stderr is no reason to fail.
pub fn warn(message: impl Display) {
    let line = format!("nvtxide: {}\n", text::for_terminal(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

pub fn warn_of_losses(findings: &Findings) {
    const MOST_LINES: usize = 10;
    for line in first_lines(&findings.losses, MOST_LINES, ToString::to_string) {
        warn(format_args!("events are missing: {line}"));
    }
}

/// Says why there is nothing to show.
pub fn warn_of_no_match(names: &[String]) {
    if names.is_empty() {
        warn("the chosen part of the trace holds no closed range");
    } else {
        warn(format_args!("no row's name contains \"{}\"", names.join("\" or \"")));
    }
}

/// Such as `thread 12 "main"`, or `track "gpu/stream 7"`.
pub fn thread_or_track(thread: &Thread, format: Format) -> String {
    if thread.id.is_track() {
        return format!("track {}", format.quoted(&thread.title()));
    }
    let name = thread.name.as_ref().map(|name| format!(" {}", format.quoted(name)));
    format!("thread {}{}", thread.tid, name.unwrap_or_default())
}

/// What is wrong with the times that deferred events brought, and how often.
pub fn doubtful_times(stats: &Stats) -> Vec<(&'static str, u64)> {
    let Unsynced { unknown, shifted } = stats.findings.unsynced;
    let all = [
        ("ranges that end before they start (left out of the times)", stats.totals.backwards),
        ("timestamps on an unknown clock (placed at their submission, with no duration)", unknown),
        ("timestamps on a clock with no sync point (placed near their submission)", shifted),
    ];
    all.into_iter().filter(|(_, count)| *count > 0).collect()
}

fn first_lines<T>(items: &[T], most: usize, line: impl Fn(&T) -> String) -> Vec<String> {
    let more = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    items.iter().take(most).map(line).chain(more).collect()
}

/// Writes lists under headings, each cut to `most_lines`.
pub struct Notes<'a> {
    pub out: &'a mut dyn Write,
    pub trace: &'a Trace,
    pub format: Format,
    pub most_lines: usize,
}

impl Notes<'_> {
    fn range(&self, domain: DomainId, name: &str) -> String {
        self.format.quoted(&Label { domain: self.trace.domain_name(domain), name, depth: 0 }.text())
    }

    fn thread(&self, thread: &Thread) -> String {
        let process = &self.trace.processes()[thread.process];
        let rank = process.rank.map_or(String::new(), |rank| format!("rank {rank}, "));
        format!("{} ({rank}pid {})", thread_or_track(thread, self.format), process.pid)
    }

    fn list<T>(
        &mut self,
        heading: &str,
        items: &[T],
        line: impl Fn(&Self, &T) -> String,
    ) -> io::Result<()> {
        if !items.is_empty() {
            writeln!(self.out, "\n{heading}:")?;
        }
        let bullet = if self.format == Format::Markdown { "-" } else { " " };
        let lines = first_lines(items, self.most_lines, |item| line(self, item));
        lines.iter().try_for_each(|line| writeln!(self.out, "{bullet} {line}"))
    }

    pub fn oddities(&mut self, stats: &Stats) -> io::Result<()> {
        let grouped = stats.rows.iter().filter(|row| row.is_grouped).map(|row| &*row.name);
        of_grouping(self.out, self.format, stats.groups.grouping(), grouped)?;
        let lives = if stats.unclosed.is_empty() { Vec::new() } else { lives(self.trace) };
        self.list(
            "Unclosed ranges, which the times above leave out",
            &stats.unclosed,
            |notes, open| {
                let (range, thread) =
                    (notes.range(open.domain, &open.name), notes.thread(&open.thread));
                let times =
                    if open.count > 1 { format!(" {} times", open.count) } else { String::new() };
                let life = lives[open.thread.process];
                let age = Time(life.until_ns.saturating_sub(open.first_ns) as f64);
                let age =
                    if life.goes_on { format!("{age} so far") } else { format!("at least {age}") };
                format!("{range}{times} on {thread}, open for {age}")
            },
        )?;
        if !stats.unclosed.is_empty() {
            writeln!(self.out, "`nvtxide stacks` shows where each thread is, or where it ended.")?;
        }
        self.list(
            "Stray pops and ends, which had no range to close",
            &stats.findings.strays,
            |notes, stray| {
                let calls = counted(stray.count, if stray.is_pop { "pop" } else { "end" });
                let mut line = format!("{calls} on {}", notes.thread(&stray.thread));
                if let Some(domain) = notes.trace.domain_name(stray.domain) {
                    line += &format!(" in domain {}", notes.format.quoted(domain));
                }
                line += &format!(", first at {}", Time(stray.first_ns as f64));
                if let Some(after) = &stray.after {
                    line += &format!(" after {}", notes.format.quoted(after));
                }
                line
            },
        )?;
        self.list("Heard but not kept", &stats.findings.unkept, |notes, unkept| {
            format!("{} × {}", unkept.count, notes.format.quoted(&unkept.what))
        })?;
        let doubts = doubtful_times(stats);
        self.list("Deferred events with doubtful times", &doubts, |_, (what, count)| {
            format!("{count} × {what}")
        })?;
        if stats.totals.cut > 0 {
            let ranges = counted(stats.totals.cut, "range");
            writeln!(
                self.out,
                "\nCut by a gap in the recording, and left out of the times above: {ranges}"
            )?;
        }
        Ok(())
    }

    pub fn stragglers(&mut self, stats: &Stats) -> io::Result<()> {
        let ranks = self.trace.processes().iter().map(|process| process.rank);
        if ranks.flatten().next().is_none() {
            return writeln!(self.out, "\nNo process has a rank from MPI, Slurm or torchrun.");
        }
        // With ranges still open, a rank may lag by any amount.
        if stats.stragglers.is_empty() && stats.unclosed.is_empty() {
            return writeln!(self.out, "\nNo rank lags behind the others.");
        }
        let lines = stats.stragglers.chunk_by(Straggler::takes_turns_with);
        let lines = Vec::from_iter(lines.filter(|ranks| !ranks[0].is_explained));
        self.list("Stragglers", &lines, |notes, ranks| {
            let line = match ranks {
                [late] => notes.straggler(late),
                _ => notes.stragglers_in_turn(ranks),
            };
            match &ranks[0].shows_in {
                Some(outer) => {
                    format!("{line} This delay is part of {}.", notes.range(ranks[0].domain, outer))
                }
                None => line,
            }
        })
    }

    fn straggler(&self, late: &Straggler) -> String {
        let mut processes = self.trace.processes().iter();
        let host = processes.find(|process| process.rank == Some(late.rank));
        format!(
            "rank {} on {} spent {} in {}, against {} on a typical rank. \
             It was late in {} of {}, and waiting for it cost {}.",
            late.rank,
            self.format.quoted(host.map_or("", |process| &process.host)),
            Time(late.total_ns as f64),
            self.range(late.domain, &late.name),
            Time(late.typical_ns as f64),
            late.late_calls,
            counted(late.calls, "call"),
            Time(late.cost_ns as f64),
        )
    }

    fn stragglers_in_turn(&self, late: &[Straggler]) -> String {
        let mut ranks = Vec::from_iter(late.iter().map(|late| late.rank));
        ranks.sort_unstable();
        let worst = &late[0];
        format!(
            "ranks {} take turns at being late in {}, and waiting for them cost {}. \
             Rank {} cost the most: {} in {} of {}.",
            text::spans(&ranks),
            self.range(worst.domain, &worst.name),
            Time(worst.range_cost_ns as f64),
            worst.rank,
            Time(worst.cost_ns as f64),
            worst.late_calls,
            counted(worst.calls, "call"),
        )
    }
}

/// Says that some of the rows hold several names. `rows` gives the names of those that do.
pub fn of_grouping<'a>(
    out: &mut dyn Write,
    format: Format,
    grouping: &Grouping,
    rows: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    // One with a `#` shows what was done.
    let Some(name) = rows.min_by_key(|name| !name.contains('#')) else { return Ok(()) };
    if !name.contains('#') && !matches!(grouping, Grouping::Regex(_)) {
        return writeln!(
            out,
            "\nPyTorch's fields, such as op_id, were dropped from names. `--group none` keeps them."
        );
    }
    let name = format.quoted(name);
    writeln!(out, "\nNames were grouped into rows such as {name}. `--group none` keeps them apart.")
}
