//! Joining the halves of deferred ranges, and nesting those that nest with the marks in them.

use crate::emitter::{Call, Emitter, Ending, Shape};
use crate::nesting::Stack;
use crate::{Kind, Thread, ThreadId, Untimed, Visitor};
use foldhash::HashMap;
use std::cmp::Reverse;
use std::rc::Rc;

/// A range, or one end of one.
pub struct Range {
    pub call: Call,
    pub thread: Rc<Thread>,
    pub end_ns: Option<u64>,
    /// If its start could not be converted, `call` has the time of the submission.
    pub untimed: Option<Untimed>,
    /// An earlier reading has seen all that is known of it.
    pub is_old: bool,
    /// The id of the record that has its end.
    pub end_record: u64,
    pub id: Option<u64>,
    /// The NVTXW session that the id belongs to, or 0.
    pub session: u32,
}

pub struct Mark {
    pub call: Call,
    /// Where it lies if no deferred range is around it.
    pub thread: Rc<Thread>,
    pub is_old: bool,
}

impl Mark {
    pub fn show_alone<V: Visitor>(&self, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
        out.is_catching_up = self.is_old;
        Stack::default().mark(&self.call, &self.thread, out)
    }
}

/// A half comes with whether it is the end.
#[derive(Default)]
pub struct Waiting {
    pub nested: Vec<Range>,
    /// Each with the track whose ranges it may lie in.
    pub marks: Vec<(ThreadId, Mark)>,
    pub pushes_and_pops: Vec<(Range, bool)>,
    pub starts_and_ends: Vec<(Range, bool)>,
}

impl Range {
    pub fn show_alone<V: Visitor>(&self, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
        let (shape, reaches) = match self.untimed {
            None => (Shape::new(Kind::StartEnd, &self.thread, self.end_ns), self.end_ns),
            Some(cause) => (Shape::untimed(&self.thread, cause), Some(self.call.ns)),
        };
        if (self.is_old && reaches.is_some()) || !out.selects(&self.call, &self.thread, reaches) {
            return Ok(());
        }
        out.visitor.draws_on(self.end_record);
        out.show_alone(&self.call, Shape { range_id: self.id, ..shape })
    }

    /// `None` is a time on an unknown clock.
    pub fn end_at(&mut self, end_ns: Option<u64>) {
        self.end_ns = end_ns;
        self.untimed = self.untimed.or(match end_ns {
            None => Some(Untimed::UnknownClock),
            Some(end_ns) if end_ns < self.call.ns => Some(Untimed::Backwards),
            Some(_) => None,
        });
    }

    fn close(&mut self, mut end: Self) {
        // Both halves may be one struct, whose name the end leaves empty.
        end.call.label.is_named &= !end.call.label.name.as_str().is_empty();
        self.call.amend(Some(end.call.label), end.call.payload);
        self.end_at(end.untimed.is_none().then_some(end.call.ns));
        self.end_record = end.end_record;
        self.is_old &= end.is_old;
    }

    fn stack(&self) -> (ThreadId, u16) {
        (self.thread.id, self.call.label.domain_number)
    }

    fn reach_ns(&self) -> u64 {
        self.end_ns.unwrap_or(u64::MAX)
    }
}

impl Waiting {
    pub fn show<V: Visitor>(mut self, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
        out.is_catching_up = false;
        let by_id = |half: &Range| (half.call.label.domain_number, half.session, half.id);
        for range in join(self.starts_and_ends, by_id, Kind::StartEnd, out) {
            range.show_alone(out)?;
        }
        self.nested.extend(join(self.pushes_and_pops, Range::stack, Kind::PushPop, out));
        self.nested.sort_by_key(|range| (range.stack(), range.call.ns, Reverse(range.reach_ns())));
        let mut marks = HashMap::<_, Vec<Mark>>::default();
        self.marks.sort_by_key(|(_, mark)| mark.call.ns);
        for (track, mark) in self.marks.into_iter().rev() {
            marks.entry((track, mark.call.label.domain_number)).or_default().push(mark);
        }
        let mut nest: Option<Nest> = None;
        for range in self.nested {
            if let Some(other) = nest.take_if(|nest| (nest.thread.id, nest.domain) != range.stack())
            {
                other.finish(out)?;
            }
            let new = || Nest::new(&range, marks.remove(&range.stack()).unwrap_or_default());
            nest.get_or_insert_with(new).add(range, out)?;
        }
        nest.map_or(Ok(()), |nest| nest.finish(out))?;
        let mut rest = Vec::from_iter(marks.into_values().flatten());
        rest.sort_by_key(|mark| mark.call.id);
        rest.iter().try_for_each(|mark| mark.show_alone(out))?;
        out.is_catching_up = false;
        Ok(())
    }
}

