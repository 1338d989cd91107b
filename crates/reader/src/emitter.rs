//! From what the records say to the events that a visitor sees.

use crate::definitions::Definitions;
use crate::names::LocalTables;
use crate::trace::Inner;
use crate::{
    Event, Kind, Name, PathId, PathNode, Process, Stray, Thread, ThreadId, Value, Visitor,
};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What one call said.
#[derive(Default)]
pub struct Said {
    /// `None` if it gave none.
    pub name: Option<Rc<Name>>,
    pub domain: u16,
    pub category: u32,
    pub color: Option<u32>,
    pub payload: Option<Value>,
    pub ns: u64,
    pub epoch: u32,
}

impl Said {
    #[inline(always)]
    pub fn has_details(&self) -> bool {
        self.name.is_some() || self.category != 0 || self.color.is_some() || self.payload.is_some()
    }

    /// Takes in what the end of the range said. Returns whether that renamed it.
    #[inline]
    pub fn amend(&mut self, end: Self) -> bool {
        if end.category != 0 {
            self.category = end.category;
        }
        self.color = end.color.or(self.color);
        if let Some(later) = end.payload {
            self.payload = Some(match self.payload.take() {
                Some(earlier) => earlier.extended_by(later),
                None => later,
            });
        }
        end.name.map(|name| self.name = Some(name)).is_some()
    }
}

/// What outlasts one step of a part.
pub struct Memory {
    pub tables: LocalTables,
    pub unknown: Rc<Name>,
    unnamed: Rc<Name>,
    paths: HashMap<PathNode, PathId>,
    pub strays: BTreeMap<(ThreadId, u16, bool), Stray>,
}

impl Memory {
    pub fn new(trace: &Inner) -> Self {
        let tables = Rc::new(trace.tables.clone());
        let [unknown, unnamed] = [Name::UNKNOWN, ""].map(|text| Name::new(text, false, &tables));
        Self { tables, unknown, unnamed, paths: HashMap::default(), strays: BTreeMap::new() }
    }
}

pub struct Emitter<'a, V> {
    pub trace: &'a Inner,
    pub process: &'a Process,
    pub definitions: &'a Definitions,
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
    pub cut: bool,
    pub path: Option<PathId>,
    pub range_id: Option<u64>,
    pub end_thread: Option<&'a Thread>,
}

impl<'a> Shape<'a> {
    #[inline]
    pub fn new(kind: Kind, thread: &'a Thread, end_ns: Option<u64>) -> Self {
        let (path, range_id, end_thread) = (None, None, None);
        Self {
            kind,
            thread,
            end_ns,
            children_ns: 0,
            depth: 0,
            cut: false,
            path,
            range_id,
            end_thread,
        }
    }
}

impl<V: Visitor> Emitter<'_, V> {
    #[inline]
    pub fn selects_domain(&self, domain: u16) -> bool {
        self.trace.selected_domains[self.definitions.domain(domain).0 as usize]
    }

    #[inline]
    pub fn touches_window(&self, start_ns: u64, end_ns: Option<u64>) -> bool {
        start_ns <= self.trace.window[1] && end_ns.is_none_or(|end| end >= self.trace.window[0])
    }

    /// Shows an event that does not nest, if the filter selects it.
    #[inline]
    pub fn show_alone(&mut self, said: &Said, mut shape: Shape<'_>) -> Result<(), V::Error> {
        if !self.selects_domain(said.domain) || !self.touches_window(said.ns, shape.end_ns) {
            return Ok(());
        }
        if shape.kind.is_range() {
            shape.path = self.path(None, said);
        }
        self.show(said, shape, V::event)
    }

    #[inline(always)]
    pub fn show(
        &mut self,
        said: &Said,
        shape: Shape<'_>,
        visit: impl FnOnce(&mut V, &Event<'_>) -> Result<(), V::Error>,
    ) -> Result<(), V::Error> {
        let Shape { kind, thread, end_ns, children_ns, depth, cut, path, range_id, end_thread } =
            shape;
        let (domain, end_ns) =
            (self.definitions.domain(said.domain), end_ns.map(|end| end.max(said.ns)));
        let event = Event {
            kind,
            name: said.name.as_ref().unwrap_or(&self.memory.unnamed),
            domain,
            domain_name: self.trace.domain_name(domain),
            category: said.category,
            category_name: self.definitions.category(said.domain, said.category),
            color: said.color,
            payload: said.payload.as_ref(),
            start_ns: said.ns,
            end_ns,
            self_ns: end_ns.map_or(0, |end| (end - said.ns).saturating_sub(children_ns)),
            depth,
            cut,
            path,
            range_id,
            process: self.process,
            thread,
            end_thread,
        };
        visit(self.visitor, &event)
    }

    #[inline]
    pub fn path(&mut self, parent: Option<PathId>, said: &Said) -> Option<PathId> {
        if !V::PATHS {
            return None;
        }
        let Memory { unnamed, paths, tables, .. } = &mut *self.memory;
        let name = said.name.as_ref().unwrap_or(unnamed);
        let node =
            PathNode { parent, domain: self.definitions.domain(said.domain), name: name.id() };
        if let Some((_, path)) = name.last_path.get().filter(|(last, _)| *last == node) {
            return Some(path);
        }
        let path = *paths.entry(node).or_insert_with(|| PathId(tables.paths().id(&node, || node)));
        name.last_path.set(Some((node, path)));
        Some(path)
    }

    /// What stands in for a beginning that was not recorded.
    pub fn unknown_beginning(&self, domain: u16, ns: u64) -> Said {
        let name = Some(self.memory.unknown.clone());
        Said { name, domain, category: 0, color: None, payload: None, ns, epoch: 0 }
    }

    pub fn stray(&mut self, said: &Said, thread: &Thread, is_pop: bool, after: Option<&Name>) {
        if !self.selects_domain(said.domain) || !self.touches_window(said.ns, Some(said.ns)) {
            return;
        }
        let stray =
            self.memory.strays.entry((thread.id, said.domain, is_pop)).or_insert_with(|| Stray {
                thread: thread.clone(),
                domain: self.definitions.domain(said.domain),
                is_pop,
                count: 0,
                first_ns: said.ns,
                after: after
                    .map(Name::id)
                    .map(|id| self.trace.tables.names().items[id.0 as usize].clone()),
            });
        stray.count += 1;
        stray.first_ns = stray.first_ns.min(said.ns);
    }
}
