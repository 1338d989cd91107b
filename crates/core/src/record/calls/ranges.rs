//! Ranges, marks and sync events.

use super::names::SyncObject;
use crate::abi::*;
use crate::record::details::{Attributes, Call, Details, Payloads, Scratch};
use crate::record::domain::Domain;
use crate::record::events;
use crate::record::text::Text;
use nvtxide_format::token::Token;
use nvtxide_format::v1::record::{Action, Payload};

type Handle = nvtxDomainHandle_t;
type Given = *const nvtxEventAttributes_t;
type List = *const nvtxPayloadData_t;

pub extern "C-unwind" fn push(message: impl Call) -> c_int {
    events::push(Domain::DEFAULT, message)
}

pub extern "C-unwind" fn push_attributes(given: Given) -> c_int {
    push_in(Domain::DEFAULT.handle(), given)
}

pub extern "C-unwind" fn push_in(domain: Handle, given: Given) -> c_int {
    events::push(Domain::of(domain), Attributes(given))
}

pub extern "C-unwind" fn push_payloads(domain: Handle, list: List, count: size_t) -> c_int {
    events::push(Domain::of(domain), Payloads(list, count))
}

pub extern "C-unwind" fn pop() -> c_int {
    pop_in(Domain::DEFAULT.handle())
}

pub extern "C-unwind" fn pop_in(domain: Handle) -> c_int {
    events::pop(Domain::of(domain), ())
}

pub extern "C-unwind" fn pop_payloads(domain: Handle, list: List, count: size_t) -> c_int {
    events::pop(Domain::of(domain), Payloads(list, count))
}

pub extern "C-unwind" fn start(message: impl Call) -> u64 {
    events::start(Domain::DEFAULT, message)
}

pub extern "C-unwind" fn start_attributes(given: Given) -> u64 {
    start_in(Domain::DEFAULT.handle(), given)
}

pub extern "C-unwind" fn start_in(domain: Handle, given: Given) -> u64 {
    events::start(Domain::of(domain), Attributes(given))
}

pub extern "C-unwind" fn start_payloads(domain: Handle, list: List, count: size_t) -> u64 {
    events::start(Domain::of(domain), Payloads(list, count))
}

pub extern "C-unwind" fn end(id: u64) {
    end_in(Domain::DEFAULT.handle(), id);
}

pub extern "C-unwind" fn end_in(domain: Handle, id: u64) {
    events::end(Domain::of(domain), id, ());
}

pub extern "C-unwind" fn end_payloads(domain: Handle, id: u64, list: List, count: size_t) {
    events::end(Domain::of(domain), id, Payloads(list, count));
}

pub extern "C-unwind" fn mark(message: impl Call) {
    events::instant(Action::Mark, Domain::DEFAULT, message);
}

pub extern "C-unwind" fn mark_attributes(given: Given) {
    mark_in(Domain::DEFAULT.handle(), given);
}

pub extern "C-unwind" fn mark_in(domain: Handle, given: Given) {
    events::instant(Action::Mark, Domain::of(domain), Attributes(given));
}

pub extern "C-unwind" fn mark_payloads(domain: Handle, list: List, count: size_t) {
    events::instant(Action::Mark, Domain::of(domain), Payloads(list, count));
}

pub extern "C-unwind" fn sync<const STEP: usize>(handle: nvtxSyncUser_t) {
    const STEPS: [&str; 4] = ["acquire_start", "acquire_failed", "acquire_success", "releasing"];
    if let Some(object) = SyncObject::of(handle) {
        events::instant(Action::Mark, object.domain, SyncStep(object, STEPS[STEP]));
    }
}

#[derive(Clone, Copy)]
struct SyncStep(SyncObject, &'static str);

impl Call for SyncStep {
    #[inline(always)]
    fn details(self, _: Domain, scratch: &mut Scratch) -> Details {
        let Self(object, step) = self;
        scratch.tokens.truncate(0);
        let tokens = [
            Token::Fields,
            Token::Key(SyncObject::key()),
            Token::Text(step.as_bytes()),
            Token::End,
        ];
        let is_whole = tokens.into_iter().all(|token| scratch.put(token));
        let payload = if is_whole { Payload::Attached } else { Payload::None };
        Details { message: Text::Registered(object.name), payload, ..Details::NONE }
    }
}
