//! Choosing and ordering rows.

use crate::rows::{NO_ROW, RowId};
use crate::{Order, Query, Row};
use nvtxide_reader::Trace;
use std::cmp::Ordering;

impl Query {
    /// A name may also be given after its domain, as a table shows it.
    pub fn wants(&self, domain: Option<&str>, name: &str) -> bool {
        let fits = |part: &String| {
            let bare = domain.and_then(|domain| part.strip_prefix(domain)?.strip_prefix(':'));
            name.contains(part.as_str()) || bare.is_some_and(|bare| name.starts_with(bare))
        };
        self.names.is_empty() || self.names.iter().any(fits)
    }

    /// Ties go by text, since ids vary from one reading to the next.
    fn compare(&self, trace: &Trace, left: &Row, right: &Row) -> Ordering {
        let size = |row: &Row| match self.order {
            Order::Total => row.total_ns,
            Order::SelfTime => row.self_ns,
            Order::Count => row.durations.count(),
            Order::Mean => row.durations.mean().to_bits(),
            Order::Max => row.durations.max(),
            Order::Name => 0,
        };
        (size(right).cmp(&size(left)))
            .then_with(|| left.name.cmp(&right.name))
            .then_with(|| trace.domain_name(left.domain).cmp(&trace.domain_name(right.domain)))
            .then(left.key.owner.cmp(&right.key.owner))
    }

    fn keep_top<T>(&self, items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
        if let Some(top) = self.top.filter(|&top| top < items.len()) {
            items.select_nth_unstable_by(top, compare);
            items.truncate(top);
        }
    }
}

pub fn flat(mut rows: Vec<Row>, trace: &Trace, query: &Query) -> Vec<Row> {
    let compare = |left: &Row, right: &Row| query.compare(trace, left, right);
    rows.retain(|row| {
        row.durations.count() > 0 && query.wants(trace.domain_name(row.domain), &row.name)
    });
    query.keep_top(&mut rows, compare);
    rows.sort_unstable_by(compare);
    rows
}

/// Uses no recursion: a program may nest a million deep.
pub fn as_tree(mut rows: Vec<Row>, trace: &Trace, query: &Query) -> Vec<Row> {
    relate_to_parents(&mut rows);
    let is_wanted = |row: &Row| {
        (row.durations.count() > 0 || row.has_incomplete)
            && query.depth.is_none_or(|depth| row.depth < depth)
            && query.wants(trace.domain_name(row.domain), &row.name)
    };
    let row = |id: RowId| &rows[id as usize];
    let mut wanted = Vec::from_iter((0..rows.len() as RowId).filter(|&id| is_wanted(row(id))));
    query.keep_top(&mut wanted, |&left, &right| query.compare(trace, row(left), row(right)));

    // The wanted rows and all their ancestors, with the children of each parent side by side.
    let mut shown = Vec::new();
    let mut is_shown = vec![false; rows.len()];
    while let Some(id) = wanted.pop() {
        if id != NO_ROW && !std::mem::replace(&mut is_shown[id as usize], true) {
            shown.push((row(id).key.parent, id));
            wanted.push(row(id).key.parent);
        }
    }
    shown.sort_unstable_by(|&(left_parent, left), &(right_parent, right)| {
        (left_parent, row(left).key.owner)
            .cmp(&(right_parent, row(right).key.owner))
            .then_with(|| query.compare(trace, row(left), row(right)))
    });

    let children_last_first = |parent: RowId| {
        let children = shown.partition_point(|edge| edge.0 < parent)
            ..shown.partition_point(|edge| edge.0 <= parent);
        shown[children].iter().rev().map(|edge| edge.1)
    };
    let mut unplaced = Vec::from_iter(rows.into_iter().map(Some));
    let mut pending = Vec::from_iter(children_last_first(NO_ROW));
    let mut tree = Vec::with_capacity(shown.len());
    while let Some(id) = pending.pop() {
        tree.extend(unplaced[id as usize].take());
        pending.extend(children_last_first(id));
    }
    tree
}

fn relate_to_parents(rows: &mut [Row]) {
    for at in 0..rows.len() {
        let Some(parent) = rows.get(rows[at].key.parent as usize) else { continue };
        // A call of the parent that never closed has children, but is in no total.
        let is_known = !parent.has_incomplete && parent.total_ns > 0;
        let percent = 100.0 * rows[at].in_parent_ns as f64 / parent.total_ns as f64;
        rows[at].depth = parent.depth + 1;
        rows[at].percent_of_parent = is_known.then_some(percent as f32);
    }
}
