//! Finding, for each clock that a process has used, the way to the process's own.

use super::conversion::{Conversion, Point};
use crate::definitions::Definitions;
use foldhash::HashMap;
use nvtxide_abi::*;
use nvtxide_format::deferred::{ClockFact, Fact, OWN_CLOCK, Timestamp};
use std::collections::{BTreeMap, VecDeque};

const SECOND: i64 = 1_000_000_000;
/// A wall clock that moves this far against the monotonic one has been set.
const STEP_NS: u64 = 1_000_000;
/// How many clocks a conversion may pass through.
const MAX_CHAIN: usize = 64;

const WALL: u64 = NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME;
const SINCE_BOOT: u64 = NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_BOOTTIME;
const TOOL: u64 = NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED;
/// The wall clock or the monotonic one, whichever is nearer. It is the one in GNU's C++ library and
/// the other in LLVM's.
const EITHER: u64 = NVTX_TIMESTAMP_TYPE_CPP_HIGH_RESOLUTION_CLOCK;

/// Where a program's ids hold: an NVTX domain, and an NVTXW session or 0.
pub type Namespace = (u16, u32);

/// A timestamp type, or a time domain with its namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Clock(Namespace, u64);

impl Clock {
    const fn of_type(id: u64) -> Self {
        Self((0, 0), id)
    }

    fn new((domain, session): Namespace, id: u64) -> Self {
        match id {
            NVTX_TIMESTAMP_TYPE_NONE | NVTX_TIME_DOMAIN_ID_STATIC_START.. => {
                Self((domain, session), id)
            }
            // Two sessions may hold the logs of two devices.
            NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER.. => Self((0, session), id),
            _ => Self::of_type(id),
        }
    }
}

/// How far a converted time can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Accuracy {
    Exact,
    /// Only the clock's rate is known, so durations are true, and the place in time is not.
    Shifted,
}

#[derive(Clone, Copy)]
struct TimeDomain {
    timestamp_type: u64,
    ticks_per_second: i64,
    start: u64,
}

#[derive(Clone)]
struct Step {
    conversion: Conversion,
    to: Clock,
    accuracy: Accuracy,
}

#[derive(Clone, Default)]
pub struct Clocks {
    time_domains: BTreeMap<Clock, TimeDomain>,
    /// By namespace and scope.
    governing: HashMap<(Namespace, String), Clock>,
    /// Under each of the two clocks, and leading to it from the other.
    sync_points: BTreeMap<Clock, BTreeMap<Clock, Vec<Point>>>,
    /// The next step from each clock that leads to the process's own.
    steps: HashMap<Clock, Step>,
    /// Later times of [`EITHER`] are on the wall clock.
    halfway_to_wall: i64,
    is_tool_foreign: bool,
}

impl Clocks {
    /// `start` leads from the wall clock to the process's own.
    pub fn new(definitions: &Definitions, start: Point) -> Self {
        let mut this = Self { halfway_to_wall: start.from / 2 + start.to / 2, ..Self::default() };
        let mut readings = BTreeMap::from([(Clock::of_type(WALL), vec![start])]);
        for &ClockFact { domain, session, clock, fact } in &definitions.clock_facts {
            let space = (domain, session);
            let clock = Clock::new(space, clock);
            match fact {
                Fact::TimeDomain { scope, timestamp_type, ticks_per_second, start } => {
                    this.time_domains
                        .insert(clock, TimeDomain { timestamp_type, ticks_per_second, start });
                    if let Some(path) = definitions.known_string(scope) {
                        this.governing.insert((space, path.to_string()), clock);
                    }
                }
                Fact::SyncPoint { ticks, other, other_ticks, slope } => {
                    let slope = Some(f64::from_bits(slope)).filter(|slope| slope.is_normal());
                    let (other, point) =
                        (Clock::new(space, other), Point { from: ticks, to: other_ticks, slope });
                    for (from, to, point) in
                        [(clock, other, point), (other, clock, point.reversed())]
                    {
                        this.sync_points
                            .entry(to)
                            .or_default()
                            .entry(from)
                            .or_default()
                            .push(point);
                    }
                }
                Fact::Reading { ticks, own_ns } => {
                    readings.entry(clock).or_default().push(Point::new(ticks, own_ns));
                }
            }
        }
        this.is_tool_foreign = readings.contains_key(&Clock::of_type(TOOL));
        this.find_ways(readings);
        this
    }

    /// What the recorder has seen for itself comes first, then what the program has measured, and
    /// last what the program has only declared.
    fn find_ways(&mut self, readings: BTreeMap<Clock, Vec<Point>>) {
        let own = Clock::of_type(OWN_CLOCK);
        let same = Conversion::linear(0, 0, 1.0);
        let mut reached = vec![own, Clock::of_type(EITHER)];
        for (clock, readings) in readings {
            if let Some(conversion) = self.of_readings(clock, &readings) {
                self.add(clock, conversion, own, Accuracy::Exact, &mut reached);
            }
        }
        self.add(Clock::of_type(TOOL), same, own, Accuracy::Exact, &mut reached);
        for id in 0..=NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER {
            if let Some((conversion, to)) = self.declared(Clock::of_type(id)) {
                self.add(Clock::of_type(id), conversion, to, Accuracy::Exact, &mut reached);
            }
        }
        self.follow_sync_points(reached);
        self.follow_declarations();
    }

