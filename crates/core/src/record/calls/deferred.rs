//! Events that bring their own timestamps, and the clocks that those are on.

use super::schemas::chosen_or_new;
use crate::abi::*;
use crate::edge::guard;
use crate::os::{KeepErrno, Undisturbed, clock, loader};
use crate::record::clocks;
use crate::record::deferred::Submission;
use crate::record::names::{Domain, Namespace};
use crate::record::process::{self, ReadClock};
use crate::schema::{Array, Payload};

type Handle = nvtxDomainHandle_t;

pub extern "C-unwind" fn timestamp() -> i64 {
    clock::monotonic_ns()
}

pub unsafe extern "C-unwind" fn register_time_domain(
    domain: Handle,
    given: *const nvtxTimeDomainAttr_t,
) -> u64 {
    // SAFETY: the same call.
    unsafe { register_time_domain_in(Namespace::of(domain), given) }
}

pub unsafe fn register_time_domain_in(space: Namespace, given: *const nvtxTimeDomainAttr_t) -> u64 {
    // SAFETY: the attributes are the current call's.
    let Some(given) = (unsafe { given.as_ref() }) else { return NVTX_TIME_DOMAIN_ID_NONE };
    let id = chosen_or_new(given.timeDomainId);
    let _errno = KeepErrno::new();
    guard(None, || clocks::register(space, id, given)).map_or(NVTX_TIME_DOMAIN_ID_NONE, |()| id)
}

pub unsafe extern "C-unwind" fn timer_source(
    domain: Handle,
    clock: u64,
    _flags: u64,
    read: Option<unsafe extern "C" fn() -> i64>,
) {
    // SAFETY: the program gives the function for this purpose, and has no way to take it back.
    set_source(domain, clock, read.map(|read| (read as usize, move || unsafe { read() })));
}

pub unsafe extern "C-unwind" fn timer_source_with_data(
    domain: Handle,
    clock: u64,
    _flags: u64,
    read: Option<unsafe extern "C" fn(*mut c_void) -> i64>,
    data: *mut c_void,
) {
    let data = data.expose_provenance();
    // SAFETY: as above, and the data is what the function expects.
    let call = move |read: unsafe extern "C" fn(_) -> i64| unsafe {
        read(std::ptr::with_exposed_provenance_mut(data))
    };
    set_source(domain, clock, read.map(|read| (read as usize, move || call(read))));
}

/// `source` is the address of the program's function, and what calls it.
fn set_source(
    domain: Handle,
    clock: u64,
    source: Option<(usize, impl Fn() -> i64 + Sync + 'static)>,
) {
    let _host = Undisturbed::new();
    guard((), || {
        let source = source.and_then(|(address, read)| {
            // The function may be a plugin's.
            loader::pin(address);
            process::with(|process| Some(process.arena.keep(read)? as ReadClock))
        });
        clocks::set_source(Domain::of(domain), clock, source);
    });
}

pub extern "C-unwind" fn sync_point(domain: Handle, from: u64, to: u64, src: i64, dst: i64) {
    conversion_factor(domain, from, to, 0.0, src, dst);
}

pub unsafe extern "C-unwind" fn sync_points(
    domain: Handle,
    from: u64,
    to: u64,
    points: *const nvtxSyncPoint_t,
    count: size_t,
) {
    // SAFETY: the table is the current call's.
    for point in unsafe { Array::new(points, count) }.iter() {
        sync_point(domain, from, to, point.src, point.dst);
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
    relate(Namespace::of(domain), [from, to], nvtxSyncPoint_t { src, dst }, slope);
}

/// `slope` may be 0.
pub fn relate(space: Namespace, pair: [u64; 2], point: nvtxSyncPoint_t, slope: f64) {
    let _errno = KeepErrno::new();
    guard((), || clocks::relate(space, pair, point, slope));
}

pub unsafe extern "C-unwind" fn submit(
    domain: Handle,
    list: *const nvtxPayloadData_t,
    count: size_t,
) {
    // SAFETY: the payloads are the current call's.
    let list = unsafe { Payload::list(list, count) };
    Submission::run(Namespace::of(domain), |submission| submission.event(list));
}

pub unsafe extern "C-unwind" fn submit_batch(domain: Handle, batch: *const nvtxEventBatch_t) {
    // SAFETY: the batch is the current call's.
    if let Some(batch) = unsafe { Array::one(batch) }.first() {
        Submission::run(Namespace::of(domain), |submission| submission.events(batch));
    }
}
