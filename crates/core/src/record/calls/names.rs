//! Domains, strings, and the names of categories, threads and objects.

use super::arguments::{AnyText, Letter};
use super::ranges::sync_handle;
use crate::abi::*;
use crate::edge::guard;
use crate::os::{self, PageVec};
use crate::record::interner::Interner;
use crate::record::names::{DOMAINS, Domain, Namespace, STRINGS};
use crate::record::process::{self, Process};
use crate::record::thread;
use crate::schema::Array;
use nvtxide_format::definition::{Definition, Subject};
use std::ptr::{null_mut, without_provenance_mut};

type Handle = nvtxDomainHandle_t;

/// NVTX's resource types that name a thread.
const THREAD_RESOURCES: [u32; 2] = [
    nvtxResourceGenericType_t::NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE as u32,
    nvtxResourceGenericType_t::NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX as u32,
];

/// Runs `work` under the process's lock, with the bytes of a name.
fn with_name<T>(
    name: AnyText<'_>,
    work: impl FnOnce(&mut Process, &[u8]) -> Option<T>,
) -> Option<T> {
    guard(None, || {
        process::with(|process| {
            let mut buffer = std::mem::replace(&mut process.scratch, PageVec::new());
            let result = work(process, name.name(&mut buffer));
            process.scratch = buffer;
            result
        })
    })
}

/// The number of a name. Only a new name, or a wide one, takes the process's lock.
fn number_of(
    known: &Interner,
    name: AnyText<'_>,
    register: impl FnOnce(&mut Process, &[u8]) -> Option<u32>,
) -> Option<u32> {
    if let AnyText::Narrow(text) = name
        && let Some(number) = guard(None, || known.find(text.message(&mut PageVec::new()).text()))
    {
        return Some(number);
    }
    with_name(name, register)
}

pub unsafe extern "C-unwind" fn register_string<L: Letter>(
    _: Handle,
    text: *const L,
) -> nvtxStringHandle_t {
    // SAFETY: the string is the current call's.
    let text = unsafe { L::any_text(text) };
    without_provenance_mut(number_of(&STRINGS, text, Process::register_string).unwrap_or(0) as usize)
}

/// A NULL name gives the default domain.
pub unsafe extern "C-unwind" fn create_domain<L: Letter>(name: *const L) -> Handle {
    if name.is_null() {
        return Domain::DEFAULT.to_handle();
    }
    // SAFETY: the string is the current call's.
    let name = unsafe { L::any_text(name) };
    let number =
        number_of(&DOMAINS, name, |process, name| Some(process.create_domain(name)?.0.into()));
    Domain(number.unwrap_or(0) as u16).to_handle()
}

/// A pause does not count: some clients ask only once.
pub extern "C-unwind" fn is_enabled(domain: Handle) -> u8 {
    let domain = Domain::of(domain);
    (domain == Domain::CONTROL || !domain.is_excluded()).into()
}

pub unsafe extern "C-unwind" fn name_category<L: Letter>(category: u32, name: *const L) {
    // SAFETY: the same call, in the default domain.
    unsafe { name_category_in(Domain::DEFAULT.to_handle(), category, name) };
}

pub unsafe extern "C-unwind" fn name_category_in<L: Letter>(
    domain: Handle,
    key: u32,
    name: *const L,
) {
    // SAFETY: the string is the current call's.
    give_category_name(Namespace::of(domain), key, unsafe { L::any_text(name) });
}

pub fn give_category_name(space: Namespace, key: u32, name: AnyText<'_>) {
    let (domain, id) = (space.domain.0, space.session.into());
    with_name(name, |process, text| {
        process.define(Definition { subject: Subject::Category, domain, key, id, text })
    });
}

pub unsafe extern "C-unwind" fn name_thread<L: Letter>(id: u32, name: *const L) {
    // SAFETY: the string is the current call's.
    give_thread_name(id, unsafe { L::any_text(name) });
}

fn give_thread_name(id: u32, name: AnyText<'_>) {
    if id == os::thread::handle() as u32 || id == os::thread::id() {
        thread::with(|thread| thread.encoder.name_thread(name.name(&mut thread.scratch.text)));
    } else {
        with_name(name, |process, name| process.name_thread(id, name));
    }
}

pub unsafe extern "C-unwind" fn name_device<const KIND: u32, L: Letter>(
    device: c_int,
    name: *const L,
) {
    // SAFETY: the string is the current call's.
    name_resource(Domain::DEFAULT, KIND, device as u64, unsafe { L::any_text(name) });
}

pub unsafe extern "C-unwind" fn name_pointer<const KIND: u32, L: Letter>(
    object: *mut c_void,
    name: *const L,
) {
    // SAFETY: the string is the current call's.
    name_resource(Domain::DEFAULT, KIND, object.addr() as u64, unsafe { L::any_text(name) });
}

/// All resources get one handle, since nothing is done with it.
pub unsafe extern "C-unwind" fn create_resource(
    domain: Handle,
    given: *mut nvtxResourceAttributes_t,
) -> nvtxResourceHandle_t {
    // SAFETY: the attributes are the current call's, and both kinds of identifier are 64 bits.
    let (kind, id, name) = unsafe {
        let Some(given) = Array::sized(given).first() else { return null_mut() };
        let name = AnyText::new(given.messageType, &given.message);
        (given.identifierType as u32, given.identifier.ullValue, name)
    };
    if THREAD_RESOURCES.contains(&kind) {
        give_thread_name(id as u32, name);
    }
    name_resource(Domain::of(domain), kind, id, name);
    without_provenance_mut(1)
}

#[inline(never)]
fn name_resource(domain: Domain, key: u32, id: u64, name: AnyText<'_>) {
    with_name(name, |process, text| {
        process.definitions.name(Definition {
            subject: Subject::Resource,
            domain: domain.0,
            key,
            id,
            text,
        })
    });
}

pub unsafe extern "C-unwind" fn create_sync_object(
    domain: Handle,
    given: *const nvtxSyncUserAttributes_t,
) -> nvtxSyncUser_t {
    // SAFETY: the attributes are the current call's.
    let name = unsafe {
        let given = Array::sized(given).first();
        given.map_or(AnyText::Registered(0), |it| AnyText::new(it.messageType, &it.message))
    };
    let string = match name {
        AnyText::Registered(handle @ 1..) => Some(handle.try_into().unwrap_or(u32::MAX)),
        _ => number_of(&STRINGS, name, Process::register_string),
    };
    string.map_or(null_mut(), |string| sync_handle(Domain::of(domain), string))
}
