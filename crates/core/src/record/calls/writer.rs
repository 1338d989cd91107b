//! The recorder as a backend of NVTXW. Each function checks its handles, and does what its twin in
//! NVTX does. Pointers are NULL, or as valid as NVTXW demands for the length of the call.

use super::arguments::Letter;
use super::{counters, deferred, names, schemas};
use crate::abi::*;
use crate::edge::guard;
use crate::record::counters::Counter;
use crate::record::deferred::{Defaults, SampleTime, SampleValue, Submission};
use crate::record::names::{Domain, Namespace};
use crate::record::sessions;
use crate::schema::{Array, Payload};
use std::ptr::{null_mut, without_provenance_mut};

type Code = nvtxwResultCode_t;
type Stream = nvtxwStreamHandle_t;
type Handle = nvtxDomainHandle_t;

/// A domain's handle has its number below this bit, and its session's from there.
const SESSION_SHIFT: u32 = 16;

pub static INTERFACE: nvtxwInterface_t = nvtxwInterface_t {
    SessionBegin: Some(begin_session),
    SessionEnd: Some(end_session),
    DomainRegister: Some(register_domain),
    CategoryRegister: Some(register_category),
    StringRegister: Some(register_string),
    ResourceRegister: Some(register_resource),
    ScopeRegister: Some(register_scope),
    SchemaRegister: Some(register_schema),
    EnumRegister: Some(register_enum),
    CounterRegister: Some(register_counter),
    TimeDomainRegister: Some(register_time_domain),
    StreamOpen: Some(open_stream),
    StreamClose: Some(close_stream),
    EventWrite: Some(write_event),
    EventBatchWrite: Some(write_events),
    CounterWrite: Some(write_sample),
    CounterNoValueWrite: Some(write_no_value),
    CounterBatchWrite: Some(write_samples),
    TimeSyncPointWrite: Some(write_sync_point),
    TimeSyncPointTableWrite: Some(write_sync_points),
    TimestampConversionFactorWrite: Some(write_conversion_factor),
    reserved: [None; 43],
};

/// `work` gives `None` for an argument that is not valid.
fn checked(work: impl FnOnce() -> Option<()>) -> Code {
    guard(NVTXW_RESULT_FAILED, || {
        work().map_or(NVTXW_RESULT_INVALID_ARGUMENT, |()| NVTXW_RESULT_SUCCESS)
    })
}

fn open_session(number: usize) -> Option<u32> {
    number.try_into().ok().filter(|session| sessions::is_open(*session))
}

fn namespace(handle: Handle) -> Option<Namespace> {
    let domain = Domain(handle.addr() as u16);
    let session = open_session(handle.addr() >> SESSION_SHIFT)?;
    (Domain::of(domain.to_handle()) == domain).then_some(Namespace { domain, session })
}

/// The handle that NVTX has for the domain.
fn plain(handle: Handle) -> Option<Handle> {
    namespace(handle).map(|space| space.domain.to_handle())
}

unsafe extern "C" fn begin_session(
    given: *const nvtxwSessionAttributes_t,
    out: *mut nvtxwSessionHandle_t,
) -> Code {
    // SAFETY: the pointers are the current call's.
    let (given, Some(out)) = (unsafe { (Array::sized(given).first(), out.as_mut()) }) else {
        return NVTXW_RESULT_INVALID_ARGUMENT;
    };
    let config = given.and_then(|given| given.config()).map_or(&[][..], |text| text.to_bytes());
    let session = guard(None, || sessions::begin(config));
    *out = without_provenance_mut(session.unwrap_or(0) as usize);
    if session.is_some() { NVTXW_RESULT_SUCCESS } else { NVTXW_RESULT_FAILED }
}

extern "C" fn end_session(session: nvtxwSessionHandle_t) -> Code {
    checked(|| sessions::end(open_session(session.addr())?))
}

unsafe extern "C" fn register_domain(
    session: nvtxwSessionHandle_t,
    given: *const nvtxwDomainAttributes_t,
    out: *mut Handle,
) -> Code {
    // SAFETY: the pointers are the current call's.
    checked(|| unsafe {
        let (out, session) = (out.as_mut()?, open_session(session.addr())?);
        let name = Array::sized(given)
            .first()
            .and_then(|given| given.name())
            .filter(|name| !name.is_empty());
        let domain = name.map_or(null_mut(), |name| names::create_domain(name.as_ptr()));
        *out = without_provenance_mut((session as usize) << SESSION_SHIFT | domain.addr());
        Some(())
    })
}

unsafe extern "C" fn register_category(domain: Handle, category: u32, name: *const c_char) -> Code {
    checked(|| {
        let space = namespace(domain).filter(|_| category != 0 && !name.is_null())?;
        // SAFETY: the name is the current call's.
        names::give_category_name(space, category, unsafe { Letter::any_text(name) });
        Some(())
    })
}

unsafe extern "C" fn register_string(
    domain: Handle,
    text: *const c_char,
    out: *mut nvtxStringHandle_t,
) -> Code {
    // SAFETY: the pointers are the current call's.
    checked(|| unsafe {
        let out = out.as_mut().filter(|_| !text.is_null())?;
        *out = names::register_string(plain(domain)?, text);
        (!out.is_null()).then_some(())
    })
}

unsafe extern "C" fn register_resource(
    domain: Handle,
    given: *const nvtxResourceAttributes_t,
) -> Code {
    checked(|| {
        // SAFETY: the attributes are the current call's, and are only read.
        let resource = unsafe { names::create_resource(plain(domain)?, given.cast_mut()) };
        (!resource.is_null()).then_some(())
    })
}

