//! Choosing and ordering rows.

use crate::rows::{Key, Rows};
use crate::{Order, Query, Row};
use nvtxide_reader::{PathId, Trace};
use std::cmp::Ordering;

impl Query {
    pub fn wants(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|part| name.contains(part.as_str()))
    }

    /// Ties go by text, since ids vary from one reading to the next.
    fn compare(&self, trace: &Trace, left: &Row, right: &Row) -> Ordering {
        let size = |row: &Row| match self.order {
            Order::Total => row.durations.total(),
            Order::SelfTime => row.self_ns,
            Order::Count => row.durations.count(),
            Order::Mean => row.durations.mean().to_bits(),
            Order::Max => row.durations.max(),
            Order::Name => 0,
        };
        (size(right).cmp(&size(left)))
            .then_with(|| left.name.cmp(&right.name))
            .then_with(|| trace.domain_name(left.domain).cmp(&trace.domain_name(right.domain)))
            .then(left.rank.cmp(&right.rank))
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
    rows.retain(|row| query.wants(&row.name));
    query.keep_top(&mut rows, compare);
    rows.sort_unstable_by(compare);
    rows
}

/// Uses no recursion: a program may nest a million deep.
pub fn as_tree(rows: Vec<Row>, trace: &Trace, query: &Query) -> Vec<Row> {
    let mut all = Rows::default();
    all.merge(rows);
    let mut wanted: Vec<usize> =
        (0..all.rows.len()).filter(|&at| query.wants(&all.rows[at].name)).collect();
    query.keep_top(&mut wanted, |&left, &right| {
        query.compare(trace, &all.rows[left], &all.rows[right])
    });

    // Pairs of parent and child, for the wanted rows and all their ancestors.
    let mut edges: Vec<(Option<usize>, usize)> = Vec::new();
    let mut is_linked = Vec::new();
    while let Some(at) = wanted.pop() {
        is_linked.resize(all.rows.len(), false);
        if std::mem::replace(&mut is_linked[at], true) {
            continue;
        }
        let key = all.rows[at].key();
        let parent = trace.path(PathId(key.id)).parent.map(|parent| {
            all.position(Key { id: parent.0, ..key }, || trace.name(trace.path(parent).name))
        });
        edges.push((parent, at));
        wanted.extend(parent);
    }
    edges.sort_unstable_by(|left, right| {
        let (left_row, right_row) = (&all.rows[left.1], &all.rows[right.1]);
        (left.0, left_row.rank)
            .cmp(&(right.0, right_row.rank))
            .then_with(|| query.compare(trace, left_row, right_row))
    });

    let children_last_first = |parent: Option<usize>| {
        let children = edges.partition_point(|edge| edge.0 < parent)
            ..edges.partition_point(|edge| edge.0 <= parent);
        edges[children].iter().rev().map(|edge| edge.1)
    };
    let mut unplaced: Vec<Option<Row>> = all.rows.into_iter().map(Some).collect();
    let mut pending: Vec<(usize, u32)> = children_last_first(None).map(|root| (root, 0)).collect();
    let mut tree = Vec::with_capacity(edges.len());
    while let Some((at, depth)) = pending.pop() {
        tree.extend(unplaced[at].take().map(|row| Row { depth, ..row }));
        pending.extend(children_last_first(Some(at)).map(|child| (child, depth + 1)));
    }
    tree
}
