//! The state of one stream, and what each NVTX call does to it. It knows no version of the format.

use crate::emitter::{Call, Emitter, Ending, Label, Shape};
use crate::nesting::{Restated, Stack};
use crate::overlapping::{self, End, Start};
use crate::v2::preamble::Sought;
use crate::{Event, Kind, Thread, ThreadId, Untimed, Visitor};
use foldhash::HashSet;
use nvtxide_format::record::range_id;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub struct Stream {
    number: u32,
    /// The number that its block 0 has in the trace.
    pub first_block: u64,
    pub thread: Rc<Thread>,
    serial: Option<u32>,
    /// The time of the latest call.
    pub now_ns: u64,
    pub epoch: u32,
    /// Since when it has been recorded without a break.
    pub since_ns: u64,
    /// What a flight recorder has dropped ends here.
    kept_since_ns: u64,
    pub next_range: u64,
    /// By the process's own domain numbers.
    stacks: Vec<Stack>,
}

/// The ranges that are open at the start of a block.
#[derive(Default)]
pub struct Restatement {
    pub pushes: Vec<Restated>,
    /// Where more are open than `pushes` has: the domain, the depth, and since when.
    pub depths: Vec<(u16, u32, u64)>,
    pub starts: Vec<(u64, Call)>,
}

impl Stream {
    pub fn new(process: usize, number: u32, first_block: u64, kept_since_ns: u64) -> Self {
        let thread =
            Thread { id: ThreadId::new(process, 0), process, tid: 0, name: None, scope: None };
        Self {
            number,
            first_block,
            thread: Rc::new(thread),
            serial: None,
            now_ns: 0,
            epoch: 0,
            since_ns: kept_since_ns,
            kept_since_ns,
            next_range: 0,
            stacks: Vec::new(),
        }
    }

    #[inline(never)]
    pub fn push<V: Visitor>(
        &mut self,
        call: Call,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.now_ns = call.ns;
        stack(&mut self.stacks, call.label.domain_number).push(call, &self.thread, out)
    }

    /// The fast way to `push`, for one with no payload. Returns false, with nothing done, unless the
    /// visitor wants it and has seen the ranges around it begin.
    #[inline(always)]
    pub fn push_plain<V: Visitor>(
        &mut self,
        label: &Label,
        ns: u64,
        id: u64,
        wanted: &Range<u64>,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        match self.stacks.get_mut(usize::from(label.domain_number)) {
            Some(stack) if stack.is_all_begun() && label.is_selected && wanted.contains(&ns) => {
                self.now_ns = ns;
                stack.push_plain(label, (ns, self.epoch, id), &self.thread, out)
            }
            _ => Ok(false),
        }
    }

    /// Whether the visitor has seen every open range of the label's domain begin.
    pub fn is_all_begun(&self, label: &Label) -> bool {
        self.stacks.get(usize::from(label.domain_number)).is_none_or(Stack::is_all_begun)
    }

    /// Ranges of so many nanoseconds have come and gone in a batch. `last` is the last one's.
    pub fn note_closed(&mut self, last: &Label, duration_ns: u64) {
        stack(&mut self.stacks, last.domain_number).note_closed(last, duration_ns);
    }

    /// As `push_plain`, for a `pop` that says nothing.
    #[inline(always)]
    pub fn pop_plain<V: Visitor>(
        &mut self,
        domain: u16,
        ns: u64,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        match self.stacks.get_mut(usize::from(domain)) {
            Some(stack) if stack.is_all_begun() => {
                self.now_ns = ns;
                stack.pop_plain(ns, self.epoch, &self.thread, out)
            }
            _ => Ok(false),
        }
    }

    #[inline(never)]
    pub fn pop<V: Visitor>(
        &mut self,
        domain: u16,
        ending: Ending,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.now_ns = ending.ns;
        stack(&mut self.stacks, domain).pop(domain, ending, &self.thread, out)
    }

