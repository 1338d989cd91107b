//! Counters, and what the numbers in their samples stand for.

use crate::{DomainId, Event, Value};
use foldhash::HashMap;
use nvtxide_abi::*;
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
    /// Of a group with one counter: the field that a sample of a bare number is for.
    only_field: Option<(String, Meaning)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    pub unit: Option<String>,
    /// Of a field that lies elsewhere than its group.
    scope: Option<Arc<str>>,
    /// A value times the first of these, and divided by the second, is in the unit.
    scale: (f64, f64),
    /// Lower values count as this one. A normalised value ends at -1, one short of its integer.
    lowest: f64,
    /// Each value is the change since the one before.
    is_change: bool,
    /// False for a field that describes the sample, as a thread's id does.
    is_counter: bool,
    limits: [Option<f64>; 2],
    interpolation: Interpolation,
}

/// What a counter's level is between two samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interpolation {
    /// That of the earlier one.
    #[default]
    UntilNext,
    /// That of the later one.
    SinceLast,
    Linear,
    /// It has none.
    Point,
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
    /// The least and the greatest value that a graph should have room for, scaled to the unit.
    pub limits: [Option<f64>; 2],
    pub interpolation: Interpolation,
}

impl Level<'_> {
    /// In bytes. Each number of a sample repeats its counter's texts, so outputs cut them to this.
    pub const LONGEST_TEXT: usize = 256;

    /// Replaces `title` with what tells this number from all others, as `net.sent (eth0)`.
    pub fn write_title(&self, counter: &str, title: &mut String) {
        title.clear();
        title.extend([crate::prefix(counter, Self::LONGEST_TEXT), self.path]);
        if let Some(scope) = self.scope {
            title.extend([" (", crate::prefix(scope, Self::LONGEST_TEXT), ")"]);
        }
    }
}

impl Meaning {
    pub(crate) const PLAIN: Self = Self {
        unit: None,
        scope: None,
        scale: (1.0, 1.0),
        lowest: f64::NEG_INFINITY,
        is_change: false,
        is_counter: true,
        limits: [None; 2],
        interpolation: Interpolation::UntilNext,
    };

