//! Per-range statistics of a trace: flat, as a call tree or by rank. Start at [`Stats::of`].
//!
//! A range that was never closed, or was cut, has no true duration. It is counted apart.
#![forbid(unsafe_code)]

mod arrange;
mod change;
mod collect;
mod differences;
mod durations;
mod rows;
mod stalls;
mod stragglers;

pub use change::{Change, Measure};
pub use differences::{Difference, Verdict, differences};
pub use durations::Durations;
pub use rows::Row;
pub use stragglers::Straggler;

use nvtxide_reader::{DomainId, Findings, Thread, Trace};
use std::sync::Arc;

pub const MOST_NAMES: u32 = 1 << 20;

/// The default is one row per domain and name, with the greatest total first.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// One row per call path, each followed by its children.
    pub tree: bool,
    /// Separate rows for each rank.
    pub by_rank: bool,
    /// Keeps the names that contain one of these, and in a tree their ancestors. Empty keeps all.
    pub names: Vec<String>,
    pub order: Order,
    /// Keeps the first rows in that order, and in a tree their ancestors.
    pub top: Option<usize>,
    /// Bounds the memory: only the first [`MOST_NAMES`] distinct names get rows.
    pub is_bounded: bool,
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
    pub has_too_many_names: bool,
    pub totals: Totals,
    /// By thread, and then outermost first.
    pub unclosed: Vec<Unclosed>,
    /// When the query is by rank: among the names that it keeps, the greatest excess first.
    pub stragglers: Vec<Straggler>,
    pub findings: Findings,
}

/// Counts of everything read, whichever rows the query keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Unclosed and cut ones included.
    pub ranges: u64,
    pub cut: u64,
    pub marks: u64,
    pub counter_samples: u64,
}

/// The ranges of one name that a thread left open.
#[derive(Clone, Debug)]
pub struct Unclosed {
    pub thread: Thread,
    pub domain: DomainId,
    pub name: Arc<str>,
    pub count: u64,
    pub first_ns: u64,
}

impl Stats {
    /// Reads the trace on all cores. `progress` is told of bytes read, out of [`Trace::size`].
    pub fn of(trace: &Trace, query: &Query, progress: &(dyn Fn(u64) + Sync)) -> Self {
        let mut stats = if query.tree {
            collect::collect::<true>(trace, query, progress)
        } else {
            collect::collect::<false>(trace, query, progress)
        };
        stats.stragglers =
            stragglers::stragglers(stats.rows.iter().filter(|row| query.wants(&row.name)));
        let arrange = if query.tree { arrange::as_tree } else { arrange::flat };
        stats.rows = arrange(stats.rows, trace, query);
        stats
    }
}