    pub fn mark<V: Visitor>(
        &mut self,
        call: &Call,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.now_ns = call.ns;
        stack(&mut self.stacks, call.label.domain_number).mark(call, &self.thread, out)
    }

    pub fn sample<V: Visitor>(
        &mut self,
        call: &Call,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.now_ns = call.ns;
        out.show_sample(call, &self.thread, 0, &[])
    }

    /// An event of version 1 that brought its own times, which the recorder has converted.
    pub fn deferred<V: Visitor>(
        &self,
        kind: Kind,
        call: &Call,
        end_ns: Option<u64>,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if !out.wants(call, &self.thread, end_ns.map(|end| end.max(call.ns))) {
            return Ok(());
        }
        let shape = match end_ns {
            Some(end_ns) if kind.is_range() && end_ns < call.ns => {
                Shape::untimed(&self.thread, Untimed::Backwards)
            }
            _ => Shape::new(kind, &self.thread, end_ns),
        };
        out.show_alone(call, shape)
    }

    pub fn start<V: Visitor>(
        &mut self,
        call: Call,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let id = self.next_range;
        (self.now_ns, self.next_range) = (call.ns, id.wrapping_add(1));
        if !out.takes.start_end {
            return Ok(());
        }
        let start = Start { call, thread: self.thread.clone(), is_old: out.is_catching_up };
        overlapping::start(id, start, out)
    }

    pub fn end<V: Visitor>(
        &mut self,
        id: u64,
        domain: u16,
        ending: Ending,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        self.now_ns = ending.ns;
        if !out.takes.start_end {
            return Ok(());
        }
        let (thread, since_ns, is_old) = (self.thread.clone(), self.since_ns, out.is_catching_up);
        let end = End { ending, domain, thread, since_ns, is_old };
        overlapping::end(id, end, range_id::stream(self.next_range), out)
    }

    /// The id of the stream's latest start is 1 back.
    pub fn recent_range(&self, back: u16) -> u64 {
        self.next_range.wrapping_sub(back.into())
    }

    /// A pop or an end that says nothing.
    #[inline(always)]
    pub fn ending(&self, ns: u64, id: u64) -> Ending {
        Ending { label: None, payload: None, ns, epoch: self.epoch, id }
    }

    /// A call from before the block at hand, with no name yet. `ns` is on the process's clock.
    pub fn earlier_call<V: Visitor>(
        &self,
        ns: i64,
        is_cut: bool,
        id: u64,
        out: &Emitter<'_, V>,
    ) -> Call {
        let ns = out.source.trace_time(ns);
        // No end has an epoch before the stream's, so such a range is cut.
        let epoch = self.epoch.wrapping_sub((is_cut || ns < self.kept_since_ns).into());
        Call { label: out.unknown_label(0), payload: None, ns, epoch, id }
    }

    pub fn depth(&self, domain: u16) -> u32 {
        self.stacks.get(usize::from(domain)).map_or(0, |stack| stack.depth)
    }

    /// Learns that `depth` ranges are open. Those that are new were not recorded.
    pub fn deepen<V: Visitor>(&mut self, domain: u16, depth: u32, ns: u64, out: &Emitter<'_, V>) {
        let stand_in =
            Call { label: out.unknown_label(domain), payload: None, ns, epoch: 0, id: 0 };
        stack(&mut self.stacks, domain).deepen(depth, stand_in);
    }

    /// Takes up a push whose own block is gone.
    pub fn reopen<V: Visitor>(
        &mut self,
        depth: u32,
        call: Call,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let domain = call.label.domain_number;
        self.deepen(domain, depth, call.ns, out);
        stack(&mut self.stacks, domain).push(call, &self.thread, out)
    }

