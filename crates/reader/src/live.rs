//! Where a trace stands: the present time, whether its processes run, and what each thread is in.
//! Only each stream's newest block is read for that, unless it does not list all that is open.

use crate::emitter::Scope;
use crate::trace::{Extent, View};
use crate::{DomainId, Event, Kind, Thread, ThreadId, Trace, Value, Visitor};
use foldhash::HashMap;
use nvtxide_format::file::FileHeader;
use nvtxide_os::clock::{self, SystemClock};
use std::convert::Infallible;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    Alive,
    /// It has exited, been killed, or called `exec`.
    Ended,
    /// It ran on another host or in another container, or its file does not tell.
    Unknown,
}

/// A thread at the end of the trace.
#[derive(Clone, Debug)]
pub struct ThreadState {
    pub thread: Thread,
    /// The time of its last call.
    pub last_ns: u64,
    /// By start, so outermost first. A push that was not recorded leaves a gap in the depths.
    pub ranges: Vec<OpenRange>,
}

#[derive(Clone, Debug)]
pub struct OpenRange {
    pub kind: Kind,
    pub domain: DomainId,
    pub name: Arc<str>,
    pub start_ns: u64,
    pub depth: u32,
    pub cut: bool,
    pub payload: Option<Value>,
}

struct OpenRanges<'a> {
    trace: &'a Trace,
    by_thread: HashMap<ThreadId, Vec<OpenRange>>,
}

impl Visitor for OpenRanges<'_> {
    type Error = Infallible;

    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        let &Event { kind, domain, start_ns, depth, cut, .. } = event;
        let (name, payload) = (self.trace.name(event.name.id()), event.payload.cloned());
        let range = OpenRange { kind, domain, name, start_ns, depth, cut, payload };
        self.by_thread.entry(event.thread.id).or_default().push(range);
        Ok(())
    }
}

struct Nothing;

impl Visitor for Nothing {
    type Error = Infallible;
    const PAYLOADS: bool = false;

    fn event(&mut self, _: &Event<'_>) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Trace {
    /// The threads that each process had last, by id. The view's window does not count.
    pub fn thread_states(&self) -> Vec<ThreadState> {
        let newest = self.with_view(|view| {
            // A packed window has no names for what began after it.
            let to_ns = self.opened.packed_window.map_or(u64::MAX, |[_, to_ns]| to_ns);
            view.scope = Scope { thread: view.scope.thread, to_ns, ..Scope::ALL };
            view.extent = Extent::Newest { with_ranges: true };
        });
        let Ok((visitors, outcomes)) =
            newest.read_segments(|| OpenRanges { trace: self, by_thread: HashMap::default() });
        let mut open = HashMap::<_, Vec<_>>::default();
        for (thread, ranges) in visitors.into_iter().flat_map(|it| it.by_thread) {
            open.entry(thread).or_default().extend(ranges);
        }
        let mut states = Vec::new();
        for (thread, last_ns) in outcomes.into_iter().flat_map(|outcome| outcome.threads) {
            let mut ranges = open.remove(&thread.id).unwrap_or_default();
            ranges.sort_by_key(|range| (range.start_ns, range.depth));
            states.push(ThreadState { thread, last_ns, ranges });
        }
        states.retain(|state| newest.view.scope.thread.is_none_or(|id| id == state.thread.id));
        states.sort_by_key(|state| state.thread.id);
        states
    }

    /// The time of a process's last call, or else of its start. Deferred events may lie later.
    pub fn last_ns(&self, process: usize) -> u64 {
        let find = || {
            let newest =
                self.with_view(|view| *view = View::of(Extent::Newest { with_ranges: false }));
            let Ok((_, outcomes)) = newest.read_segments(|| Nothing);
            let mut all = Vec::from_iter(self.processes().iter().map(|process| process.start_ns));
            for (thread, last_ns) in outcomes.into_iter().flat_map(|outcome| outcome.threads) {
                all[thread.process] = all[thread.process].max(last_ns);
            }
            all
        };
        self.opened.last_ns.get_or_init(find)[process]
    }

    /// The last time at which a process is known to have been alive.
    pub fn last_alive_ns(&self, process: usize) -> u64 {
        let source = &self.opened.sources[process];
        match source.blocks.process.header.seen_alive_ns {
            0 => self.last_ns(process),
            seen_ns => self.last_ns(process).max(source.trace_time(seen_ns)),
        }
    }

    /// The latest [`last_ns`](Self::last_ns) of all processes.
    pub fn end_ns(&self) -> u64 {
        (0..self.processes().len()).map(|process| self.last_ns(process)).max().unwrap_or(0)
    }

    /// The present time on the trace's axis.
    pub fn now_ns(&self) -> u64 {
        let (own, mut sources) = (clock::id(), self.opened.sources.iter());
        match sources.find(|source| own != 0 && source.blocks.process.header.clock_id == own) {
            Some(local) => local.trace_time(clock::now_ns(SystemClock::Monotonic)),
            None => (clock::now_ns(SystemClock::Wall) as u64).saturating_sub(self.start_unix_ns()),
        }
    }

    /// Asks the system, so the answer is of now.
    pub fn liveness(&self, process: usize) -> Liveness {
        let files = || self.opened.sources.iter().map(|source| &source.blocks.process);
        let file = &self.opened.sources[process].blocks.process;
        let identity = |it: &FileHeader| (it.pid, it.birth, it.pid_space);
        let own = &*file.header;
        let is_successor =
            |other: &FileHeader| identity(other) == identity(own) && other.start_ns > own.start_ns;
        match file.is_alive() {
            None => Liveness::Unknown,
            Some(true) if !files().any(|other| is_successor(&other.header)) => Liveness::Alive,
            Some(_) => Liveness::Ended,
        }
    }
}
