//! What the events of a view are made of.

use crate::{DomainId, Event, Visitor};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;

#[derive(Default)]
pub struct Shown {
    /// The ids of records. Both sets have a word of bits for each 64 neighbours.
    records: HashMap<u64, u64>,
    /// The ids of start/end ranges, by process.
    ranges: HashMap<(usize, u64), u64>,
    pub domains: BTreeSet<DomainId>,
    /// These two are by process and domain.
    pub categories: HashSet<(usize, DomainId, u32)>,
    pub counters: HashSet<(usize, DomainId, Arc<str>)>,
}

impl Shown {
    pub fn add_record(&mut self, id: u64) {
        *self.records.entry(id / 64).or_default() |= bit(id);
    }

    pub fn has_record(&self, id: u64) -> bool {
        self.records.get(&(id / 64)).is_some_and(|word| word & bit(id) != 0)
    }

    pub fn has_range(&self, process: usize, id: u64) -> bool {
        self.ranges.get(&(process, id / 64)).is_some_and(|word| word & bit(id) != 0)
    }

    pub fn merge(&mut self, other: Self) {
        for (key, word) in other.records {
            *self.records.entry(key).or_default() |= word;
        }
        for (key, word) in other.ranges {
            *self.ranges.entry(key).or_default() |= word;
        }
        self.domains.extend(other.domains);
        self.categories.extend(other.categories);
        self.counters.extend(other.counters);
    }
}

fn bit(id: u64) -> u64 {
    1 << (id % 64)
}

impl Visitor for Shown {
    type Error = Infallible;

    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        let (process, domain) = (event.process.index, event.domain);
        self.add_record(event.id);
        self.domains.insert(domain);
        // Deferred ranges are on tracks, or else have ids that the program chose.
        if let Some(id) = event.range_id.filter(|_| !event.thread.id.is_track()) {
            *self.ranges.entry((process, id / 64)).or_default() |= bit(id);
        }
        if event.category_name.is_some() {
            self.categories.insert((process, domain, event.category));
        }
        if let Some(sample) = event.sample {
            self.counters.insert((process, domain, sample.counter.name.clone()));
        }
        Ok(())
    }

    fn draws_on(&mut self, id: u64) {
        self.add_record(id);
    }
}
