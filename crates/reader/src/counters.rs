//! Counters, and what the numbers in their samples stand for.

use crate::{DomainId, Event, Value};
use foldhash::HashMap;
use nvtxide_abi::{NVTX_COUNTER_FLAG_VALUETYPE_DELTA, NVTX_COUNTER_FLAG_VALUETYPES};
use nvtxide_format::counter;
use std::fmt::Write;
use std::sync::Arc;

/// A registered counter, or a group of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    pub domain: DomainId,
    pub name: Arc<str>,
    pub description: Option<String>,
    pub scope: Option<Arc<str>>,
    pub meaning: Meaning,
    /// For the fields that have a meaning of their own, by the keys that lead to them.
    fields: HashMap<String, Meaning>,
    pub(crate) has_changes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    pub unit: Option<String>,
    /// Of a field that lies elsewhere than its group.
    scope: Option<Arc<str>>,
    /// A value times the first of these, and divided by the second, is in the unit.
    scale: (f64, f64),
    /// Each value is the change since the one before.
    is_change: bool,
}

/// What is known of a sample besides its payload.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    pub counter: &'a Counter,
    /// The sample's own, or else the counter's.
    pub scope: Option<&'a str>,
    /// For each number of the payload, with the changes added up. Empty if the counter has none.
    pub(crate) levels: &'a [f64],
}

/// One number of a sample, as a timeline draws it.
#[derive(Clone, Copy, Debug)]
pub struct Level<'a> {
    /// Empty for a plain counter. For a group it leads to the number, as `.sent` or `.queues[2]`.
    pub path: &'a str,
    pub scope: Option<&'a str>,
    pub unit: Option<&'a str>,
    /// Scaled to the unit. Changes are added up, from 0.
    pub value: f64,
}

impl Level<'_> {
    /// Replaces `title` with what tells this number from all others, as `net.sent (eth0)`.
    pub fn write_title(&self, counter: &str, title: &mut String) {
        // Every number of a sample repeats these.
        const LONGEST_NAME: usize = 256;
        title.clear();
        title.extend([crate::prefix(counter, LONGEST_NAME), self.path]);
        if let Some(scope) = self.scope {
            title.extend([" (", crate::prefix(scope, LONGEST_NAME), ")"]);
        }
    }
}

impl Meaning {
    pub(crate) const PLAIN: Self =
        Self { unit: None, scope: None, scale: (1.0, 1.0), is_change: false };

    fn of(stored: counter::Meaning<'_>) -> Self {
        let divisor = stored.denominator.max(1) as f64 * stored.full_scale.max(1) as f64;
        Self {
            unit: text(stored.unit),
            scope: text(stored.scope).filter(|path| path != "/").map(Arc::from),
            scale: (stored.numerator as f64, divisor),
            is_change: stored.flags & NVTX_COUNTER_FLAG_VALUETYPES
                == NVTX_COUNTER_FLAG_VALUETYPE_DELTA,
        }
    }
}

fn text(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(bytes).into())
}

impl Counter {
    pub(crate) fn new(
        domain: DomainId,
        name: Arc<str>,
        description: Option<String>,
        unit: Option<String>,
    ) -> Self {
        let meaning = Meaning { unit, ..Meaning::PLAIN };
        Self {
            domain,
            name,
            description,
            scope: None,
            meaning,
            fields: HashMap::default(),
            has_changes: false,
        }
    }

    pub(crate) fn decode(domain: DomainId, mut input: &[u8]) -> Option<Self> {
        let (name, description) = counter::take_names(&mut input)?;
        let mut this =
            Self::new(domain, String::from_utf8_lossy(name).into(), text(description), None);
        this.meaning = Meaning::of(counter::Meaning::decode(&mut input)?);
        this.scope = this.meaning.scope.take();
        while let Some(field) = counter::Meaning::decode(&mut input) {
            this.fields.insert(text(field.path)?, Meaning::of(field));
        }
        this.has_changes = this.fields.values().chain([&this.meaning]).any(|it| it.is_change);
        Some(this)
    }
}

/// Goes through the numbers of a payload.
struct Numbers<'c, F> {
    counter: Option<&'c Counter>,
    path: String,
    /// The path without the positions in lists.
    keys: String,
    visit: F,
}

impl<'c, F: FnMut(&str, &'c Meaning, f64)> Numbers<'c, F> {
    fn each(counter: Option<&'c Counter>, payload: Option<&Value>, visit: F) {
        let mut numbers = Self { counter, path: String::new(), keys: String::new(), visit };
        numbers.walk(payload.unwrap_or(&Value::Null));
    }

    fn walk(&mut self, value: &Value) {
        let (path, keys) = (self.path.len(), self.keys.len());
        match value {
            Value::Fields(fields) => {
                for (key, field) in fields {
                    self.path.extend([".", key]);
                    self.keys.extend([".", key]);
                    self.walk(field);
                    self.path.truncate(path);
                    self.keys.truncate(keys);
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    _ = write!(self.path, "[{index}]");
                    self.walk(item);
                    self.path.truncate(path);
                }
            }
            _ => {
                let Some(number) = value.as_f64() else { return };
                let meaning =
                    self.counter.map(|it| it.fields.get(&self.keys).unwrap_or(&it.meaning));
                (self.visit)(&self.path, meaning.unwrap_or(const { &Meaning::PLAIN }), number);
            }
        }
    }
}

impl Event<'_> {
    /// Shows each number of a counter's sample.
    pub fn each_level(&self, mut visit: impl FnMut(Level<'_>)) {
        let mut levels = self.sample.map_or(&[][..], |sample| sample.levels).iter();
        Numbers::each(
            self.sample.map(|sample| sample.counter),
            self.payload,
            |path, meaning, number| {
                let value = levels.next().unwrap_or(&number) * meaning.scale.0 / meaning.scale.1;
                visit(Level {
                    path,
                    scope: meaning.scope.as_deref().or(self.scope()),
                    unit: meaning.unit.as_deref(),
                    value,
                });
            },
        );
    }
}

/// The sum of the changes of each number of one counter, by its path.
#[derive(Default)]
pub(crate) struct Totals(HashMap<String, f64>);

impl Totals {
    /// Returns the sample's levels.
    pub fn add(&mut self, counter: &Counter, payload: Option<&Value>) -> Vec<f64> {
        let mut levels = Vec::new();
        Numbers::each(Some(counter), payload, |path, meaning, mut number| {
            // One NaN in the sum would hide every later level.
            if meaning.is_change && number.is_finite() {
                let total = self.0.entry(path.into()).or_default();
                *total += number;
                number = *total;
            }
            levels.push(number);
        });
        levels
    }
}
