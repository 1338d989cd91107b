//! One delay makes a rank late in every range around it. This finds the range that it comes from.

use super::Straggler;
use crate::Row;
use foldhash::HashMap;
use nvtxide_reader::DomainId;

/// A delay is explained if the delays in the ranges inside add up to this share of it.
const LEAST_EXPLAINED: f64 = 0.8;

/// One slow rank in one range, or all the ranks that take turns in it.
#[derive(Default)]
struct Finding {
    /// The share of its time that is delay. Both count each level of a recursion, so that cancels.
    late_share: f64,
    delay_ns: f64,
    explained_ns: f64,
    /// The finding around it, and the time that it spends inside that one.
    outer: Option<(usize, u64)>,
}

/// A row of the tree that belongs to a finding.
struct Place {
    finding: usize,
    total_ns: u64,
    /// The nearest place around it.
    outer: Option<usize>,
}

/// Whether any rank is late in several ranges.
pub fn is_possible(stragglers: &[Straggler]) -> bool {
    let mut ranks = foldhash::HashSet::default();
    !stragglers.iter().all(|late| ranks.insert((late.rank, late.domain)))
}

/// Sets `is_explained` and `shows_in`. In `tree`, each rank has its own rows, and parents come first.
pub fn explain(stragglers: &mut [Straggler], tree: &[Row]) {
    // A finding has the position of its first straggler.
    let mut findings = Vec::from_iter(stragglers.iter().map(|_| Finding::default()));
    let mut finding_of = Vec::new();
    for same in stragglers.chunk_by(Straggler::takes_turns_with) {
        let first = finding_of.len();
        let sum = |ns: fn(&Straggler) -> u64| same.iter().map(|late| ns(late) as f64).sum::<f64>();
        findings[first].late_share = sum(|late| late.cost_ns) / sum(|late| late.total_ns);
        finding_of.resize(first + same.len(), first);
    }
    let keys = stragglers.iter().map(|late| (Some(late.rank), late.domain, &*late.name));
    let places = places(tree, &keys.zip(finding_of.iter().copied()).collect());

    for place in &places {
        let inner = &mut findings[place.finding];
        // A range with several callers shares its delay out as it does its time.
        let delay_ns = inner.late_share * place.total_ns as f64;
        inner.delay_ns += delay_ns;
        let Some(outer) = place.outer.map(|outer| places[outer].finding) else { continue };
        if inner.outer.is_none_or(|(_, ns)| place.total_ns > ns) {
            inner.outer = Some((outer, place.total_ns));
        }
        findings[outer].explained_ns += delay_ns;
    }

    let is_explained =
        |&at: &usize| findings[at].explained_ns > LEAST_EXPLAINED * findings[at].delay_ns;
    for (at, finding) in finding_of.iter().enumerate() {
        stragglers[at].is_explained = is_explained(finding);
        if !stragglers[at].is_explained {
            let outer = |&inner: &usize| findings[inner].outer.map(|(outer, _)| outer);
            let around = std::iter::successors(outer(finding), outer);
            // Ranges that call each other form a cycle.
            let outermost = around.take(findings.len()).take_while(is_explained).last();
            stragglers[at].shows_in = outermost.map(|outer| stragglers[outer].name.clone());
        }
    }
}

/// Leaves out the inner levels of a recursive range, whose time the outermost already holds.
fn places(tree: &[Row], findings: &HashMap<(Option<u32>, DomainId, &str), usize>) -> Vec<Place> {
    let mut places = Vec::<Place>::new();
    // By row, the place that is at it or nearest around it.
    let mut nearest = Vec::<Option<usize>>::with_capacity(tree.len());
    for row in tree {
        let outer = nearest.get(row.key.parent as usize).copied().flatten();
        let mut around = std::iter::successors(outer, |&place| places[place].outer);
        match findings.get(&(row.rank, row.domain, &*row.name)) {
            Some(&finding) if !around.any(|place| places[place].finding == finding) => {
                nearest.push(Some(places.len()));
                places.push(Place { finding, total_ns: row.total_ns, outer });
            }
            _ => nearest.push(outer),
        }
    }
    places
}
