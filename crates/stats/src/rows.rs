//! Rows, and finding an event's row without hashing.

use crate::Durations;
use nvtxide_reader::DomainId;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Row {
    pub name: Arc<str>,
    pub domain: DomainId,
    /// Set when the query is by rank, for processes that have one.
    pub rank: Option<u32>,
    /// The level in a tree, from 0.
    pub depth: u32,
    pub durations: Durations,
    /// The total less the time in ranges pushed directly inside.
    pub self_ns: u64,
    /// Wraps around, which leaves the difference of two such sums true.
    pub(crate) sum_of_ends: u64,
    /// The number of the name or, in a tree, of the path.
    pub(crate) id: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub id: u32,
    pub domain: DomainId,
    pub rank: Option<u32>,
}

impl Row {
    pub(crate) fn key(&self) -> Key {
        Key { id: self.id, domain: self.domain, rank: self.rank }
    }

    pub(crate) fn new(Key { id, domain, rank }: Key, name: Arc<str>) -> Self {
        Self {
            name,
            domain,
            rank,
            depth: 0,
            durations: Durations::default(),
            self_ns: 0,
            sum_of_ends: 0,
            id,
        }
    }
}

#[derive(Default)]
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    /// By id, the row last used. Ids are dense, and one seldom changes its domain or rank.
    latest: Vec<u32>,
    /// The rows that another with the same id has pushed out of `latest`.
    displaced: HashMap<Key, u32>,
}

const NO_ROW: u32 = u32::MAX;

impl Rows {
    /// The position of the row with this key, which is added if it is new.
    #[inline]
    pub fn position(&mut self, key: Key, name: impl FnOnce() -> Arc<str>) -> usize {
        let latest = self.latest.get(key.id as usize).map_or(NO_ROW, |&at| at) as usize;
        match self.rows.get(latest) {
            Some(row) if row.key() == key => latest,
            _ => self.make_latest(key, name),
        }
    }

    #[inline(never)]
    fn make_latest(&mut self, key: Key, name: impl FnOnce() -> Arc<str>) -> usize {
        let id = key.id as usize;
        if id >= self.latest.len() {
            self.latest.resize(id + 1, NO_ROW);
        }
        let known = self.rows.get(self.latest[id] as usize).and_then(|other| {
            self.displaced.insert(other.key(), self.latest[id]);
            self.displaced.get(&key).copied()
        });
        self.latest[id] = known.unwrap_or_else(|| {
            self.rows.push(Row::new(key, name()));
            self.rows.len() as u32 - 1
        });
        self.latest[id] as usize
    }

    pub fn merge(&mut self, other: Vec<Row>) {
        for row in other {
            let at = self.position(row.key(), || row.name.clone());
            let sum = &mut self.rows[at];
            sum.self_ns = sum.self_ns.saturating_add(row.self_ns);
            sum.sum_of_ends = sum.sum_of_ends.wrapping_add(row.sum_of_ends);
            match sum.durations.count() {
                0 => sum.durations = row.durations,
                _ => sum.durations.merge(&row.durations),
            }
        }
    }
}
