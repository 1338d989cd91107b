//! Matching starts with ends, which may be on other threads and be read first.

use crate::emitter::{Call, Emitter, Ending, Shape};
use crate::{Kind, Thread, Visitor};
use foldhash::HashMap;
use nvtxide_format::record::{MAX_DOMAINS, range_id};
use std::rc::Rc;

pub struct Start {
    pub call: Call,
    pub thread: Rc<Thread>,
    /// Whether it was read while catching up.
    pub is_old: bool,
}

pub struct End {
    pub ending: Ending,
    pub domain: u16,
    pub thread: Rc<Thread>,
    /// Since when its stream had been recording without a break.
    pub since_ns: u64,
    pub is_old: bool,
}

pub struct Overlapping {
    starts: HashMap<u64, Start>,
    early_ends: HashMap<u64, End>,
    /// Each stream's next range id, after its latest whole block. One that has not begun has 0.
    pub next_ranges: HashMap<u32, u64>,
    /// Whether a start may be missing.
    pub has_loss: bool,
}

impl Overlapping {
    pub fn new(streams: impl Iterator<Item = u32>, has_loss: bool) -> Self {
        let (starts, early_ends) = Default::default();
        Self { starts, early_ends, next_ranges: streams.map(|it| (it, 0)).collect(), has_loss }
    }

    pub fn open(&self) -> impl Iterator<Item = (u64, &Start)> {
        self.starts.iter().map(|(&id, start)| (id, start))
    }
}

#[inline]
pub fn start<V: Visitor>(id: u64, start: Start, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
    let Overlapping { starts, early_ends, .. } = &mut out.memory.overlapping;
    if let Some(end) = early_ends.remove(&id) {
        return show_closed(id, start, end, false, out);
    }
    match starts.insert(id, start) {
        Some(twin) => show_open(id, &twin, true, out),
        None => Ok(()),
    }
}

/// `own_stream` is the one that has the end.
#[inline]
pub fn end<V: Visitor>(
    id: u64,
    end: End,
    own_stream: u32,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let Overlapping { starts, early_ends, next_ranges, .. } = &mut out.memory.overlapping;
    if let Some(start) = starts.remove(&id) {
        return show_closed(id, start, end, false, out);
    }
    let starter = range_id::stream(id);
    let start_may_come =
        starter != own_stream && next_ranges.get(&starter).is_some_and(|&next| id >= next);
    if !start_may_come || early_ends.contains_key(&id) {
        return unmatched(id, end, out);
    }
    early_ends.insert(id, end);
    Ok(())
}

/// Shows the ranges that are to be given up as never closed. `verdict` says whether one is, and if
/// so whether it is cut.
pub fn abandon<V: Visitor>(
    verdict: impl Fn(u64, &Start) -> Option<bool>,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let open = out.memory.overlapping.open();
    let mut chosen = Vec::from_iter(open.filter_map(|(id, start)| Some((id, verdict(id, start)?))));
    chosen.sort_unstable();
    for (id, cut) in chosen {
        if let Some(start) = out.memory.overlapping.starts.remove(&id) {
            show_open(id, &start, cut, out)?;
        }
    }
    Ok(())
}

/// Deals with the ends whose start never came.
pub fn finish<V: Visitor>(out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
    let mut ends = Vec::from_iter(out.memory.overlapping.early_ends.drain());
    ends.sort_unstable_by_key(|(id, _)| *id);
    ends.retain(|(_, end)| !end.is_old);
    ends.into_iter().try_for_each(|(id, end)| unmatched(id, end, out))
}

/// An end with no start is the program's fault only if the start would have been in the trace.
#[cold]
fn unmatched<V: Visitor>(id: u64, end: End, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
    let inherited = 1..out.source.blocks.process.header.first_stream;
    let domain = if id ^ range_id::UNRECORDED < MAX_DOMAINS as u64 {
        id as u16
    } else if out.memory.overlapping.has_loss || inherited.contains(&range_id::stream(id)) {
        end.domain
    } else {
        out.stray(end.domain, end.ending.ns, &end.thread, Kind::StartEnd, None);
        return Ok(());
    };
    let ns = end.since_ns.min(end.ending.ns);
    let call = Call { label: out.unknown_label(domain), payload: None, ns, epoch: 0, id: 0 };
    show_closed(id, Start { call, thread: end.thread.clone(), is_old: true }, end, true, out)
}

fn show_open<V: Visitor>(
    id: u64,
    Start { call, thread, .. }: &Start,
    cut: bool,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    if !out.wants(call, thread, None) {
        return Ok(());
    }
    let shape = Shape { range_id: Some(id), cut, ..Shape::new(Kind::StartEnd, thread, None) };
    out.show_alone(call, shape)
}

#[inline]
fn show_closed<V: Visitor>(
    id: u64,
    Start { mut call, thread, is_old }: Start,
    end: End,
    cut: bool,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    let ending = end.ending;
    if (is_old && end.is_old) || !out.selects(&call, &thread, Some(ending.ns)) {
        return Ok(());
    }
    let shape = Shape {
        range_id: Some(id),
        cut: cut || ending.epoch != call.epoch,
        end_thread: Some(&end.thread),
        ..Shape::new(Kind::StartEnd, &thread, Some(ending.ns))
    };
    // A reading may know the start only from a preamble, but any sees the end itself.
    call.id = ending.id;
    call.amend(ending.label, ending.payload);
    out.show_alone(&call, shape)
}
