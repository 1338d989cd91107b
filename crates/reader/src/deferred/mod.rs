//! Events that brought their own times.
//!
//! They may be submitted in any order, so one segment reads all of a process's. What stands alone is
//! shown at once. Ranges that nest or come in halves, the marks that may lie in them, and samples that
//! add up, wait until the end.

mod changes;
mod clocks;
mod conversion;
mod ranges;
mod survey;

pub use survey::Survey;

use crate::blocks::{Block, Blocks};
use crate::emitter::{Call, Emitter};
use crate::{Thread, ThreadId, Untimed, Visitor};
use changes::Change;
use foldhash::HashMap;
use nvtxide_format::block::flag;
use nvtxide_format::deferred::{Deferred, DeferredKind, NEVER, Place, Timestamp};
use ranges::{Mark, Range, Waiting};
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

#[derive(Default)]
pub struct Pending {
    threads: HashMap<Track, Rc<Thread>>,
    ranges: Waiting,
    changes: Vec<Change>,
}

fn nests(kind: DeferredKind) -> bool {
    matches!(kind, DeferredKind::NestedRange | DeferredKind::Push | DeferredKind::Pop)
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
    let (source, domain, session) = (out.source, call.label.domain_number, event.place.session);
    let survey = &source.blocks.process.survey;
    let convert = |time: Timestamp| {
        let clock = survey.clocks.clock_of((domain, session), time, &source.definitions);
        survey.clocks.convert(clock, time.ticks).map(|(ns, _)| source.trace_time(ns))
    };
    let start_ns = convert(event.start);
    call.ns = start_ns.unwrap_or(call.ns);
    if session != 0 {
        let label = &mut call.label;
        label.category_index = source.definitions.category_index(domain, session, label.category);
    }
    let is_old = out.is_catching_up;
    let is_sample = matches!(event.kind, DeferredKind::Sample | DeferredKind::Change);
    let is_submitters = if is_sample { event.place.tid == 0 } else { event.place.is_own_thread };
    let thread = match is_submitters && !nests(event.kind) {
        true => submitter.clone(),
        false => thread_of(event, submitter, out),
    };
    let untimed = start_ns.is_none().then_some(Untimed::UnknownClock);
    let end_record = call.id;
    let mut range =
        Range { call, thread, end_ns: None, untimed, is_old, end_record, id: None, session };
    match event.kind {
        DeferredKind::Change if V::PAYLOADS => {
            out.memory.deferred.changes.push(Change::new(event, range.call, range.thread, is_old));
        }
        DeferredKind::Sample | DeferredKind::Change => {
            out.show_sample(&range.call, &range.thread, event.start.scope, &[])?;
        }
        DeferredKind::Mark => {
            let mark = Mark { call: range.call, thread: range.thread, is_old };
            if !survey.has_nesting || untimed.is_some() {
                return mark.show_alone(out);
            }
            let track = thread_of(event, submitter, out).id;
            out.memory.deferred.ranges.marks.push((track, mark));
        }
        DeferredKind::Range | DeferredKind::NestedRange => {
            if event.end.ticks != NEVER {
                range.end_at(convert(event.end));
            }
            if !nests(event.kind) {
                return range.show_alone(out);
            }
            out.memory.deferred.ranges.nested.push(range);
        }
        DeferredKind::Push => out.memory.deferred.ranges.pushes_and_pops.push((range, false)),
        DeferredKind::Pop => out.memory.deferred.ranges.pushes_and_pops.push((range, true)),
        DeferredKind::Start | DeferredKind::End => {
            range.id = Some(event.range_id);
            let is_end = event.kind == DeferredKind::End;
            out.memory.deferred.ranges.starts_and_ends.push((range, is_end));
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
    let Pending { ranges, changes, .. } = std::mem::take(&mut out.memory.deferred);
    ranges.show(out)?;
    changes::show(changes, out)
}
