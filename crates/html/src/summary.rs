//! The summary's tables, with the figures of `nvtxide stats`.

use crate::timeline::Timeline;
use crate::{outline, text};
use nvtxide_reader::{DomainId, Trace};
use nvtxide_stats::{Grouping, Groups, Instants, Query, Row, Split, Stats};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::HashMap;

/// Of a table.
const MOST_ROWS: usize = 5000;
const MOST_COLORS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Table {
    Names,
    Tree,
    Ranks,
}

/// With `groups` from another reading, the rows are those of that reading.
pub fn stats(trace: &Trace, table: Table, grouping: &Grouping, groups: Option<Groups>) -> Stats {
    let query = Query {
        grouping: grouping.clone(),
        groups,
        tree: table == Table::Tree,
        split: if table == Table::Ranks { Split::Rank } else { Split::None },
        is_bounded: true,
        ..Query::default()
    };
    Stats::of(trace, &query, &|_| {})
}

/// The rows that the page is given: those with the greatest totals, and in a tree their ancestors.
pub fn listed(stats: &Stats) -> Vec<&Row> {
    let rows = &stats.rows;
    // A row counts for as much as the greatest of its descendants, which follow it.
    let mut weights = vec![0; rows.len()];
    let mut greatest_by_depth = Vec::new();
    for (weight, row) in weights.iter_mut().zip(rows).rev() {
        let depth = row.depth as usize;
        greatest_by_depth.resize(depth + 2, 0);
        *weight = row.total_ns.max(std::mem::take(&mut greatest_by_depth[depth + 1]));
        greatest_by_depth[depth] = greatest_by_depth[depth].max(*weight);
    }
    let mut positions = Vec::from_iter(0..rows.len());
    positions.sort_by_key(|&at| Reverse(weights[at]));
    positions.truncate(MOST_ROWS);
    positions.sort_unstable();
    positions.into_iter().map(|at| &rows[at]).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    rows: Vec<RowData>,
    /// How many rows with the least total time are left out.
    omitted: usize,
    has_too_many_names: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct RowData {
    name: String,
    domain: Option<String>,
    rank: Option<u32>,
    depth: u32,
    is_grouped: bool,
    is_mark: bool,
    /// Count, total, self, mean, median, p99, minimum and maximum. Marks have only the count.
    figures: Vec<u64>,
    colors: Vec<Option<u32>>,
    /// The track and the start of the call that gave the maximum.
    longest: Option<(String, u64)>,
}

impl Summary {
    pub fn new(trace: &Trace, stats: &Stats, table: Table, timeline: &Timeline) -> Self {
        let mut colors = HashMap::<_, Vec<Option<u32>>>::new();
        for (domain, name, color) in &timeline.colors {
            let known =
                colors.entry((*domain, text::shortened(&stats.groups.of(name)))).or_default();
            if known.len() < MOST_COLORS && !known.contains(color) {
                known.push(*color);
            }
        }
        let named = |name: &str, domain: DomainId, rank| {
            let name = text::shortened(name);
            RowData {
                colors: colors.get(&(domain, name.clone())).cloned().unwrap_or_default(),
                name,
                domain: trace.domain_name(domain).map(text::shortened),
                rank,
                ..RowData::default()
            }
        };
        let of_ranges = |row: &Row| {
            let Row { durations: ns, total_ns, self_ns, .. } = row;
            let sums = [ns.count(), *total_ns, *self_ns, ns.mean().round() as u64];
            let longest = |(thread, start_ns)| (outline::track_id(thread, row.domain), start_ns);
            RowData {
                depth: row.depth,
                is_grouped: row.is_grouped,
                figures: [sums, [ns.median(), ns.p99(), ns.min(), ns.max()]].concat(),
                longest: row.longest.map(longest),
                ..named(&row.name, row.domain, row.rank)
            }
        };
        let of_marks = |marks: &Instants| RowData {
            is_mark: true,
            figures: vec![marks.count],
            ..named(&marks.name, marks.domain, marks.rank)
        };
        let marks = if table == Table::Tree { &[] } else { &stats.marks[..] };
        let mut rows = Vec::from_iter(listed(stats).into_iter().map(of_ranges));
        rows.extend(marks.iter().take(MOST_ROWS).map(of_marks));
        let omitted = stats.rows.len() + marks.len() - rows.len();
        Self { rows, omitted, has_too_many_names: stats.has_too_many_names }
    }
}
