//! Where each thread is, or where it ended, with equal stacks collapsed.

use crate::{Grouping, Groups};
use foldhash::{HashMap, HashSet};
use nvtxide_reader::{DomainId, Kind, Liveness, Name, OpenRange, Thread, ThreadState, Trace};
use std::cmp::Reverse;

/// The threads that are in the same ranges, and whose processes are alike in being alive or not.
#[derive(Clone, Debug)]
pub struct Stack {
    /// Outermost first. It is empty for the ranks that are in no range while others are.
    pub levels: Vec<Level>,
    pub liveness: Liveness,
    /// As in [`Life`].
    pub goes_on: bool,
    pub threads: Vec<Thread>,
    /// Sorted, and each once.
    pub ranks: Vec<u32>,
    /// The time of the latest call of any of the threads.
    pub last_ns: u64,
}

#[derive(Clone, Debug)]
pub struct Level {
    pub domain: DomainId,
    pub name: String,
    /// The greatest among the threads. It runs to [`Life::until_ns`].
    pub age_ns: u64,
    /// A pause or another gap lies within it, so ranges inside it may be missing.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Life {
    pub liveness: Liveness,
    /// Its unclosed ranges are taken to be open now: it is alive, or on another host of a running job.
    pub goes_on: bool,
    /// Now if it goes on, and else when it was last known to be alive.
    pub until_ns: u64,
}

/// One for each process.
pub fn lives(trace: &Trace) -> Vec<Life> {
    let all = Vec::from_iter((0..trace.processes().len()).map(|process| trace.liveness(process)));
    let (is_running, now_ns) = (all.contains(&Liveness::Alive), trace.now_ns());
    let life = |(process, liveness)| {
        let goes_on = is_running && liveness != Liveness::Ended;
        Life {
            liveness,
            goes_on,
            until_ns: if goes_on { now_ns } else { trace.last_alive_ns(process) },
        }
    };
    all.into_iter().enumerate().map(life).collect()
}

/// Reads only the end of the trace. The stacks that the fewest ranks share come first.
///
/// Numbers in names are kept, since a rank that is still in the step before is the one to find.
pub fn stacks(trace: &Trace, grouping: &Grouping) -> Vec<Stack> {
    let groups = Groups::new(grouping);
    let lives = lives(trace);
    let mut stacks = Vec::<Stack>::new();
    let mut positions = HashMap::default();
    for ThreadState { thread, last_ns, ranges } in worth_showing(trace) {
        let Life { liveness, goes_on, until_ns } = lives[thread.process];
        let ranges = with_gaps_marked(ranges);
        let names =
            Vec::from_iter(ranges.iter().map(|it| (it.domain, groups.of(&it.name).into_owned())));
        let at = *positions.entry((liveness as u8, names)).or_insert_with_key(|(_, names)| {
            let level = |(domain, name)| Level { domain, name, age_ns: 0, is_cut: false };
            let levels = names.iter().cloned().map(level).collect();
            stacks.push(Stack {
                levels,
                liveness,
                goes_on,
                threads: Vec::new(),
                ranks: Vec::new(),
                last_ns,
            });
            stacks.len() - 1
        });
        let stack = &mut stacks[at];
        for (level, range) in stack.levels.iter_mut().zip(&ranges) {
            level.age_ns = level.age_ns.max(until_ns.saturating_sub(range.start_ns));
            level.is_cut |= range.cut;
        }
        stack.last_ns = stack.last_ns.max(last_ns);
        stack.ranks.extend(trace.processes()[thread.process].rank);
        stack.threads.push(thread);
    }
    for stack in &mut stacks {
        stack.ranks.sort_unstable();
        stack.ranks.dedup();
    }
    let has_ranks = stacks.iter().any(|stack| !stack.ranks.is_empty());
    stacks.sort_by_cached_key(|stack| {
        let is_main = |thread: &Thread| thread.tid == trace.processes()[thread.process].pid;
        // A launcher is in a stack of its own, and is not odd for that.
        let is_launcher = has_ranks && stack.ranks.is_empty();
        let sharers = if has_ranks { stack.ranks.len() } else { stack.threads.len() };
        let is_alive = stack.liveness == Liveness::Alive;
        let age_ns = stack.levels.last().map(|level| level.age_ns);
        (is_launcher, sharers, !stack.threads.iter().any(is_main), is_alive, Reverse(age_ns))
    });
    stacks
}

/// Puts one range of unknown name where the trace lacks some pushes.
fn with_gaps_marked(ranges: Vec<OpenRange>) -> Vec<OpenRange> {
    let mut next_depths = HashMap::default();
    let mut marked = Vec::new();
    for range in ranges {
        if range.kind == Kind::PushPop {
            let expected = next_depths.insert(range.domain, range.depth.saturating_add(1));
            if range.depth > expected.unwrap_or(0) {
                marked.push(OpenRange { name: Name::UNKNOWN.into(), ..range.clone() });
            }
        }
        marked.push(range);
    }
    marked
}

/// The threads with open ranges and, if there are any, one thread of each rank that has none.
fn worth_showing(trace: &Trace) -> Vec<ThreadState> {
    let (mut shown, idle): (Vec<_>, Vec<_>) =
        trace.thread_states().into_iter().partition(|state| !state.ranges.is_empty());
    let rank = |state: &ThreadState| trace.processes()[state.thread.process].rank;
    let mut ranks = HashSet::from_iter(shown.iter().filter_map(rank));
    if !ranks.is_empty() {
        let is_new = |state: &ThreadState| rank(state).is_some_and(|rank| ranks.insert(rank));
        shown.extend(idle.into_iter().filter(is_new));
    }
    shown
}
