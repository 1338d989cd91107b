//! Running a step once, without ever hanging the host.
#![forbid(unsafe_code)]

use crate::os::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::SeqCst};
use crate::os::{self, race_checker};
use std::time::{Duration, Instant};

/// How long a thread waits for another's step. The step may in turn be waiting for that thread:
/// a tool may join a thread that calls NVTX, or need the loader's lock that the waiter holds.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_micros(100);

const PENDING: u8 = 2;

/// A step with a yes-or-no outcome.
pub struct Once {
    /// The pid and thread id of whoever took the step, or 0.
    runner: AtomicU64,
    outcome: AtomicU8,
    is_overdue: AtomicBool,
}

/// Whether the process was forked while its parent was in the middle of this step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    First,
    AfterFork,
}

impl Once {
    pub const fn new() -> Self {
        Self {
            runner: AtomicU64::new(0),
            outcome: AtomicU8::new(PENDING),
            is_overdue: AtomicBool::new(false),
        }
    }

    fn outcome(&self) -> Option<bool> {
        let outcome = Some(self.outcome.load(SeqCst)).filter(|outcome| *outcome != PENDING)?;
        race_checker::acquired(&self.outcome);
        Some(outcome != 0)
    }

    /// The step's outcome. `None` if the caller is inside the step, or has run out of patience.
    pub fn run(&self, step: impl FnOnce(Attempt) -> bool) -> Option<bool> {
        if let Some(outcome) = self.outcome() {
            return Some(outcome);
        }
        let pid = u64::from(std::process::id());
        let me = pid << 32 | u64::from(os::thread::id());
        let runner = self.runner.load(SeqCst);
        if runner == me {
            return None;
        }
        if runner >> 32 != pid && self.runner.compare_exchange(runner, me, SeqCst, SeqCst).is_ok() {
            let outcome = step(if runner == 0 { Attempt::First } else { Attempt::AfterFork });
            race_checker::released(&self.outcome);
            self.outcome.store(outcome.into(), SeqCst);
            return Some(outcome);
        }

        let started = Instant::now();
        while self.outcome().is_none() && !self.is_overdue.load(SeqCst) {
            os::thread::nap(POLL);
            if started.elapsed() > PATIENCE && !self.is_overdue.swap(true, SeqCst) {
                os::log("a tool is slow to initialise: other threads no longer wait for it");
            }
        }
        self.outcome()
    }
}
