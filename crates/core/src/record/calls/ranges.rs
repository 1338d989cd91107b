//! Ranges, marks and sync events.

use super::arguments::{Attributes, Letter, Text};
use crate::abi::*;
use crate::record::details::{Call, Details, Message, Scratch};
use crate::record::names::{DefaultDomain, Domain};
use crate::record::payload::put_token;
use crate::record::thread::dispatch;
use crate::record::thread::events::{End, Instant, Pop, Push, Start};
use crate::schema::Payload;
use nvtxide_format::record;
use nvtxide_format::token::Token;

type Handle = nvtxDomainHandle_t;
type Given = *const nvtxEventAttributes_t;
type List = *const nvtxPayloadData_t;
type Mark<D, C> = Instant<D, C, false>;

/// Defines the four forms of a call that describes an event.
macro_rules! callbacks {
    ($event:path => $result:ty: $text:ident, $attributes:ident, $in_domain:ident, $payloads:ident) => {
        pub unsafe extern "C-unwind" fn $text<L: Letter>(message: *const L) -> $result {
            // SAFETY: the string is the current call's.
            dispatch($event(DefaultDomain, unsafe { Text::new(message) }))
        }

        pub unsafe extern "C-unwind" fn $attributes(given: Given) -> $result {
            // SAFETY: the attributes are the current call's.
            dispatch($event(DefaultDomain, unsafe { Attributes::new(given) }))
        }

        pub unsafe extern "C-unwind" fn $in_domain(domain: Handle, given: Given) -> $result {
            // SAFETY: the attributes are the current call's.
            dispatch($event(domain, unsafe { Attributes::new(given) }))
        }

        pub unsafe extern "C-unwind" fn $payloads(
            domain: Handle,
            list: List,
            count: size_t,
        ) -> $result {
            // SAFETY: the payloads are the current call's.
            dispatch($event(domain, unsafe { Payload::list(list, count) }))
        }
    };
}
callbacks!(Push => c_int: push, push_attributes, push_in, push_payloads);
callbacks!(Start => u64: start, start_attributes, start_in, start_payloads);
callbacks!(new_mark => (): mark, mark_attributes, mark_in, mark_payloads);

#[inline(always)]
fn new_mark<D, C>(domain: D, call: C) -> Mark<D, C> {
    Instant(domain, call)
}

pub extern "C-unwind" fn pop() -> c_int {
    dispatch(Pop(DefaultDomain, ()))
}

pub extern "C-unwind" fn pop_in(domain: Handle) -> c_int {
    dispatch(Pop(domain, ()))
}

pub unsafe extern "C-unwind" fn pop_payloads(domain: Handle, list: List, count: size_t) -> c_int {
    // SAFETY: the payloads are the current call's.
    dispatch(Pop(domain, unsafe { Payload::list(list, count) }))
}

pub extern "C-unwind" fn end(id: u64) {
    dispatch(End(DefaultDomain, id, ()));
}

pub extern "C-unwind" fn end_in(domain: Handle, id: u64) {
    dispatch(End(domain, id, ()));
}

pub unsafe extern "C-unwind" fn end_payloads(domain: Handle, id: u64, list: List, count: size_t) {
    // SAFETY: the payloads are the current call's.
    dispatch(End(domain, id, unsafe { Payload::list(list, count) }));
}

/// The handle of a sync object holds all there is to one: its domain, above its name's string.
pub fn sync_handle(domain: Domain, name: u32) -> nvtxSyncUser_t {
    std::ptr::without_provenance_mut(usize::from(domain.0) << 32 | name as usize)
}

pub extern "C-unwind" fn sync<const STEP: usize>(handle: nvtxSyncUser_t) {
    const STEPS: [&str; 4] = ["acquire_start", "acquire_failed", "acquire_success", "releasing"];
    let domain = Domain::of(handle.map_addr(|handle| handle >> 32).cast());
    // A made-up handle must not pass for a command.
    if !handle.is_null() && domain != Domain::CONTROL {
        dispatch(new_mark(domain, SyncStep { name: handle.addr() as u32, step: STEPS[STEP] }));
    }
}

#[derive(Clone, Copy)]
struct SyncStep {
    name: u32,
    step: &'static str,
}

impl Call for SyncStep {
    #[inline(always)]
    fn details<'a>(self, _: Domain, scratch: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        let (out, step) = (&mut scratch.payload, Token::Text(self.step.as_bytes()));
        out.truncate(0);
        let tokens = [Token::Fields, Token::TextKey(b"sync"), step, Token::End];
        let is_whole = tokens.into_iter().all(|token| put_token(out, token));
        let payload = is_whole.then_some(record::Payload::Tokens(out));
        Details { message: Message::of_handle(self.name.into()), payload, ..Details::NONE }
    }
}
