//! The levels of counters whose values are changes.
//!
//! They are added up in the order of their times. Where the trace lacks some, the recorder's running
//! sums tell what those come to.

use crate::counters::{Graph, each_change};
use crate::emitter::{Call, Emitter};
use crate::{Counter, Meaning, Thread, Value, Visitor};
use foldhash::HashMap;
use nvtxide_format::deferred::Deferred;
use std::rc::Rc;

pub struct Change {
    call: Call,
    thread: Rc<Thread>,
    scope: u32,
    is_old: bool,
    /// How many samples of its series came before it, recorded or not.
    count: u64,
    /// When the recorder read its sums.
    summed_ns: i64,
    /// For each number of the payload, the recorder's sum.
    sums: Vec<f64>,
}

impl Change {
    pub fn new(event: &Deferred, mut call: Call, thread: Rc<Thread>, is_old: bool) -> Self {
        let mut sums = Vec::new();
        if let Some(Value::List(items)) = call.payload.take() {
            let mut items = items.into_iter();
            call.payload = items.next();
            sums.extend(items.filter_map(|sum| sum.as_f64()));
        }
        let scope = event.start.scope;
        let (count, summed_ns) = (event.range_id, event.end.ticks);
        Self { call, thread, scope, is_old, count, summed_ns, sums }
    }

    fn series(&self) -> (u16, u32, u32) {
        (self.call.label.domain_number, self.call.label.category, self.scope)
    }

    /// Tells the sums of a series apart. The recorder adds up bare numbers on their own, also where
    /// they stand for a group's only field.
    fn sum_of(&self, path: &str) -> String {
        let is_bare = self.call.payload.as_ref().and_then(Value::as_f64).is_some();
        if is_bare { String::new() } else { path.into() }
    }

    /// A number for each of the payload's. For a change, `of` makes it from the path, the meaning,
    /// the value, and what `given` has in that position. Any other number stays as it is.
    fn map<'c>(
        &self,
        counter: Option<&'c Counter>,
        given: &[f64],
        mut of: impl FnMut(&str, &'c Meaning, f64, Option<f64>) -> f64,
    ) -> Vec<f64> {
        let mut numbers = Vec::new();
        each_change(counter, self.call.payload.as_ref(), |change, value| {
            numbers.push(match change {
                // One NaN in the sum would hide every later level.
                Some((path, meaning)) if value.is_finite() => {
                    of(path, meaning, value, given.get(numbers.len()).copied())
                }
                _ => value,
            });
        });
        numbers
    }
}

/// The level of one graph, as of some time.
#[derive(Clone, Copy, Default)]
struct Level {
    recorded: f64,
    /// The sum of what its shares lack.
    missing: f64,
}

/// What one of the recorder's sums adds to a graph. Counters that were registered differently, as
/// by two sessions, have separate sums, and may still be one graph.
struct Share {
    /// The position of the graph's level.
    graph: usize,
    /// The sum of the changes that the trace lacks, as the sample that was submitted last knows it.
    missing: f64,
    last_submitted: usize,
}

pub fn show<V: Visitor>(mut all: Vec<Change>, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
    all.sort_by_key(|change| (change.series(), change.summed_ns, change.count));
    let mut missing = Vec::with_capacity(all.len());
    for series in all.chunk_by(|left, right| left.series() == right.series()) {
        let end = missing.len() + series.len();
        missing.extend(missing_changes(series, out.counter(&series[0].call.label)));
        missing.resize(end, Vec::new());
    }
    let mut by_time = Vec::from_iter(all.iter().enumerate());
    by_time.sort_by_key(|(_, change)| change.call.ns);

    let source = out.source;
    let mut graphs = HashMap::<Graph<'_>, usize>::default();
    let mut shares = HashMap::<_, Share>::default();
    let mut levels = Vec::new();
    for (position, change) in by_time {
        let counter = out.counter(&change.call.label);
        let numbers = change.map(counter, &missing[position], |path, meaning, value, missing| {
            let share = shares.entry((change.series(), change.sum_of(path))).or_insert_with(|| {
                let scope = source.definitions.scope(change.scope).map(|path| &**path);
                let graph = Graph::new(counter, scope, path, meaning);
                let graph = *graphs.entry(graph).or_insert(levels.len());
                levels.resize(graphs.len(), Level::default());
                Share { graph, missing: 0.0, last_submitted: 0 }
            });
            let level = &mut levels[share.graph];
            level.recorded += value;
            if let Some(missing) = missing.filter(|_| position >= share.last_submitted) {
                level.missing = level.missing - share.missing + missing;
                (share.missing, share.last_submitted) = (missing, position);
            }
            level.recorded + level.missing
        });
        out.is_catching_up = change.is_old;
        out.show_sample(&change.call, &change.thread, change.scope, &numbers)?;
    }
    out.is_catching_up = false;
    Ok(())
}

/// For each sample and number, the sum of the changes submitted before it that the trace lacks.
/// Empty if it lacks none.
fn missing_changes(series: &[Change], counter: Option<&Counter>) -> Vec<Vec<f64>> {
    if series.iter().all(|change| change.count < series.len() as u64) {
        return Vec::new();
    }
    let mut recorded = HashMap::<String, f64>::default();
    let of_sample = |change: &Change| {
        change.map(counter, &change.sums, |path, _, value, sum| {
            let recorded = recorded.entry(change.sum_of(path)).or_default();
            *recorded += value;
            sum.map_or(0.0, |sum| sum - *recorded)
        })
    };
    series.iter().map(of_sample).collect()
}
