//! The ranges that are open while a trace is read.

use crate::grouping::GroupId;
use crate::rows::RowId;
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Event, ThreadId};

/// Names one push/pop range in every reading of a trace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeKey {
    thread: ThreadId,
    domain: DomainId,
    depth: u32,
    start_ns: u64,
}

impl RangeKey {
    pub fn of(range: &Event<'_>) -> Self {
        let &Event { domain, depth, start_ns, .. } = range;
        Self { thread: range.thread.id, domain, depth, start_ns }
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub group: GroupId,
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
        if group as usize >= self.covered_ns.len() {
            self.covered_ns.resize(group as usize + 1, 0);
        }
        self.covered_ns[group as usize]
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
    place: (ThreadId, DomainId),
    others: HashMap<(ThreadId, DomainId), Stack>,
    spare: Vec<Stack>,
}

const NOWHERE: (ThreadId, DomainId) = (ThreadId(u64::MAX), DomainId::DEFAULT);

impl Default for Stacks {
    fn default() -> Self {
        Self {
            current: Stack::default(),
            place: NOWHERE,
            others: HashMap::default(),
            spare: Vec::new(),
        }
    }
}

impl Stacks {
    /// Makes the event's stack the current one.
    #[inline(always)]
    pub fn enter(&mut self, event: &Event<'_>) {
        let place = (event.thread.id, event.domain);
        if place != self.place {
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
