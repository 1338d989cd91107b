//! From what the calls said to the events that a visitor sees.

use crate::deferred::Pending;
use crate::names::LocalTables;
use crate::open::{Opened, Source};
use crate::overlapping::Overlapping;
use crate::plan::Takes;
use crate::{
    Counter, DomainId, Event, Kind, Name, PathId, PathNode, Process, Sample, Stray, Thread,
    ThreadId, Untimed, Value, Visitor,
};
use foldhash::HashMap;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// What the calls of one place in a program have in common.
#[derive(Clone)]
pub struct Label {
    pub name: Rc<Name>,
    pub is_named: bool,
    /// Whether the filter selects its domain.
    pub is_selected: bool,
    /// The process's own number for the domain.
    pub domain_number: u16,
    pub domain: DomainId,
    pub category: u32,
    /// For [`Definitions::category_name`](crate::definitions::Definitions::category_name).
    pub category_index: u32,
    pub color: Option<u32>,
}

/// A push, a start, or an event that stands alone.
pub struct Call {
    pub label: Label,
    pub payload: Option<Value>,
    pub ns: u64,
    pub epoch: u32,
    pub id: u64,
}

/// A pop or an end.
pub struct Ending {
    pub label: Option<Label>,
    pub payload: Option<Value>,
    pub ns: u64,
    pub epoch: u32,
    pub id: u64,
}

impl Call {
    /// Takes in what the end of the range said. Returns whether that renamed it.
    #[inline]
    pub fn amend(&mut self, label: Option<Label>, payload: Option<Value>) -> bool {
        if let Some(later) = payload {
            self.payload = Some(match self.payload.take() {
                Some(earlier) => earlier.extended_by(later),
                None => later,
            });
        }
        let Some(later) = label else { return false };
        let own = &mut self.label;
        if later.category != 0 {
            (own.category, own.category_index) = (later.category, later.category_index);
        }
        own.color = later.color.or(own.color);
        let is_renamed = later.is_named && later.name.as_str() != own.name.as_str();
        if is_renamed {
            own.name = later.name;
        }
        is_renamed
    }
}

/// An event is known by where its record is. `block` counts the blocks of the whole trace.
#[inline(always)]
pub fn event_id(block: u64, offset: usize) -> u64 {
    // No event is shorter than 4 bytes, and a block that is longer than this allows has only one.
    block << 16 | (offset as u64 / 4).min(0xffff)
}

/// What outlasts one step of a segment.
pub struct Memory {
    tables: LocalTables,
    pub unknown: Rc<Name>,
    unnamed: Rc<Name>,
    paths: HashMap<PathNode, PathId>,
    pub strays: BTreeMap<(ThreadId, DomainId, bool), Stray>,
    pub overlapping: Overlapping,
    pub deferred: Pending,
}

impl Memory {
    pub fn new(trace: &Opened, overlapping: Overlapping) -> Self {
        let tables = Rc::new(trace.tables.clone());
        let [unknown, unnamed] = [Name::UNKNOWN, ""].map(|text| Name::new(text, false, &tables));
        let (paths, strays, deferred) = Default::default();
        Self { tables, unknown, unnamed, paths, strays, overlapping, deferred }
    }
}

/// The events that a reading is after, besides their processes and domains.
#[derive(Clone, Copy)]
pub struct Scope {
    pub from_ns: u64,
    pub to_ns: u64,
    pub thread: Option<ThreadId>,
}

impl Scope {
    pub const ALL: Self = Self { from_ns: 0, to_ns: u64::MAX, thread: None };
}

pub struct Emitter<'a, V> {
    pub trace: &'a Opened,
    pub source: &'a Source,
    pub process: &'a Process,
    pub scope: Scope,
    pub takes: Takes,
    /// While set, the records are old ones, which are read only to learn what is open.
    pub is_catching_up: bool,
    pub memory: &'a mut Memory,
    pub visitor: &'a mut V,
}

/// The parts of an [`Event`] that no single call gives.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub kind: Kind,
    pub thread: &'a Thread,
    pub end_ns: Option<u64>,
    pub children_ns: u64,
    pub depth: u32,
    pub parent_id: Option<u64>,
    pub cut: bool,
    pub untimed: Option<Untimed>,
    pub path: Option<PathId>,
    pub range_id: Option<u64>,
    pub end_thread: Option<&'a Thread>,
}

impl<'a> Shape<'a> {
    #[inline(always)]
    pub fn new(kind: Kind, thread: &'a Thread, end_ns: Option<u64>) -> Self {
        Self {
            kind,
            thread,
            end_ns,
            children_ns: 0,
            depth: 0,
            parent_id: None,
            cut: false,
            untimed: None,
            path: None,
            range_id: None,
            end_thread: None,
        }
    }

    /// For a deferred range with no true duration, which no figure must count.
    pub fn untimed(thread: &'a Thread, cause: Untimed) -> Self {
        Self { cut: true, untimed: Some(cause), ..Self::new(Kind::StartEnd, thread, None) }
    }
}

