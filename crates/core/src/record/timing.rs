//! Tying a lane's ticks to the monotonic clock as it goes, with no wait to calibrate.
//!
//! A tie is good for no longer than the span over which its rate was measured, so the error of an
//! event's time stays near that of one clock reading, however soon the process dies.
#![forbid(unsafe_code)]

use crate::os::clock::{self, Reading};
use nvtxide_format::v1::record::{Clock, MAX_DELTA};

/// The rate is measured over one to two such spans, to follow the system's adjustments.
const SPAN_NS: i64 = 1_000_000_000;

pub fn read_ticks() -> Reading {
    Reading::of(|| clock::ticks() as i64)
}

#[derive(Default)]
pub struct Timing {
    last: u64,
    /// The ticks after `last` that the current tie still covers.
    remaining: u64,
    older: Reading,
    newer: Reading,
    /// The last rate that was measured over a whole span, or 0.
    settled_rate: u64,
}

impl Timing {
    pub fn since(origin: Reading) -> Self {
        Self { older: origin, newer: origin, ..Self::default() }
    }

    /// The ticks since the last event, or `None` if a new tie is due.
    #[inline(always)]
    pub fn advance(&mut self, now: u64) -> Option<u32> {
        let delta = now.wrapping_sub(self.last);
        self.remaining = self.remaining.checked_sub(delta)?;
        self.last = now;
        Some(delta as u32)
    }

    pub fn expire(&mut self) {
        (self.last, self.remaining) = (0, 0);
    }

    /// A new tie at the tick count `now`, which was read a moment ago.
    pub fn tie(&mut self, now: u64) -> Clock {
        let reading = read_ticks();
        let ticks = reading.other.wrapping_sub(self.older.other).max(1) as u64;
        let ns = (reading.monotonic_ns - self.older.monotonic_ns).max(0);
        let mut rate = (((ns as u128) << 32) / u128::from(ticks)) as u64;
        let is_warped =
            self.settled_rate != 0 && rate.abs_diff(self.settled_rate) > self.settled_rate / 100;
        if is_warped {
            // The machine was suspended or migrated, and only one of the clocks went on.
            rate = std::mem::take(&mut self.settled_rate);
            (self.older, self.newer) = (reading, reading);
        } else if reading.monotonic_ns - self.newer.monotonic_ns > SPAN_NS {
            (self.older, self.newer, self.settled_rate) = (self.newer, reading, rate);
        }
        (self.last, self.remaining) = (now, ticks.min(MAX_DELTA));
        let since_now = Clock { ns: 0, rate }.after((reading.other as u64).saturating_sub(now));
        Clock { ns: reading.monotonic_ns - since_now, rate }
    }
}
