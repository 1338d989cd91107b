//! The counters that a program has registered, and their samples.
#![forbid(unsafe_code)]

use super::details::{Call, Details, Message, Scratch, Simple, Style};
use super::file::Unkept;
use super::names::Domain;
use super::{payload, process};
use crate::abi::nvtxCounterAttr_t;
use crate::schema::{self, Borrowed, Table};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record::Payload;
use nvtxide_format::token::Number;
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq)]
pub struct Counter {
    name: u32,
    pub schema: u64,
    pub clock: u64,
}

static COUNTERS: Table<Counter> = Table::new();

impl Counter {
    /// `None` for want of memory.
    pub fn register(domain: Domain, id: u64, given: Borrowed<'_, nvtxCounterAttr_t>) -> Option<()> {
        let bytes = |text: Option<_>| text.map_or(&[][..], CStr::to_bytes);
        let unit = given.semantics().counter().and_then(|meaning| meaning.unit());
        let name = process::with(|process| {
            let text = bytes(given.name());
            let key = process.register_string(text)?;
            process
                .define(Definition { id: key.into(), ..Definition::new(Subject::String, text) })?;
            for (subject, text) in
                [(Subject::Counter, given.description()), (Subject::CounterUnit, unit)]
            {
                process.define(Definition {
                    domain: domain.0,
                    key,
                    ..Definition::new(subject, bytes(text))
                })?;
            }
            Some(key)
        })?;
        let clock = given.semantics().time_domain().unwrap_or(0);
        COUNTERS.insert(domain.0.into(), id, Self { name, schema: given.schemaId, clock })
    }

    #[inline(always)]
    pub fn find(domain: Domain, id: u64) -> Option<&'static Self> {
        let counter = COUNTERS.get(domain.0.into(), id);
        if counter.is_none() {
            Unkept::UnknownCounter.count();
        }
        counter
    }

    #[inline(always)]
    pub fn details(&self) -> Details<'static> {
        Details { message: Message::Registered(self.name), ..Details::NONE }
    }
}

/// The value comes from a closure, so that its kind is a constant where the event is encoded.
#[derive(Clone, Copy)]
pub struct NumberSample<F>(pub &'static Counter, pub F);

impl<F: Fn() -> Option<Number> + Copy> Call for NumberSample<F> {
    #[inline(always)]
    fn details<'a>(self, _: Domain, _: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        Details { payload: self.1().map(Payload::Number), ..self.0.details() }
    }

    #[inline(always)]
    fn simple<'a>(self) -> Option<Simple<'a>>
    where
        Self: 'a,
    {
        Some(Simple::Registered(self.0.name, Style::NONE))
    }

    #[inline(always)]
    fn number(self) -> Option<Number> {
        self.1()
    }
}

#[derive(Clone, Copy)]
pub struct StructSample<'p>(pub &'static Counter, pub &'p [schema::Payload<'p>; 1]);

impl Call for StructSample<'_> {
    #[inline(always)]
    fn details<'a>(self, domain: Domain, scratch: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        payload::add(self.0.details(), domain, self.1, &mut scratch.payload)
    }
}
