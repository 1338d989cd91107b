//! The time of a call's descendants, against that in a typical call.

use crate::Durations;
use foldhash::HashMap;
use nvtxide_reader::DomainId;
use std::cmp::Reverse;
use std::sync::Arc;

/// A descendant is worth naming if it has one part in so many of a call's excess.
const LEAST_PART: u64 = 8;

/// The time by which a descendant exceeds its usual time in a call.
#[derive(Clone, Debug)]
pub struct Excess {
    /// From the call's child down to the descendant. Empty for what no descendant explains.
    pub path: Vec<(DomainId, Arc<str>)>,
    pub ns: u64,
}

pub type PathId = u32;
/// The call itself.
pub const ROOT: PathId = PathId::MAX;

/// The time of each descendant in one call.
#[derive(Clone, Debug, Default)]
pub struct Breakdown(HashMap<PathId, u64>);

impl Breakdown {
    #[inline(always)]
    pub fn add(&mut self, path: PathId, ns: u64) {
        match self.0.get_mut(&path) {
            Some(total_ns) => *total_ns = total_ns.saturating_add(ns),
            None => drop(self.0.insert(path, ns)),
        }
    }

    pub fn translate(&mut self, ids: &[PathId]) {
        self.0 = self.0.iter().map(|(&path, &ns)| (ids[path as usize], ns)).collect();
    }
}

struct Path {
    parent: PathId,
    domain: DomainId,
    name: Arc<str>,
    /// Its time in each call that has it.
    times: Durations,
}

impl Path {
    /// The median over all `calls`, of which those without this path count as 0.
    fn typical_ns(&self, calls: u64) -> u64 {
        let absent = calls.saturating_sub(self.times.count());
        let nth = |index: u64| index.checked_sub(absent).map_or(0, |index| self.times.nth(index));
        nth(calls.saturating_sub(1) / 2).midpoint(nth(calls / 2))
    }
}

/// The paths that lead from a call to its descendants. A parent comes before its children.
#[derive(Default)]
pub struct Paths {
    paths: Vec<Path>,
    ids: HashMap<(PathId, DomainId, Arc<str>), PathId>,
}

impl Paths {
    pub fn child(&mut self, parent: PathId, domain: DomainId, name: &Arc<str>) -> PathId {
        *self.ids.entry((parent, domain, name.clone())).or_insert_with(|| {
            self.paths.push(Path {
                parent,
                domain,
                name: name.clone(),
                times: Durations::default(),
            });
            self.paths.len() as PathId - 1
        })
    }

    pub fn learn(&mut self, call: &Breakdown) {
        for (&path, &ns) in &call.0 {
            self.paths[path as usize].times.add(ns);
        }
    }

    /// Returns the new id of each path of `other`.
    pub fn merge(&mut self, other: Self) -> Vec<PathId> {
        let mut ids = Vec::<PathId>::new();
        for path in other.paths {
            let parent = ids.get(path.parent as usize).copied().unwrap_or(ROOT);
            let id = self.child(parent, path.domain, &path.name);
            self.paths[id as usize].times.merge(&path.times);
            ids.push(id);
        }
        ids
    }

    /// The cause of a call's `excess_ns`, and where the excess was spent. `calls` is their number.
    pub fn explain(
        &self,
        call: &Breakdown,
        excess_ns: u64,
        calls: u64,
    ) -> (Option<Excess>, Vec<Excess>) {
        if excess_ns == 0 {
            return (None, Vec::new());
        }
        let mut children = HashMap::<PathId, Vec<(u64, PathId)>>::default();
        for (&id, &ns) in &call.0 {
            let path = &self.paths[id as usize];
            let ns = ns.saturating_sub(path.typical_ns(calls));
            children.entry(path.parent).or_default().push((ns, id));
        }
        let children_of = |id: PathId| children.get(&id).into_iter().flatten().copied();
        let own_ns =
            children_of(ROOT).fold(excess_ns, |rest_ns, (ns, _)| rest_ns.saturating_sub(ns));

        // The child with the most excess, and then on down for as long as one has most of it.
        let mut cause = None;
        let (mut parent, mut least_ns) = (ROOT, own_ns);
        while let Some((ns, id)) = children_of(parent).max().filter(|&(ns, _)| ns > least_ns) {
            cause = Some((id, ns));
            (parent, least_ns) = (id, excess_ns / 2);
        }

        // A path's excess is listed less what its descendants in the list already explain.
        let mut spent = Vec::new();
        let mut pending = vec![(ROOT, excess_ns)];
        while let Some((id, mut rest_ns)) = pending.pop() {
            for (ns, child) in children_of(id).filter(|&(ns, _)| ns > excess_ns / LEAST_PART) {
                rest_ns = rest_ns.saturating_sub(ns);
                pending.push((child, ns));
            }
            if rest_ns > excess_ns / LEAST_PART {
                spent.push((id, rest_ns));
            }
        }
        spent.sort_unstable_by_key(|&(id, ns)| (Reverse(ns), id));
        let excess = |(id, ns): (PathId, u64)| Excess { path: self.names(id), ns };
        (cause.map(excess), spent.into_iter().map(excess).collect())
    }

    fn names(&self, mut id: PathId) -> Vec<(DomainId, Arc<str>)> {
        let mut names = Vec::new();
        while let Some(path) = self.paths.get(id as usize) {
            names.push((path.domain, path.name.clone()));
            id = path.parent;
        }
        names.reverse();
        names
    }
}
