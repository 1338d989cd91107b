//! Events that brought their own times.
//!
//! They may be submitted in any order, so one segment reads all of a process's. What stands alone is
//! shown at once. Ranges that nest or come in halves, and samples that add up, wait until the end.

mod clocks;
mod conversion;
mod ranges;
mod survey;

pub use survey::Survey;

use crate::blocks::{Block, Blocks};
use crate::counters::Totals;
use crate::emitter::{Call, Emitter, Shape};
use crate::{Kind, Thread, ThreadId, Visitor};
use foldhash::HashMap;
use nvtxide_format::block::flag;
use nvtxide_format::deferred::{Deferred, DeferredKind, NEVER, Place, Timestamp};
use ranges::{Range, Waiting};
use std::fs::File;
use std::rc::Rc;

/// The blocks of a process that hold deferred events, in the order of their writing.
pub fn blocks(all: &Blocks, file: &File) -> Vec<Block> {
    let mut blocks = Vec::new();
    for stream in all.streams.values().filter(|stream| stream.newest.has_so_far(flag::DEFERRED)) {
        blocks.extend(all.history(file, stream).all());
    }
    blocks.retain(|block| block.has(flag::DEFERRED));
    blocks.sort_by_key(|block| block.first_ns);
    blocks
}

/// What the deferred events that share a row of a timeline have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Track {
    process: usize,
    scope: u32,
    place: Place,
    /// Counts only where nothing else says where the events happened.
    submitter: Option<ThreadId>,
}

/// A sample of a counter whose values are changes.
struct Change {
    call: Call,
    thread: Rc<Thread>,
    scope: u32,
    is_old: bool,
}

#[derive(Default)]
pub struct Pending {
    threads: HashMap<Track, Rc<Thread>>,
    ranges: Waiting,
    changes: Vec<Change>,
}

/// `call` has the time of the submission.
pub fn add<V: Visitor>(
    event: &Deferred,
    mut call: Call,
    submitter: &Rc<Thread>,
    out: &mut Emitter<'_, V>,
) -> Result<(), V::Error> {
    if !call.label.is_selected {
        return Ok(());
    }
    let (source, domain) = (out.source, call.label.domain_number);
    let convert = |time: Timestamp| {
        let clocks = &source.blocks.process.survey.clocks;
        let (ns, _) =
            clocks.convert(clocks.clock_of(domain, time, &source.definitions), time.ticks)?;
        Some(source.trace_time(ns))
    };
    let start_ns = convert(event.start);
    call.ns = start_ns.unwrap_or(call.ns);
    let (scope, is_old) = (event.start.scope, out.is_catching_up);
    if event.kind == DeferredKind::Sample {
        let counter = out.counter(&call.label);
        if V::PAYLOADS && counter.is_some_and(|counter| counter.has_changes) {
            let change = Change { call, thread: submitter.clone(), scope, is_old };
            out.memory.deferred.changes.push(change);
            return Ok(());
        }
        return out.show_sample(&call, submitter, scope, &[]);
    }

    let nests =
        matches!(event.kind, DeferredKind::NestedRange | DeferredKind::Push | DeferredKind::Pop);
    let thread = match event.place.is_own_thread && !nests {
        true => submitter.clone(),
        false => thread_of(event, submitter, out),
    };
    let mut range =
        Range { call, thread, end_ns: None, is_timed: start_ns.is_some(), is_old, id: None };
    match event.kind {
        DeferredKind::Mark | DeferredKind::Sample => {
            let Range { call, thread, .. } = &range;
            if out.wants(call, thread, Some(call.ns)) {
                out.show_alone(call, Shape::new(Kind::Mark, thread, Some(call.ns)))?;
            }
        }
        DeferredKind::Range | DeferredKind::NestedRange => {
            if event.end.ticks != NEVER {
                range.end_ns = convert(event.end);
                range.is_timed &= range.end_ns.is_some();
            }
            if !nests {
                return range.show_alone(out);
            }
            out.memory.deferred.ranges.nested.push(range);
        }
        DeferredKind::Push => out.memory.deferred.ranges.pushes_and_pops.push((range, false)),
        DeferredKind::Pop => out.memory.deferred.ranges.pushes_and_pops.push((range, true)),
        DeferredKind::Start | DeferredKind::End => {
            range.id = Some(event.range_id);
            out.memory
                .deferred
                .ranges
                .starts_and_ends
                .push((range, event.kind == DeferredKind::End));
        }
    }
    Ok(())
}

/// The stand-in for a thread that a track's events are shown on.
fn thread_of<V: Visitor>(
    event: &Deferred,
    submitter: &Thread,
    out: &mut Emitter<'_, V>,
) -> Rc<Thread> {
    let Deferred { place, start: Timestamp { scope, .. }, .. } = *event;
    let is_placed = scope != 0 || place.stream != 0 || place.tid != 0;
    let track = Track {
        process: submitter.process,
        scope,
        place,
        submitter: (!is_placed).then_some(submitter.id),
    };
    let (definitions, tables) = (&out.source.definitions, &out.trace.tables);
    let new = || {
        let (tid, name) = match place.is_own_thread {
            true => (submitter.tid, submitter.name.clone()),
            false => (place.tid, definitions.name_of_tid(place.tid)),
        };
        let id = ThreadId::of_track(track.process, tables.tracks().id(&track, || track));
        Rc::new(Thread {
            id,
            process: track.process,
            tid,
            name,
            scope: definitions.scope(scope).cloned(),
        })
    };
    out.memory.deferred.threads.entry(track).or_insert_with(new).clone()
}

/// Shows what has waited.
pub fn finish<V: Visitor>(out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
    let Pending { ranges, mut changes, .. } = std::mem::take(&mut out.memory.deferred);
    ranges.show(out)?;
    changes.sort_by_key(|change| change.call.ns);
    let mut totals = HashMap::<_, Totals>::default();
    for Change { call, thread, scope, is_old } in &changes {
        let Some(counter) = out.counter(&call.label) else { continue };
        let totals =
            totals.entry((call.label.domain_number, call.label.category, *scope)).or_default();
        out.is_catching_up = *is_old;
        out.show_sample(call, thread, *scope, &totals.add(counter, call.payload.as_ref()))?;
    }
    out.is_catching_up = false;
    Ok(())
}