    fn follow_declarations(&mut self) {
        for clock in Vec::from_iter(self.time_domains.keys().copied()) {
            if let Some((conversion, to)) = self.declared(clock) {
                let mut reached = Vec::new();
                self.add(clock, conversion, to, Accuracy::Exact, &mut reached);
                self.follow_sync_points(reached);
            }
        }
    }

    fn follow_sync_points(&mut self, reached: Vec<Clock>) {
        let mut queue = VecDeque::from(reached);
        while let Some(to) = queue.pop_front() {
            let mut reached = Vec::new();
            for (from, points) in self.sync_points.remove(&to).unwrap_or_default() {
                let rates = self.rate(from).zip(self.rate(to));
                if let Some(conversion) =
                    Conversion::through(points, rates.map(|(from, to)| to / from))
                {
                    self.add(from, conversion, to, Accuracy::Exact, &mut reached);
                }
            }
            queue.extend(reached);
        }
    }

    /// Does nothing if `from` has a way already, or `to` has none.
    fn add(
        &mut self,
        from: Clock,
        conversion: Conversion,
        to: Clock,
        accuracy: Accuracy,
        reached: &mut Vec<Clock>,
    ) {
        if !self.has_way(from) && self.has_way(to) {
            self.steps.insert(from, Step { conversion, to, accuracy });
            reached.push(from);
        }
    }

    fn has_way(&self, clock: Clock) -> bool {
        [OWN_CLOCK, EITHER].map(Clock::of_type).contains(&clock) || self.steps.contains_key(&clock)
    }

    /// Each reading is off by some nanoseconds, so those that lie close together give no good rate.
    fn of_readings(&self, clock: Clock, readings: &[Point]) -> Option<Conversion> {
        let (first, last) = (*readings.first()?, *readings.last()?);
        let mut kept = Vec::from(readings);
        if [WALL, SINCE_BOOT].map(Clock::of_type).contains(&clock) {
            let offset = |point: &Point| point.from.wrapping_sub(point.to);
            kept.dedup_by(|next, previous| offset(next).abs_diff(offset(previous)) < STEP_NS);
            kept.iter_mut().for_each(|point| point.slope = Some(1.0));
            return Conversion::through(kept, None);
        }
        kept.dedup_by(|next, previous| next.to.saturating_sub(previous.to) < SECOND);
        let slope = self.rate(clock).map(|rate| SECOND as f64 / rate);
        if kept.len() == 1 && slope.is_none() {
            kept = vec![first, last];
        }
        Conversion::through(kept, slope.or((clock.1 == TOOL).then_some(1.0)))
    }

    /// Ticks in a second.
    fn rate(&self, clock: Clock) -> Option<f64> {
        let timestamp_type = match self.time_domains.get(&clock) {
            Some(stated) if stated.ticks_per_second > 0 => {
                return Some(stated.ticks_per_second as f64);
            }
            Some(stated) => stated.timestamp_type,
            None => clock.1,
        };
        match timestamp_type {
            TOOL if self.is_tool_foreign => None,
            NVTX_TIMESTAMP_TYPE_C_TIME => Some(1.0),
            NVTX_TIMESTAMP_TYPE_C_CLOCK => Some(1e6),
            NVTX_TIMESTAMP_TYPE_WIN_GSTAFT | NVTX_TIMESTAMP_TYPE_WIN_GSTAFTP => Some(1e7),
            TOOL
            | WALL..=NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_THREAD_CPUTIME_ID
            | NVTX_TIMESTAMP_TYPE_C_TIMESPEC_GET
            | NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK..=NVTX_TIMESTAMP_TYPE_CPP_FILE_CLOCK
            | NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER => Some(SECOND as f64),
            _ => None,
        }
    }

