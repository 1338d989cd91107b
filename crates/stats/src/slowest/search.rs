//! Keeping the slowest calls, each with the time of its descendants.

use super::SlowCall;
use super::breakdown::{self, Breakdown, Paths};
use super::target::{Match, Target};
use crate::Progress;
use crate::grouping::GroupId;
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Event, Kind, ThreadId, Visitor};
use std::cmp::Reverse;
use std::convert::Infallible;

/// A call that takes longer than this is slow.
fn slow_ns(typical_ns: u64) -> u64 {
    typical_ns.saturating_add(typical_ns / 2)
}

#[derive(Default)]
struct ThreadState {
    /// The open ranges of all domains, in the order of their beginnings.
    frames: Vec<Frame>,
    /// One for each open call.
    breakdowns: Vec<Breakdown>,
    is_warm: bool,
}

impl ThreadState {
    /// Closes the domain's innermost range. Returns its breakdown, if it is a call.
    #[inline(always)]
    fn close(&mut self, domain: DomainId, duration_ns: Option<u64>) -> Option<Breakdown> {
        // Ranges nest within a domain, but need not across domains.
        let at = self.frames.iter().rposition(|frame| frame.domain == domain)?;
        let frame =
            if at + 1 == self.frames.len() { self.frames.pop()? } else { self.frames.remove(at) };
        let own = if frame.is_call { self.breakdowns.pop() } else { None };
        if let (Some((path, call)), Some(ns)) = (frame.place, duration_ns)
            && let Some(outer) = self.breakdowns.get_mut(call)
        {
            outer.add(path, ns);
        }
        own
    }
}

struct Frame {
    domain: DomainId,
    is_call: bool,
    /// Its path from the innermost call around it, and that call's place in `breakdowns`.
    place: Option<(breakdown::PathId, usize)>,
}

pub struct Search<'a> {
    target: Target<'a>,
    slow_ns: u64,
    most_calls: usize,
    progress: Progress<'a>,
    thread_id: Option<ThreadId>,
    thread: ThreadState,
    other_threads: HashMap<ThreadId, ThreadState>,
    paths: Paths,
    /// Spares hashing the group's name.
    children: HashMap<(breakdown::PathId, DomainId, GroupId), breakdown::PathId>,
    pub count: u64,
    /// The calls that show what is typical. For a true name, they are all those of its row.
    compared: u64,
    /// The ordinary calls, and the warm-ups.
    candidates: [Candidates; 2],
}

/// The slowest calls so far, among others.
#[derive(Default)]
struct Candidates {
    calls: Vec<SlowCall>,
    /// A shorter call has no chance.
    least_ns: u64,
}

