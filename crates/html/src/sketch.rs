//! A first picture of a large trace: the ranges that are open at evenly spaced instants. It costs
//! a block for each thread and instant, and misses no range that is longer than their spacing.

use crate::collector::{Cancelled, Collector, Options};
use crate::overview::in_parallel;
use crate::timeline::Timeline;
use nvtxide_reader::{Event, Trace, Visitor};

/// A smaller trace is read whole in a moment.
const SMALLEST_TRACE: u64 = 40 << 20;
const MOST_BYTES: u64 = 64 << 20;
const MOST_INSTANTS: u64 = 1000;

pub fn of(trace: &Trace) -> Option<Timeline> {
    if trace.size() < SMALLEST_TRACE {
        return None;
    }
    let last_ns = trace.end_ns().min(trace.window_ns().1);
    let first_ns = trace.window_ns().0.min(last_ns);
    let middle_ns = first_ns.midpoint(last_ns);
    let bytes_each = trace.window(middle_ns, middle_ns).size().max(1);
    let count = (MOST_BYTES.min(trace.size() / 8) / bytes_each).clamp(2, MOST_INSTANTS);
    if count * bytes_each > trace.size() / 3 {
        return None;
    }
    let instant = |index: u64| last_ns - (last_ns - first_ns) / count * (count - index);
    let read = |&index: &u64| {
        let earlier_ns = (index > 1).then(|| instant(index - 1));
        let mut sampler = Sampler { collector: Collector::new(Options::default()), earlier_ns };
        let part = trace.window(instant(index), instant(index));
        part.read(&mut sampler).expect("nothing cancels it");
        sampler.collector.finish()
    };
    let mut timeline = Timeline::default();
    for sample in in_parallel(&Vec::from_iter(1..=count), read) {
        timeline.append(sample);
    }
    timeline.sort();
    Some(timeline)
}

/// Leaves out the ranges that were open at the instant before.
struct Sampler<'a> {
    collector: Collector<'a>,
    earlier_ns: Option<u64>,
}

impl Visitor for Sampler<'_> {
    type Error = Cancelled;

    fn event(&mut self, event: &Event<'_>) -> Result<(), Cancelled> {
        if Some(event.start_ns) > self.earlier_ns { self.collector.event(event) } else { Ok(()) }
    }
}
