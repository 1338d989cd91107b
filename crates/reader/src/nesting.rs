//! Matching the pushes and pops of one thread in one domain.

use crate::emitter::{Call, Emitter, Ending, Label, Shape};
use crate::{Event, Kind, PathId, Thread, Visitor};
use std::ops::{Deref, DerefMut};

/// An open range. If its push was not recorded, it stands for all up to the next frame's depth.
struct Frame {
    call: Call,
    is_recorded: bool,
    depth: u32,
    /// The time of the ranges that have closed directly inside it.
    children_ns: u64,
    path: Option<PathId>,
}

/// An open range as a preamble has it.
pub struct Restated {
    pub domain: u16,
    pub depth: u32,
    pub children_ns: u64,
    pub is_recorded: bool,
    pub call: Call,
}

#[derive(Default)]
pub struct Stack {
    /// The open ranges, with those whose push was not recorded.
    pub depth: u32,
    frames: Frames,
    /// How many of the frames the visitor has seen begin.
    begun: usize,
    /// Whether the first spare frame is that of the range that closed last at depth 0.
    has_closed: bool,
}

/// The open frames. Closed ones stay as spares, since filling one in is faster than making one.
#[derive(Default)]
struct Frames {
    all: Vec<Frame>,
    open: usize,
}

impl Deref for Frames {
    type Target = [Frame];

    #[inline(always)]
    fn deref(&self) -> &[Frame] {
        &self.all[..self.open]
    }
}

impl DerefMut for Frames {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Frame] {
        &mut self.all[..self.open]
    }
}

impl Frames {
    fn push(&mut self, frame: Frame) {
        match self.all.get_mut(self.open) {
            Some(spare) => *spare = frame,
            None => self.all.push(frame),
        }
        self.open += 1;
    }

    /// A spare has no payload.
    #[inline(always)]
    fn pop(&mut self) {
        self.open -= 1;
        let closed = &mut self.all[self.open].call;
        if closed.payload.is_some() {
            drop_payload(closed);
        }
    }
}

#[cold]
fn drop_payload(call: &mut Call) {
    call.payload = None;
}

impl Stack {
    pub fn push<V: Visitor>(
        &mut self,
        call: Call,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let is_wanted = out.wants(&call, thread, Some(call.ns));
        let frame =
            Frame { call, is_recorded: true, depth: self.depth, children_ns: 0, path: None };
        self.frames.push(frame);
        self.depth = self.depth.saturating_add(1);
        if is_wanted { self.begin_all(thread, out, V::begin) } else { Ok(()) }
    }

    /// Whether the visitor has seen every open range begin, which the two methods below need.
    #[inline(always)]
    pub fn is_all_begun(&self) -> bool {
        self.begun == self.frames.open
    }

    /// As `push`, for one that is wanted and has no payload. Returns false, with nothing done, if
    /// there is no spare frame.
    #[inline(always)]
    pub fn push_plain<V: Visitor>(
        &mut self,
        label: &Label,
        (ns, epoch, id): (u64, u32, u64),
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        let Some((outer, [frame, ..])) = self.frames.all.split_at_mut_checked(self.frames.open)
        else {
            return Ok(false);
        };
        frame.call.label = label.clone();
        (frame.call.ns, frame.call.epoch, frame.call.id) = (ns, epoch, id);
        (frame.is_recorded, frame.depth, frame.children_ns) = (true, self.depth, 0);
        self.depth = self.depth.saturating_add(1);
        self.frames.open += 1;
        self.begun = self.frames.open;
        begin(frame, outer.last(), thread, out, V::begin).map(|()| true)
    }