    fn of(stored: counter::Meaning<'_>) -> Self {
        let divisor = stored.denominator.max(1) as f64 * stored.full_scale.max(1) as f64;
        let [limit_type, min, max] = stored.limits;
        let limit = |flag: u64, bits: u64| match limit_type as i64 {
            _ if stored.flags & flag == 0 => None,
            NVTX_COUNTER_LIMIT_I64 => Some(bits as i64 as f64),
            NVTX_COUNTER_LIMIT_U64 => Some(bits as f64),
            NVTX_COUNTER_LIMIT_F64 => Some(f64::from_bits(bits)),
            _ => None,
        };
        let limits =
            [limit(NVTX_COUNTER_FLAG_LIMIT_MIN, min), limit(NVTX_COUNTER_FLAG_LIMIT_MAX, max)];
        let scaled = |limit: f64| {
            Some(limit * stored.numerator as f64 / divisor).filter(|it| it.is_finite())
        };
        let is_change =
            stored.flags & NVTX_COUNTER_FLAG_VALUETYPES == NVTX_COUNTER_FLAG_VALUETYPE_DELTA;
        let is_bounded = stored.full_scale > 1 && !is_change;
        Self {
            unit: text(stored.unit),
            scope: text(stored.scope).filter(|path| path != "/").map(Arc::from),
            scale: (stored.numerator as f64, divisor),
            lowest: if is_bounded { -(stored.full_scale as f64) } else { f64::NEG_INFINITY },
            is_change,
            is_counter: stored.is_counter,
            limits: limits.map(|limit| limit.and_then(scaled)),
            interpolation: match stored.flags & NVTX_COUNTER_FLAG_INTERPOLATIONS {
                NVTX_COUNTER_FLAG_INTERPOLATION_POINT => Interpolation::Point,
                NVTX_COUNTER_FLAG_INTERPOLATION_SINCE_LAST => Interpolation::SinceLast,
                NVTX_COUNTER_FLAG_INTERPOLATION_LINEAR => Interpolation::Linear,
                _ => Interpolation::UntilNext,
            },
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
        let fields = HashMap::default();
        Self { domain, name, description, scope: None, meaning, fields, only_field: None }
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
        let mut counters = this.fields.iter().filter(|(_, meaning)| meaning.is_counter);
        if let (Some((path, meaning)), None) = (counters.next(), counters.next()) {
            this.only_field = Some((path.clone(), meaning.clone()));
        }
        Some(this)
    }

    /// The path and the meaning of a sample that is a bare number.
    #[inline(always)]
    fn bare_number(&self) -> (&str, &Meaning) {
        match &self.only_field {
            Some((path, meaning)) => (path, meaning),
            None => ("", &self.meaning),
        }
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
    #[inline(always)]
    fn each(counter: Option<&'c Counter>, payload: Option<&Value>, mut visit: F) {
        if let Some(number) = payload.and_then(Value::as_f64) {
            let (path, meaning) =
                counter.map_or(("", const { &Meaning::PLAIN }), Counter::bare_number);
            return visit(path, meaning, number);
        }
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
    #[inline]
    pub fn each_level(&self, mut visit: impl FnMut(Level<'_>)) {
        let mut levels = self.sample.map_or(&[][..], |sample| sample.levels).iter();
        let counter = self.sample.map(|sample| sample.counter);
        Numbers::each(counter, self.payload, |path, meaning, number| {
            let level = *levels.next().unwrap_or(&number);
            if meaning.is_counter {
                visit(self.level(path, meaning, level));
            }
        });
    }

    /// What stands for a sample that has no number. Nothing does for a group's sample with no value,
    /// since only the group's fields are counters.
    pub fn missing_level(&self) -> Option<Level<'_>> {
        let counter = self.sample.map(|sample| sample.counter);
        if self.payload.is_none() && counter.is_some_and(|it| !it.fields.is_empty()) {
            return None;
        }
        let meaning = counter.map_or(const { &Meaning::PLAIN }, |it| &it.meaning);
        Some(self.level("", meaning, f64::NAN))
    }

    #[inline(always)]
    fn level<'l>(&'l self, path: &'l str, meaning: &'l Meaning, number: f64) -> Level<'l> {
        let number = if number < meaning.lowest { meaning.lowest } else { number };
        Level {
            path,
            scope: meaning.scope.as_deref().or(self.scope()),
            unit: meaning.unit.as_deref(),
            value: number * meaning.scale.0 / meaning.scale.1,
            limits: meaning.limits,
            interpolation: meaning.interpolation,
        }
    }
}

/// What the changes that add up to one level have in common, within a process.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Graph<'c> {
    counter: Option<(DomainId, &'c str)>,
    path: String,
    scope: Option<&'c str>,
    unit: Option<&'c str>,
    scale: [u64; 2],
}

impl<'c> Graph<'c> {
    /// `scope` is the sample's own.
    pub fn new(
        counter: Option<&'c Counter>,
        scope: Option<&'c str>,
        path: &str,
        meaning: &'c Meaning,
    ) -> Self {
        let counters_scope = counter.and_then(|it| it.scope.as_deref());
        Self {
            counter: counter.map(|it| (it.domain, &*it.name)),
            path: path.into(),
            scope: meaning.scope.as_deref().or(scope).or(counters_scope),
            unit: meaning.unit.as_deref(),
            scale: [meaning.scale.0, meaning.scale.1].map(f64::to_bits),
        }
    }
}

/// Shows each number of a sample, with its path and meaning if it is a change.
pub(crate) fn each_change<'c>(
    counter: Option<&'c Counter>,
    payload: Option<&Value>,
    mut visit: impl FnMut(Option<(&str, &'c Meaning)>, f64),
) {
    Numbers::each(counter, payload, |path, meaning, number| {
        visit(meaning.is_change.then_some((path, meaning)), number);
    });
}
