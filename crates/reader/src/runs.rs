//! Telling apart the runs in a folder, from what each process knew of its own.
//!
//! One run is:
//! - all that one `nvtxide record` started, or that descends from one rank;
//! - the distinct ranks of one job, where a rank that comes again begins the next;
//! - a process with neither, all that descends from its oldest ancestor, and others like it whose
//!   lives overlap.

use nvtxide_format::file::Origin;
use nvtxide_setup::launcher::{NO_LAUNCHER, NodeRank};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// What the grouping knows of a process.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    pub origin: Origin,
    /// The latest one.
    pub rank: Option<u32>,
    pub is_forked: bool,
    /// By the wall clock. Needed only where [`is_unattached`] holds.
    pub life: Range<i64>,
}

/// Started by neither `nvtxide record` nor a launcher.
pub(crate) fn is_unattached(origin: &Origin) -> bool {
    !origin.has(Origin::RECORD) && origin.job == 0
}

/// The runs, oldest first, as indexes of `members`.
pub(crate) fn group(members: &[Member]) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets::new(members.len());
    join_relatives(members, &mut sets);
    join_overlapping(members, &mut sets);
    for nodes in nodes_by_job(members).into_values() {
        join_launches(nodes, &mut sets);
    }

    let mut runs = Vec::from_iter(by_key(0..members.len(), |index| sets.find(index)).into_values());
    // Hosts' clocks differ, and the lowest rank is the likeliest to be on the same host each time.
    runs.sort_by_cached_key(|run| {
        let origins = run.iter().map(|&index| &members[index].origin);
        origins.map(|it| (it.rank, it.start_unix_ns)).min().map(|(_, start)| start)
    });
    let mut joined: Vec<Vec<usize>> = Vec::new();
    for run in runs {
        let appends = run.iter().any(|&index| members[index].origin.has(Origin::APPEND));
        match joined.last_mut() {
            Some(latest) if appends => latest.extend(run),
            _ => joined.push(run),
        }
    }
    joined
}

fn join_relatives(members: &[Member], sets: &mut DisjointSets) {
    for same in by_key(0..members.len(), |index| members[index].origin.leader).values() {
        sets.join_all(same);
    }
    // A script that only launches jobs, one after the other, does not make them one run.
    for family in by_key(0..members.len(), |index| members[index].origin.family).values() {
        if family.iter().any(|&index| members[index].origin.job == 0) {
            sets.join_all(family);
        }
    }
}

fn join_overlapping(members: &[Member], sets: &mut DisjointSets) {
    // Forks with no parent here are of a program whose folder was replaced.
    let with_parents = members.iter().filter(|it| !it.is_forked).map(|it| it.origin.family);
    let with_parents = BTreeSet::from_iter(with_parents);
    let mut unattached = Vec::from_iter(members.iter().enumerate().filter(|(_, member)| {
        is_unattached(&member.origin) && with_parents.contains(&member.origin.family)
    }));
    unattached.sort_by_key(|(_, member)| member.life.start);
    let (mut longest, mut end) = (0, i64::MIN);
    for (index, member) in unattached {
        if member.life.start < end {
            sets.join(longest, index);
        }
        if member.life.end > end {
            (longest, end) = (index, member.life.end);
        }
    }
}

/// Ranks of a job that are known to be of one launch.
struct Node {
    members: Vec<usize>,
    ranks: BTreeSet<u32>,
    start_unix_ns: i64,
    is_restart: bool,
}

