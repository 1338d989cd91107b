//! Events that bring their own timestamps.
#![forbid(unsafe_code)]

use super::counters::Counter;
use super::details::Details;
use super::file::Unkept;
use super::names::Namespace;
use super::payload::{Edge, Encoded, Precedence, TYPES, TokenWriter, Whereabouts};
use super::sums::Series;
use super::thread::{self, ThreadState};
use super::{changes, clocks, process, scopes};
use crate::abi::*;
use crate::edge::guard;
use crate::os::clock;
use crate::schema::{Borrowed, EventKind, Flex, Moment, Payload};
use nvtxide_format::deferred::{Deferred, DeferredKind, NEVER, OWN_CLOCK, Place, Timestamp};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record;
use nvtxide_format::token::Number;

/// The bits of a batch's flags that say how its timestamps are given.
const TIMESTAMP_STYLE: u64 = 3 << 32;

/// What holds for the events that say nothing else. The ids are the program's.
#[derive(Clone, Copy, PartialEq)]
pub struct Defaults {
    pub space: Namespace,
    /// The number of an NVTXW stream, or 0.
    pub stream: u32,
    pub scope: u64,
    pub clock: u64,
}

impl From<Namespace> for Defaults {
    fn from(space: Namespace) -> Self {
        Self { space, stream: 0, scope: NVTX_SCOPE_NONE, clock: NVTX_TIME_DOMAIN_ID_NONE }
    }
}

#[derive(Clone, Copy)]
pub enum SampleValue<'a> {
    Number(Option<Number>),
    Payload(Payload<'a>),
}

/// What holds the numbers of a sample.
#[derive(Clone, Copy)]
enum Numbers<'a> {
    One(Option<Number>),
    Payloads(&'a [Payload<'a>], Option<Flex<'a>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum SampleTime {
    Now,
    /// On the counter's clock.
    Ticks(i64),
    /// In a field of the sample.
    Inside,
}

/// One call's worth of deferred events.
pub struct Submission<'a> {
    thread: &'a mut ThreadState,
    defaults: Defaults,
    /// The scope that was looked up last, and its path.
    scope: (u64, u32),
    /// If not, only changes of counters are looked at, for their sums.
    is_kept: bool,
    is_valid: bool,
}

