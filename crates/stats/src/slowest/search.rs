//! Keeping the slowest calls, each with the time of its descendants.

use super::SlowCall;
use super::breakdown::{self, Breakdown, Paths};
use super::target::Target;
use crate::Progress;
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
    threads: HashMap<ThreadId, ThreadState>,
    paths: Paths,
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
            threads: HashMap::default(),
            paths: Paths::default(),
            count: 0,
            compared: 0,
            candidates: Default::default(),
        }
    }
}

impl Visitor for Search<'_> {
    type Error = Infallible;

    fn begin(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        let (group, is_call) = self.target.classify_by_row(range);
        let thread = self.threads.entry(range.thread.id).or_default();
        let parent = match thread.frames.last() {
            Some(Frame { is_call: true, .. }) => {
                Some((breakdown::ROOT, thread.breakdowns.len() - 1))
            }
            Some(frame) => frame.place,
            None => None,
        };
        let name = self.target.grouper.name(group);
        let place =
            parent.map(|(parent, call)| (self.paths.child(parent, range.domain, name), call));
        thread.frames.push(Frame { domain: range.domain, is_call, place });
        if is_call {
            thread.breakdowns.push(Breakdown::default());
        }
        Ok(())
    }

    fn event(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        if !range.kind.is_range() {
            return Ok(());
        }
        let thread = self.threads.entry(range.thread.id).or_default();
        let duration_ns = range.duration_ns().filter(|_| !range.cut);
        let mut breakdown = Breakdown::default();
        // Ranges nest within a domain, but need not across domains.
        if range.kind == Kind::PushPop
            && let Some(at) = thread.frames.iter().rposition(|frame| frame.domain == range.domain)
        {
            let frame = thread.frames.remove(at);
            if frame.is_call {
                breakdown = thread.breakdowns.pop().unwrap_or_default();
            }
            if let (Some((path, call)), Some(ns)) = (frame.place, duration_ns)
                && let Some(outer) = thread.breakdowns.get_mut(call)
            {
                outer.add(path, ns);
            }
        }
        let Some(duration_ns) = duration_ns.filter(|_| self.target.classify_by_row(range).1) else {
            return Ok(());
        };
        self.compared += 1;
        self.paths.learn(&breakdown);
        thread.is_warm |= duration_ns <= self.slow_ns;
        if !self.target.classify(range).1 {
            return Ok(());
        }
        self.count += 1;
        let is_warm_up = !thread.is_warm;
        let candidates = &mut self.candidates[usize::from(is_warm_up)];
        if duration_ns >= candidates.least_ns {
            candidates.add(
                self.most_calls,
                SlowCall {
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
                },
            );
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
