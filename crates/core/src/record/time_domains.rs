//! Turning the timestamps of deferred events into times on the monotonic clock.
#![forbid(unsafe_code)]

use super::file::Unkept;
use super::names::Domain;
use crate::abi::*;
use crate::os::clock::{self, Reading};
use crate::os::{self, Locked, PageVec, Undisturbed, with_default_float};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static TIME_DOMAINS: Locked<Option<TimeDomains>> = Locked::new(os::fork::lock(), None);

/// How many time domains a conversion may pass through.
const MAX_CHAIN: usize = 8;

/// Whether the program gets another tool's answers to `nvtxTimestampGet`.
static IS_PROVIDED_BY_OTHER: AtomicBool = AtomicBool::new(false);

/// A function of the program that reads a clock.
pub type Source = &'static (dyn Fn() -> i64 + Sync);

/// A straight line from one clock to another.
#[derive(Clone, Copy)]
pub struct Line {
    pub from: i64,
    pub to: i64,
    pub slope: f64,
}

impl Line {
    const SAME: Self = Self { from: 0, to: 0, slope: 1.0 };

    fn through(reading: Reading, slope: f64) -> Self {
        Self { from: reading.other, to: reading.monotonic_ns, slope }
    }

    pub fn at(&self, time: i64) -> i64 {
        let distance = time.wrapping_sub(self.from);
        let scaled = match self.slope.to_bits() == Self::SAME.slope.to_bits() {
            true => distance,
            false => with_default_float(|| (distance as f64 * self.slope) as i64),
        };
        self.to.wrapping_add(scaled)
    }
}

/// What the program has told us about one of its clocks.
#[derive(Clone, Copy, Default)]
struct Known {
    key: (u16, u64),
    timestamp_type: u64,
    ticks_per_second: i64,
    source: Option<Source>,
    /// The clock that the points and the slope lead to.
    target: u64,
    first: Option<(i64, i64)>,
    last: (i64, i64),
    slope: Option<f64>,
}

pub struct TimeDomains {
    known: PageVec<Known>,
    counter_origin: Reading,
    /// The first answer of another tool to `nvtxTimestampGet`, if the program gets those.
    first_provided: Option<(i64, i64)>,
    /// How the answers to `nvtxTimestampGet` lead to the monotonic clock.
    provided: Line,
}

impl TimeDomains {
    fn new() -> Self {
        Self {
            known: PageVec::new(),
            counter_origin: read_counter(),
            first_provided: None,
            provided: Line::SAME,
        }
    }

    fn note_provided(&mut self, given: i64, own: i64) {
        let first = *self.first_provided.get_or_insert((given, own));
        let slope = own.wrapping_sub(first.1) as f64 / given.wrapping_sub(first.0) as f64;
        self.provided =
            Line { from: given, to: own, slope: if slope.is_finite() { slope } else { 1.0 } };
    }

    pub fn register(
        &mut self,
        domain: Domain,
        id: u64,
        given: &nvtxTimeDomainAttr_t,
    ) -> Option<()> {
        let known = self.entry(domain, id)?;
        known.timestamp_type = given.timestampTypeId;
        known.ticks_per_second = given.timerResolution;
        Some(())
    }

    /// Notes that `times` are one instant on the two `clocks`.
    pub fn relate(
        &mut self,
        domain: Domain,
        mut clocks: [u64; 2],
        mut times: [i64; 2],
        mut slope: Option<f64>,
    ) -> Option<()> {
        // The point belongs to whichever clock we cannot yet convert without it.
        let leads_to =
            |[from, to]: [u64; 2]| self.get(domain, from).is_some_and(|it| it.target == to);
        let is_known = |clock| self.line(domain, clock, MAX_CHAIN).is_some();
        if leads_to([clocks[1], clocks[0]])
            || (!leads_to(clocks) && is_known(clocks[0]) && !is_known(clocks[1]))
        {
            clocks.reverse();
            times.reverse();
            slope = slope.map(f64::recip);
        }
        let known = self.entry(domain, clocks[0])?;
        if known.target != clocks[1] {
            (known.target, known.first, known.slope) = (clocks[1], None, None);
        }
        known.last = times.into();
        known.first.get_or_insert(known.last);
        known.slope = slope.or(known.slope);
        Some(())
    }

    fn get(&self, domain: Domain, clock: u64) -> Option<&Known> {
        self.known.iter().find(|known| known.key == (domain.0, clock))
    }

    fn entry(&mut self, domain: Domain, clock: u64) -> Option<&mut Known> {
        let key = (domain.0, clock);
        if self.get(domain, clock).is_none() {
            self.known.push(Known { key, ..Known::default() })?;
        }
        self.known.iter_mut().find(|known| known.key == key)
    }

