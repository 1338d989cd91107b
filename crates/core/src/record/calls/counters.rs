//! Counters and their samples.

use super::deferred::Submission;
use super::names::{string_of, with_text};
use super::schemas::chosen_or_new;
use crate::abi::*;
use crate::os::KeepErrno;
use crate::record::details::{Call, Details, Scratch};
use crate::record::domain::Domain;
use crate::record::events;
use crate::record::payload::{Encoder, Timestamp};
use crate::record::text::Text;
use crate::record::unkept::Unkept;
use crate::schema::{Array, Table};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::token::Number;
use nvtxide_format::v1::record::{Action, Payload};

type Handle = nvtxDomainHandle_t;

#[derive(Clone, Copy, PartialEq)]
struct Counter {
    name: u32,
    schema: u64,
    clock: u64,
}

static COUNTERS: Table<Counter> = Table::new();

impl Counter {
    #[inline(always)]
    fn find(domain: Domain, id: u64) -> Option<&'static Self> {
        let counter = COUNTERS.get(domain.0.into(), id);
        if counter.is_none() {
            Unkept::UnknownCounter.count();
        }
        counter
    }

    fn details(self, payload: Payload) -> Details {
        Details { message: Text::Registered(self.name), payload, ..Details::NONE }
    }
}

pub unsafe extern "C-unwind" fn register(domain: Handle, given: *const nvtxCounterAttr_t) -> u64 {
    let _errno = KeepErrno::new();
    let Domain(domain) = Domain::of(domain);
    // SAFETY: the attributes and their semantics are the current call's.
    let registered = unsafe { Array::sized(given) }.first().and_then(|given| {
        let name = string_of(given.name)?;
        let meaning = given.semantics().counter();
        let unit = meaning.map_or(std::ptr::null(), |meaning| meaning.unit);
        for (subject, text) in [(Subject::Counter, given.description), (Subject::CounterUnit, unit)]
        {
            with_text(text, |registry, text| {
                registry.inheritable(Definition {
                    domain,
                    key: name,
                    ..Definition::new(subject, text)
                })
            })?;
        }
        let counter = Counter {
            name,
            schema: given.schemaId,
            clock: given.semantics().time_domain().unwrap_or(0),
        };
        let id = chosen_or_new(given.counterId);
        COUNTERS.insert(domain.into(), id, counter).map(|()| id)
    });
    registered.unwrap_or(NVTX_COUNTER_ID_NONE)
}

pub extern "C-unwind" fn sample_integer(domain: Handle, id: u64, value: i64) {
    sample_value(domain, id, move || Payload::Number(Number::signed(value)));
}

pub extern "C-unwind" fn sample_double(domain: Handle, id: u64, value: f64) {
    sample_value(domain, id, move || Payload::Number(Number::double(value)));
}

pub extern "C-unwind" fn sample_nothing(domain: Handle, id: u64, reason: u8) {
    let is_zero = reason == NVTX_COUNTER_SAMPLE_ZERO;
    sample_value(domain, id, move || {
        if is_zero { Payload::Number(Number::signed(0)) } else { Payload::None }
    });
}

/// `payload` is a closure so that the kind of the value is a constant where the event is encoded.
#[inline(always)]
fn sample_value(domain: Handle, id: u64, payload: impl Fn() -> Payload + Copy) {
    #[derive(Clone, Copy)]
    struct Sample<F>(&'static Counter, F);
    impl<F: Fn() -> Payload + Copy> Call for Sample<F> {
        #[inline(always)]
        fn details(self, _: Domain, _: &mut Scratch) -> Details {
            self.0.details(self.1())
        }
    }
    let domain = Domain::of(domain);
    if let Some(counter) = Counter::find(domain, id) {
        events::instant(Action::Counter, domain, Sample(counter, payload));
    }
}

pub extern "C-unwind" fn sample(domain: Handle, id: u64, payload: *const c_void, size: size_t) {
    #[derive(Clone, Copy)]
    struct Sample(&'static Counter, nvtxPayloadData_t);
    impl Call for Sample {
        fn details(self, domain: Domain, scratch: &mut Scratch) -> Details {
            let encoder = Encoder::new(self.0.details(Payload::None), scratch, false);
            encoder
                .encode(
                    domain,
                    &[unsafe {
                        crate::schema::Payload::new(self.1.schemaId, self.1.payload, self.1.size)
                    }],
                    None,
                )
                .details
        }
    }
    let domain = Domain::of(domain);
    if let Some(counter) = Counter::find(domain, id) {
        let data = nvtxPayloadData_t { schemaId: counter.schema, size, payload };
        events::instant(Action::Counter, domain, Sample(counter, data));
    }
}

pub unsafe extern "C-unwind" fn submit_batch(domain: Handle, batch: *const nvtxCounterBatch_t) {
    // SAFETY: the batch and its timestamps are the current call's.
    let Some(batch) = (unsafe { Array::new(batch, 1).first() }) else { return };
    // SAFETY: as above.
    let timestamps =
        Vec::from_iter((0..).map_while(|i| batch.timestamps().word(i * 8).map(|t| t as i64)));
    Submission::run(domain, |submission| {
        let domain = submission.domain;
        let Some(counter) = Counter::find(domain, batch.counterId) else { return };
        let samples = crate::record::payload::TYPES.items(
            domain.0.into(),
            batch.samples(counter.schema),
            None,
        );
        let Some(samples) = samples else { return };
        let last = samples.clone().count() as i64 - 1;
        for (sample, index) in samples.zip(0i64..) {
            let paired = |steps: i64| {
                Some(timestamps.first()?.wrapping_add(timestamps.get(1)?.wrapping_mul(steps)))
            };
            let listed = match batch.flags & 3 << 32 {
                NVTX_COUNTER_BATCH_FLAG_BEGINTIME_INTERVAL_PAIR => paired(index),
                NVTX_COUNTER_BATCH_FLAG_ENDTIME_INTERVAL_PAIR => paired(index - last),
                _ => timestamps.get(index as usize).copied(),
            };
            let encoded = submission.encode(counter.details(Payload::None), &[sample], None);
            let listed = listed.map(|time| Timestamp { time, clock: 0 });
            let Some(Timestamp { time, clock }) = listed.or(encoded.times[0]) else {
                Unkept::NoTimestamp.count();
                continue;
            };
            let clock = if clock == 0 { counter.clock } else { clock };
            let ns = submission.convert(Timestamp { time, clock });
            submission.lane.write_deferred(
                Action::DeferredCounter,
                domain,
                encoded.details,
                [ns; 2],
            );
        }
    });
}
