//! The counters that a program has registered, and their samples.
#![forbid(unsafe_code)]

use super::details::{Call, Details, Message, Scratch, Simple, Style};
use super::file::Unkept;
use super::names::{Domain, Namespace};
use super::payload::{self, TYPES, key_of};
use super::{process, scopes};
use crate::abi::*;
use crate::os::PageVec;
use crate::schema::{
    self, Borrowed, CounterSemantics, Entry, EventKind, Moment, Role, Semantics, Table,
};
use nvtxide_format::counter::{ALWAYS_LISTED, Meaning, put_names};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record::Payload;
use nvtxide_format::token::Number;
use std::ffi::CStr;
use std::io::{Cursor, Write};

/// How many fields of a group may have a meaning of their own.
pub const MOST_FIELDS: usize = 4096;
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Counter {
    name: u32,
    /// Of its definition.
    pub key: u32,
    pub schema: u64,
    pub clock: u64,
    pub scope: u64,
    /// Its samples are recorded as deferred ones, since they have fields for a scope or a time,
    /// which are no counters, or are changes, which the reader adds up in the order of time.
    pub is_deferred: bool,
    /// Some of its values are changes, and not levels.
    pub has_changes: bool,
}

static COUNTERS: Table<Counter> = Table::new();
/// By the id of their schema.
static UNREGISTERED: Table<Counter> = Table::new();

impl Counter {
    /// `None` if another counter has the id, or for want of memory.
    pub fn register(
        space: Namespace,
        id: u64,
        given: Borrowed<'_, nvtxCounterAttr_t>,
    ) -> Option<()> {
        let bytes = |text: Option<_>| text.map_or(&[][..], CStr::to_bytes);
        let mut semantics = Semantics::of(given.semantics(), &payload::label);
        if semantics.scope == NVTX_SCOPE_NONE {
            semantics.scope = given.scopeId;
        }
        let (name, description) = (bytes(given.name()), bytes(given.description()));
        let counter = Self::define(space, given.schemaId, name, description, semantics)?;
        // Under the lock, so that only one of two threads gets the id.
        let has_id = process::with(|_| match COUNTERS.get(space.key(), id) {
            Some(known) => Some(*known == counter),
            None => COUNTERS.insert(space.key(), id, counter).map(|()| true),
        })?;
        has_id.then_some(())
    }

    /// The group that a schema stands for, when its samples are submitted as events.
    pub fn of_schema(space: Namespace, id: u64) -> Option<&'static Self> {
        let schema =
            TYPES.schema(space.key(), id).filter(|it| it.event == Some(EventKind::CounterGroup))?;
        if UNREGISTERED.get(space.key(), id).is_none() {
            let group = Self::define(space, id, key_of(schema.label), b"", Semantics::default())?;
            UNREGISTERED.insert(space.key(), id, group)?;
        }
        UNREGISTERED.get(space.key(), id)
    }

    fn define(
        space: Namespace,
        schema: u64,
        name: &[u8],
        description: &[u8],
        semantics: Semantics,
    ) -> Option<Self> {
        let entries = TYPES.schema(space.key(), schema).map_or(&[][..], |it| &it.entries);
        let general = entries.iter().filter(|entry| entry.moment == Moment::Any);
        let mut stated = general.map(|entry| entry.semantics.scope);
        let scope = stated.rfind(|scope| *scope != NVTX_SCOPE_NONE).unwrap_or(semantics.scope);
        let has_scope_field = entries.iter().any(|entry| entry.role == Role::Scope);
        let mut text = Description {
            space,
            whole: semantics.counter,
            fixed_scope: (!has_scope_field).then_some(scope),
            text: Bytes(PageVec::new(), true),
            path: PageVec::new(),
            fields_left: MOST_FIELDS,
            listed_counters: 0,
            has_whereabouts: false,
            has_changes: false,
        };
        put_names(&mut text.text, name, description);
        text.add_meaning(semantics.counter, scope, schema::largest_integer(schema), true);
        text.add_fields(entries, MAX_DEPTH)?;

        let Description { text: Bytes(text, true), has_whereabouts, has_changes, .. } = text else {
            return None;
        };
        let (name, key) = process::with(|process| {
            // Equal counters are one, and others of the same name stay apart.
            let key = process.register_string(&text)?;
            let definition = Definition::new(Subject::DescribedCounter, &text);
            process.define(Definition { domain: space.domain.0, key, ..definition })?;
            Some((process.register_string(name)?, key))
        })?;
        let clock = semantics.time_domain;
        let is_deferred = has_whereabouts || has_changes || scopes::is_changing(scope);
        Some(Self { name, key, schema, clock, scope, is_deferred, has_changes })
    }

    #[inline(always)]
    pub fn find(space: Namespace, id: u64) -> Option<&'static Self> {
        let counter = COUNTERS.get(space.key(), id);
        if counter.is_none() {
            Unkept::UnknownCounter.count();
        }
        counter
    }

    #[inline(always)]
    pub fn details(&self) -> Details<'static> {
        Details { message: Message::Registered(self.name), category: self.key, ..Details::NONE }
    }

    /// A field of the sample may have replaced the category.
    #[inline(always)]
    pub fn keep_key<'a>(&self, details: Details<'a>) -> Details<'a> {
        Details { category: self.key, ..details }
    }
}

