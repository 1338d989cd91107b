//! The clocks that deferred events are on. The recorder converts no time. It writes down what the
//! program says of its clocks, and reads those that it can, so that the reader has all there is.
#![forbid(unsafe_code)]

use super::names::{Domain, Namespace};
use super::process::{self, ReadClock, Source};
use super::{changes, scopes};
use crate::abi::*;
use crate::os::Undisturbed;
use crate::os::clock::{self, Reading, SystemClock};
use nvtxide_format::deferred::{ClockFact, Fact};
use std::sync::atomic::{AtomicI64, AtomicU32, Ordering::Relaxed};

const LONGEST_WAIT_NS: i64 = 10_000_000_000;

const SYSTEM_CLOCKS: [(u64, SystemClock); 3] = [
    (NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME, SystemClock::Wall),
    (NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_RAW, SystemClock::Raw),
    (NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_BOOTTIME, SystemClock::SinceBoot),
];

static READINGS: Schedule = Schedule::new();
static PROVIDED: Schedule = Schedule::new();

/// Each wait is as long as all before it. So there are few readings, and no time lies further past
/// the last than that is from the first.
struct Schedule {
    generation: AtomicU32,
    first_ns: AtomicI64,
    next_ns: AtomicI64,
}

impl Schedule {
    const fn new() -> Self {
        Self {
            generation: AtomicU32::new(0),
            first_ns: AtomicI64::new(0),
            next_ns: AtomicI64::new(0),
        }
    }

    fn restart(&self) {
        self.generation.store(0, Relaxed);
    }

    fn is_due(&self, now_ns: i64) -> bool {
        let generation = changes::generation();
        if generation == 0 || self.generation.load(Relaxed) != generation {
            self.generation.store(generation, Relaxed);
            self.first_ns.store(now_ns, Relaxed);
        } else if now_ns < self.next_ns.load(Relaxed) {
            return false;
        }
        let wait_ns = (now_ns - self.first_ns.load(Relaxed)).min(LONGEST_WAIT_NS);
        self.next_ns.store(now_ns + wait_ns, Relaxed);
        true
    }
}

fn reading(domain: u16, clock: u64, Reading { other, monotonic_ns }: Reading) -> ClockFact {
    ClockFact {
        domain,
        session: 0,
        clock,
        fact: Fact::Reading { ticks: other, own_ns: monotonic_ns },
    }
}

fn read_counter() -> ClockFact {
    reading(0, NVTX_TIMESTAMP_TYPE_CPU_TSC, Reading::of(|| clock::counter() as i64))
}

fn add(fact: ClockFact) -> Option<()> {
    process::with(|process| process.clock_facts.add(fact, &mut process.definitions))
}

/// The rate of the CPU's counter is measured from here.
pub fn start() {
    process::with(|process| process.clock_facts.keep(read_counter()));
}

/// Called before each submission.
pub fn read_if_due() {
    if !READINGS.is_due(clock::monotonic_ns()) {
        return;
    }
    let _host = Undisturbed::new();
    add(read_counter());
    for (id, system) in SYSTEM_CLOCKS {
        add(reading(0, id, Reading::of(|| clock::now_ns(system))));
    }
    // Outside the lock, since the program's function may call NVTX.
    let source = |index| process::with(|it| Some(it.clock_facts.sources.get(index).copied()))?;
    for Source { domain, clock, read } in (0..).map_while(source) {
        add(reading(domain, clock, Reading::of(read)));
    }
}

pub fn set_source(Domain(domain): Domain, clock: u64, read: Option<ReadClock>) {
    process::with(|process| {
        let sources = &mut process.clock_facts.sources;
        sources.retain(|source| (source.domain, source.clock) != (domain, clock));
        read.map_or(Some(()), |read| sources.push(Source { domain, clock, read }))
    });
    if let Some(read) = read {
        add(reading(domain, clock, Reading::of(read)));
        READINGS.restart();
    }
}

/// `None` for want of memory.
pub fn register(space: Namespace, clock: u64, given: &nvtxTimeDomainAttr_t) -> Option<()> {
    let fact = Fact::TimeDomain {
        scope: scopes::path_of(space, given.scopeId),
        timestamp_type: given.timestampTypeId,
        ticks_per_second: given.timerResolution,
        start: given.timerStart,
    };
    add(ClockFact { domain: space.domain.0, session: space.session, clock, fact })
}

/// Notes that `point` is one instant on the two clocks. `slope` may be 0.
pub fn relate(space: Namespace, [clock, other]: [u64; 2], point: nvtxSyncPoint_t, slope: f64) {
    let fact =
        Fact::SyncPoint { ticks: point.src, other, other_ticks: point.dst, slope: slope.to_bits() };
    add(ClockFact { domain: space.domain.0, session: space.session, clock, fact });
}

/// Notes that `nvtxTimestampGet` gave the program another tool's answer, where the recorder's was `own_ns`.
pub fn note_provided_timestamp(given: i64, own_ns: i64) {
    if PROVIDED.is_due(own_ns) {
        add(reading(
            0,
            NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED,
            Reading { other: given, monotonic_ns: own_ns },
        ));
    }
}