    /// As `pop`, for one that says nothing. Returns false, with nothing done, unless it closes a
    /// range whose push was recorded.
    #[inline(always)]
    pub fn pop_plain<V: Visitor>(
        &mut self,
        end_ns: u64,
        epoch: u32,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<bool, V::Error> {
        let [outer @ .., frame @ Frame { is_recorded: true, .. }] = &mut *self.frames else {
            return Ok(false);
        };
        let shape = frame.shape(outer.last(), thread, Some(end_ns));
        out.show(&frame.call, Shape { cut: epoch != frame.call.epoch, ..shape }, V::event)?;
        credit(outer, end_ns.saturating_sub(frame.call.ns));
        (self.depth, self.begun, self.has_closed) = (frame.depth, outer.len(), true);
        self.frames.pop();
        Ok(true)
    }

    pub fn pop<V: Visitor>(
        &mut self,
        domain: u16,
        ending: Ending,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let Some(top) = self.frames.last() else {
            let last_closed = self.frames.all.first().filter(|_| self.has_closed);
            let after = last_closed.map(|frame| &*frame.call.label.name);
            out.stray(domain, ending.ns, thread, Kind::PushPop, after);
            return Ok(());
        };
        if !top.is_recorded {
            return self.pop_unrecorded(ending, thread, out);
        }
        let (duration_ns, cut) =
            (ending.ns.saturating_sub(top.call.ns), ending.epoch != top.call.epoch);
        self.close(Some(ending), cut, thread, out)?;
        credit(&mut self.frames, duration_ns);
        Ok(())
    }

    #[inline(always)]
    pub fn mark<V: Visitor>(
        &self,
        call: &Call,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        if !out.wants(call, thread, Some(call.ns)) {
            return Ok(());
        }
        let shape = Shape::new(Kind::Mark, thread, Some(call.ns));
        out.show_alone(call, Shape { depth: self.depth, parent_id: self.innermost_id(), ..shape })
    }

    /// Ranges have closed directly inside the innermost open one, with no frames of their own.
    pub fn note_closed(&mut self, last: &Label, duration_ns: u64) {
        credit(&mut self.frames, duration_ns);
        if self.frames.is_empty() {
            let call = Call { label: last.clone(), payload: None, ns: 0, epoch: 0, id: 0 };
            self.frames.push(Frame {
                call,
                is_recorded: true,
                depth: 0,
                children_ns: 0,
                path: None,
            });
            self.frames.pop();
            self.has_closed = true;
        }
    }

    /// The id of the innermost open range, if its push was recorded.
    #[inline(always)]
    pub fn innermost_id(&self) -> Option<u64> {
        self.frames.last().and_then(Frame::id)
    }

    /// Learns that `depth` ranges are open. `stand_in` is for those that are new.
    pub fn deepen(&mut self, depth: u32, stand_in: Call) {
        if depth > self.depth {
            let (call, first) = (stand_in, std::mem::replace(&mut self.depth, depth));
            self.frames.push(Frame {
                call,
                is_recorded: false,
                depth: first,
                children_ns: 0,
                path: None,
            });
        }
    }

    /// Shows the open ranges as never closed.
    pub fn abandon<V: Visitor>(
        &mut self,
        is_cut: impl Fn(u32) -> bool,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        while let Some(top) = self.frames.last() {
            self.close(None, is_cut(top.call.epoch), thread, out)?;
        }
        self.has_closed = false;
        Ok(())
    }

    /// After a gap, gives up the ranges that are not open any more: their ends are unknown.
    pub fn keep_only<V: Visitor>(
        &mut self,
        is_open: impl Fn(u32, u64) -> bool,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        while self.frames.last().is_some_and(|it| !it.is_recorded || !is_open(it.depth, it.call.ns))
        {
            self.close(None, true, thread, out)?;
        }
        self.has_closed = false;
        Ok(())
    }

    /// Takes in one of a preamble's ranges, which come outermost first.
    pub fn restate(&mut self, range: Restated) {
        let Restated { depth, children_ns, is_recorded, call, .. } = range;
        if depth == self.depth && depth < u32::MAX {
            self.frames.push(Frame { call, is_recorded, depth, children_ns, path: None });
            self.depth += 1;
        } else if depth < self.depth {
            let outer = self.frames.partition_point(|frame| frame.depth <= depth);
            if let Some(frame) = self.frames[..outer].last_mut() {
                (frame.children_ns, frame.call.epoch) = (children_ns, call.epoch);
            }
        }
    }

    /// Cuts the innermost range, whose self time cannot be known.
    pub fn cut_innermost(&mut self) {
        if let Some(top) = self.frames.last_mut() {
            top.call.epoch = top.call.epoch.wrapping_sub(1);
        }
    }

    /// The depth and start of the innermost open range that the reading is after.
    pub fn innermost_selected<V: Visitor>(
        &self,
        thread: &Thread,
        out: &Emitter<'_, V>,
    ) -> Option<(u32, u64)> {
        let position = self.frames.iter().rposition(|it| out.selects(&it.call, thread, None))?;
        let end = self.frames.get(position + 1).map_or(self.depth, |inner| inner.depth);
        Some((end.saturating_sub(1), self.frames[position].call.ns))
    }

    /// Announces the open ranges, once they are known to reach the window.
    pub fn announce<V: Visitor>(
        &mut self,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
        visit: fn(&mut V, &Event<'_>) -> Result<(), V::Error>,
    ) -> Result<(), V::Error> {
        match self.frames.last() {
            Some(top) if out.selects(&top.call, thread, None) => self.begin_all(thread, out, visit),
            _ => Ok(()),
        }
    }

    /// Closes the innermost frame.
    fn close<V: Visitor>(
        &mut self,
        ending: Option<Ending>,
        cut: bool,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let end_ns = ending.as_ref().map(|ending| ending.ns);
        if self
            .frames
            .last()
            .is_some_and(|it| it.is_recorded && out.wants(&it.call, thread, end_ns))
        {
            self.begin_all(thread, out, V::begin)?;
        }
        let is_begun = self.begun == self.frames.len();
        let [outer @ .., frame] = &mut *self.frames else { return Ok(()) };
        (self.depth, self.begun) = (frame.depth, self.begun.min(outer.len()));
        if is_begun && frame.is_recorded {
            let parent = outer.last();
            if let Some(ending) = &ending {
                out.visitor.draws_on(ending.id);
            }
            if ending.is_some_and(|ending| frame.call.amend(ending.label, ending.payload)) {
                frame.path = out.path(parent.and_then(|it| it.path), &frame.call.label);
            }
            out.show(&frame.call, Shape { cut, ..frame.shape(parent, thread, end_ns) }, V::event)?;
        }
        self.has_closed = true;
        self.frames.pop();
        Ok(())
    }

    #[cold]
    fn pop_unrecorded<V: Visitor>(
        &mut self,
        Ending { label, payload, ns: end_ns, epoch, id }: Ending,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let Some(run) = self.frames.last_mut() else { return Ok(()) };
        let ns = run.call.ns.min(end_ns);
        let mut call = Call { label: run.call.label.clone(), payload: None, ns, epoch, id };
        let children_ns = std::mem::take(&mut run.children_ns);
        self.depth = self.depth.saturating_sub(1);
        if run.depth >= self.depth {
            self.frames.pop();
            self.begun = self.begun.min(self.frames.len());
        }
        credit(&mut self.frames, end_ns - ns);
        if !out.wants(&call, thread, Some(end_ns)) {
            return Ok(());
        }
        call.amend(label, payload);
        self.begin_all(thread, out, V::begin)?;
        let shape = Shape {
            children_ns,
            depth: self.depth,
            parent_id: self.innermost_id(),
            cut: true,
            path: out.path(self.frames.last().and_then(|parent| parent.path), &call.label),
            ..Shape::new(Kind::PushPop, thread, None)
        };
        out.show(&call, shape, V::begin)?;
        out.show(&call, Shape { end_ns: Some(end_ns), ..shape }, V::event)
    }

    /// A range that began before the window is announced once it is known to reach it.
    #[inline(never)]
    fn begin_all<V: Visitor>(
        &mut self,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
        visit: fn(&mut V, &Event<'_>) -> Result<(), V::Error>,
    ) -> Result<(), V::Error> {
        while let (outer, [frame, ..]) = self.frames.split_at_mut(self.begun) {
            if frame.is_recorded {
                begin(frame, outer.last(), thread, out, visit)?;
            } else {
                frame.path = outer.last().and_then(|parent| parent.path);
            }
            self.begun += 1;
        }
        Ok(())
    }
}

/// Counts a closed range against the self time of the one around it.
#[inline(always)]
fn credit(outer: &mut [Frame], duration_ns: u64) {
    if let Some(parent) = outer.last_mut() {
        parent.children_ns = parent.children_ns.saturating_add(duration_ns);
    }
}

#[inline(always)]
fn begin<V: Visitor>(
    frame: &mut Frame,
    parent: Option<&Frame>,
    thread: &Thread,
    out: &mut Emitter<'_, V>,
    visit: impl FnOnce(&mut V, &Event<'_>) -> Result<(), V::Error>,
) -> Result<(), V::Error> {
    frame.path = out.path(parent.and_then(|parent| parent.path), &frame.call.label);
    out.show(&frame.call, frame.shape(parent, thread, None), visit)
}

impl Frame {
    #[inline(always)]
    fn id(&self) -> Option<u64> {
        self.is_recorded.then_some(self.call.id)
    }

    #[inline(always)]
    fn shape<'a>(&self, parent: Option<&Self>, thread: &'a Thread, end: Option<u64>) -> Shape<'a> {
        Shape {
            children_ns: self.children_ns,
            depth: self.depth,
            parent_id: parent.and_then(Self::id),
            path: self.path,
            ..Shape::new(Kind::PushPop, thread, end)
        }
    }
}
