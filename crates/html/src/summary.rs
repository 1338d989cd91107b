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
/// They take about 500 MB.
const MOST_GROUPS: u32 = 1 << 21;
const MOST_COLORS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Table {
    Names,
    Tree,
    Ranks,
}

/// Those of a table's rows that the page is given.
pub struct Figures {
    pub stats: Stats,
    /// How many rows with the least total time are left out.
    omitted: usize,
}

/// With `groups` from another reading, the rows are those of that reading.
pub fn figures(
    trace: &Trace,
    table: Table,
    grouping: &Grouping,
    groups: Option<Groups>,
) -> Figures {
    let query = Query {
        grouping: grouping.clone(),
        groups,
        tree: table == Table::Tree,
        split: if table == Table::Ranks { Split::Rank } else { Split::None },
        most_groups: Some(MOST_GROUPS),
        ..Query::default()
    };
    let mut stats = Stats::of(trace, &query, &|_| {});
    if table == Table::Tree {
        stats.marks.clear();
    }
    let count = stats.rows.len() + stats.marks.len();
    stats.rows = greatest(&stats.rows);
    stats.marks.truncate(MOST_ROWS);
    stats.marks.shrink_to_fit();
    Figures { omitted: count - stats.rows.len() - stats.marks.len(), stats }
}

/// Those with the greatest totals, and in a tree their ancestors.
fn greatest(rows: &[Row]) -> Vec<Row> {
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
    positions.into_iter().map(|at| rows[at].clone()).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    rows: Vec<RowData>,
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
    pub fn new(trace: &Trace, figures: &Figures, timeline: &Timeline) -> Self {
        let &Figures { ref stats, omitted } = figures;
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
        let rows =
            stats.rows.iter().map(of_ranges).chain(stats.marks.iter().map(of_marks)).collect();
        Self { rows, omitted, has_too_many_names: stats.has_too_many_names }
    }
}
