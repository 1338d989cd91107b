//! Rows, and finding an event's row without hashing.

use crate::grouping::GroupId;
use crate::series::Series;
use crate::{Durations, Split};
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Process, Thread, ThreadId};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Row {
    pub name: Arc<str>,
    /// It holds ranges whose true name is another.
    pub is_grouped: bool,
    pub domain: DomainId,
    /// Set when the query is split, for processes that have one.
    pub rank: Option<u32>,
    /// Set when the query is split by process or thread: one thread whose ranges the row holds.
    pub thread: Option<Arc<Thread>>,
    /// The level in a tree, from 0.
    pub depth: u32,
    pub durations: Durations,
    /// The sum of the durations, less those of the calls that were pushed inside another of this row.
    pub total_ns: u64,
    /// The total less the time in ranges pushed directly inside.
    pub self_ns: u64,
    /// The thread and the start of the longest call.
    pub longest: Option<(ThreadId, u64)>,
    /// In a tree, the percentage of its parent's time, if that is known.
    pub percent_of_parent: Option<f32>,
    /// The total within those calls of the parent that were not skipped.
    pub(crate) in_parent_ns: u64,
    /// One of its calls was cut or never closed.
    pub(crate) has_incomplete: bool,
    pub(crate) series: Option<Box<Series>>,
    pub(crate) key: Key,
}

pub(crate) type RowId = u32;
pub(crate) const NO_ROW: RowId = RowId::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub group: GroupId,
    pub domain: DomainId,
    /// In a tree. It comes before its children.
    pub parent: RowId,
    /// See [`Split::owner`].
    pub owner: u64,
}

impl Split {
    /// Tells apart the ranks, processes or threads that get rows of their own, and orders them.
    #[inline(always)]
    pub(crate) fn owner(self, thread: &Thread, process: &Process) -> u64 {
        match self {
            Self::None => 0,
            Self::Rank => process.rank.map_or(0, |rank| u64::from(rank) + 1),
            Self::Process => process.index as u64,
            Self::Thread => thread.id.0,
        }
    }
}

impl Row {
    pub(crate) fn new(
        key: Key,
        name: Arc<str>,
        split: Split,
        thread: &Thread,
        process: &Process,
    ) -> Self {
        let has_thread = matches!(split, Split::Process | Split::Thread);
        Self {
            name,
            is_grouped: false,
            domain: key.domain,
            rank: process.rank.filter(|_| split != Split::None),
            thread: has_thread.then(|| Arc::new(thread.clone())),
            depth: 0,
            durations: Durations::default(),
            total_ns: 0,
            self_ns: 0,
            longest: None,
            percent_of_parent: None,
            in_parent_ns: 0,
            has_incomplete: false,
            series: None,
            key,
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        if other.durations.max() > self.durations.max() || self.longest.is_none() {
            self.longest = other.longest;
        }
        self.durations.merge(&other.durations);
        self.total_ns = self.total_ns.saturating_add(other.total_ns);
        self.self_ns = self.self_ns.saturating_add(other.self_ns);
        self.in_parent_ns = self.in_parent_ns.saturating_add(other.in_parent_ns);
        self.has_incomplete |= other.has_incomplete;
        if let Some(series) = other.series {
            self.series.get_or_insert_default().merge(*series);
        }
    }
}

#[derive(Default)]
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    /// By group, the row last used. A group seldom changes its domain, parent or owner.
    latest: Vec<RowId>,
    /// The rows that another of the same group has pushed out of `latest`.
    displaced: HashMap<Key, RowId>,
}

impl Rows {
    /// The row with this key, if it is the one that its group used last.
    #[inline(always)]
    pub fn latest(&self, key: Key) -> Option<RowId> {
        let &latest = self.latest.get(key.group as usize)?;
        (self.rows.get(latest as usize)?.key == key).then_some(latest)
    }

    /// The row with this key, which `new` makes if there is none.
    #[inline(never)]
    pub fn find(&mut self, key: Key, new: impl FnOnce() -> Row) -> RowId {
        if let Some(row) = self.latest(key) {
            return row;
        }
        let group = key.group as usize;
        if group >= self.latest.len() {
            self.latest.resize(group + 1, NO_ROW);
        }
        let mut known = None;
        if let Some(other) = self.rows.get(self.latest[group] as usize) {
            self.displaced.insert(other.key, self.latest[group]);
            known = self.displaced.get(&key).copied();
        }
        self.latest[group] = known.unwrap_or_else(|| {
            self.rows.push(new());
            self.rows.len() as RowId - 1
        });
        self.latest[group]
    }

    /// `groups` translates the groups of `other`. Returns the new id of each of its rows.
    pub fn merge(&mut self, other: Self, groups: &[GroupId]) -> Vec<RowId> {
        let mut ids = Vec::<RowId>::with_capacity(other.rows.len());
        for mut row in other.rows {
            row.key.group = groups[row.key.group as usize];
            row.key.parent = ids.get(row.key.parent as usize).copied().unwrap_or(NO_ROW);
            let key = row.key;
            let mut unplaced = Some(row);
            let id = self.find(key, || unplaced.take().expect("a row is made once"));
            if let Some(row) = unplaced {
                self.rows[id as usize].merge(row);
            }
            ids.push(id);
        }
        ids
    }
}
