//! Events that bring their own timestamps.
#![forbid(unsafe_code)]

use super::counters::Counter;
use super::details::Details;
use super::file::Unkept;
use super::names::Domain;
use super::payload::{TYPES, Timestamp, TokenWriter};
use super::thread::{self, ThreadState};
use super::time_domains::{self, Line};
use crate::abi::*;
use crate::os::clock;
use crate::schema::{Borrowed, Flex, Payload};
use nvtxide_format::record::{Deferred, DeferredKind, NEVER};

/// One call's worth of deferred events.
pub struct Submission<'a> {
    thread: &'a mut ThreadState,
    domain: Domain,
    clocks: Clocks,
}

/// The events of one call share one reading of their clock.
struct Clocks {
    domain: Domain,
    line: Option<(u64, Option<Line>)>,
}

impl Clocks {
    /// A time from before the machine started is taken to be on a clock that we do not know.
    fn convert(&mut self, Timestamp { time, clock }: Timestamp) -> i64 {
        if self.line.is_none_or(|(known, _)| known != clock) {
            self.line = Some((clock, time_domains::line_from(self.domain, clock)));
        }
        let converted = self.line.and_then(|(_, line)| Some(line?.at(time)));
        converted.filter(|&ns| ns > 0).unwrap_or_else(|| {
            Unkept::UnknownClock.count();
            clock::monotonic_ns()
        })
    }
}

impl Submission<'_> {
    pub fn run(domain: Domain, work: impl FnOnce(&mut Submission<'_>)) {
        thread::with(|thread| {
            if thread.keeps(domain) {
                work(&mut Submission { thread, domain, clocks: Clocks { domain, line: None } });
            }
        });
    }

    pub fn event(&mut self, list: &[Payload<'_>], flex: Option<Flex<'_>>) {
        let writer = TokenWriter::new(Details::NONE, &mut self.thread.scratch.payload, true);
        let encoded = writer.encode(self.domain, list, flex);
        let [Some(start_ns), end_ns] =
            encoded.times.map(|it| it.map(|time| self.clocks.convert(time)))
        else {
            return Unkept::NoTimestamp.count();
        };
        let kind = if encoded.is_range { DeferredKind::Range } else { DeferredKind::Mark };
        let event = Deferred { kind, label: 0, start_ns, end_ns: end_ns.unwrap_or(NEVER) };
        self.thread.encoder.deferred(self.domain, &encoded.details, event);
    }

    pub fn events(&mut self, batch: Borrowed<'_, nvtxEventBatch_t>) {
        let Some(events) = TYPES.items(self.domain.0.into(), batch.events(), batch.flex()) else {
            return Unkept::UnknownSchema.count();
        };
        events.for_each(|event| self.event(&[event], batch.flex()));
    }

    pub fn samples(&mut self, batch: Borrowed<'_, nvtxCounterBatch_t>) {
        let Some(counter) = Counter::find(self.domain, batch.counterId) else { return };
        let Some(samples) = TYPES.items(self.domain.0.into(), batch.samples(counter.schema), None)
        else {
            return Unkept::UnknownSchema.count();
        };
        let timestamp = |index: i64| Some(batch.timestamps().word(index as usize * 8)? as i64);
        let stepped =
            |steps: i64| Some(timestamp(0)?.wrapping_add(timestamp(1)?.wrapping_mul(steps)));
        let last = samples.clone().count() as i64 - 1;
        for (sample, index) in samples.zip(0i64..) {
            let listed = match batch.flags & 3 << 32 {
                NVTX_COUNTER_BATCH_FLAG_BEGINTIME_INTERVAL_PAIR => stepped(index),
                NVTX_COUNTER_BATCH_FLAG_ENDTIME_INTERVAL_PAIR => stepped(index - last),
                _ => timestamp(index),
            };
            let writer =
                TokenWriter::new(counter.details(), &mut self.thread.scratch.payload, true);
            let encoded = writer.encode(self.domain, &[sample], None);
            let listed = listed.map(|time| Timestamp { time, clock: 0 });
            let Some(Timestamp { time, clock }) = listed.or(encoded.times[0]) else {
                Unkept::NoTimestamp.count();
                continue;
            };
            let clock = if clock == 0 { counter.clock } else { clock };
            let ns = self.clocks.convert(Timestamp { time, clock });
            let event = Deferred { kind: DeferredKind::Sample, label: 0, start_ns: ns, end_ns: ns };
            self.thread.encoder.deferred(self.domain, &encoded.details, event);
        }
    }
}