    /// The way to another clock that follows from a clock's type, or from when it started.
    fn declared(&self, clock: Clock) -> Option<(Conversion, Clock)> {
        /// From 1601 to 1970.
        const FILETIME_SECONDS: i64 = 11_644_473_600;
        /// Since 2017.
        const LEAP_SECONDS: i64 = 27;
        let (own_type, start) = match self.time_domains.get(&clock) {
            Some(stated) => (Clock::new(clock.0, stated.timestamp_type), stated.start),
            None => (clock, NVTX_TIMER_START_UNKNOWN),
        };
        if own_type != clock && own_type.1 != NVTX_TIMESTAMP_TYPE_NONE && self.has_way(own_type) {
            let slope =
                self.rate(own_type).zip(self.rate(clock)).map_or(1.0, |(to, from)| to / from);
            return Some((Conversion::linear(0, 0, slope), own_type));
        }
        // The clock that it is like, and what it reads when that one reads 0.
        let (like, seconds) = match (own_type.1, start) {
            (NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_COARSE, _)
            | (NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK, _) => (OWN_CLOCK, 0),
            (NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME_COARSE, _)
            | (NVTX_TIMESTAMP_TYPE_C_TIME | NVTX_TIMESTAMP_TYPE_C_TIMESPEC_GET, _)
            | (NVTX_TIMESTAMP_TYPE_CPP_SYSTEM_CLOCK, _)
            | (_, NVTX_TIMER_START_UNIX_EPOCH) => (WALL, 0),
            (NVTX_TIMESTAMP_TYPE_WIN_GSTAFT | NVTX_TIMESTAMP_TYPE_WIN_GSTAFTP, _)
            | (_, NVTX_TIMER_START_WIN_FILETIME) => (WALL, FILETIME_SECONDS),
            (NVTX_TIMESTAMP_TYPE_CPP_UTC_CLOCK, _) => (WALL, LEAP_SECONDS),
            // These count from 1958, and from 6 January 1980.
            (NVTX_TIMESTAMP_TYPE_CPP_TAI_CLOCK, _) => (WALL, 378_691_210 + LEAP_SECONDS),
            (NVTX_TIMESTAMP_TYPE_CPP_GPS_CLOCK, _) => (WALL, LEAP_SECONDS - 315_964_809),
            (_, NVTX_TIMER_START_SYSTEM_BOOT | NVTX_TIMER_START_VM_BOOT) => (SINCE_BOOT, 0),
            _ => return None,
        };
        let rate = self.rate(clock)?;
        let zero = seconds.saturating_mul(rate as i64);
        Some((Conversion::linear(zero, 0, SECOND as f64 / rate), Clock::of_type(like)))
    }

    /// The same time on a clock whose rate is known: this one, or one that it has sync points with.
    fn with_rate(&self, clock: Clock, ticks: i64) -> Option<(Clock, i64, f64)> {
        if let Some(rate) = self.rate(clock) {
            return Some((clock, ticks, rate));
        }
        self.sync_points.get(&clock)?.keys().find_map(|&other| {
            let rate = self.rate(other)?;
            let points = self.sync_points.get(&other)?.get(&clock)?.clone();
            Some((other, Conversion::through(points, None)?.convert(ticks), rate))
        })
    }

    /// Gives a clock that has no way one by which `ticks` is `own_ns`, if its rate can be found.
    pub fn anchor(&mut self, clock: Clock, ticks: i64, own_ns: i64) {
        if !self.has_way(clock)
            && let Some((clock, ticks, rate)) = self.with_rate(clock, ticks)
        {
            let (conversion, mut reached) =
                (Conversion::linear(ticks, own_ns, SECOND as f64 / rate), Vec::new());
            self.add(clock, conversion, Clock::of_type(OWN_CLOCK), Accuracy::Shifted, &mut reached);
            self.follow_sync_points(reached);
        }
    }

    /// A timestamp that names no clock is on that of its scope, or of the nearest scope around that.
    pub fn clock_of(&self, space: Namespace, time: Timestamp, definitions: &Definitions) -> Clock {
        if time.clock != NVTX_TIMESTAMP_TYPE_NONE {
            return Clock::new(space, time.clock);
        }
        if let Some(path) =
            definitions.known_string(time.scope).filter(|_| !self.governing.is_empty())
        {
            let outer = path.rmatch_indices('/').map(|(end, _)| &path[..end.max(1)]);
            let mut paths = [&**path].into_iter().chain(outer).chain(["/"]).take(MAX_CHAIN);
            if let Some(clock) = paths.find_map(|path| self.governing.get(&(space, path.into()))) {
                return *clock;
            }
        }
        // A program may give sync points for the type that stands for an unknown source.
        let unnamed = Clock::new(space, NVTX_TIMESTAMP_TYPE_NONE);
        if matches!(self.convert(unnamed, time.ticks), Some((_, Accuracy::Exact))) {
            return unnamed;
        }
        Clock::of_type(if self.is_tool_foreign { TOOL } else { EITHER })
    }

    /// The time on the process's own clock, if there is a way.
    pub fn convert(&self, mut clock: Clock, mut ticks: i64) -> Option<(i64, Accuracy)> {
        let mut accuracy = Accuracy::Exact;
        for _ in 0..MAX_CHAIN {
            match clock.1 {
                EITHER if ticks > self.halfway_to_wall => clock = Clock::of_type(WALL),
                EITHER | OWN_CLOCK => return Some((ticks, accuracy)),
                _ => {}
            }
            let step = self.steps.get(&clock)?;
            (clock, ticks) = (step.to, step.conversion.convert(ticks));
            accuracy = accuracy.max(step.accuracy);
        }
        None
    }
}
