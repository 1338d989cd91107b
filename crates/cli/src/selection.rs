//! The flags that choose a part of a trace.

use crate::text::Time;
use crate::{notes, other_files};
use anyhow::{Context, Result, anyhow, ensure};
use nvtxide_reader::{DomainId, Error, Event, Filter, RunChoice, Trace, Visitor};
use nvtxide_setup::folder::process_files;
use nvtxide_stats::present_ns;
use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

/// More than any job has. It keeps a mistyped span from filling the memory.
const MOST_RANKS: u32 = 1 << 24;

#[derive(clap::Args)]
#[command(next_help_heading = "Part of the trace")]
pub struct Selection {
    /// This run of the folder, counted from 1, or "all" [default: the latest]
    #[arg(long, value_name = "N", value_parser = parse_run)]
    run: Option<RunChoice>,

    /// Leave out what ended before this time since the trace began, such as 1.5s or 200ms
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    from: Option<Duration>,

    /// Leave out what began after this time
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    to: Option<Duration>,

    /// Leave out what ended before the last TIME of the trace, such as 10s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, conflicts_with_all = ["from", "to"])]
    last: Option<Duration>,

    /// Only this domain; "default" is the unnamed one. May be repeated
    #[arg(long = "domain", value_name = "NAME")]
    domains: Vec<String>,

    /// Only these ranks, such as 0,4-7; "mine" is the rank that a launcher gave this command
    #[arg(long = "rank", value_name = "RANKS", value_delimiter = ',', value_parser = parse_ranks)]
    ranks: Vec<RangeInclusive<u32>>,
}

fn parse_run(text: &str) -> Result<RunChoice> {
    if text == "all" {
        return Ok(RunChoice::All);
    }
    let number = text.parse().ok().filter(|&number| number > 0);
    Ok(RunChoice::Number(number.context("it must be a number from 1, or \"all\"")?))
}

fn parse_ranks(text: &str) -> Result<RangeInclusive<u32>> {
    if text == "mine" {
        let rank = nvtxide_reader::own_rank();
        let rank = rank.context("this command was not started by MPI, Slurm or torchrun")?;
        return Ok(rank..=rank);
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) = (first.parse()?, last.parse()?);
    ensure!(first <= last, "the lower rank comes first");
    ensure!(last - first < MOST_RANKS, "a span holds at most {MOST_RANKS} ranks");
    Ok(first..=last)
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Stops at the first event.
struct AnyEvent;

impl Visitor for AnyEvent {
    type Error = ();
    const PAYLOADS: bool = false;

    fn begin(&mut self, _: &Event<'_>) -> Result<(), ()> {
        Err(())
    }

    fn event(&mut self, _: &Event<'_>) -> Result<(), ()> {
        Err(())
    }
}

impl Selection {
    pub fn has_window(&self) -> bool {
        self.from.is_some() || self.to.is_some() || self.last.is_some()
    }

    pub fn last_ns(&self) -> Option<u64> {
        self.last.map(nanoseconds)
    }

    pub fn filter(&self) -> Result<Filter> {
        ensure!(self.to.is_none() || self.from <= self.to, "--from is later than --to");
        Ok(Filter {
            run: self.run.unwrap_or_default(),
            from_ns: self.from.map(nanoseconds),
            to_ns: self.to.map(nanoseconds),
            domains: self.domains.clone(),
            ranks: self.ranks.iter().cloned().flatten().collect(),
        })
    }

    /// One folder twice stands for its last two runs. Where that leaves only one, it comes second.
    pub fn open_pair(&self, before: &Path, after: &Path) -> Result<(Option<Trace>, Trace)> {
        if before.canonicalize().is_ok_and(|path| after.canonicalize().ok() == Some(path)) {
            let latest = self.open_run(after, self.run.or(Some(RunChoice::Latest)))?;
            let count = latest.run_count();
            if count == 1 || self.run.is_some() {
                return Ok((None, latest));
            }
            let previous = count - 1;
            notes::warn(format_args!(
                "comparing runs {previous} and {count} of {}",
                after.display()
            ));
            return Ok((Some(self.open_run(before, Some(RunChoice::Number(previous)))?), latest));
        }
        Ok((Some(self.open(before)?), self.open(after)?))
    }

    pub fn open(&self, path: &Path) -> Result<Trace> {
        self.open_run(path, self.run)
    }

    fn open_run(&self, path: &Path, run: Option<RunChoice>) -> Result<Trace> {
        let filter = Filter { run: run.unwrap_or_default(), ..self.filter()? };
        let mut trace = Trace::open(path, &filter).map_err(|error| {
            let kind = other_files::kind_of(path).filter(|_| matches!(error, Error::NoTrace(_)));
            kind.map_or(error.into(), |kind| anyhow!(other_files::advice(path, kind)))
        })?;
        if run.is_none() && trace.run_count() > 1 {
            notes::warn(format_args!(
                "{} holds {} runs, and this is the latest; pass --run N for another, or --run all",
                path.display(),
                trace.run_count()
            ));
        }
        mention_subfolders(path);
        let has_ranks = self.ranks.is_empty() || !trace.processes().is_empty();
        ensure!(has_ranks, "{} holds no process of the chosen ranks", path.display());

        let ids = (0..trace.domain_count() as u32).map(DomainId);
        let known = Vec::from_iter(ids.map(|id| trace.domain_name(id).unwrap_or("default")));
        for missing in self.domains.iter().filter(|name| !known.contains(&name.as_str())) {
            let known = crate::text::shortened(&known.join(", ")).into_owned();
            notes::warn(format_args!(
                "{} has no domain \"{missing}\"; it has {known}",
                path.display()
            ));
        }
        if let Some(last_ns) = self.last_ns() {
            trace = trace.window(present_ns(&trace).saturating_sub(last_ns), u64::MAX);
        }
        if self.has_window() && trace.read(&mut AnyEvent).is_ok() {
            let (path, end) = (path.display(), Time(trace.end_ns() as f64));
            notes::warn(format_args!(
                "{path} has no event in this window; its last call is at {end}"
            ));
        }
        Ok(trace)
    }
}

/// With format 1, each further run went into `run-2`, `run-3` and so on.
fn mention_subfolders(folder: &Path) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let number_of =
        |entry: DirEntry| entry.file_name().to_str()?.strip_prefix("run-")?.parse().ok();
    let subfolder = |number: u32| folder.join(format!("run-{number}"));
    let has_trace =
        |number: &u32| process_files(&subfolder(*number)).is_ok_and(|it| !it.is_empty());
    let numbers = BTreeSet::from_iter(entries.filter_map(number_of).filter(has_trace));
    let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else { return };
    let mut line = format!("further runs are in {}", subfolder(first).display());
    if last != first {
        line += &format!(" to {}", subfolder(last).display());
    }
    notes::warn(format_args!("{line}; name such a folder to read it"));
}
