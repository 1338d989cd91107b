//! The levels of counters whose values are changes.
//!
//! They are added up in the order of their times. Where the trace lacks some, the recorder's running
//! sums tell what those come to.

use crate::counters::each_change;
use crate::emitter::{Call, Emitter};
use crate::{Counter, Thread, Value, Visitor};
use foldhash::HashMap;
use nvtxide_format::deferred::Deferred;
use std::rc::Rc;

pub struct Change {
    call: Call,
    thread: Rc<Thread>,
    session: u32,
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
        let (session, scope) = (event.place.session, event.start.scope);
        let (count, summed_ns) = (event.range_id, event.end.ticks);
        Self { call, thread, session, scope, is_old, count, summed_ns, sums }
    }

    fn series(&self) -> (u16, u32, u32, u32) {
        (self.call.label.domain_number, self.session, self.call.label.category, self.scope)
    }

    /// A number for each of the payload's. For a change, `of` makes it from the path, the value, and
    /// what `given` has in that position. Any other number stays as it is.
    fn map(
        &self,
        counter: Option<&Counter>,
        given: &[f64],
        mut of: impl FnMut(&str, f64, Option<f64>) -> f64,
    ) -> Vec<f64> {
        let mut numbers = Vec::new();
        each_change(counter, self.call.payload.as_ref(), |path, value| {
            numbers.push(match path {
                // One NaN in the sum would hide every later level.
                Some(path) if value.is_finite() => {
                    of(path, value, given.get(numbers.len()).copied())
                }
                _ => value,
            });
        });
        numbers
    }
}

/// The level of one number, as of some time.
#[derive(Default)]
struct Level {
    recorded: f64,
    /// The sum of the changes that the trace lacks, as the sample that was submitted last knows it.
    missing: f64,
    last_submitted: usize,
}

pub fn show<V: Visitor>(mut all: Vec<Change>, out: &mut Emitter<'_, V>) -> Result<(), V::Error> {
    all.sort_by_key(|change| (change.series(), change.summed_ns, change.count));
    for series in all.chunk_by(|left, right| left.series() == right.series()) {
        let counter = out.counter(&series[0].call.label);
        let missing = missing_changes(series, counter);
        let mut by_time = Vec::from_iter(series.iter().enumerate());
        by_time.sort_by_key(|(_, change)| change.call.ns);
        let mut levels = HashMap::<String, Level>::default();
        for (position, change) in by_time {
            let missing = missing.get(position).map_or(&[][..], Vec::as_slice);
            let levels = change.map(counter, missing, |path, value, missing| {
                let level = levels.entry(path.into()).or_default();
                level.recorded += value;
                if let Some(missing) = missing.filter(|_| position >= level.last_submitted) {
                    (level.missing, level.last_submitted) = (missing, position);
                }
                level.recorded + level.missing
            });
            out.is_catching_up = change.is_old;
            out.show_sample(&change.call, &change.thread, change.scope, &levels)?;
        }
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
        change.map(counter, &change.sums, |path, value, sum| {
            let recorded = recorded.entry(path.into()).or_default();
            *recorded += value;
            sum.map_or(0.0, |sum| sum - *recorded)
        })
    };
    series.iter().map(of_sample).collect()
}
