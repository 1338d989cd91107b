//! Events that bring their own timestamps, and the clocks that those are on.

use super::schemas::chosen_or_new;
use crate::abi::*;
use crate::os::clock;
use crate::record::details::{Details, Payloads};
use crate::record::domain::Domain;
use crate::record::lane::Lane;
use crate::record::payload::{Encoded, Encoder, TYPES, Timestamp};
use crate::record::threads::with_lane;
use crate::record::time_domains::{self, Line, Source};
use crate::record::unkept::Unkept;
use crate::schema::{Array, Flex, Payload};
use nvtxide_format::v1::record::{Action, NEVER};

type Handle = nvtxDomainHandle_t;

pub extern "C-unwind" fn timestamp() -> i64 {
    clock::monotonic_ns()
}

pub unsafe extern "C-unwind" fn register_time_domain(
    domain: Handle,
    given: *const nvtxTimeDomainAttr_t,
) -> u64 {
    // SAFETY: the attributes are the current call's.
    let Some(given) = (unsafe { given.as_ref() }) else { return NVTX_TIME_DOMAIN_ID_NONE };
    let id = chosen_or_new(given.timeDomainId);
    let done = time_domains::with(|clocks| clocks.register(Domain::of(domain), id, given));
    done.map_or(NVTX_TIME_DOMAIN_ID_NONE, |()| id)
}

pub extern "C-unwind" fn timer_source(
    domain: Handle,
    clock: u64,
    _flags: u64,
    read: Option<unsafe extern "C" fn() -> i64>,
) {
    time_domains::set_source(Domain::of(domain), clock, read.map(Source::Plain));
}

pub extern "C-unwind" fn timer_source_with_data(
    domain: Handle,
    clock: u64,
    _flags: u64,
    read: Option<unsafe extern "C" fn(*mut c_void) -> i64>,
    data: *mut c_void,
) {
    time_domains::set_source(
        Domain::of(domain),
        clock,
        read.map(|read| Source::WithData(read, data)),
    );
}

pub extern "C-unwind" fn sync_point(domain: Handle, from: u64, to: u64, src: i64, dst: i64) {
    relate(domain, [from, to], [src, dst], None);
}

pub unsafe extern "C-unwind" fn sync_points(
    domain: Handle,
    from: u64,
    to: u64,
    points: *const nvtxSyncPoint_t,
    count: size_t,
) {
    // SAFETY: the table is the current call's.
    let points = unsafe { Array::new(points, count) };
    for point in [points.first(), points.iter().last()].into_iter().flatten() {
        relate(domain, [from, to], [point.src, point.dst], None);
    }
}

pub extern "C-unwind" fn conversion_factor(
    domain: Handle,
    from: u64,
    to: u64,
    slope: f64,
    src: i64,
    dst: i64,
) {
    relate(domain, [from, to], [src, dst], Some(slope));
}

fn relate(domain: Handle, clocks: [u64; 2], times: [i64; 2], slope: Option<f64>) {
    time_domains::with(|known| known.relate(Domain::of(domain), clocks, times, slope));
}

pub extern "C-unwind" fn submit(domain: Handle, list: *const nvtxPayloadData_t, count: size_t) {
    Submission::run(domain, |submission| submission.event(Payloads(list, count).list(), None));
}

pub unsafe extern "C-unwind" fn submit_batch(domain: Handle, batch: *const nvtxEventBatch_t) {
    // SAFETY: the batch is the current call's.
    let Some(batch) = (unsafe { Array::new(batch, 1).first() }) else { return };
    let flex = batch.flex();
    Submission::run(domain, |submission| {
        for event in
            TYPES.items(submission.domain.0.into(), batch.events(), flex).into_iter().flatten()
        {
            submission.event(&[event], flex);
        }
    });
}

/// One call's worth of deferred events. They share one reading of their clock.
pub struct Submission<'a> {
    pub lane: &'a mut Lane,
    pub domain: Domain,
    line: Option<(u64, Option<Line>)>,
}

impl Submission<'_> {
    pub fn run(domain: Handle, work: impl FnOnce(&mut Submission<'_>)) {
        let domain = Domain::of(domain);
        let work = |lane: &mut Lane| {
            if lane.keeps(domain) {
                work(&mut Submission { lane, domain, line: None });
            }
        };
        with_lane(|_| None, work, ());
    }

    pub fn encode(
        &mut self,
        details: Details,
        list: &[Payload<'_>],
        flex: Option<Flex<'_>>,
    ) -> Encoded {
        Encoder::new(details, &mut self.lane.scratch, true).encode(self.domain, list, flex)
    }

    /// A time from before the machine started is taken to be on a clock that we do not know.
    pub fn convert(&mut self, Timestamp { time, clock }: Timestamp) -> i64 {
        if self.line.is_none_or(|(known, _)| known != clock) {
            self.line = Some((clock, time_domains::line_from(self.domain, clock)));
        }
        let converted = self.line.and_then(|(_, line)| Some(line?.at(time)));
        converted.filter(|&ns| ns > 0).unwrap_or_else(|| {
            Unkept::UnknownClock.count();
            clock::monotonic_ns()
        })
    }

    fn event(&mut self, list: &[Payload<'_>], flex: Option<Flex<'_>>) {
        let Encoded { details, times, is_range } = self.encode(Details::NONE, list, flex);
        let [Some(start), end] = times.map(|time| time.map(|time| self.convert(time))) else {
            return Unkept::NoTimestamp.count();
        };
        let action = if is_range { Action::DeferredRange } else { Action::DeferredMark };
        self.lane.write_deferred(action, self.domain, details, [start, end.unwrap_or(NEVER)]);
    }
}
