//! A coarse timeline of a whole trace, which knows where to read again for a finer one.
//!
//! A chunk of a thread's events becomes about a hundred spans, whatever time it covers. A view that
//! holds many chunks is drawn from these spans. One that holds few is cheap to read again. So no
//! zoom costs much, and the memory is a small share of the trace's size.

use crate::buffer::Detail;
use crate::collector::{Cancelled, Collector, Options};
use crate::picture::{Frame, Patch};
use crate::search::Search;
use crate::sketch;
use crate::span::flags;
use crate::timeline::{Chunk, ThreadEvents, Timeline};
use nvtxide_reader::{Event, Findings, ThreadId, Trace, Visitor};
use nvtxide_stats::Groups;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// For traces of up to `BYTES_PER_STEP`. These grow with each further step, so memory does not.
const EVENTS_PER_SPAN: usize = 40;
const CHUNK_EVENTS: usize = 8192;
const BYTES_PER_STEP: u64 = 1 << 30;
/// This many events are kept as they are, so a small trace is never read again.
const WHOLE_EVENTS: u64 = 100_000;
/// A view reads at most about this many events, and is coarser if it would need more.
const MOST_READ_FOR_A_VIEW: u64 = 1_500_000;
/// In a trace, roughly.
const BYTES_PER_EVENT: u64 = 10;

pub struct Overview {
    pub trace: Trace,
    pub timeline: Timeline,
    pub findings: Findings,
    /// It holds only a sample of the events, and no chunk tells what it lacks.
    pub is_sketch: bool,
    /// What `Span::matches` counts, and the groups that it also finds names by.
    search: Option<(Search, Groups)>,
}

type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

impl Overview {
    pub fn read(
        trace: &Trace,
        search: Option<(Search, Groups)>,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Self, Cancelled> {
        let (timeline, findings) = (Timeline::default(), Findings::default());
        let mut overview =
            Self { trace: trace.clone(), timeline, findings, is_sketch: false, search };
        overview.add(trace, is_cancelled)?;
        Ok(overview)
    }

    /// `None` if that would not be much quicker than `read`.
    pub fn sketch(trace: &Trace) -> Option<Self> {
        let (timeline, findings) = (sketch::of(trace)?, Findings::default());
        Some(Self { trace: trace.clone(), timeline, findings, is_sketch: true, search: None })
    }

    /// Takes in what a live trace has gained.
    pub fn follow(&mut self, newer: &Trace) {
        let news = newer.since(&self.trace);
        self.trace = newer.clone();
        // Those that are still open come again.
        self.timeline.counts.too_deep_and_open = 0;
        for events in self.timeline.threads.values_mut() {
            for track in events.tracks.values_mut() {
                track.open.retain(|(_, span)| span.flags & flags::CUT != 0);
            }
        }
        self.add(&news, &|| false).expect("nothing cancels it");
    }

    fn add(&mut self, part: &Trace, is_cancelled: IsCancelled<'_>) -> Result<(), Cancelled> {
        let steps = 1 + (self.trace.size() / BYTES_PER_STEP) as usize;
        let known = self.timeline.counts.ranges + self.timeline.counts.marks;
        let options = Options {
            detail: Detail::EventsPerSpan(EVENTS_PER_SPAN * steps),
            chunk_events: CHUNK_EVENTS * steps,
            whole_events: WHOLE_EVENTS.saturating_sub(known),
            is_cancelled,
            ..self.options()
        };
        let (collectors, findings) = part.read_parallel(|| Collector::new(options))?;
        let timelines = Vec::from_iter(collectors.into_iter().map(Collector::finish));
        timelines.into_iter().for_each(|timeline| self.timeline.append(timeline));
        self.timeline.sort();
        self.findings.strays.extend(findings.strays);
        let losses = findings.losses.into_iter().filter(|it| !self.findings.losses.contains(it));
        self.findings.losses.append(&mut losses.collect());
        Ok(())
    }

    fn options(&self) -> Options<'_> {
        let (search, groups) = self.search.as_ref().map(|it| (&it.0, &it.1)).unzip();
        Options { search, groups, ..Options::default() }
    }