impl Submission<'_> {
    /// Returns false if an event could not be understood.
    pub fn run(defaults: impl Into<Defaults>, work: impl FnOnce(&mut Submission<'_>)) -> bool {
        guard((), clocks::read_if_due);
        Self::run_now(defaults.into(), work)
    }

    /// As `run`, for events on the recorder's own clock.
    pub fn run_now(defaults: Defaults, work: impl FnOnce(&mut Submission<'_>)) -> bool {
        let mut is_valid = true;
        thread::with(|thread| {
            let is_kept = thread.keeps(defaults.space.domain);
            if !defaults.space.domain.is_excluded() {
                let mut submission =
                    Submission { thread, defaults, scope: (0, 0), is_kept, is_valid };
                work(&mut submission);
                is_valid = submission.is_valid;
            }
        });
        is_valid
    }

    pub fn event(&mut self, list: &[Payload<'_>]) {
        self.event_in(list, None, None);
    }

    pub fn events(&mut self, batch: Borrowed<'_, nvtxEventBatch_t>) {
        if !self.is_kept && Counter::of_schema(self.defaults.space, batch.eventSchemaId).is_none() {
            return;
        }
        let Some(events) = TYPES.items(self.defaults.space.key(), batch.events(), batch.flex())
        else {
            return self.refuse(Unkept::UnknownSchema);
        };
        events.for_each(|event| self.event_in(&[event], batch.flex(), Some(batch.scope)));
    }

    fn event_in(&mut self, list: &[Payload<'_>], flex: Option<Flex<'_>>, batch_scope: Option<u64>) {
        let Defaults { space, stream, clock, .. } = self.defaults;
        let described = list.iter().rev().find_map(|payload| {
            Some((TYPES.schema(space.key(), payload.schemaId)?.event?, payload.schemaId))
        });
        let mut known = self.whereabouts(described.map(|(kind, _)| kind));
        known.set_scope(batch_scope.unwrap_or(NVTX_SCOPE_NONE), Precedence::Batch, Moment::Any);
        if let Some((EventKind::CounterGroup, schema)) = described
            && let Some(group) = Counter::of_schema(space, schema)
        {
            return self.sample_in(group, Numbers::Payloads(list, flex), SampleTime::Inside, known);
        }
        if !self.is_kept {
            return;
        }
        let writer = TokenWriter::new(Details::NONE, &mut self.thread.scratch.payload, Some(known));
        let Encoded { details, whereabouts } = writer.encode(space, list, flex);
        let found = whereabouts.unwrap_or(known);
        let Some((kind, edges)) = classify(&found) else { return self.refuse(Unkept::NoTimestamp) };

        // NVTX says that a batch with no scope is not the submitting thread's.
        let is_unplaced = edges[0].scope == NVTX_SCOPE_NONE && batch_scope.is_none() && stream == 0;
        let is_own_thread =
            found.tid == 0 && (is_unplaced || scopes::is_own_thread(edges[0].scope));
        let [start, end] = edges.map(|edge| {
            let scope =
                if scopes::is_own_thread(edge.scope) { NVTX_SCOPE_NONE } else { edge.scope };
            timestamp(edge.ticks, [edge.clock, clock], path_of(&mut self.scope, space, scope))
        });
        let place =
            Place { is_own_thread, session: space.session, stream, pid: found.pid, tid: found.tid };
        let event =
            Deferred { kind, label: 0, start, end, range_id: found.range_id.unwrap_or(0), place };
        inherit_category(space, details.category);
        self.thread.encoder.deferred(space.domain, &details, &event);
    }

    fn whereabouts(&self, kind: Option<EventKind>) -> Whereabouts {
        let mut known = Whereabouts { kind, ..Whereabouts::default() };
        known.set_scope(self.defaults.scope, Precedence::Default, Moment::Any);
        known
    }

    pub fn sample(&mut self, counter: &Counter, value: SampleValue<'_>, time: SampleTime) {
        let known = self.whereabouts(Some(EventKind::CounterGroup));
        match value {
            SampleValue::Number(number) => {
                self.sample_in(counter, Numbers::One(number), time, known)
            }
            SampleValue::Payload(payload) => {
                self.sample_in(counter, Numbers::Payloads(&[payload], None), time, known)
            }
        }
    }

    fn sample_in(
        &mut self,
        counter: &Counter,
        numbers: Numbers<'_>,
        time: SampleTime,
        mut found: Whereabouts,
    ) {
        if !self.is_kept && !counter.has_changes {
            return;
        }
        let Defaults { space, clock, .. } = self.defaults;
        found.set_scope(counter.scope, Precedence::Default, Moment::Any);
        let mut details = match numbers {
            Numbers::One(number) => {
                Details { payload: number.map(record::Payload::Number), ..counter.details() }
            }
            Numbers::Payloads(list, flex) => {
                let writer = TokenWriter::new(
                    counter.details(),
                    &mut self.thread.scratch.payload,
                    Some(found),
                );
                let encoded = writer.encode(space, list, flex);
                found = encoded.whereabouts.unwrap_or(found);
                counter.keep_key(encoded.details)
            }
        };
        let [own, _] = found.edges;
        let scope =
            scopes::of_ids(path_of(&mut self.scope, space, own.scope), found.pid, found.tid);
        let start = match time {
            SampleTime::Now => Timestamp { ticks: 0, clock: OWN_CLOCK, scope },
            SampleTime::Ticks(ticks) => timestamp(Some(ticks), [counter.clock, clock], scope),
            SampleTime::Inside if own.ticks.is_none() => return self.refuse(Unkept::NoTimestamp),
            SampleTime::Inside => timestamp(own.ticks, [own.clock, counter.clock, clock], scope),
        };
        let mut event =
            Deferred { start, end: start, ..Deferred::new(DeferredKind::Sample, 0, 0, 0) };
        let (session, tid) = (space.session, found.tid);
        event.place = Place { is_own_thread: tid == 0, session, tid, ..event.place };
        if let Some(sample) = details.payload.filter(|_| counter.has_changes) {
            let (series, tokens) =
                (Series::new(space.domain, counter.key, scope), &mut self.thread.scratch.text);
            let Some(count) = series.add(sample).filter(|_| self.is_kept) else { return };
            let Some(now_ns) = series.put_with_sums(sample, tokens) else {
                return self.refuse(Unkept::BadPayload);
            };
            (event.kind, event.range_id, event.end.ticks) = (DeferredKind::Change, count, now_ns);
            details.payload = Some(record::Payload::Tokens(tokens));
        } else if time == SampleTime::Now {
            event.end.ticks = clock::monotonic_ns();
        }
        if time == SampleTime::Now {
            event.start.ticks = event.end.ticks;
        }
        if self.is_kept {
            self.thread.encoder.deferred(space.domain, &details, &event);
        }
    }

    pub fn samples(&mut self, batch: Borrowed<'_, nvtxCounterBatch_t>) {
        let space = self.defaults.space;
        let Some(counter) = Counter::find(space, batch.counterId) else {
            self.is_valid = false;
            return;
        };
        if !self.is_kept && !counter.has_changes {
            return;
        }
        let Some(samples) = TYPES.items(space.key(), batch.samples(counter.schema), None) else {
            return self.refuse(Unkept::UnknownSchema);
        };
        let given = |index: i64| Some(batch.timestamps().word(index as usize * 8)? as i64);
        let stepped = |steps: i64| Some(given(0)?.wrapping_add(given(1)?.wrapping_mul(steps)));
        let last = samples.clone().count() as i64 - 1;
        for (sample, index) in samples.zip(0i64..) {
            let ticks = match batch.flags & TIMESTAMP_STYLE {
                NVTX_COUNTER_BATCH_FLAG_BEGINTIME_INTERVAL_PAIR => stepped(index),
                NVTX_COUNTER_BATCH_FLAG_ENDTIME_INTERVAL_PAIR => stepped(index - last),
                _ => given(index),
            };
            self.sample(
                counter,
                SampleValue::Payload(sample),
                ticks.map_or(SampleTime::Inside, SampleTime::Ticks),
            );
        }
    }

    fn refuse(&mut self, reason: Unkept) {
        reason.count();
        self.is_valid = false;
    }
}

/// The encoder sees to this for the categories that are no session's.
fn inherit_category(Namespace { domain, session }: Namespace, key: u32) {
    if session != 0 && key != 0 && changes::generation() != 1 {
        let named = Definition {
            domain: domain.0,
            key,
            id: session.into(),
            ..Definition::new(Subject::Category, &[])
        };
        process::with(|process| {
            process.definitions.inherit(named);
            Some(())
        });
    }
}

/// The first of `clocks` that is given holds.
fn timestamp<const N: usize>(ticks: Option<i64>, clocks: [u64; N], scope: u32) -> Timestamp {
    let clock = clocks.into_iter().find(|clock| *clock != NVTX_TIME_DOMAIN_ID_NONE);
    Timestamp {
        ticks: ticks.unwrap_or(NEVER),
        clock: clock.unwrap_or(NVTX_TIME_DOMAIN_ID_NONE),
        scope,
    }
}

fn path_of(last: &mut (u64, u32), space: Namespace, scope: u64) -> u32 {
    if last.0 != scope {
        *last = (scope, scopes::path_of(space, scope));
    }
    last.1
}

/// What an event is, and its start and end. A range with only one of its times is a half.
fn classify(found: &Whereabouts) -> Option<(DeferredKind, [Edge; 2])> {
    let [start, end] = found.edges;
    let has_id = found.range_id.is_some();
    let kind = match (found.kind, start.ticks.is_some(), end.ticks.is_some()) {
        (_, false, false) => return None,
        (None | Some(EventKind::Mark), ..) => DeferredKind::Mark,
        (Some(EventKind::CounterGroup), ..) => DeferredKind::Sample,
        (Some(EventKind::PushPop), true, true) => {
            return Some((DeferredKind::NestedRange, [start, end]));
        }
        (Some(EventKind::Push), ..) | (Some(EventKind::PushPop), true, false) => DeferredKind::Push,
        (Some(EventKind::Pop | EventKind::PushPop), ..) => DeferredKind::Pop,
        (Some(EventKind::StartEnd), true, has_end) if has_end || !has_id => {
            return Some((DeferredKind::Range, [start, end]));
        }
        (Some(EventKind::Start), ..) | (Some(EventKind::StartEnd), true, _) => DeferredKind::Start,
        (Some(EventKind::StartEnd), ..) if !has_id => return None,
        (Some(EventKind::End | EventKind::StartEnd), ..) => DeferredKind::End,
    };
    let only = if start.ticks.is_some() { start } else { end };
    Some((kind, [only; 2]))
}