/// In the order of time, each end closes the latest open range that has its key.
///
/// Halves of one time that were submitted in a row keep their order, so a range may be empty. Any
/// other end goes before the starts of its time, as when all starts come in one batch and all ends
/// in the next.
fn join<K: std::hash::Hash + Eq, V: Visitor>(
    halves: Vec<(Range, bool)>,
    key: impl Fn(&Range) -> K,
    kind: Kind,
    out: &mut Emitter<'_, V>,
) -> Vec<Range> {
    let mut previous = HashMap::<K, (u64, bool)>::default();
    let mut halves = Vec::from_iter(halves.into_iter().map(|(half, is_end)| {
        let (ns, goes_first) = previous.entry(key(&half)).or_insert((half.call.ns, true));
        (*ns, *goes_first) = (half.call.ns, is_end && (*goes_first || *ns != half.call.ns));
        // Ranges of one id do not nest.
        (half, is_end, *goes_first || (is_end && kind == Kind::StartEnd))
    }));
    drop(previous);
    halves.sort_by_key(|(half, ..)| half.call.ns);

    let (mut ranges, mut open) = (Vec::<Range>::new(), HashMap::<K, Vec<usize>>::default());
    let (mut halves, mut rest) = (halves.into_iter().peekable(), Vec::new());
    while let Some(now_ns) = halves.peek().map(|(half, ..)| half.call.ns) {
        while let Some((half, is_end, goes_first)) =
            halves.next_if(|(half, ..)| half.call.ns == now_ns)
        {
            if goes_first && let Some(index) = open.get_mut(&key(&half)).and_then(Vec::pop) {
                ranges[index].close(half);
            } else {
                rest.push((half, is_end));
            }
        }
        for (half, is_end) in rest.drain(..) {
            let open = open.entry(key(&half)).or_default();
            if !is_end {
                open.push(ranges.len());
                ranges.push(half);
            } else if let Some(index) = open.pop() {
                ranges[index].close(half);
            } else if !half.is_old {
                out.stray(half.call.label.domain_number, half.call.ns, &half.thread, kind, None);
            }
        }
    }
    ranges
}

/// Plays the ranges of one track and domain, which come by their starts, as pushes and pops.
struct Nest {
    thread: Rc<Thread>,
    domain: u16,
    stack: Stack,
    /// The time and the record of each open range's end, and whether the range is old.
    open: Vec<(u64, u64, bool)>,
    /// Those still to be shown, the latest first.
    marks: Vec<Mark>,
}

impl Nest {
    fn new(first: &Range, marks: Vec<Mark>) -> Self {
        let (thread, domain) = (first.thread.clone(), first.call.label.domain_number);
        Self { thread, domain, stack: Stack::default(), open: Vec::new(), marks }
    }

    /// A range that sticks out of the one that it starts in cannot nest, and stands alone.
    fn add<V: Visitor>(
        &mut self,
        mut range: Range,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if range.untimed.is_some() {
            return range.show_alone(out);
        }
        self.mark_before(range.call.ns, out)?;
        self.close_until(range.call.ns, out)?;
        let reach_ns = range.reach_ns();
        if self.open.last().is_some_and(|(end_ns, ..)| *end_ns < reach_ns) {
            return range.show_alone(out);
        }
        self.open.push((reach_ns, range.end_record, range.is_old));
        range.call.epoch = 0;
        out.is_catching_up = range.is_old;
        self.stack.push(range.call, &self.thread, out)
    }

    /// A mark at the very start of a range lies in it, and one at its very end does not.
    fn mark_before<V: Visitor>(
        &mut self,
        now_ns: u64,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        while let Some(mark) = self.marks.pop_if(|mark| mark.call.ns < now_ns) {
            self.close_until(mark.call.ns, out)?;
            let thread = if self.open.is_empty() { &mark.thread } else { &self.thread };
            out.is_catching_up = mark.is_old;
            self.stack.mark(&mark.call, thread, out)?;
        }
        Ok(())
    }

    fn close_until<V: Visitor>(
        &mut self,
        now_ns: u64,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        while let Some((ns, id, is_old)) = self.open.pop_if(|(end_ns, ..)| *end_ns <= now_ns) {
            out.is_catching_up = is_old;
            let ending = Ending { label: None, payload: None, ns, epoch: 0, id };
            self.stack.pop(self.domain, ending, &self.thread, out)?;
        }
        Ok(())
    }

    fn finish<V: Visitor>(mut self, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
        self.mark_before(u64::MAX, out)?;
        self.close_until(u64::MAX - 1, out)?;
        out.is_catching_up = false;
        self.stack.abandon(|_| false, &self.thread, out)
    }
}
