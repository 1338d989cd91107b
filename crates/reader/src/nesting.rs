//! Matching the pushes and pops of one thread in one domain.

use crate::emitter::{Emitter, Said, Shape};
use crate::{Kind, Name, PathId, Thread, Visitor};
use std::rc::Rc;

#[derive(Default)]
struct Frame {
    said: Said,
    depth: u32,
    children_ns: u64,
    path: Option<PathId>,
}

#[derive(Default)]
pub struct Stack {
    /// The open ranges, with those whose push was not recorded.
    pub depth: u32,
    frames: Vec<Frame>,
    /// How many of the frames the visitor has seen begin.
    begun: usize,
    /// Each run of unrecorded pushes: the depth of its first, and since when it is known.
    unknown: Vec<(u32, u64)>,
    /// The time of the ranges that have closed directly inside the innermost unrecorded one.
    unknown_children_ns: u64,
    last_closed: Option<Rc<Name>>,
}

impl Stack {
    #[inline(always)]
    pub fn push<V: Visitor>(
        &mut self,
        said: Said,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let is_in_window = out.touches_window(said.ns, Some(said.ns));
        let path = out.path(self.frames.last().and_then(|parent| parent.path), &said);
        // Field by field: copying a struct that was just written stalls the processor.
        self.frames.push(Frame::default());
        if let Some(Frame { said: kept, depth, path: kept_path, .. }) = self.frames.last_mut() {
            let Said { name, domain, category, color, payload, ns, epoch } = said;
            (kept.name, kept.domain, kept.category, kept.color) = (name, domain, category, color);
            (kept.ns, kept.epoch, *depth, *kept_path) = (ns, epoch, self.depth, path);
            if payload.is_some() {
                kept.payload = payload;
            }
        }
        self.depth = self.depth.saturating_add(1);
        if is_in_window { self.begin_all(thread, out) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn pop<V: Visitor>(
        &mut self,
        mut end: Said,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let Some(depth) = self.depth.checked_sub(1) else {
            out.stray(&end, thread, true, self.last_closed.as_deref());
            return Ok(());
        };
        self.depth = depth;
        let Some(frame) = self.frames.last().filter(|frame| frame.depth >= depth) else {
            return self.pop_unknown(end, thread, out);
        };
        let (end_ns, cut) = (end.ns, end.epoch != frame.said.epoch);
        self.close(Some(&mut end), cut, thread, out)
            .map(|start_ns| self.credit(end_ns.saturating_sub(start_ns)))
    }

    /// Whether the next pop closes a range that the visitor has seen begin.
    #[inline(always)]
    pub fn top_is_shown(&self) -> bool {
        self.begun == self.frames.len()
            && self.frames.last().is_some_and(|top| self.depth.checked_sub(1) == Some(top.depth))
    }

    /// As `pop`, for a pop that says nothing, when the top is shown.
    #[inline(always)]
    pub fn pop_plain<V: Visitor>(
        &mut self,
        (end_ns, epoch): (u64, u32),
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let Some(Frame { said, depth, children_ns, path }) = self.frames.last_mut() else {
            return Ok(());
        };
        let (depth, children_ns, path, cut) = (*depth, *children_ns, *path, epoch != said.epoch);
        let shape = Shape::new(Kind::PushPop, thread, Some(end_ns));
        out.show(said, Shape { children_ns, depth, cut, path, ..shape }, V::event)?;
        let duration_ns = end_ns.saturating_sub(said.ns);
        self.last_closed = said.name.take();
        (self.depth, self.begun) = (depth, self.begun - 1);
        self.frames.truncate(self.begun);
        self.credit(duration_ns);
        Ok(())
    }

    /// Learns that `depth` ranges are open.
    pub fn deepen(&mut self, depth: u32, since_ns: u64) {
        if depth > self.depth {
            self.unknown.push((self.depth, since_ns));
            (self.depth, self.unknown_children_ns) = (depth, 0);
        }
    }

    /// Shows the open ranges as never closed.
    pub fn abandon<V: Visitor>(
        &mut self,
        is_cut: impl Fn(u32) -> bool,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        while let Some(frame) = self.frames.last() {
            self.close(None, is_cut(frame.said.epoch), thread, out)?;
        }
        self.unknown.clear();
        (self.depth, self.last_closed) = (0, None);
        Ok(())
    }

    /// Closes the innermost frame, and returns its start.
    #[inline(always)]
    fn close<V: Visitor>(
        &mut self,
        end: Option<&mut Said>,
        cut: bool,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<u64, V::Error> {
        let end_ns = end.as_ref().map(|end| end.ns);
        if self.frames.last().is_some_and(|frame| out.touches_window(frame.said.ns, end_ns)) {
            self.begin_all(thread, out)?;
        }
        let is_shown = self.begun == self.frames.len();
        let Some((frame, outer)) = self.frames.split_last_mut() else { return Ok(0) };
        if is_shown {
            self.begun -= 1;
            if let Some(end) = end.filter(|end| end.has_details())
                && frame.said.amend(std::mem::take(end))
            {
                frame.path = out.path(outer.last().and_then(|parent| parent.path), &frame.said);
            }
            let Frame { children_ns, depth, path, .. } = *frame;
            let shape = Shape {
                children_ns,
                depth,
                cut,
                path,
                ..Shape::new(Kind::PushPop, thread, end_ns)
            };
            out.show(&frame.said, shape, V::event)?;
        }
        let (start_ns, left) = (frame.said.ns, outer.len());
        self.last_closed = frame.said.name.take();
        self.frames.truncate(left);
        Ok(start_ns)
    }

    #[cold]
    fn pop_unknown<V: Visitor>(
        &mut self,
        end: Said,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let since_ns = self.unknown.last().map_or(end.ns, |run| run.1.min(end.ns));
        self.unknown.pop_if(|run| run.0 >= self.depth);
        let (mut said, end_ns) = (out.unknown_beginning(end.domain, since_ns), end.ns);
        let children_ns = std::mem::take(&mut self.unknown_children_ns);
        self.credit(end_ns - since_ns);
        if !out.touches_window(since_ns, Some(end_ns)) {
            return Ok(());
        }
        said.amend(end);
        self.begin_all(thread, out)?;
        let path = out.path(self.frames.last().and_then(|parent| parent.path), &said);
        let shape = Shape {
            children_ns,
            depth: self.depth,
            cut: true,
            path,
            ..Shape::new(Kind::PushPop, thread, None)
        };
        out.show(&said, shape, V::begin)?;
        out.show(&said, Shape { end_ns: Some(end_ns), ..shape }, V::event)
    }

    /// Counts a closed range against the self time of the one around it.
    #[inline(always)]
    fn credit(&mut self, duration_ns: u64) {
        let parent =
            self.frames.last_mut().filter(|parent| self.depth.checked_sub(1) == Some(parent.depth));
        let children_ns = parent.map_or(&mut self.unknown_children_ns, |it| &mut it.children_ns);
        *children_ns = children_ns.saturating_add(duration_ns);
    }

    /// A range that began before the filter's window is announced once it is known to reach it.
    #[inline(always)]
    fn begin_all<V: Visitor>(
        &mut self,
        thread: &Thread,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        while let Some(&Frame { ref said, depth, path, .. }) = self.frames.get(self.begun) {
            out.show(
                said,
                Shape { depth, path, ..Shape::new(Kind::PushPop, thread, None) },
                V::begin,
            )?;
            self.begun += 1;
        }
        Ok(())
    }
}
