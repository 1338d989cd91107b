//! Domains, strings, and the names of categories, threads and objects.

use crate::abi::*;
use crate::os;
use crate::record::details::widen;
use crate::record::domain::Domain;
use crate::record::known_names::KnownNames;
use crate::record::process::{self, Process};
use crate::record::registry::Registry;
use crate::record::text::Text;
use crate::record::threads;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_setup::settings::Settings;
use std::ffi::CStr;
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Runs `work` with the bytes of one of the current call's strings.
pub fn with_text<T>(
    text: impl Into<Text>,
    work: impl FnOnce(&mut Registry, &[u8]) -> Option<T>,
) -> Option<T> {
    process::with(|Process { registry, scratch, .. }| {
        // SAFETY: the text is the current call's.
        work(registry, unsafe { text.into().bytes(scratch) })
    })
}

/// The handle of a name. Only a new name, or a wide one, takes the process's lock.
fn handle_of<const SLOTS: usize, const WORDS: usize>(
    known: &KnownNames<SLOTS, WORDS>,
    name: Text,
    register: impl FnOnce(&mut Registry, &Settings, &[u8]) -> Option<u32>,
) -> Option<u32> {
    if let Text::Narrow(text) = name
        // SAFETY: the text is the current call's.
        && let Some(handle) = known.find(unsafe { CStr::from_ptr(text) }.to_bytes())
    {
        return Some(handle);
    }
    process::with(|Process { registry, scratch, config, .. }| {
        // SAFETY: the text is the current call's.
        let name = unsafe { name.bytes(scratch) };
        known.find(name).or_else(|| {
            register(registry, &config.settings, name).inspect(|&new| _ = known.insert(name, new))
        })
    })
}

/// The registered string with this text.
pub fn string_of(text: impl Into<Text>) -> Option<u32> {
    static KNOWN: KnownNames<{ 1 << 14 }, { 1 << 16 }> = KnownNames::new();
    match text.into() {
        Text::Registered(string) => Some(string),
        text => handle_of(&KNOWN, text, |registry, _, text| registry.string(text)),
    }
}

pub extern "C-unwind" fn register_string(
    _: nvtxDomainHandle_t,
    text: impl Into<Text>,
) -> nvtxStringHandle_t {
    without_provenance_mut(string_of(text).unwrap_or(0) as usize)
}

/// A NULL name gives the default domain.
pub extern "C-unwind" fn create_domain(name: impl Into<Text>) -> nvtxDomainHandle_t {
    static KNOWN: KnownNames<{ 1 << 10 }, { 1 << 12 }> = KnownNames::new();
    let number = match name.into() {
        Text::None => None,
        name => handle_of(&KNOWN, name, |registry, settings, name| {
            Some(registry.domain(name, settings)?.0.into())
        }),
    };
    number.map_or(Domain::DEFAULT, |number| Domain(number as u16)).handle()
}

/// A pause does not count: some clients ask only once.
pub extern "C-unwind" fn is_enabled(domain: nvtxDomainHandle_t) -> u8 {
    let domain = Domain::of(domain);
    (domain == Domain::CONTROL || !domain.is_excluded()).into()
}

pub extern "C-unwind" fn name_category(category: u32, name: impl Into<Text>) {
    name_category_in(Domain::DEFAULT.handle(), category, name);
}

pub extern "C-unwind" fn name_category_in(
    domain: nvtxDomainHandle_t,
    key: u32,
    name: impl Into<Text>,
) {
    let domain = Domain::of(domain).0;
    with_text(name, |registry, text| {
        registry.inheritable(Definition { domain, key, ..Definition::new(Subject::Category, text) })
    });
}

pub extern "C-unwind" fn name_thread(id: u32, name: impl Into<Text>) {
    let is_own = id == threads::pthread_id() || id == os::thread::id();
    let (subject, key) =
        if is_own { (Subject::OwnThread, threads::owner()) } else { (Subject::OtherThread, id) };
    with_text(name, |registry, text| {
        registry.write(Definition { key, ..Definition::new(subject, text) })
    });
}

pub extern "C-unwind" fn name_device<const KIND: u32, Name: Into<Text>>(device: c_int, name: Name) {
    name_resource(Domain::DEFAULT, KIND, device as u64, name.into());
}

pub extern "C-unwind" fn name_pointer<const KIND: u32, Name: Into<Text>>(
    object: *mut c_void,
    name: Name,
) {
    name_resource(Domain::DEFAULT, KIND, object.addr() as u64, name.into());
}

/// All resources get one handle, since nothing is done with it.
pub unsafe extern "C-unwind" fn create_resource(
    domain: nvtxDomainHandle_t,
    given: *mut nvtxResourceAttributes_t,
) -> nvtxResourceHandle_t {
    if given.is_null() {
        return null_mut();
    }
    // SAFETY: the struct has the size that it states, and both kinds of identifier are 64 bits.
    let (given, id) = unsafe {
        let given = widen(given, (*given).size.into());
        (given, given.identifier.ullValue)
    };
    let name = Text::of_message(given.messageType, &given.message);
    name_resource(Domain::of(domain), given.identifierType as u32, id, name);
    without_provenance_mut(1)
}

#[inline(never)]
fn name_resource(Domain(domain): Domain, key: u32, id: u64, name: Text) {
    process::with(|Process { registry, scratch, config, .. }| {
        let (subject, text) = match name {
            Text::Registered(string) => (Subject::ResourceByString, &string.to_le_bytes()[..]),
            // SAFETY: the text is the current call's.
            _ => (Subject::Resource, unsafe { name.bytes(scratch) }),
        };
        registry.resource(Definition { subject, domain, key, id, text }, &config.settings)
    });
}

/// A handle holds all there is to one.
#[derive(Clone, Copy)]
pub struct SyncObject {
    pub domain: Domain,
    pub name: u32,
}

static SYNC_KEY: AtomicU32 = AtomicU32::new(0);

impl SyncObject {
    pub fn of(handle: nvtxSyncUser_t) -> Option<Self> {
        let domain = Domain::of(without_provenance_mut(handle.addr() >> 32));
        // A made-up handle must not pass for a command.
        (!handle.is_null() && domain != Domain::CONTROL)
            .then_some(Self { domain, name: handle.addr() as u32 })
    }

    /// The string that names the payload field of sync events.
    pub fn key() -> u32 {
        SYNC_KEY.load(Relaxed)
    }
}

pub unsafe extern "C-unwind" fn create_sync_object(
    domain: nvtxDomainHandle_t,
    given: *const nvtxSyncUserAttributes_t,
) -> nvtxSyncUser_t {
    // SAFETY: the struct has the size that it states.
    let given = (!given.is_null()).then(|| unsafe { widen(given, (*given).size.into()) });
    let name =
        given.map_or(Text::None, |given| Text::of_message(given.messageType, &given.message));
    let Some((key, name)) = string_of(c"sync".as_ptr()).zip(string_of(name)) else {
        return null_mut();
    };
    SYNC_KEY.store(key, Relaxed);
    without_provenance_mut(Domain::of(domain).index() << 32 | name as usize)
}
