//! The ranges that a thread has open: how many, for its calls' results, and which, for preambles.

use crate::os::{self, PageVec};
use crate::record::names::Domain;

/// The outermost so many pushes of a domain are known by name, and so many starts.
pub const MAX_LISTED: usize = 64;
/// In place of a position: it was too long to restate, so only earlier blocks have it.
pub const LEFT_OUT: u32 = u32::MAX;

/// Where the current block has the records that describe a range. 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Positions {
    pub label: u32,
    pub payload: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub start_ns: i64,
    /// The sum of the ranges that have closed directly inside it.
    pub children_ns: u64,
    pub positions: Positions,
    /// Where its push is: in the current block, or with [`Frame::EARLIER`] as in a preamble.
    pub push: u64,
}

impl Frame {
    pub const EARLIER: u64 = 1 << 63;
}

/// The pushes of one domain, in constant memory.
pub struct Stack {
    /// The outer ones, which the trace knows of.
    recorded: u32,
    /// Those inside them, which were pushed during a pause or before a fork.
    hidden: u32,
    /// The depth below which a push may be quick: 0 in a domain that is left out.
    quick_depth: u32,
    /// The first stands for the thread. The last three are for all that are not listed.
    frames: [Frame; MAX_LISTED + 4],
    /// The stacks of a thread form a list, which begins and ends at the default domain.
    next: Domain,
}

impl Stack {
    fn new(domain: Domain) -> Self {
        let quick_depth = if domain.is_excluded() { 0 } else { MAX_LISTED as u32 };
        let frames = [Frame::default(); MAX_LISTED + 4];
        Self { recorded: 0, hidden: 0, quick_depth, frames, next: Domain::DEFAULT }
    }

    /// As [`Self::push`], for a range that will be listed, if `write` writes it.
    #[inline(always)]
    pub fn quick_push(&mut self, write: impl FnOnce() -> Option<Frame>) -> Option<u32> {
        let depth = self.recorded;
        if depth >= self.quick_depth {
            return None;
        }
        self.frames[depth as usize % MAX_LISTED + 1] = write()?;
        self.recorded = depth + 1;
        Some(depth)
    }

    /// As [`Self::pop`], for a listed range, if `write` writes its end and gives its time.
    #[inline(always)]
    pub fn quick_pop(&mut self, write: impl FnOnce() -> Option<i64>) -> Option<u32> {
        let depth = self.recorded.wrapping_sub(1);
        if depth >= MAX_LISTED as u32 {
            return None;
        }
        Some(self.close(depth, write()?))
    }

    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.recorded.wrapping_add(self.hidden)
    }

    #[inline(always)]
    pub fn recorded(&self) -> u32 {
        self.recorded
    }

    /// Nothing may be hidden. Returns the range's depth, as do the others.
    #[inline(always)]
    pub fn push(&mut self, frame: Frame) -> u32 {
        let depth = self.recorded;
        self.frames[Self::outer_index(depth) + 1] = frame;
        self.recorded = depth.wrapping_add(1);
        depth
    }

    /// Nothing may be hidden.
    #[inline(always)]
    pub fn pop(&mut self, end_ns: i64) -> Option<u32> {
        Some(self.close(self.recorded.checked_sub(1)?, end_ns))
    }

    #[inline(always)]
    fn close(&mut self, depth: u32, end_ns: i64) -> u32 {
        let outer = Self::outer_index(depth);
        let duration_ns = end_ns.wrapping_sub(self.frames[outer + 1].start_ns) as u64;
        self.frames[outer].children_ns = self.frames[outer].children_ns.wrapping_add(duration_ns);
        self.recorded = depth;
        depth
    }

    #[inline(always)]
    pub fn push_hidden(&mut self) -> u32 {
        self.hidden = self.hidden.wrapping_add(1);
        self.depth().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn pop_hidden(&mut self) -> Option<u32> {
        self.hidden = self.hidden.checked_sub(1)?;
        Some(self.depth())
    }

    /// Makes the hidden pushes known, with no name and from `since_ns`. Returns whether any was.
    pub fn reveal(&mut self, since_ns: i64) -> bool {
        let (depth, hidden) = (self.depth(), std::mem::take(&mut self.hidden));
        for _ in 0..hidden.min(self.frames.len() as u32) {
            self.push(Frame { start_ns: since_ns, ..Frame::default() });
        }
        self.recorded = depth;
        hidden > 0
    }

    pub fn hide(&mut self) {
        (self.recorded, self.hidden) = (0, self.depth());
    }

    /// Outermost first.
    pub fn listed(&mut self) -> &mut [Frame] {
        &mut self.frames[1..=MAX_LISTED.min(self.recorded as usize)]
    }

    #[inline(always)]
    fn outer_index(depth: u32) -> usize {
        (depth as usize).min(MAX_LISTED + 2)
    }
}

/// A stack for each domain that the thread has used.
pub struct Stacks {
    default: Stack,
    /// By domain.
    others: PageVec<Option<&'static mut Stack>>,
    last: Domain,
}

