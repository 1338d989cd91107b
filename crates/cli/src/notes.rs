//! Sentences about what is odd in a trace, or missing from it.

use crate::tables::{Format, Label};
use crate::text::{self, Time, counted};
use nvtxide_reader::{DomainId, Findings, Thread, Trace};
use nvtxide_stats::{Stats, Straggler};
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
    fn quoted(&self, name: &str) -> String {
        match self.format {
            Format::Markdown => text::for_markdown(name),
            _ => format!("\"{}\"", text::shortened(name)),
        }
    }

    fn range(&self, domain: DomainId, name: &str) -> String {
        self.quoted(&Label { domain: self.trace.domain_name(domain), name, depth: 0 }.text())
    }

    fn thread(&self, thread: &Thread) -> String {
        let process = &self.trace.processes()[thread.process];
        let name =
            thread.name.as_ref().map_or(String::new(), |name| format!(" {}", self.quoted(name)));
        let rank = process.rank.map_or(String::new(), |rank| format!("rank {rank}, "));
        format!("thread {}{name} ({rank}pid {})", thread.tid, process.pid)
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
        self.list("Unclosed ranges, which are in no figure", &stats.unclosed, |notes, open| {
            let (range, thread) =
                (notes.range(open.domain, &open.name), notes.thread(&open.thread));
            let times =
                if open.count > 1 { format!(" {} times", open.count) } else { String::new() };
            format!("{range}{times} on {thread}, open since {}", Time(open.first_ns as f64))
        })?;
        self.list(
            "Stray pops and ends, which had no range to close",
            &stats.findings.strays,
            |notes, stray| {
                let calls = counted(stray.count, if stray.is_pop { "pop" } else { "end" });
                let mut line = format!("{calls} on {}", notes.thread(&stray.thread));
                if let Some(domain) = notes.trace.domain_name(stray.domain) {
                    line += &format!(" in domain {}", notes.quoted(domain));
                }
                line += &format!(", first at {}", Time(stray.first_ns as f64));
                if let Some(after) = &stray.after {
                    line += &format!(" after {}", notes.quoted(after));
                }
                line
            },
        )?;
        self.list("Heard but not kept", &stats.findings.unkept, |notes, unkept| {
            format!("{} × {}", unkept.count, notes.quoted(&unkept.what))
        })?;
        if stats.totals.cut > 0 {
            let ranges = counted(stats.totals.cut, "range");
            writeln!(self.out, "\nCut by a gap in the recording, and so in no figure: {ranges}")?;
        }
        Ok(())
    }

    pub fn stragglers(&mut self, stragglers: &[Straggler]) -> io::Result<()> {
        if stragglers.is_empty() {
            return writeln!(self.out, "\nNo rank lags behind the others.");
        }
        self.list("Stragglers", stragglers, |notes, late| {
            let mut processes = notes.trace.processes().iter();
            let host = processes.find(|process| process.rank == Some(late.rank));
            format!(
                "rank {} on {} spent {} in {}, against {} on a typical rank",
                late.rank,
                notes.quoted(host.map_or("", |process| &process.host)),
                Time(late.total_ns as f64),
                notes.range(late.domain, &late.name),
                Time(late.typical_ns as f64),
            )
        })
    }
}
