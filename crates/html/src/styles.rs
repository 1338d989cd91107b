//! Finding an event's style among those seen lately.

use crate::search::Search;
use crate::span::Style;
use crate::text;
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
    process: usize,
    hash: u64,
}

#[derive(Default)]
pub struct Styles<'a> {
    pub entries: Vec<Entry>,
    positions: HashTable<u32>,
    groups: Option<&'a Groups>,
    search: Option<&'a Search>,
}

impl<'a> Styles<'a> {
    pub fn new(groups: Option<&'a Groups>, search: Option<&'a Search>) -> Self {
        Self { groups, search, ..Self::default() }
    }

    /// The position in `entries`.
    #[inline]
    pub fn position(&mut self, event: &Event<'_>, payload: Option<&str>) -> u32 {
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
                && entry.style.color == event.color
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
            group: group.map(|group| text::shortened(&group).into()),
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
            process: event.process.index,
            hash,
        });
        self.positions.insert_unique(hash, at, |&at| self.entries[at as usize].hash);
        at
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.positions.clear();
    }
}
