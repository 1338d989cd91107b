//! The ranges that are open while a trace is read.

use crate::grouping::GroupId;
use crate::rows::RowId;
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Event, Name, Process, Thread, ThreadId};

/// Names one push/pop range in every reading of a trace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeKey {
    thread: ThreadId,
    domain: DomainId,
    depth: u32,
    start_ns: u64,
}

/// What counts of a range that begins. A reference to its `Event` would force all of that into memory.
#[derive(Clone, Copy)]
pub struct Beginning<'a> {
    pub name: &'a Name,
    pub domain: DomainId,
    pub depth: u32,
    pub start_ns: u64,
    pub thread: &'a Thread,
    pub process: &'a Process,
}

impl<'a> Beginning<'a> {
    #[inline(always)]
    pub fn of(range: &Event<'a>) -> Self {
        let &Event { name, domain, depth, start_ns, thread, process, .. } = range;
        Self { name, domain, depth, start_ns, thread, process }
    }

    pub fn key(&self) -> RangeKey {
        let &Self { domain, depth, start_ns, .. } = self;
        RangeKey { thread: self.thread.id, domain, depth, start_ns }
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub group: GroupId,
    /// The place of its name in the census.
    pub uses: u32,
    /// What `Stack::covered_ns` held for the group when the range began.
    pub covered_ns: u64,
    pub row: RowId,
    pub depth: u32,
    pub start_ns: u64,
    pub is_skipped: bool,
    /// It is known that it will never close.
    pub is_leaked: bool,
}

/// Of one thread in one domain.
#[derive(Default)]
pub struct Stack {
    pub frames: Vec<Frame>,
    /// By group, the time that its closed ranges cover. It wraps, and only differences count.
    covered_ns: Vec<u64>,
    /// In a tree, the rows of the leaked frames.
    pub leaked_rows: HashMap<GroupId, RowId>,
}

impl Stack {
    #[inline(always)]
    pub fn covered_ns(&mut self, group: GroupId) -> u64 {
        match self.covered_ns.get(group as usize) {
            Some(&ns) => ns,
            None => self.add_group(group),
        }
    }

    #[cold]
    fn add_group(&mut self, group: GroupId) -> u64 {
        self.covered_ns.resize(group as usize + 1, 0);
        0
    }

    /// Notes that closed ranges of the group cover a further stretch.
    pub fn cover_more(&mut self, group: GroupId, ns: u64) {
        self.covered_ns[group as usize] = self.covered_ns(group).wrapping_add(ns);
    }

    /// Notes that `frame` lasted so long. Returns how much of that its group had not yet covered.
    #[inline(always)]
    pub fn cover(&mut self, frame: &Frame, duration_ns: u64) -> u64 {
        let covered_ns = &mut self.covered_ns[frame.group as usize];
        let inner_ns = covered_ns.wrapping_sub(frame.covered_ns);
        *covered_ns = frame.covered_ns.wrapping_add(duration_ns);
        duration_ns.saturating_sub(inner_ns)
    }
}

/// A stack for each thread and domain that has a range open.
pub struct Stacks {
    pub current: Stack,
    /// That of the current stack.
    pub process: usize,
    place: (ThreadId, DomainId),
    others: HashMap<(ThreadId, DomainId), Stack>,
    spare: Vec<Stack>,
}

const NOWHERE: (ThreadId, DomainId) = (ThreadId(u64::MAX), DomainId::DEFAULT);

impl Default for Stacks {
    fn default() -> Self {
        Self {
            current: Stack::default(),
            process: 0,
            place: NOWHERE,
            others: HashMap::default(),
            spare: Vec::new(),
        }
    }
}

impl Stacks {
    /// That of the current stack.
    #[inline(always)]
    pub fn thread(&self) -> ThreadId {
        self.place.0
    }

    /// Makes this stack the current one.
    #[inline(always)]
    pub fn enter(&mut self, thread: &Thread, domain: DomainId) {
        let place = (thread.id, domain);
        if place != self.place {
            self.process = thread.process;
            self.switch_to(place);
        }
    }

    /// Forgets the open ranges, which a later segment will close. Tells of each how much of its time
    /// has already been counted, for closed ranges of its group.
    pub fn leave(&mut self, mut counted: impl FnMut(RangeKey, RowId, u64)) {
        self.switch_to(NOWHERE);
        for ((thread, domain), mut stack) in self.others.drain() {
            while let Some(frame) = stack.frames.pop() {
                let Some(covered_ns) = stack.covered_ns.get_mut(frame.group as usize) else {
                    continue;
                };
                let inner_ns =
                    std::mem::replace(covered_ns, frame.covered_ns).wrapping_sub(frame.covered_ns);
                if inner_ns > 0 {
                    let Frame { depth, start_ns, row, .. } = frame;
                    counted(RangeKey { thread, domain, depth, start_ns }, row, inner_ns);
                }
            }
            stack.leaked_rows.clear();
            self.spare.push(stack);
        }
    }

    #[inline(never)]
    fn switch_to(&mut self, place: (ThreadId, DomainId)) {
        let next = self.others.remove(&place).or_else(|| self.spare.pop()).unwrap_or_default();
        let mut left = std::mem::replace(&mut self.current, next);
        if left.frames.is_empty() {
            left.leaked_rows.clear();
            self.spare.push(left);
        } else {
            self.others.insert(self.place, left);
        }
        self.place = place;
    }
}
