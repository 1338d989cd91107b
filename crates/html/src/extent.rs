//! The time that a timeline covers, and how far its open ranges are drawn.

use crate::timeline::Timeline;
use nvtxide_reader::{Liveness, Thread, Trace};
use std::collections::BTreeMap;

pub struct Extent {
    pub from_ns: u64,
    pub to_ns: u64,
    pub is_live: bool,
    /// A process with open ranges ran on another host, or its file does not tell if it has ended.
    pub may_run_elsewhere: bool,
    /// For each process with open ranges: its last event, or the present if it still runs.
    ends_ns: BTreeMap<usize, u64>,
}

impl Extent {
    pub fn of(trace: &Trace, timeline: &Timeline) -> Self {
        let (mut first_ns, mut last_ns) = (u64::MAX, 0);
        // Those with open ranges, each with its last event.
        let mut unfinished = BTreeMap::new();
        for events in timeline.threads.values() {
            for chunk in &events.chunks {
                (first_ns, last_ns) = (first_ns.min(chunk.first_ns), last_ns.max(chunk.last_ns));
            }
            for track in events.tracks.values() {
                let firsts = track.lanes.iter().filter_map(|spans| spans.first());
                let open = track.open.iter().map(|(_, span)| span);
                first_ns = firsts.chain(open).map(|span| span.start_ns).fold(first_ns, u64::min);
                if !track.open.is_empty() {
                    unfinished.insert(events.thread.process, trace.last_ns(events.thread.process));
                }
            }
        }
        last_ns = unfinished.values().copied().fold(last_ns, u64::max);

        let liveness = Vec::from_iter((0..trace.processes().len()).map(|it| trace.liveness(it)));
        let is_live = liveness.contains(&Liveness::Alive);
        if is_live {
            last_ns = last_ns.max(trace.now_ns());
        }
        let may_run_elsewhere = unfinished.keys().any(|&it| liveness[it] == Liveness::Unknown);
        for (&process, end_ns) in &mut unfinished {
            if liveness[process] != Liveness::Ended {
                *end_ns = last_ns;
            }
        }
        let window_ns = trace.window_ns();
        let to_ns = last_ns.min(window_ns.1);
        let from_ns = first_ns.min(to_ns).max(window_ns.0);
        Self { from_ns, to_ns: to_ns.max(from_ns), is_live, may_run_elsewhere, ends_ns: unfinished }
    }

    /// Where a thread's open ranges are drawn to.
    pub fn end_of(&self, thread: &Thread) -> u64 {
        self.ends_ns.get(&thread.process).copied().unwrap_or(self.to_ns)
    }
}
