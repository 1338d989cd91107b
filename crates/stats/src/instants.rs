//! Figures for marks and counters.

use crate::grouping::{GroupId, Grouper, NO_GROUP};
use crate::{Query, Split};
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Event, Level, Thread, Trace, prefix};
use std::cmp::Reverse;
use std::ptr;
use std::sync::Arc;

/// The marks of one group, or the samples of one counter or of one field of a counter.
#[derive(Clone, Debug)]
pub struct Instants {
    pub domain: DomainId,
    pub name: Arc<str>,
    /// Of a counter's values.
    pub unit: Option<Arc<str>>,
    /// As in a [`Row`](crate::Row).
    pub rank: Option<u32>,
    pub thread: Option<Thread>,
    pub count: u64,
    pub first_ns: u64,
    pub last_ns: u64,
    /// For a counter, if any of its samples is a finite number.
    pub values: Option<Values>,
    owner: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Values {
    pub min: f64,
    pub max: f64,
    pub last: f64,
    last_ns: u64,
    sum: f64,
    count: u64,
}

impl Values {
    fn of(value: f64, ns: u64) -> Self {
        Self { min: value, max: value, last: value, last_ns: ns, sum: value, count: 1 }
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    fn merge(&mut self, other: Self) {
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        (self.sum, self.count) = (self.sum + other.sum, self.count + other.count);
        if other.last_ns >= self.last_ns {
            (self.last, self.last_ns) = (other.last, other.last_ns);
        }
    }
}

impl Instants {
    fn new(name: Arc<str>, split: Split, event: &Event<'_>) -> Self {
        Self {
            domain: event.domain,
            name,
            unit: None,
            rank: event.process.rank.filter(|_| split != Split::None),
            thread: matches!(split, Split::Process | Split::Thread).then(|| event.thread.clone()),
            count: 0,
            first_ns: u64::MAX,
            last_ns: 0,
            values: None,
            owner: split.owner(event.thread, event.process),
        }
    }

    fn add(&mut self, count: u64, [first_ns, last_ns]: [u64; 2], values: Option<Values>) {
        self.count += count;
        self.first_ns = self.first_ns.min(first_ns);
        self.last_ns = self.last_ns.max(last_ns);
        match (&mut self.values, values) {
            (Some(known), Some(values)) => known.merge(values),
            (None, _) => self.values = values,
            (_, None) => {}
        }
    }
}

#[derive(Default)]
pub(crate) struct Marks(HashMap<(GroupId, DomainId, u64), Instants>);

impl Marks {
    pub fn add(&mut self, mark: &Event<'_>, split: Split, grouper: &mut Grouper<'_>) {
        let group = grouper.count(mark);
        if group == NO_GROUP {
            return;
        }
        let row = self.0.entry((group, mark.domain, split.owner(mark.thread, mark.process)));
        let row = row.or_insert_with(|| Instants::new(grouper.name(group).clone(), split, mark));
        row.add(1, [mark.start_ns; 2], None);
    }

    pub fn into_rows(self) -> impl Iterator<Item = Instants> {
        self.0.into_values()
    }
}

/// A counter's name is never grouped: the program registered it.
#[derive(Default)]
pub(crate) struct Counters {
    rows: Vec<Instants>,
    /// The inner keys are the titles and the units.
    places: HashMap<(DomainId, u64), HashMap<(String, String), usize>>,
    key: (String, String),
    /// Of counters with one number: by the addresses of the counter and its scope, and the owner.
    plain_places: HashMap<(usize, usize, u64), usize>,
}

impl Counters {
    pub fn add(&mut self, sample: &Event<'_>, split: Split) {
        let mut has_number = false;
        sample.each_level(|level| {
            has_number = true;
            self.add_value(level, sample, split);
        });
        if !has_number && let Some(level) = sample.missing_level() {
            self.add_value(level, sample, split);
        }
    }

    #[inline(always)]
    fn add_value(&mut self, level: Level<'_>, sample: &Event<'_>, split: Split) {
        let plain_key = sample.sample.filter(|_| level.path.is_empty()).map(|it| {
            let scope = level.scope.map_or(0, |scope| scope.as_ptr().addr());
            (ptr::from_ref(it.counter).addr(), scope, split.owner(sample.thread, sample.process))
        });
        let known = plain_key.and_then(|key| self.plain_places.get(&key).copied());
        let place = known.unwrap_or_else(|| {
            let place = self.place_by_title(&level, sample, split);
            self.plain_places.extend(plain_key.map(|key| (key, place)));
            place
        });
        let number = Some(level.value).filter(|number| number.is_finite());
        let values = number.map(|number| Values::of(number, sample.start_ns));
        self.rows[place].add(1, [sample.start_ns; 2], values);
    }

    #[inline(never)]
    fn place_by_title(&mut self, level: &Level<'_>, sample: &Event<'_>, split: Split) -> usize {
        let (title, unit) = &mut self.key;
        level.write_title(sample.name.as_str(), title);
        prefix(level.unit.unwrap_or(""), Level::LONGEST_TEXT).clone_into(unit);
        let owner = split.owner(sample.thread, sample.process);
        let places = self.places.entry((sample.domain, owner)).or_default();
        if let Some(&place) = places.get(&self.key) {
            return place;
        }
        let (title, unit) = &self.key;
        let unit = level.unit.map(|_| unit.as_str().into());
        self.rows.push(Instants { unit, ..Instants::new(title.as_str().into(), split, sample) });
        places.insert(self.key.clone(), self.rows.len() - 1);
        self.rows.len() - 1
    }

    pub fn into_rows(self) -> impl Iterator<Item = Instants> {
        self.rows.into_iter()
    }
}

/// Joins the rows of all cores, and keeps those that the query wants, the most frequent first.
pub(crate) fn arrange(mut rows: Vec<Instants>, trace: &Trace, query: &Query) -> Vec<Instants> {
    rows.retain(|row| query.wants(trace.domain_name(row.domain), &row.name));
    let key = |row: &Instants| {
        (row.name.clone(), trace.domain_name(row.domain), row.unit.clone(), row.owner)
    };
    rows.sort_by_cached_key(key);
    rows.dedup_by(|later, earlier| {
        let is_same = key(later) == key(earlier);
        if is_same {
            earlier.add(later.count, [later.first_ns, later.last_ns], later.values);
        }
        is_same
    });
    rows.sort_by_key(|row| Reverse(row.count));
    rows.truncate(query.top.unwrap_or(usize::MAX));
    rows
}
