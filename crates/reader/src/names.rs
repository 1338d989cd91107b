//! Small numbers for names, domains and call paths. They are dense from 0 and hold for one
//! [`Trace`](crate::Trace), across its processes and readings; which text gets which may vary.

use crate::ThreadId;
use crate::deferred::Track;
use foldhash::HashMap;
use std::borrow::Borrow;
use std::cell::Cell;
use std::fmt;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NameId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DomainId(pub u32);

impl DomainId {
    pub const DEFAULT: Self = Self(0);
}

/// A parent's id is lower than its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PathId(pub u32);

/// A node of the call tree. Ranges nest within a domain, and start/end ranges are roots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathNode {
    pub parent: Option<PathId>,
    pub domain: DomainId,
    pub name: NameId,
}

/// As much of `text` as fits in `bytes`.
pub fn prefix(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// An event's name. Invalid UTF-8 has been replaced; control characters have not.
pub struct Name {
    text: String,
    is_registered: bool,
    id: Cell<Option<NameId>>,
    memo: Cell<u32>,
    /// Where this name last stood in the call tree.
    pub(crate) last_path: Cell<Option<(PathNode, PathId)>>,
    tables: LocalTables,
}

impl Name {
    /// Stands for a name that the trace does not hold.
    pub const UNKNOWN: &str = "(unknown)";

    pub(crate) fn new(text: &str, is_registered: bool, tables: &LocalTables) -> Rc<Self> {
        let (id, last_path, tables) = (Cell::new(None), Cell::new(None), tables.clone());
        let memo = Cell::new(u32::MAX);
        Rc::new(Self { text: text.to_owned(), is_registered, id, memo, last_path, tables })
    }

    /// Saves two allocations where every event has a new name.
    pub(crate) fn reuse(&mut self, text: &str, is_registered: bool) {
        text.clone_into(&mut self.text);
        (self.is_registered, self.memo) = (is_registered, Cell::new(u32::MAX));
        (self.id, self.last_path) = (Cell::new(None), Cell::new(None));
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// A number of the visitor's own, which saves it a lookup when the name repeats. It starts as
    /// `u32::MAX`. Equal texts may be several `Name`s, and one `Name` may occur in several domains.
    #[inline(always)]
    pub fn memo(&self) -> &Cell<u32> {
        &self.memo
    }

    /// Whether the program gave it as a registered string.
    pub fn is_registered(&self) -> bool {
        self.is_registered
    }

    /// Equal for equal text. Costs a load when the name repeats. The trace keeps each name whose
    /// id was asked for, so an export that must stay small on endless new names uses `as_str`.
    #[inline]
    pub fn id(&self) -> NameId {
        self.id.get().unwrap_or_else(|| {
            let id = NameId(self.tables.names().id(self.as_str(), || self.as_str().into()));
            self.id.set(Some(id));
            id
        })
    }

    /// As [`Self::id`], but `None` for a name beyond the first `most`, which is then not kept.
    #[inline]
    pub fn id_below(&self, most: u32) -> Option<NameId> {
        if self.id.get().is_none() {
            self.id.set(self.tables.names().id_below(most, self.as_str()).map(NameId));
        }
        self.id.get().filter(|id| id.0 < most)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(out)
    }
}

/// Each name holds one, so its count must not be shared between cores.
pub(crate) type LocalTables = Rc<Arc<Tables>>;

#[derive(Default)]
pub(crate) struct Tables {
    names: Mutex<Interner<Arc<str>>>,
    paths: Mutex<Interner<PathNode>>,
    streams: Mutex<HashMap<ThreadId, u32>>,
    tracks: Mutex<Interner<Track>>,
}

impl Tables {
    pub fn tracks(&self) -> MutexGuard<'_, Interner<Track>> {
        self.tracks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn names(&self) -> MutexGuard<'_, Interner<Arc<str>>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn name(&self, id: NameId) -> Arc<str> {
        self.names().items[id.0 as usize].clone()
    }

    /// The stream of each thread that has been met.
    pub fn streams(&self) -> MutexGuard<'_, HashMap<ThreadId, u32>> {
        self.streams.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn paths(&self) -> MutexGuard<'_, Interner<PathNode>> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
pub(crate) struct Interner<T> {
    ids: HashMap<T, u32>,
    pub items: Vec<T>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { ids: HashMap::default(), items: Vec::new() }
    }
}

impl Interner<Arc<str>> {
    fn id_below(&mut self, most: u32, text: &str) -> Option<u32> {
        match self.items.len() < most as usize {
            true => Some(self.id(text, || text.into())),
            false => self.ids.get(text).copied(),
        }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn id<Key: Eq + Hash + ?Sized>(&mut self, key: &Key, make: impl FnOnce() -> T) -> u32
    where
        T: Borrow<Key>,
    {
        self.ids.get(key).copied().unwrap_or_else(|| {
            let (item, id) = (make(), self.items.len() as u32);
            self.ids.insert(item.clone(), id);
            self.items.push(item);
            id
        })
    }
}
