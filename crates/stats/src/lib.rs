//! Per-range statistics of a trace: flat, as a call tree or by rank. Start at [`Stats::of`].
//! [`Comparison`] compares two runs, and [`Slowest`] explains single calls.
//!
//! A range that was never closed, or was cut, has no true duration. It is counted apart.
#![forbid(unsafe_code)]

mod arrange;
mod batches;
mod collect;
mod diff;
mod durations;
mod grouping;
mod instants;
mod learning;
mod nesting;
mod recent;
mod rows;
mod series;
mod slowest;
mod stacks;
mod stragglers;

pub use diff::{Calls, Comparison, Difference, Estimate, Measure, Verdict};
pub use durations::Durations;
pub use grouping::{Grouping, Groups};
pub use instants::{Instants, Values};
pub use recent::{Recent, is_running, present_ns};
pub use rows::Row;
pub use slowest::{Excess, SlowCall, Slowest};
pub use stacks::{Level, Life, Stack, lives, stacks};
pub use stragglers::Straggler;

use collect::Pass;
use nvtxide_reader::{DomainId, Findings, Thread, Trace};
use std::sync::Arc;

pub const MOST_NAMES: u32 = 1 << 17;

/// More open ranges than this suggest a missing pop, which is worth a second reading for a tree.
const MANY_INCOMPLETE: usize = 100;

/// Is told of bytes read. Each reading of a trace adds up to [`Trace::size`], and there may be several.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// The default is one row per domain and group of names, with the greatest total first.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub grouping: Grouping,
    /// Takes the place of `grouping`, so that a part of a trace gets the rows of the whole.
    pub groups: Option<Groups>,
    /// One row per call path, each followed by its children.
    pub tree: bool,
    pub split: Split,
    /// Keeps this many levels of nesting.
    pub depth: Option<u32>,
    /// Leaves out so many calls of each row on each thread.
    pub skip: u64,
    /// Keeps the rows whose name contains one of these, and in a tree their ancestors. Empty keeps all.
    pub names: Vec<String>,
    pub order: Order,
    /// Keeps the first rows in that order, and in a tree their ancestors.
    pub top: Option<usize>,
    /// Bounds the memory: only the first so many groups get rows.
    pub most_groups: Option<u32>,
}

/// What gets rows of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Split {
    #[default]
    None,
    Rank,
    Process,
    Thread,
}

/// Greatest first, but for names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Total,
    SelfTime,
    Count,
    Mean,
    Max,
    Name,
}

#[derive(Clone, Debug)]
pub struct Stats {
    /// Only a tree has rows with no duration: those of unclosed and cut ranges.
    pub rows: Vec<Row>,
    /// The most frequent first.
    pub marks: Vec<Instants>,
    pub counters: Vec<Instants>,
    /// Gives the row of any name in the trace.
    pub groups: Groups,
    pub has_too_many_names: bool,
    pub totals: Totals,
    /// By thread, and then outermost first.
    pub unclosed: Vec<Unclosed>,
    /// When the query is split by rank: among the names that it keeps, the costliest first.
    pub stragglers: Vec<Straggler>,
    pub findings: Findings,
}

/// Counts of everything read, whichever rows the query keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Unclosed and cut ones included.
    pub ranges: u64,
    /// By a gap in the recording.
    pub cut: u64,
    /// Deferred ranges that end before they start.
    pub backwards: u64,
    pub marks: u64,
    pub counter_samples: u64,
}

/// The ranges of one group that a thread left open.
#[derive(Clone, Debug)]
pub struct Unclosed {
    pub thread: Thread,
    pub domain: DomainId,
    pub name: Arc<str>,
    pub count: u64,
    pub first_ns: u64,
}

impl Stats {
    /// Reads the trace on all cores.
    pub fn of(trace: &Trace, query: &Query, progress: Progress<'_>) -> Self {
        let (mut found, groups) = learning::collect(trace, query, progress);
        let pass = Pass::new(trace, query, &groups, progress);
        // Where the recording stopped early, the ranges that lack a pop are cut rather than unclosed.
        let is_repeated = found.unclosed.iter().any(|open| open.count > 1);
        if query.tree && (is_repeated || found.incomplete.len() > MANY_INCOMPLETE) {
            let leaked = std::mem::take(&mut found.incomplete);
            drop(found);
            found = Pass { leaked: Some(&leaked), ..pass }.run();
        }
        let stragglers = match query.split {
            Split::Rank => stragglers::find(pass, &found.rows),
            _ => Vec::new(),
        };
        let arrange = if query.tree { arrange::as_tree } else { arrange::flat };
        Self {
            rows: arrange(found.rows, trace, query),
            marks: instants::arrange(found.marks, trace, query),
            counters: instants::arrange(found.counters, trace, query),
            groups,
            has_too_many_names: found.has_too_many_names,
            totals: found.totals,
            unclosed: found.unclosed,
            stragglers,
            findings: found.findings,
        }
    }
}
