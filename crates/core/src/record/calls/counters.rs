//! Counters and their samples.

use super::schemas::chosen_or_new;
use crate::abi::*;
use crate::edge::guard;
use crate::os::KeepErrno;
use crate::record::counters::{Counter, NumberSample, StructSample};
use crate::record::deferred::{SampleTime, SampleValue, Submission};
use crate::record::names::{Domain, Namespace};
use crate::record::payload::TYPES;
use crate::record::thread::dispatch;
use crate::record::thread::events::Instant;
use crate::schema::{Array, Payload};
use nvtxide_format::token::Number;
use std::sync::atomic::AtomicU8;

type Handle = nvtxDomainHandle_t;

pub unsafe extern "C-unwind" fn register(domain: Handle, given: *const nvtxCounterAttr_t) -> u64 {
    // SAFETY: the same call.
    unsafe { register_in(Namespace::of(domain), given) }
}

pub unsafe fn register_in(space: Namespace, given: *const nvtxCounterAttr_t) -> u64 {
    let _errno = KeepErrno::new();
    // SAFETY: the attributes are the current call's.
    let Some(given) = unsafe { Array::sized(given) }.first() else { return NVTX_COUNTER_ID_NONE };
    let id = chosen_or_new(given.counterId);
    guard(None, || Counter::register(space, id, given)).map_or(NVTX_COUNTER_ID_NONE, |()| id)
}

pub extern "C-unwind" fn sample_integer(domain: Handle, id: u64, value: i64) {
    sample_number(domain, id, move || Some(Number::signed(value)));
}

pub extern "C-unwind" fn sample_double(domain: Handle, id: u64, value: f64) {
    sample_number(domain, id, move || Some(Number::double(value)));
}

pub extern "C-unwind" fn sample_nothing(domain: Handle, id: u64, reason: u8) {
    let domain = Domain::of(domain);
    let Some(counter) = Counter::find(domain.into(), id) else { return };
    match no_value(domain.into(), counter, reason) {
        SampleValue::Number(number) => sample_number(domain.to_handle(), id, move || number),
        SampleValue::Payload(zeros) => sample_payload(domain, counter, zeros),
    }
}

/// A group's zero sample is a zero for each field.
pub fn no_value(space: Namespace, counter: &Counter, reason: u8) -> SampleValue<'static> {
    /// Atomic, so that it takes no room in the library's file.
    static ZEROS: [AtomicU8; 1 << 15] = [const { AtomicU8::new(0) }; 1 << 15];
    if reason != NVTX_COUNTER_SAMPLE_ZERO {
        return SampleValue::Number(None);
    }
    if TYPES.schema(space.key(), counter.schema).is_none() {
        return SampleValue::Number(Some(Number::signed(0)));
    }
    // SAFETY: nothing writes these, and any pointer in them is NULL.
    SampleValue::Payload(unsafe {
        Payload::new(counter.schema, ZEROS.as_ptr().cast(), ZEROS.len())
    })
}

#[inline(always)]
fn sample_number(domain: Handle, id: u64, value: impl Fn() -> Option<Number> + Copy) {
    let domain = Domain::of(domain);
    match Counter::find(domain.into(), id) {
        Some(counter) if counter.is_deferred => {
            sample_deferred(domain, counter, SampleValue::Number(value()))
        }
        Some(counter) => dispatch(Instant::<_, _, true>(domain, NumberSample(counter, value))),
        None => {}
    }
}

#[inline(always)]
fn sample_payload(domain: Domain, counter: &'static Counter, payload: Payload<'_>) {
    if counter.is_deferred {
        return sample_deferred(domain, counter, SampleValue::Payload(payload));
    }
    dispatch(Instant::<_, _, true>(domain, StructSample(counter, &[payload])));
}

#[inline(never)]
fn sample_deferred(domain: Domain, counter: &Counter, value: SampleValue<'_>) {
    Submission::run_now(Namespace::from(domain).into(), |submission| {
        submission.sample(counter, value, SampleTime::Now);
    });
}

pub unsafe extern "C-unwind" fn sample(
    domain: Handle,
    id: u64,
    bytes: *const c_void,
    size: size_t,
) {
    let domain = Domain::of(domain);
    if let Some(counter) = Counter::find(domain.into(), id) {
        // SAFETY: the bytes are the current call's, and have the counter's schema.
        sample_payload(domain, counter, unsafe { Payload::new(counter.schema, bytes, size) });
    }
}

pub unsafe extern "C-unwind" fn submit_batch(domain: Handle, batch: *const nvtxCounterBatch_t) {
    // SAFETY: the batch is the current call's.
    if let Some(batch) = unsafe { Array::one(batch) }.first() {
        Submission::run(Namespace::of(domain), |submission| submission.samples(batch));
    }
}
