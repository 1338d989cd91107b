//! Matching starts with ends, which may be on other threads and be read first.

use crate::emitter::{Emitter, Said, Shape};
use crate::{Kind, Thread, Visitor};
use foldhash::HashMap;
use std::rc::Rc;

/// A start or an end.
pub struct Half {
    pub said: Said,
    pub thread: Rc<Thread>,
    /// Since when its stream had been recording without a break.
    pub since_ns: u64,
}

#[derive(Default)]
pub struct Overlapping {
    starts: HashMap<u64, Half>,
    early_ends: HashMap<u64, Half>,
}

impl Overlapping {
    #[inline]
    pub fn start<V: Visitor>(
        &mut self,
        id: u64,
        start: Half,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        match self.early_ends.remove(&id) {
            Some(end) => show(id, start, Some(end), false, out),
            None => {
                self.starts.insert(id, start).map_or(Ok(()), |twin| show(id, twin, None, true, out))
            }
        }
    }

    /// Returns the end if it has no start, and none is still to come.
    #[inline]
    pub fn end<V: Visitor>(
        &mut self,
        id: u64,
        end: Half,
        start_may_come: impl FnOnce() -> bool,
        out: &mut Emitter<'_, V>,
    ) -> Result<Option<Half>, V::Error> {
        if let Some(start) = self.starts.remove(&id) {
            return show(id, start, Some(end), false, out).map(|()| None);
        }
        if self.early_ends.contains_key(&id) || !start_may_come() {
            return Ok(Some(end));
        }
        Ok(self.early_ends.insert(id, end))
    }

    /// Shows the open ranges as never closed, and returns the ends that found no start.
    pub fn finish<V: Visitor>(
        &mut self,
        is_cut: impl Fn(&Half) -> bool,
        out: &mut Emitter<'_, V>,
    ) -> Result<Vec<(u64, Half)>, V::Error> {
        for (id, start) in in_order(&mut self.starts) {
            let cut = is_cut(&start);
            show(id, start, None, cut, out)?;
        }
        Ok(in_order(&mut self.early_ends))
    }
}

/// Shows an end whose start was not recorded.
pub fn show_cut<V: Visitor>(
    id: u64,
    domain: u16,
    end: Half,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let said = out.unknown_beginning(domain, end.since_ns.min(end.said.ns));
    show(id, Half { said, thread: end.thread.clone(), since_ns: 0 }, Some(end), true, out)
}

fn in_order(halves: &mut HashMap<u64, Half>) -> Vec<(u64, Half)> {
    let mut halves = Vec::from_iter(halves.drain());
    halves.sort_unstable_by_key(|(id, _)| *id);
    halves
}

#[inline]
fn show<V: Visitor>(
    id: u64,
    mut start: Half,
    end: Option<Half>,
    cut: bool,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let mut shape =
        Shape { range_id: Some(id), cut, ..Shape::new(Kind::StartEnd, &start.thread, None) };
    let Some(Half { said, thread, .. }) = end else { return out.show_alone(&start.said, shape) };
    (shape.end_ns, shape.end_thread) = (Some(said.ns), Some(&*thread));
    shape.cut |= said.epoch != start.said.epoch;
    start.said.amend(said);
    out.show_alone(&start.said, shape)
}