impl<'a, V: Visitor> Emitter<'a, V> {
    /// `spare` is a name whose memory may be used again.
    #[inline]
    pub fn name(&self, text: &[u8], is_registered: bool, spare: Option<Rc<Name>>) -> Rc<Name> {
        // Checking alone is faster than the lossy conversion.
        let text = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::from);
        if let Some(mut spare) = spare
            && let Some(name) = Rc::get_mut(&mut spare).filter(|it| it.as_str().len() <= 1024)
        {
            name.reuse(&text, is_registered);
            return spare;
        }
        Name::new(&text, is_registered, &self.memory.tables)
    }

    #[inline(always)]
    pub fn label(
        &self,
        name: Option<Rc<Name>>,
        domain_number: u16,
        category: u32,
        color: Option<u32>,
    ) -> Label {
        let definitions = &self.source.definitions;
        let domain = definitions.domain(domain_number);
        Label {
            is_named: name.is_some(),
            name: name.unwrap_or_else(|| self.memory.unnamed.clone()),
            is_selected: self.trace.selected_domains[domain.0 as usize],
            domain_number,
            domain,
            category,
            category_index: definitions.category_index(domain_number, 0, category),
            color,
        }
    }

    /// What stands in for a beginning that was not recorded.
    pub fn unknown_label(&self, domain: u16) -> Label {
        self.label(Some(self.memory.unknown.clone()), domain, 0, None)
    }

    /// Whether the filter and the scope take in an event that begins with `call`.
    #[inline(always)]
    pub fn selects(&self, call: &Call, thread: &Thread, end_ns: Option<u64>) -> bool {
        call.label.is_selected
            && call.ns <= self.scope.to_ns
            && end_ns.is_none_or(|end| end >= self.scope.from_ns)
            && self.scope.thread.is_none_or(|id| id == thread.id)
    }

    /// As `selects`, for an event that the record at hand completes.
    #[inline(always)]
    pub fn wants(&self, call: &Call, thread: &Thread, end_ns: Option<u64>) -> bool {
        !self.is_catching_up && self.selects(call, thread, end_ns)
    }

    /// The times at which `wants` holds for a thread's instants, in the selected domains.
    #[inline(always)]
    pub fn wanted_times(&self, thread: &Thread) -> Range<u64> {
        let is_wanted = !self.is_catching_up && self.scope.thread.is_none_or(|id| id == thread.id);
        if is_wanted { self.scope.from_ns..self.scope.to_ns.saturating_add(1) } else { 0..0 }
    }

    pub fn counter(&self, label: &Label) -> Option<&'a Counter> {
        self.process.counters.get(self.source.definitions.counter(label)?)
    }

    /// `scope` is the sample's own, or 0. `levels` are those of a [`Sample`].
    pub fn show_sample(
        &mut self,
        call: &Call,
        thread: &Thread,
        scope: u32,
        levels: &[f64],
    ) -> Result<(), V::Error> {
        if !self.wants(call, thread, Some(call.ns)) {
            return Ok(());
        }
        let shape = Shape::new(Kind::Counter, thread, Some(call.ns));
        let Some(counter) = self.counter(&call.label) else {
            return self.show(call, shape, V::event);
        };
        let source = self.source;
        let scope = source.definitions.scope(scope).or(counter.scope.as_ref());
        let sample = Some(Sample { counter, scope: scope.map(|path| &**path), levels });
        self.show(call, shape, |visitor, event| {
            visitor.event(&Event { sample, category: 0, category_name: None, ..*event })
        })
    }

    /// Shows an event that does not nest.
    #[inline]
    pub fn show_alone(&mut self, call: &Call, mut shape: Shape<'_>) -> Result<(), V::Error> {
        if shape.kind.is_range() {
            shape.path = self.path(None, &call.label);
        }
        self.show(call, shape, V::event)
    }

    #[inline(always)]
    pub fn show(
        &mut self,
        call: &Call,
        shape: Shape<'_>,
        visit: impl FnOnce(&mut V, &Event<'_>) -> Result<(), V::Error>,
    ) -> Result<(), V::Error> {
        let (label, end_ns) = (&call.label, shape.end_ns.map(|end| end.max(call.ns)));
        let event = Event {
            kind: shape.kind,
            id: call.id,
            parent_id: shape.parent_id,
            name: &label.name,
            domain: label.domain,
            domain_name: self.trace.domain_name(label.domain),
            category: label.category,
            category_name: self.source.definitions.category_name(label.category_index),
            color: label.color,
            payload: call.payload.as_ref(),
            start_ns: call.ns,
            end_ns,
            self_ns: end_ns.map_or(0, |end| (end - call.ns).saturating_sub(shape.children_ns)),
            depth: shape.depth,
            cut: shape.cut,
            untimed: shape.untimed,
            path: shape.path,
            range_id: shape.range_id,
            sample: None,
            process: self.process,
            thread: shape.thread,
            end_thread: shape.end_thread,
        };
        visit(self.visitor, &event)
    }

    #[inline(always)]
    pub fn path(&mut self, parent: Option<PathId>, label: &Label) -> Option<PathId> {
        if !V::PATHS {
            return None;
        }
        let Memory { paths, tables, .. } = &mut *self.memory;
        let node = PathNode { parent, domain: label.domain, name: label.name.id() };
        if let Some((_, path)) = label.name.last_path.get().filter(|(last, _)| *last == node) {
            return Some(path);
        }
        let path = *paths.entry(node).or_insert_with(|| PathId(tables.paths().id(&node, || node)));
        label.name.last_path.set(Some((node, path)));
        Some(path)
    }

    /// Counts a pop or an end that closes nothing.
    #[cold]
    pub fn stray(
        &mut self,
        domain: u16,
        ns: u64,
        thread: &Thread,
        kind: Kind,
        after: Option<&Name>,
    ) {
        let call = Call { label: self.unknown_label(domain), payload: None, ns, epoch: 0, id: 0 };
        if !self.wants(&call, thread, Some(ns)) {
            return;
        }
        let (domain, is_pop) = (call.label.domain, kind == Kind::PushPop);
        let new = || {
            // Through the table, so that a long name is kept only once.
            let after = after.map(|name| self.trace.tables.name(name.id()));
            Stray { thread: thread.clone(), domain, is_pop, count: 0, first_ns: ns, after }
        };
        let stray = self.memory.strays.entry((thread.id, domain, is_pop)).or_insert_with(new);
        stray.count += 1;
        stray.first_ns = stray.first_ns.min(ns);
    }
}