    fn line(&self, domain: Domain, clock: u64, chain: usize) -> Option<Line> {
        let known = self.get(domain, clock);
        let timestamp_type = known.map_or(0, |known| known.timestamp_type);
        let built_in = self.built_in(clock).or_else(|| self.built_in(timestamp_type));
        built_in.or_else(|| {
            let (known, chain) = (known?, chain.checked_sub(1)?);
            let (first, (from, to)) = (known.first?, known.last);
            let onward = self.line(domain, known.target, chain)?;
            let measured = (from != first.0)
                .then(|| to.wrapping_sub(first.1) as f64 / from.wrapping_sub(first.0) as f64);
            let stated = (known.ticks_per_second > 0).then(|| 1e9 / known.ticks_per_second as f64);
            let related = known.slope.or(measured).map(|slope| slope * onward.slope);
            // Readings of a source may be only microseconds apart, so the stated rate is better.
            let slope =
                if known.source.is_some() { stated.or(related) } else { related.or(stated) };
            Some(Line { from, to: onward.at(to), slope: slope? })
        })
    }

    fn built_in(&self, timestamp_type: u64) -> Option<Line> {
        match timestamp_type {
            NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED => Some(self.provided),
            NVTX_TIMESTAMP_TYPE_CPU_TSC => {
                let (now, origin) = (read_counter(), self.counter_origin);
                let ticks = now.other.wrapping_sub(origin.other);
                let slope = (now.monotonic_ns - origin.monotonic_ns) as f64 / ticks as f64;
                Some(Line::through(now, slope))
            }
            _ => system_clock(timestamp_type),
        }
    }
}

fn system_clock(timestamp_type: u64) -> Option<Line> {
    let id = match timestamp_type {
        NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC
        | NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_COARSE
        | NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK => return Some(Line::SAME),
        NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME
        | NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME_COARSE
        | NVTX_TIMESTAMP_TYPE_C_TIMESPEC_GET
        | NVTX_TIMESTAMP_TYPE_CPP_SYSTEM_CLOCK => clock::SystemClock::Wall,
        NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_RAW => clock::SystemClock::Raw,
        NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_BOOTTIME => clock::SystemClock::SinceBoot,
        _ => return None,
    };
    Some(Line::through(Reading::of(|| clock::now_ns(id)), 1.0))
}

fn read_counter() -> Reading {
    Reading::of(|| clock::counter() as i64)
}

/// Runs `work` on the process's time domains. `work` gives `None` for want of memory.
pub fn with<T>(work: impl FnOnce(&mut TimeDomains) -> Option<T>) -> Option<T> {
    let result = TIME_DOMAINS
        .with(|all| with_default_float(|| work(all.get_or_insert_with(TimeDomains::new))));
    if !matches!(result, Some(Some(_))) {
        Unkept::NoMemory.count();
    }
    result?
}

/// Takes the first reading of the CPU's counter, from which its rate is measured.
pub fn start() {
    with(|_| Some(()));
}

/// Notes that `nvtxTimestampGet` gave the program `given`, where the recorder answered `own`.
pub fn note_provided_timestamp(given: i64, own: i64) {
    IS_PROVIDED_BY_OTHER.store(true, Relaxed);
    with(|clocks| {
        clocks.note_provided(given, own);
        Some(())
    });
}

pub fn set_source(domain: Domain, clock: u64, source: Option<Source>) {
    with(|clocks| clocks.entry(domain, clock).map(|known| known.source = source));
    line_from(domain, clock);
}

/// How `clock` leads to the monotonic clock at present. Clock 0 is that of `nvtxTimestampGet`.
pub fn line_from(domain: Domain, clock: u64) -> Option<Line> {
    if matches!(clock, NVTX_TIMESTAMP_TYPE_NONE | NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED) {
        return match IS_PROVIDED_BY_OTHER.load(Relaxed) {
            true => with(|clocks| Some(clocks.provided)),
            false => Some(Line::SAME),
        };
    }
    if let Some(line) = system_clock(clock) {
        return Some(line);
    }
    let (source, line) = with(|clocks| {
        let source = clocks.get(domain, clock).and_then(|known| known.source);
        Some((source, clocks.line(domain, clock, MAX_CHAIN)))
    })?;
    let Some(source) = source else { return line };
    // Outside the lock, since the program's function may call NVTX.
    let _host = Undisturbed::new();
    let Reading { other, monotonic_ns } = Reading::of(source);
    with(|clocks| {
        let pair = [clock, NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC];
        clocks.relate(domain, pair, [other, monotonic_ns], None)?;
        Some(clocks.line(domain, clock, MAX_CHAIN))
    })?
}
