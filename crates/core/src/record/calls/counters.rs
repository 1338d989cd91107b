//! Counters and their samples.

use super::schemas::chosen_or_new;
use crate::abi::*;
use crate::edge::guard;
use crate::os::KeepErrno;
use crate::record::counters::{Counter, NumberSample, StructSample};
use crate::record::deferred::Submission;
use crate::record::names::Domain;
use crate::record::thread::dispatch;
use crate::record::thread::events::Instant;
use crate::schema::{Array, Payload};
use nvtxide_format::token::Number;

type Handle = nvtxDomainHandle_t;

pub unsafe extern "C-unwind" fn register(domain: Handle, given: *const nvtxCounterAttr_t) -> u64 {
    let _errno = KeepErrno::new();
    // SAFETY: the attributes are the current call's.
    let Some(given) = unsafe { Array::sized(given) }.first() else { return NVTX_COUNTER_ID_NONE };
    let id = chosen_or_new(given.counterId);
    guard(None, || Counter::register(Domain::of(domain), id, given))
        .map_or(NVTX_COUNTER_ID_NONE, |()| id)
}

pub extern "C-unwind" fn sample_integer(domain: Handle, id: u64, value: i64) {
    sample_number(domain, id, move || Some(Number::signed(value)));
}

pub extern "C-unwind" fn sample_double(domain: Handle, id: u64, value: f64) {
    sample_number(domain, id, move || Some(Number::double(value)));
}

pub extern "C-unwind" fn sample_nothing(domain: Handle, id: u64, reason: u8) {
    sample_number(domain, id, move || {
        (reason == NVTX_COUNTER_SAMPLE_ZERO).then(|| Number::signed(0))
    });
}

#[inline(always)]
fn sample_number(domain: Handle, id: u64, value: impl Fn() -> Option<Number> + Copy) {
    let domain = Domain::of(domain);
    if let Some(counter) = Counter::find(domain, id) {
        dispatch(Instant::<_, _, true>(domain, NumberSample(counter, value)));
    }
}

pub unsafe extern "C-unwind" fn sample(
    domain: Handle,
    id: u64,
    bytes: *const c_void,
    size: size_t,
) {
    let domain = Domain::of(domain);
    if let Some(counter) = Counter::find(domain, id) {
        // SAFETY: the bytes are the current call's, and have the counter's schema.
        let payload = [unsafe { Payload::new(counter.schema, bytes, size) }];
        dispatch(Instant::<_, _, true>(domain, StructSample(counter, &payload)));
    }
}

pub unsafe extern "C-unwind" fn submit_batch(domain: Handle, batch: *const nvtxCounterBatch_t) {
    // SAFETY: the batch is the current call's.
    if let Some(batch) = unsafe { Array::new(batch, 1) }.first() {
        Submission::run(Domain::of(domain), |submission| submission.samples(batch));
    }
}