    /// For each thread, what its spans lack to show the frame.
    pub fn patches(&self, threads: &[&ThreadEvents], frame: Frame) -> Vec<Patch> {
        let most_events = MOST_READ_FOR_A_VIEW / threads.len().max(1) as u64;
        in_parallel(threads, |events| {
            let ends_ns = match self.is_sketch {
                true => self.affordable(events.thread.id, frame, most_events),
                false => too_coarse(&events.chunks, frame, most_events),
            };
            let options = Options {
                detail: Detail::Grain(frame.grain_ns),
                whole_events: WHOLE_EVENTS / threads.len() as u64,
                ..self.options()
            };
            let mut collector = Collector::new(options);
            for ends_ns in &ends_ns {
                let to_ns = if self.is_sketch { frame.to_ns } else { *ends_ns.end() };
                let window = *ends_ns.start()..=to_ns;
                self.read_into(&mut collector, events.thread.id, window, *ends_ns.end());
            }
            Patch { ends_ns, events: collector.finish().threads.remove(&events.thread.id) }
        })
    }

    /// The ends of all that touches the frame, if a thread has few enough events in it.
    fn affordable(&self, thread: ThreadId, frame: Frame, most: u64) -> Vec<RangeInclusive<u64>> {
        let bytes = self.trace.of_thread(thread).window(frame.from_ns, frame.to_ns).size();
        Vec::from_iter((bytes <= most * BYTES_PER_EVENT).then_some(frame.from_ns..=u64::MAX))
    }

    /// Each of a thread's closed events that touch the window, whole.
    pub fn exact(&self, thread: ThreadId, window: RangeInclusive<u64>) -> Patch {
        let ends_ns = vec![*window.start()..=u64::MAX];
        let mut collector = Collector::new(self.options());
        self.read_into(&mut collector, thread, window, u64::MAX);
        Patch { ends_ns, events: collector.finish().threads.remove(&thread) }
    }

    fn read_into(
        &self,
        collector: &mut Collector<'_>,
        thread: ThreadId,
        window: RangeInclusive<u64>,
        last_end_ns: u64,
    ) {
        let part = self.trace.of_thread(thread).window(*window.start(), *window.end());
        part.read(&mut EndingBy { collector, last_end_ns }).expect("nothing cancels it");
    }
}

/// Passes on the events that have ended by a time.
struct EndingBy<'a, 'o> {
    collector: &'a mut Collector<'o>,
    last_end_ns: u64,
}

impl Visitor for EndingBy<'_, '_> {
    type Error = Cancelled;

    #[inline(always)]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Cancelled> {
        match event.end_ns {
            Some(end_ns) if end_ns <= self.last_end_ns => self.collector.event(event),
            _ => Ok(()),
        }
    }
}

/// The ends of the events in runs that would be more than twice as wide as the frame asks for.
fn too_coarse(chunks: &[Chunk], frame: Frame, most_events: u64) -> Vec<RangeInclusive<u64>> {
    let mut widest_ns = frame.grain_ns.saturating_mul(2);
    loop {
        // A run that reaches into the frame lies within one grain of it.
        let near_frame = |chunk: &Chunk| {
            chunk.first_ns.max(frame.from_ns.saturating_sub(chunk.grain_ns))
                ..=chunk.last_ns.min(frame.to_ns.saturating_add(chunk.grain_ns))
        };
        let coarse = chunks.iter().filter(|chunk| chunk.grain_ns > widest_ns);
        let stretches = joined(coarse.map(near_frame).filter(|it| !it.is_empty()).collect());
        if chunks.iter().map(|it| events_within(it, &stretches)).sum::<u64>() <= most_events {
            return stretches;
        }
        widest_ns = widest_ns.saturating_mul(2).max(1);
    }
}

fn joined(mut stretches: Vec<RangeInclusive<u64>>) -> Vec<RangeInclusive<u64>> {
    stretches.sort_by_key(|stretch| *stretch.start());
    // One reading is cheaper than two, if there is little between them.
    stretches.dedup_by(|next, last| {
        let is_near = next.start().saturating_sub(*last.end()) <= (last.end() - last.start()) / 64;
        if is_near {
            *last = *last.start()..=*last.end().max(next.end());
        }
        is_near
    });
    stretches
}

/// An estimate, for events that are spread evenly over their chunk.
fn events_within(chunk: &Chunk, stretches: &[RangeInclusive<u64>]) -> u64 {
    let first = stretches.partition_point(|stretch| *stretch.end() < chunk.first_ns);
    let touching = stretches[first..].iter().take_while(|it| *it.start() <= chunk.last_ns);
    let shared = touching.map(|it| chunk.last_ns.min(*it.end()) - chunk.first_ns.max(*it.start()));
    let share = shared.sum::<u64>() as f64 / (chunk.last_ns - chunk.first_ns).max(1) as f64;
    (chunk.events as f64 * share) as u64
}

/// As `map`, on all cores.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        Vec::from_iter(turns.map_while(|at| Some((at, work(items.get(at)?)))))
    };
    let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut results = thread::scope(|scope| {
        let others = Vec::from_iter((1..workers).map(|_| scope.spawn(worker)));
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}