/// Defines a function that registers something, and gives out its id. `$chosen` is the field in
/// which the program may choose that, and so do without the answer.
macro_rules! register {
    ($($name:ident($type:ty, $borrow:expr, $chosen:ident) = $twin:path;)*) => { $(
        unsafe extern "C" fn $name(domain: Handle, given: *const $type, out: *mut u64) -> Code {
            // SAFETY: the pointers are the current call's.
            checked(|| unsafe {
                let chosen = $borrow(given).first()?.$chosen;
                let id = $twin(namespace(domain)?, given);
                match out.as_mut() {
                    Some(out) => *out = id,
                    None if id != chosen => return None,
                    None => {}
                }
                (id != 0).then_some(())
            })
        }
    )* };
}
register! {
    register_scope(nvtxScopeAttr_t, Array::sized, scopeId) = schemas::register_scope_in;
    register_schema(nvtxPayloadSchemaAttr_t, Array::one, schemaId) = schemas::register_schema_in;
    register_enum(nvtxPayloadEnumAttr_t, Array::one, schemaId) = schemas::register_enum_in;
    register_counter(nvtxCounterAttr_t, Array::sized, counterId) = counters::register_in;
    register_time_domain(nvtxTimeDomainAttr_t, Array::one, timeDomainId) = deferred::register_time_domain_in;
}

unsafe extern "C" fn open_stream(
    session: nvtxwSessionHandle_t,
    given: *const nvtxwStreamAttributes_t,
    out: *mut Stream,
) -> Code {
    // SAFETY: the pointers are the current call's.
    let (given, out) = unsafe { (Array::sized(given).first(), out.as_mut()) };
    checked(|| {
        let (given, out, session) = (given?, out?, open_session(session.addr())?);
        let space = match given.domain.is_null() {
            true => Namespace { domain: Domain::DEFAULT, session },
            false => namespace(given.domain).filter(|space| space.session == session)?,
        };
        let defaults = Defaults { scope: given.scopeId, clock: given.timeDomainId, ..space.into() };
        *out = without_provenance_mut(sessions::open_stream(defaults)?);
        Some(())
    })
}

extern "C" fn close_stream(stream: Stream) -> Code {
    checked(|| sessions::close_stream(stream.addr()))
}

fn submit(stream: Stream, work: impl FnOnce(&mut Submission<'_>)) -> Option<()> {
    Submission::run(sessions::stream(stream.addr())?, work).then_some(())
}

unsafe extern "C" fn write_event(
    stream: Stream,
    list: *const nvtxPayloadData_t,
    count: size_t,
) -> Code {
    // SAFETY: the payloads are the current call's.
    let list = unsafe { Payload::list(list, count) };
    checked(|| submit(stream, |submission| submission.event(list)))
}

unsafe extern "C" fn write_events(stream: Stream, batch: *const nvtxEventBatch_t) -> Code {
    // SAFETY: the batch is the current call's.
    let batch = unsafe { Array::one(batch) }.first();
    checked(|| batch.and_then(|batch| submit(stream, |submission| submission.events(batch))))
}

unsafe extern "C" fn write_samples(stream: Stream, batch: *const nvtxCounterBatch_t) -> Code {
    // SAFETY: the batch is the current call's.
    let batch = unsafe { Array::one(batch) }.first();
    checked(|| batch.and_then(|batch| submit(stream, |submission| submission.samples(batch))))
}

fn write_value<'a>(
    stream: Stream,
    ticks: i64,
    id: u64,
    value: impl FnOnce(Namespace, &Counter) -> SampleValue<'a>,
) -> Code {
    checked(|| {
        let space = sessions::stream(stream.addr())?.space;
        let counter = Counter::find(space, id)?;
        submit(stream, |submission| {
            submission.sample(counter, value(space, counter), SampleTime::Ticks(ticks))
        })
    })
}

unsafe extern "C" fn write_sample(
    stream: Stream,
    ticks: i64,
    id: u64,
    bytes: *const c_void,
    size: size_t,
) -> Code {
    if bytes.is_null() || size == 0 {
        return NVTXW_RESULT_INVALID_ARGUMENT;
    }
    write_value(stream, ticks, id, |_, counter| {
        // SAFETY: the bytes are the current call's, and have the counter's schema.
        SampleValue::Payload(unsafe { Payload::new(counter.schema, bytes, size) })
    })
}

extern "C" fn write_no_value(stream: Stream, ticks: i64, id: u64, reason: u8) -> Code {
    write_value(stream, ticks, id, |space, counter| counters::no_value(space, counter, reason))
}

/// For what only needs the stream's namespace.
fn in_namespace(stream: Stream, work: impl FnOnce(Namespace)) -> Code {
    checked(|| sessions::stream(stream.addr()).map(|defaults| work(defaults.space)))
}

extern "C" fn write_sync_point(stream: Stream, from: u64, to: u64, src: i64, dst: i64) -> Code {
    write_conversion_factor(stream, from, to, 0.0, src, dst)
}

unsafe extern "C" fn write_sync_points(
    stream: Stream,
    from: u64,
    to: u64,
    points: *const nvtxSyncPoint_t,
    count: size_t,
) -> Code {
    // SAFETY: the table is the current call's.
    let points = unsafe { Array::new(points, count) };
    in_namespace(stream, |space| {
        points.iter().for_each(|point| deferred::relate(space, [from, to], *point, 0.0))
    })
}

extern "C" fn write_conversion_factor(
    stream: Stream,
    from: u64,
    to: u64,
    slope: f64,
    src: i64,
    dst: i64,
) -> Code {
    in_namespace(stream, |space| {
        deferred::relate(space, [from, to], nvtxSyncPoint_t { src, dst }, slope)
    })
}
