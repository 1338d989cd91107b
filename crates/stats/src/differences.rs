//! Pairing the ranges of two runs.

use crate::stalls::Stalls;
use crate::{Change, Measure, Row};
use nvtxide_reader::Trace;
use std::collections::HashMap;

/// A range of either run, or of both.
#[derive(Clone, Copy, Debug)]
pub struct Difference<'a> {
    pub domain: Option<&'a str>,
    pub name: &'a str,
    pub before: Option<&'a Row>,
    pub after: Option<&'a Row>,
    /// For a range of both.
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Slower,
    Faster,
    New,
    Gone,
    /// Within the noise.
    Same,
}

impl Difference<'_> {
    pub fn verdict(&self) -> Verdict {
        match self.change {
            None if self.before.is_none() => Verdict::New,
            None => Verdict::Gone,
            Some(change) if !change.beyond_noise => Verdict::Same,
            Some(change) if change.percent() > 0.0 => Verdict::Slower,
            Some(_) => Verdict::Faster,
        }
    }

    pub fn measure(&self) -> Measure {
        self.change.map_or(Measure::Median, |change| change.measure)
    }

    /// Before and after, by [`Self::measure`].
    pub fn per_call_ns(&self) -> [Option<f64>; 2] {
        match self.change {
            Some(change) => [Some(change.before_ns), Some(change.after_ns)],
            None => [self.before, self.after].map(|run| Some(run?.durations.median() as f64)),
        }
    }

    /// The time at stake: what the change adds or saves, or else the range's own.
    fn weight_ns(&self) -> u64 {
        let Some(Row { durations, .. }) = self.after.or(self.before) else { return 0 };
        self.change.filter(|change| change.beyond_noise).map_or(durations.total(), |change| {
            ((change.after_ns - change.before_ns).abs() * durations.count() as f64) as u64
        })
    }
}

/// Takes each run's trace and flat rows. The result goes by verdict, and then by the time at stake.
pub fn differences<'a>(
    before: (&'a Trace, &'a [Row]),
    after: (&'a Trace, &'a [Row]),
) -> Vec<Difference<'a>> {
    let keyed = |(trace, rows): (&'a Trace, &'a [Row])| {
        rows.iter().map(move |row| ((trace.domain_name(row.domain), &*row.name), row))
    };
    let stalls = [before.1, after.1].map(Stalls::of);
    let between = |(old, new): (&Row, &Row)| {
        let (old, new) = (&old.durations, &new.durations);
        let stalled_ns = [stalls[0].within(old.total()), stalls[1].within(new.total())];
        Change::between(old, new, stalled_ns)
    };
    let pair = |(domain, name), before: Option<&'a Row>, after: Option<&'a Row>| Difference {
        domain,
        name,
        before,
        after,
        change: before.zip(after).map(between),
    };
    let mut unpaired: HashMap<_, _> = keyed(before).collect();
    let mut all: Vec<_> =
        keyed(after).map(|(key, row)| pair(key, unpaired.remove(&key), Some(row))).collect();
    all.extend(unpaired.into_iter().map(|(key, row)| pair(key, Some(row), None)));
    all.sort_by_cached_key(|row| {
        (row.verdict(), std::cmp::Reverse(row.weight_ns()), row.name, row.domain)
    });
    all
}
