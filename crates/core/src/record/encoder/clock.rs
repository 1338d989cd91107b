//! Tying a thread's ticks to the monotonic clock as it goes, with no wait to calibrate.
//!
//! A tie is good for no longer than the span over which its rate was measured, so the error of an
//! event's time stays near that of one clock reading, however soon the process dies.

use crate::os::clock::Reading;
use nvtxide_format::record::MAX_OFFSET;

/// The rate is measured over one to two such spans, to follow the system's adjustments.
const SPAN_NS: i64 = 1_000_000_000;

#[derive(Default)]
pub struct ThreadClock {
    tied_ticks: u64,
    /// How many ticks the tie covers.
    valid_ticks: u64,
    /// Nanoseconds per tick, times 2³².
    rate: u64,
    /// The time at `tied_ticks`.
    base_ns: i64,
    /// No time that the tie gives is later.
    limit_ns: i64,
    older: Reading,
    newer: Reading,
    /// The last rate that was measured over a whole span, or 0.
    settled_rate: u64,
}

impl ThreadClock {
    pub fn since(origin: Reading) -> Self {
        Self { older: origin, newer: origin, ..Self::default() }
    }

    #[inline(always)]
    pub fn base_ns(&self) -> i64 {
        self.base_ns
    }

    /// The nanoseconds since [`Self::base_ns`], or `None` if a new tie is due.
    #[inline(always)]
    pub fn offset(&self, ticks: u64) -> Option<u32> {
        let elapsed = ticks.wrapping_sub(self.tied_ticks);
        (elapsed < self.valid_ticks).then(|| (elapsed.wrapping_mul(self.rate) >> 32) as u32)
    }

    /// Makes a new tie due. `latest_ns` is the last time that the present one gave.
    pub fn expire(&mut self, latest_ns: i64) {
        (self.valid_ticks, self.limit_ns) = (0, latest_ns);
    }

    /// Ties the clock at `ticks`, which were read a moment before `reading`.
    pub fn tie(&mut self, ticks: u64, reading: Reading) {
        let span_ticks = reading.other.wrapping_sub(self.older.other).max(1) as u64;
        let span_ns = (reading.monotonic_ns - self.older.monotonic_ns).max(0);
        let mut rate = (((span_ns as u128) << 32) / u128::from(span_ticks)) as u64;
        if self.settled_rate != 0 && rate.abs_diff(self.settled_rate) > self.settled_rate / 100 {
            // The machine was suspended or migrated, and only one of the clocks went on.
            rate = std::mem::take(&mut self.settled_rate);
            (self.older, self.newer) = (reading, reading);
        } else if reading.monotonic_ns - self.newer.monotonic_ns > SPAN_NS {
            (self.older, self.newer, self.settled_rate) = (self.newer, reading, rate);
        }
        let scale = |ticks: u64, rate: u64| ((u128::from(ticks) * u128::from(rate)) >> 32) as i64;
        let true_ns =
            reading.monotonic_ns - scale((reading.other as u64).saturating_sub(ticks), rate);
        self.valid_ticks = span_ticks.min((u64::from(MAX_OFFSET) << 32) / rate.max(1)).max(1);

        // Time never steps back. If the last tie has run ahead, this one runs slow to make up.
        self.base_ns = true_ns.max(self.limit_ns);
        let lead = ((self.base_ns - true_ns) as u128) << 32;
        self.rate = rate - (lead / u128::from(self.valid_ticks)).min(u128::from(rate / 2)) as u64;
        self.limit_ns = self.base_ns + scale(self.valid_ticks, self.rate);
        self.tied_ticks = ticks;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_never_steps_back_and_stays_close_while_the_system_slews_its_clock() {
        // Three ticks for each nanosecond, until the system's clock slows by 200 parts in a million.
        let true_ns = |ticks: u64| (ticks / 3 - ticks.saturating_sub(3 << 30) / 15_000) as i64;
        let reading = |ticks: u64| Reading { other: ticks as i64, monotonic_ns: true_ns(ticks) };
        let (mut clock, mut latest_ns) = (ThreadClock::since(reading(1000)), 0);
        for ticks in (300_000..20 << 30).step_by(if cfg!(miri) { 100_000_007 } else { 3001 }) {
            let offset = clock.offset(ticks).unwrap_or_else(|| {
                clock.tie(ticks, reading(ticks + 90));
                0
            });
            let ns = clock.base_ns() + i64::from(offset);
            assert!(offset <= MAX_OFFSET && ns >= latest_ns && ns.abs_diff(true_ns(ticks)) < 4000);
            latest_ns = ns;
        }
    }
}
