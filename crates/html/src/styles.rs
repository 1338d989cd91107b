//! Finding an event's style among those seen lately.

use crate::search::Search;
use crate::span::Style;
use crate::text;
use foldhash::HashSet;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use nvtxide_reader::{DomainId, Event};
use nvtxide_stats::Groups;
use std::hash::BuildHasher;
use std::sync::Arc;

pub struct Entry {
    pub style: Arc<Style>,
    pub domain: DomainId,
    /// Whether the search finds it.
    pub is_found: bool,
    kept_bytes: usize,
    category: u32,
    color: Option<u32>,
    process: usize,
    hash: u64,
}

#[derive(Default)]
pub struct Styles<'a> {
    pub entries: Vec<Entry>,
    positions: HashTable<u32>,
    /// How many entries have been cleared. A name's memo counts them too, so an old one finds nothing.
    cleared: u32,
    group_names: HashSet<Arc<str>>,
    groups: Option<&'a Groups>,
    search: Option<&'a Search>,
}

impl<'a> Styles<'a> {
    pub fn new(groups: Option<&'a Groups>, search: Option<&'a Search>) -> Self {
        Self { groups, search, ..Self::default() }
    }

    /// The position in `entries` of the style that this name had last, if the event has it too, and
    /// whether the search finds it. It is a style with no payload.
    #[inline(always)]
    pub fn remembered(&self, event: &Event<'_>) -> Option<(u32, bool)> {
        let at = event.name.memo().get().wrapping_sub(self.cleared);
        let entry = self.entries.get(at as usize)?;
        let own = (event.domain, event.category, event.color);
        ((entry.domain, entry.category, entry.color) == own).then_some((at, entry.is_found))
    }

    /// The position in `entries`.
    #[inline]
    pub fn position(&mut self, event: &Event<'_>, payload: Option<&str>) -> u32 {
        if payload.is_some() {
            return self.look_up(event, payload);
        }
        if let Some((at, _)) = self.remembered(event) {
            return at;
        }
        let at = self.look_up(event, None);
        event.name.memo().set(self.cleared + at);
        at
    }

    fn look_up(&mut self, event: &Event<'_>, payload: Option<&str>) -> u32 {
        let name = text::kept(event.name.as_str());
        let number = u64::from(event.color.unwrap_or(0)) << 32 | u64::from(event.category);
        let hash = match payload {
            None => FixedState::with_seed(number).hash_one(name),
            Some(payload) => FixedState::with_seed(number).hash_one((name, payload)),
        };
        let found = self.positions.find(hash, |&at| {
            let entry = &self.entries[at as usize];
            (entry.hash, entry.domain, entry.category) == (hash, event.domain, event.category)
                // Each process names its own categories.
                && (entry.category == 0 || entry.process == event.process.index)
                && entry.color == event.color
                && entry.style.name.get(..entry.kept_bytes) == Some(name)
                && entry.style.payload.as_deref() == payload
        });
        match found {
            Some(&at) => at,
            None => self.add(event, payload, hash),
        }
    }

    #[cold]
    fn add(&mut self, event: &Event<'_>, payload: Option<&str>, hash: u64) -> u32 {
        let name = event.name.as_str();
        let group = self.groups.map(|groups| groups.of(name)).filter(|group| group != name);
        let number = || (event.category != 0).then(|| event.category.to_string());
        let style = Style {
            name: text::shortened(name).into(),
            group: group.map(|group| self.shared(text::shortened(&group))),
            category: event.category_name.map(text::shortened).or_else(number).map(Into::into),
            color: event.color,
            payload: payload.map(Into::into),
        };
        let at = self.entries.len() as u32;
        self.entries.push(Entry {
            is_found: self.search.is_some_and(|search| search.finds_style(&style)),
            style: Arc::new(style),
            domain: event.domain,
            kept_bytes: text::kept(name).len(),
            category: event.category,
            color: event.color,
            process: event.process.index,
            hash,
        });
        self.positions.insert_unique(hash, at, |&at| self.entries[at as usize].hash);
        at
    }

    fn shared(&mut self, group: String) -> Arc<str> {
        self.group_names.get(group.as_str()).cloned().unwrap_or_else(|| {
            let group = Arc::<str>::from(group);
            self.group_names.insert(group.clone());
            group
        })
    }

    pub fn clear(&mut self) {
        // It stays far below an unset memo.
        self.cleared = (self.cleared + self.entries.len() as u32) % (1 << 31);
        self.entries.clear();
        self.positions.clear();
        self.group_names.clear();
    }
}