/// Whether such a field of a group is shown, and not taken for the sample itself.
fn stays_in_payload(role: Role) -> bool {
    !matches!(role, Role::Message | Role::Category | Role::Color | Role::Time | Role::Scope)
}

/// Encoded bytes, and whether all have found memory.
struct Bytes(PageVec<u8>, bool);

impl nvtxide_format::Output for Bytes {
    fn put_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.1 &= self.0.extend(bytes).is_some();
        self
    }
}

/// Makes the text of a counter's definition.
struct Description {
    space: Namespace,
    /// Holds for the fields that have none of their own.
    whole: Option<CounterSemantics>,
    /// The group's scope, unless each sample brings its own.
    fixed_scope: Option<u64>,
    text: Bytes,
    /// Of the field at hand.
    path: PageVec<u8>,
    fields_left: usize,
    /// How many fields that are counters have been given a meaning.
    listed_counters: usize,
    /// A field gives the sample's scope, thread or time.
    has_whereabouts: bool,
    has_changes: bool,
}

impl Description {
    fn add_fields(&mut self, entries: &[Entry], depth_left: usize) -> Option<()> {
        let outer = self.path.len();
        let is_shown =
            |entry: &&Entry| !entry.is_hidden && (outer > 0 || stays_in_payload(entry.role));
        self.has_whereabouts |= entries.iter().any(|entry| {
            matches!(entry.role, Role::Scope | Role::Time | Role::Process | Role::Thread)
        });
        for (index, entry) in entries.iter().filter(is_shown).enumerate() {
            let Some(left) = self.fields_left.checked_sub(1) else { break };
            self.fields_left = left;
            self.path.extend(b".")?;
            self.path.extend(
                Some(key_of(entry.label)).filter(|key| !key.is_empty()).unwrap_or(b"value"),
            )?;
            // The reader tells a key that recurs apart by its field's position.
            if entries.iter().filter(is_shown).take(index).any(|other| other.label == entry.label) {
                let mut suffix = Cursor::new([0; 24]);
                write!(suffix, "_{}", index + 1).ok()?;
                self.path.extend(&suffix.get_ref()[..suffix.position() as usize])?;
            }
            let lies_elsewhere =
                self.fixed_scope.is_some_and(|scope| scope != entry.semantics.scope);
            let scope = if entry.moment == Moment::Counter || lies_elsewhere {
                entry.semantics.scope
            } else {
                NVTX_SCOPE_NONE
            };
            let semantics = entry.semantics.counter.or(self.whole);
            match entry.nested(&TYPES, self.space.key()) {
                Some(schema) if depth_left > 0 => {
                    let whole = std::mem::replace(&mut self.whole, semantics);
                    self.add_fields(&schema.entries, depth_left - 1)?;
                    self.whole = whole;
                }
                None if entry.role != Role::Data => {
                    self.add_meaning(None, NVTX_SCOPE_NONE, None, false);
                }
                None if semantics.is_some()
                    || scope != NVTX_SCOPE_NONE
                    || self.listed_counters < ALWAYS_LISTED =>
                {
                    self.listed_counters += 1;
                    self.add_meaning(semantics, scope, entry.largest_integer(), true);
                }
                _ => {}
            }
            self.path.truncate(outer);
        }
        Some(())
    }

    fn add_meaning(
        &mut self,
        semantics: Option<CounterSemantics>,
        scope: u64,
        largest: Option<u64>,
        is_counter: bool,
    ) {
        let CounterSemantics { flags, unit, numerator, denominator, limits } =
            semantics.unwrap_or(CounterSemantics::PLAIN);
        self.has_changes |=
            flags & NVTX_COUNTER_FLAG_VALUETYPES == NVTX_COUNTER_FLAG_VALUETYPE_DELTA;
        let full_scale = largest.filter(|_| flags & NVTX_COUNTER_FLAG_NORMALIZE != 0).unwrap_or(1);
        let scope = if scopes::is_changing(scope) { 0 } else { scopes::path_of(self.space, scope) };
        let (path, unit, scope) = (&self.path[..], key_of(unit), scopes::text(scope));
        Meaning {
            path,
            unit,
            scope,
            flags,
            numerator,
            denominator,
            full_scale,
            limits,
            is_counter,
        }
        .encode(&mut self.text);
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
        Some(Simple::Registered(self.0.name, Style { category: self.0.key, ..Style::NONE }))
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
        self.0.keep_key(payload::add(self.0.details(), domain, self.1, &mut scratch.payload))
    }
}
