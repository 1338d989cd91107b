//! One thread's share of the recorder, and its view of the process.
#![forbid(unsafe_code)]

use crate::os::{PageVec, Undisturbed, clock};
use crate::record::capture::{Pattern, Pushed};
use crate::record::details::Scratch;
use crate::record::encoder::Encoder;
use crate::record::names::Domain;
use crate::record::{changes, file, process};
use std::sync::atomic::{AtomicU64, Ordering::Acquire};

static NO_CHANGES: AtomicU64 = AtomicU64::new(0);
/// No sum of changes is ever this.
const STALE: u64 = u64::MAX;

pub struct ThreadState {
    /// The process's changes plus the run's, as last seen. Both only rise, so the sum tells of either.
    seen_changes: u64,
    run_changes: &'static AtomicU64,
    /// The same, if it is recording by the CPU's counter with no capture range to look out for.
    plain_changes: u64,
    pub(super) is_recording: bool,
    pub(super) watched: Option<Pattern<'static>>,
    pub(super) occurrence: Option<Pushed>,
    generation: u32,
    pub encoder: Encoder,
    pub scratch: Scratch,
}

impl ThreadState {
    /// `None` for want of memory.
    pub fn new() -> Option<Self> {
        Some(Self {
            seen_changes: STALE,
            run_changes: &NO_CHANGES,
            plain_changes: STALE,
            is_recording: false,
            watched: None,
            occurrence: None,
            generation: 0,
            encoder: Encoder::new()?,
            scratch: Scratch { text: PageVec::new(), payload: PageVec::new() },
        })
    }

    #[inline(always)]
    pub fn is_current(&self, changes: u64) -> bool {
        changes == self.seen_changes
    }

    /// Whether events may take the quick way.
    #[inline(always)]
    pub fn is_plain(&self, changes: u64) -> bool {
        changes == self.plain_changes
    }

    #[inline(always)]
    pub fn changes(&self) -> u64 {
        self.run_changes.load(Acquire).wrapping_add(changes::version())
    }

    /// Makes the next event catch up.
    pub(super) fn invalidate(&mut self) {
        (self.seen_changes, self.plain_changes) = (STALE, STALE);
    }

    #[inline(always)]
    pub fn keeps(&self, domain: Domain) -> bool {
        self.is_recording && !domain.is_excluded()
    }

    /// Adopts a new thread, a fork, a pause or a stop. Returns false if it cannot do so now.
    #[cold]
    #[inline(never)]
    pub fn catch_up(&mut self) -> bool {
        let _host = Undisturbed::new();
        let seen = process::with(|process| {
            self.run_changes = process.control.run.changes();
            let run_changes = self.run_changes.load(Acquire);
            process.control.follow_run();
            self.seen_changes = run_changes.wrapping_add(changes::version());
            (self.is_recording, self.watched) =
                (!process.control.is_paused, process.control.watched());
            let generation = changes::generation();
            let is_new = std::mem::replace(&mut self.generation, generation) != generation;
            let stream = is_new.then(|| (process.take_stream_number(), process.began));
            Some((stream, (process.control.epoch, process.control.since_ns)))
        });
        let Some((new_stream, epoch)) = seen else { return false };
        if let Some((number, began)) = new_stream {
            self.encoder.open(file::current(), number, began);
            self.occurrence = None;
        }
        if self.encoder.is_open() {
            self.encoder.resume(epoch, self.is_recording);
        } else {
            self.is_recording = false;
        }
        let is_watching = self.watched.is_some() || self.occurrence.is_some();
        let is_plain = self.is_recording && !is_watching && clock::trusts_counter();
        self.plain_changes = if is_plain { self.seen_changes } else { STALE };
        true
    }

    pub fn has_open_ranges(&mut self) -> bool {
        self.encoder.stacks.find(|_, stack| stack.depth() > 0).is_some()
    }

    /// Makes it fit for another thread.
    pub fn release(&mut self) {
        // After a fork, the stream and the occurrence are the parent's.
        if self.generation == changes::generation() {
            self.end_pushed_occurrence();
            self.encoder.release();
        } else {
            self.encoder.forget_thread();
        }
        self.invalidate();
    }

    #[cold]
    pub(super) fn end_pushed_occurrence(&mut self) {
        if self.occurrence.take().is_some_and(|pushed| pushed.is_kept) {
            process::with(|process| Some(process.control.end_occurrence()));
        }
        self.invalidate();
    }
}
