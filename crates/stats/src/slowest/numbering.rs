//! The index of a call in its process, whose threads are read one after another.

use super::SlowCall;
use super::target::{Match, Target};
use crate::Progress;
use nvtxide_reader::{Batch, DomainId, Event, Name, Trace, Visitor};
use std::convert::Infallible;

/// Counts, for each chosen call, the calls of its process that began before it.
struct Numbering<'a> {
    target: Target<'a>,
    /// The process and the start of each chosen call, sorted.
    starts: &'a [(usize, u64)],
    /// The calls that began before that one, but not before the one that precedes it in its process.
    counts: Vec<u64>,
    progress: Progress<'a>,
}

impl Numbering<'_> {
    #[inline(always)]
    fn count(&mut self, name: &Name, domain: DomainId, process: usize, start_ns: u64) {
        if self.target.classify(name, domain).1 != Match::Yes {
            return;
        }
        let next = self.starts.partition_point(|&start| start <= (process, start_ns));
        if self.starts.get(next).is_some_and(|start| start.0 == process) {
            self.counts[next] += 1;
        }
    }
}

impl Visitor for Numbering<'_> {
    type Error = Infallible;
    const PAYLOADS: bool = false;
    const SPLITS: bool = true;
    const BATCHES: bool = true;

    fn batch(&mut self, batch: &Batch<'_>) -> Result<(), Infallible> {
        for range in batch.ranges {
            self.count(batch.name(range.name), batch.domain, batch.process.index, range.start_ns);
        }
        Ok(())
    }

    fn event(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        if range.kind.is_range() {
            self.count(range.name, range.domain, range.process.index, range.start_ns);
        }
        Ok(())
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

pub fn number<'a>(
    trace: &Trace,
    calls: &mut [SlowCall],
    target: impl Fn() -> Target<'a> + Sync,
    progress: Progress<'_>,
) {
    let mut calls = Vec::from_iter(calls);
    calls.sort_by_key(|call| (call.thread.process, call.start_ns));
    let starts = Vec::from_iter(calls.iter().map(|call| (call.thread.process, call.start_ns)));
    let Ok((parts, _)) = trace.read_parallel(|| Numbering {
        target: target(),
        starts: &starts,
        counts: vec![0; starts.len()],
        progress,
    });
    let mut index = 0;
    for (at, call) in calls.into_iter().enumerate() {
        if at > 0 && starts[at - 1].0 != starts[at].0 {
            index = 0;
        }
        index += parts.iter().map(|part| part.counts[at]).sum::<u64>();
        call.index = index;
    }
}