fn nodes_by_job(members: &[Member]) -> BTreeMap<u64, Vec<Node>> {
    let job_and_rank = |index: usize| match &members[index] {
        Member { origin, .. } if origin.job != 0 => Some((origin.job, origin.rank)),
        Member { rank, .. } => Some((NO_LAUNCHER, (*rank)?)),
    };
    let ranked = (0..members.len()).filter_map(|index| Some((index, job_and_rank(index)?)));
    let origin = |index: usize| &members[index].origin;

    let mut jobs = BTreeMap::<u64, Vec<Node>>::new();
    for ((job, _), on_host) in by_key(ranked, |(index, (job, _))| (job, origin(index).control)) {
        // One process launched them all: at once, unless a rank comes twice.
        let ranks = BTreeSet::from_iter(on_host.iter().map(|&(_, (_, rank))| rank));
        let led = on_host.iter().map(|&(index, (_, rank))| (origin(index).leader, rank));
        let is_one_launch = BTreeSet::from_iter(led).len() == ranks.len();
        let node_of = |(index, _)| if is_one_launch { 0 } else { origin(index).leader };
        for node in by_key(on_host, node_of).into_values() {
            let origins = node.iter().map(|&(index, _)| origin(index));
            jobs.entry(job).or_default().push(Node {
                members: node.iter().map(|&(index, _)| index).collect(),
                ranks: node.iter().map(|&(_, (_, rank))| rank).collect(),
                start_unix_ns: origins.clone().map(|it| it.start_unix_ns).min().unwrap_or(0),
                is_restart: origins.clone().all(|it| it.has(Origin::RESTART)),
            });
        }
    }
    jobs
}

/// The nth start of each rank is of the nth launch, whatever the delays and clocks. Only a rank that
/// has missed a launch is placed by time.
fn join_launches(mut nodes: Vec<Node>, sets: &mut DisjointSets) {
    nodes.sort_by_key(|node| node.start_unix_ns);
    let mut by_rank = BTreeMap::<Option<u32>, Vec<Node>>::new();
    let mut latest_of_rank = BTreeMap::new();
    for node in nodes {
        sets.join_all(&node.members);
        let earlier = node.ranks.iter().find_map(|rank| latest_of_rank.get(rank).copied());
        latest_of_rank.extend(node.ranks.iter().map(|&rank| (rank, node.members[0])));
        match earlier {
            Some(earlier) if node.is_restart => sets.join(earlier, node.members[0]),
            _ => by_rank.entry(node.ranks.first().copied()).or_default().push(node),
        }
    }
    let mut sequences = Vec::from_iter(by_rank.into_values());
    sequences.sort_by_key(|starts| std::cmp::Reverse(starts.len()));
    let mut sequences = sequences.into_iter();
    let Some(mut launches) = sequences.next() else { return };
    for starts in sequences {
        let mut first_free = 0;
        for (number, node) in starts.iter().enumerate() {
            // Each later start needs a launch too.
            let possible = first_free..=launches.len() - (starts.len() - number);
            let distance = |&it: &usize| launches[it].start_unix_ns.abs_diff(node.start_unix_ns);
            let fitting = possible.filter(|&it| launches[it].ranks.is_disjoint(&node.ranks));
            if let Some(nearest) = fitting.min_by_key(distance) {
                sets.join(launches[nearest].members[0], node.members[0]);
                launches[nearest].ranks.extend(&node.ranks);
                first_free = nearest + 1;
            }
        }
    }
}

/// The ranks of a run's members, with those that count within a node made to count in the job.
pub(crate) fn global_ranks(members: &[Member], run: &[usize]) -> Vec<Option<u32>> {
    let ranks = Vec::from_iter(run.iter().map(|&index| members[index].rank.map(NodeRank::decode)));
    let nodes = ranks.iter().flatten().map(|it| it.node + 1).max().unwrap_or(1);
    let seen = ranks.iter().flatten().map(|it| it.local + 1).max().unwrap_or(1);
    let size = run.iter().map(|&index| members[index].origin.size).max().unwrap_or(0);
    let per_node = if size % nodes == 0 { seen.max(size / nodes) } else { seen };
    let global = |it: NodeRank| it.node.saturating_mul(per_node).saturating_add(it.local);
    ranks.into_iter().map(|rank| rank.map(global)).collect()
}

fn by_key<T: Copy, K: Ord>(
    items: impl IntoIterator<Item = T>,
    mut key_of: impl FnMut(T) -> K,
) -> BTreeMap<K, Vec<T>> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key_of(item)).or_default().push(item);
    }
    groups
}

/// Each number has a parent, and those with the same root are one set.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    fn find(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find(first), self.find(second));
        self.0[first.max(second)] = first.min(second);
    }

    fn join_all(&mut self, indexes: &[usize]) {
        indexes.windows(2).for_each(|pair| self.join(pair[0], pair[1]));
    }
}

#[cfg(test)]
mod tests;