    /// Brings the stream to the start of a block, from anywhere before it. Of its starts, those
    /// from `first_unseen` on have not been read.
    pub fn restate<V: Visitor>(
        &mut self,
        Restatement { pushes, depths, starts }: Restatement,
        first_unseen: u64,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if out.takes.nested {
            let open =
                HashSet::from_iter(pushes.iter().map(|it| (it.domain, it.depth, it.call.ns)));
            for (domain, stack) in (0..).zip(&mut self.stacks) {
                stack.keep_only(
                    |depth, ns| open.contains(&(domain, depth, ns)),
                    &self.thread,
                    out,
                )?;
            }
            for push in pushes {
                self.deepen(push.domain, push.depth, push.call.ns, out);
                stack(&mut self.stacks, push.domain).restate(push);
            }
            for (domain, depth, since_ns) in depths {
                if depth > self.depth(domain) {
                    stack(&mut self.stacks, domain).cut_innermost();
                }
                self.deepen(domain, depth, since_ns, out);
            }
        }
        if out.takes.start_end {
            // A part that takes both kinds has a stream whose preambles list every open start.
            if out.takes.nested {
                let open = HashSet::from_iter(starts.iter().map(|(id, _)| *id));
                overlapping::abandon(|id, _| (!open.contains(&id)).then_some(true), out)?;
            }
            for (id, call) in starts.into_iter().filter(|(id, _)| *id >= first_unseen) {
                let start = Start { call, thread: self.thread.clone(), is_old: true };
                overlapping::start(id, start, out)?;
            }
        }
        Ok(())
    }

    pub fn set_thread<V: Visitor>(
        &mut self,
        serial: u32,
        tid: u32,
        name: Option<Arc<str>>,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if self.serial.replace(serial) != Some(serial) {
            self.abandon(false, out)?;
            let process = self.thread.process;
            let id = ThreadId::new(process, serial);
            out.trace.tables.streams().insert(id, self.number);
            self.thread = Rc::new(Thread { id, process, tid, name, scope: None });
        } else if name != self.thread.name {
            // A flight recorder has no room for a definition of each name.
            Rc::make_mut(&mut self.thread).name = name;
        }
        Ok(())
    }

    /// Whether any record has said whose stream it is.
    pub fn has_thread(&self) -> bool {
        self.serial.is_some()
    }

    pub fn set_epoch(&mut self, epoch: u32, since_ns: u64) {
        (self.epoch, self.since_ns) = (epoch, self.since_ns.max(since_ns));
    }

    /// Shows the pushed ranges that are open as never closed.
    pub fn abandon<V: Visitor>(
        &mut self,
        is_cut: bool,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let is_cut = |epoch| is_cut || epoch != self.epoch;
        self.stacks.iter_mut().try_for_each(|stack| stack.abandon(is_cut, &self.thread, out))
    }

    /// Tells the visitor of the pushed ranges that are open at the edge of a segment.
    pub fn announce<V: Visitor>(
        &mut self,
        out: &mut Emitter<'_, V>,
        visit: fn(&mut V, &Event<'_>) -> Result<(), V::Error>,
    ) -> Result<(), V::Error> {
        self.stacks.iter_mut().try_for_each(|stack| stack.announce(&self.thread, out, visit))
    }

    /// The open ranges whose ends the reading needs. Outer ones cannot close before these.
    pub fn sought<V: Visitor>(&self, out: &Emitter<'_, V>) -> Sought {
        let mut sought = Sought::default();
        for (domain, stack) in (0..).zip(&self.stacks) {
            if let Some((depth, start_ns)) = stack.innermost_selected(&self.thread, out) {
                sought.pushes.push((domain, depth, start_ns));
            }
        }
        for (id, start) in out.memory.overlapping.open() {
            if out.selects(&start.call, &start.thread, None) {
                sought.starts.push(id);
            }
        }
        sought
    }
}

#[inline(always)]
fn stack(stacks: &mut Vec<Stack>, domain: u16) -> &mut Stack {
    let index = usize::from(domain);
    if index >= stacks.len() {
        grow(stacks, index + 1);
    }
    &mut stacks[index]
}

#[cold]
fn grow(stacks: &mut Vec<Stack>, length: usize) {
    stacks.resize_with(length, Stack::default);
}