impl Stacks {
    pub fn new() -> Self {
        Self { default: Stack::new(Domain::DEFAULT), others: PageVec::new(), last: Domain::DEFAULT }
    }

    /// `None` for want of memory.
    #[inline(always)]
    pub fn of(&mut self, domain: Domain) -> Option<&mut Stack> {
        if self.existing(domain.0.into()).is_none() {
            self.add(domain)?;
        }
        self.existing(domain.0.into())
    }

    /// The stack of the domain with this handle, if the thread has used it.
    #[inline(always)]
    pub fn existing(&mut self, handle: usize) -> Option<&mut Stack> {
        if handle == 0 {
            Some(&mut self.default)
        } else {
            self.others.get_mut(handle)?.as_deref_mut()
        }
    }

    pub fn for_each(&mut self, mut visit: impl FnMut(Domain, &mut Stack)) {
        let mut domain = Domain::DEFAULT;
        while let Some(stack) = self.existing(domain.0.into()) {
            visit(domain, stack);
            domain = stack.next;
            if domain == Domain::DEFAULT {
                return;
            }
        }
    }

    /// A domain whose stack `is_wanted`.
    pub fn find(&mut self, is_wanted: impl Fn(Domain, &Stack) -> bool) -> Option<Domain> {
        let mut found = None;
        self.for_each(|domain, stack| found = found.or(is_wanted(domain, stack).then_some(domain)));
        found
    }

    pub fn clear(&mut self) {
        self.for_each(|_, stack| (stack.recorded, stack.hidden) = (0, 0));
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, domain: Domain) -> Option<()> {
        let missing = (usize::from(domain.0) + 1).saturating_sub(self.others.len());
        self.others.extend_with(missing, |_| None)?;
        self.others[usize::from(domain.0)] = Some(os::leak(Stack::new(domain))?);
        self.existing(self.last.0.into())?.next = domain;
        self.last = domain;
        Some(())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Start {
    pub id: u64,
    pub start_ns: i64,
    pub positions: Positions,
}

/// The start/end ranges that this thread has started and not itself ended.
pub struct Starts {
    count: usize,
    listed: [Start; MAX_LISTED],
}

impl Starts {
    pub fn new() -> Self {
        Self { count: 0, listed: [Start::default(); MAX_LISTED] }
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.count < MAX_LISTED
    }

    /// Lists it, if there is room.
    #[inline(always)]
    pub fn add(&mut self, start: Start) {
        if self.has_room() {
            self.listed[self.count] = start;
            self.count += 1;
        }
    }

    /// Takes the latest off the list, if it has this id and `write` writes its end.
    #[inline(always)]
    pub fn quick_end(&mut self, id: u64, write: impl FnOnce() -> Option<()>) -> Option<()> {
        let last = self.count.wrapping_sub(1);
        if self.listed.get(last)?.id != id {
            return None;
        }
        write()?;
        self.count = last;
        Some(())
    }

    #[inline(always)]
    pub fn find(&mut self, id: u64) -> Option<usize> {
        self.listed().iter().rposition(|start| start.id == id)
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.count -= 1;
        if index != self.count {
            self.listed[index] = self.listed[self.count];
        }
    }

    #[inline(always)]
    pub fn listed(&mut self) -> &mut [Start] {
        &mut self.listed[..self.count]
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(start_ns: i64) -> Frame {
        Frame { start_ns, ..Frame::default() }
    }

    #[test]
    fn the_deepest_listed_range_knows_its_children_however_deep_they_nest() {
        let mut stack = Stack::new(Domain::DEFAULT);
        for depth in 0..200 {
            assert_eq!(stack.push(at(depth.into())), depth);
        }
        for depth in (MAX_LISTED as u32..200).rev() {
            assert_eq!(stack.pop(1000 - i64::from(depth)), Some(depth));
        }
        let innermost = stack.listed()[MAX_LISTED - 1];
        assert_eq!((innermost.start_ns, innermost.children_ns), (63, 1000 - 2 * 64));
    }

    #[test]
    fn hidden_pushes_count_and_become_nameless_ranges() {
        let mut stack = Stack::new(Domain::DEFAULT);
        assert_eq!((stack.pop(0), stack.pop_hidden()), (None, None));
        assert_eq!([stack.push(at(1)), stack.push_hidden(), stack.push_hidden()], [0, 1, 2]);
        assert_eq!(stack.pop_hidden(), Some(2));
        assert!(stack.reveal(5) && !stack.reveal(6));
        assert_eq!(stack.listed(), [at(1), at(5)]);
        stack.hide();
        assert_eq!((stack.depth(), stack.listed().len()), (2, 0));
    }

    #[test]
    fn each_domain_has_its_own_depth() {
        let mut stacks = Stacks::new();
        let depths =
            [4000, 0, 2, 4000].map(|domain| stacks.of(Domain(domain)).unwrap().push(at(0)));
        assert_eq!(depths, [0, 0, 0, 1]);
    }
}