impl Candidates {
    fn add(&mut self, most: usize, call: SlowCall) {
        self.calls.push(call);
        if self.calls.len() / 2 > most {
            keep_slowest(&mut self.calls, most);
            self.least_ns = self.calls.last().map_or(u64::MAX, |call| call.duration_ns);
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        target: Target<'a>,
        typical_ns: u64,
        most_calls: usize,
        progress: Progress<'a>,
    ) -> Self {
        Self {
            target,
            slow_ns: slow_ns(typical_ns),
            most_calls,
            progress,
            thread_id: None,
            thread: ThreadState::default(),
            other_threads: HashMap::default(),
            paths: Paths::default(),
            children: HashMap::default(),
            count: 0,
            compared: 0,
            candidates: Default::default(),
        }
    }

    #[inline(always)]
    fn enter(&mut self, id: ThreadId) {
        if self.thread_id != Some(id) {
            self.switch_to(id);
        }
    }

    #[cold]
    fn switch_to(&mut self, id: ThreadId) {
        let next = self.other_threads.remove(&id).unwrap_or_default();
        let state = std::mem::replace(&mut self.thread, next);
        self.other_threads.extend(self.thread_id.replace(id).map(|id| (id, state)));
    }

    #[inline(always)]
    fn path(
        &mut self,
        parent: breakdown::PathId,
        domain: DomainId,
        group: GroupId,
    ) -> breakdown::PathId {
        if let Some(&path) = self.children.get(&(parent, domain, group)) {
            return path;
        }
        let path = self.paths.child(parent, domain, self.target.grouper.name(group));
        self.children.insert((parent, domain, group), path);
        path
    }

    #[inline(never)]
    fn add_call(
        &mut self,
        range: &Event<'_>,
        found: Match,
        duration_ns: u64,
        breakdown: Breakdown,
    ) {
        self.compared += 1;
        self.paths.learn(&breakdown);
        self.thread.is_warm |= duration_ns <= self.slow_ns;
        if found != Match::Yes {
            return;
        }
        self.count += 1;
        let is_warm_up = !self.thread.is_warm;
        let candidates = &mut self.candidates[usize::from(is_warm_up)];
        if duration_ns < candidates.least_ns {
            return;
        }
        let call = SlowCall {
            index: 0,
            name: range.name.as_str().into(),
            domain: range.domain,
            thread: range.thread.clone(),
            start_ns: range.start_ns,
            duration_ns,
            payload: range.payload.cloned(),
            is_warm_up,
            cause: None,
            excesses: Vec::new(),
            breakdown,
        };
        candidates.add(self.most_calls, call);
    }
}

impl Visitor for Search<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn begin(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        self.enter(range.thread.id);
        let (group, found) = self.target.classify(range.name, range.domain);
        let thread = &mut self.thread;
        let parent = match thread.frames.last() {
            Some(Frame { is_call: true, .. }) => {
                Some((breakdown::ROOT, thread.breakdowns.len() - 1))
            }
            Some(frame) => frame.place,
            None => None,
        };
        let place = parent.map(|(parent, call)| (self.path(parent, range.domain, group), call));
        let is_call = found != Match::No;
        self.thread.frames.push(Frame { domain: range.domain, is_call, place });
        if is_call {
            self.thread.breakdowns.push(Breakdown::default());
        }
        Ok(())
    }

    #[inline(always)]
    fn event(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        if !range.kind.is_range() {
            return Ok(());
        }
        self.enter(range.thread.id);
        let duration_ns = range.duration_ns().filter(|_| !range.cut);
        let is_pushed = range.kind == Kind::PushPop;
        let breakdown = if is_pushed { self.thread.close(range.domain, duration_ns) } else { None };
        let found = self.target.classify(range.name, range.domain).1;
        if let Some(duration_ns) = duration_ns.filter(|_| found != Match::No) {
            self.add_call(range, found, duration_ns, breakdown.unwrap_or_default());
        }
        Ok(())
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

fn keep_slowest(calls: &mut Vec<SlowCall>, most: usize) {
    calls.sort_by_key(|call| (Reverse(call.duration_ns), call.thread.id, call.start_ns));
    calls.truncate(most);
}

/// Explains the slowest calls. Also returns how many warm-ups gave way to later slow calls.
pub fn choose(parts: Vec<Search<'_>>, typical_ns: u64, most_calls: usize) -> (Vec<SlowCall>, u64) {
    let mut paths = Paths::default();
    let mut calls = Vec::new();
    let mut count = 0;
    for part in parts {
        let ids = paths.merge(part.paths);
        for mut call in part.candidates.into_iter().flat_map(|it| it.calls) {
            call.breakdown.translate(&ids);
            calls.push(call);
        }
        count += part.compared;
    }
    keep_slowest(&mut calls, usize::MAX);

    let stalls = calls
        .iter()
        .filter(|call| !call.is_warm_up && call.duration_ns > slow_ns(typical_ns))
        .count();
    let mut room = most_calls.saturating_sub(stalls).max(most_calls.div_ceil(3));
    let mut unlisted = 0;
    let mut listed = Vec::new();
    for mut call in calls {
        if listed.len() == most_calls {
            break;
        }
        if call.is_warm_up && room == 0 {
            unlisted += 1;
            continue;
        }
        room -= usize::from(call.is_warm_up);
        let excess_ns = call.duration_ns.saturating_sub(typical_ns);
        (call.cause, call.excesses) = paths.explain(&call.breakdown, excess_ns, count);
        listed.push(call);
    }
    (listed, unlisted)
}
