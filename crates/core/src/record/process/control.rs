//! Whether the process is paused. The program, `nvtxide pause` and the capture range can each change
//! that, and the latest change holds.

use crate::os::clock;
use crate::record::capture::{Occurrences, Pattern};
use crate::record::changes;
use nvtxide_setup::control::{Command, RunControl};
use nvtxide_setup::settings::Settings;

pub struct Control {
    pub is_paused: bool,
    /// As in the trace's epoch records.
    pub epoch: u32,
    pub since_ns: i64,
    pub run: &'static RunControl,
    obeyed: Option<Command>,
    pattern: Option<Pattern<'static>>,
    occurrences: Occurrences,
    was_capturing: bool,
}

impl Control {
    pub fn new(settings: &'static Settings, run: &'static RunControl) -> Self {
        let pattern = settings.capture_range.as_ref().map(|text| Pattern(text.as_bytes()));
        let to_keep = settings.capture_count.unwrap_or(u64::MAX);
        Self {
            is_paused: settings.paused || pattern.is_some(),
            epoch: 0,
            since_ns: 0,
            run,
            obeyed: None,
            pattern,
            occurrences: Occurrences::new(settings.capture_skip, to_keep),
            was_capturing: false,
        }
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if self.is_paused != is_paused {
            self.is_paused = is_paused;
            self.begin_epoch();
        }
    }

    /// At the start, and in a forked child.
    pub fn begin_generation(&mut self) {
        self.occurrences.forget_open();
        self.begin_epoch();
    }

    /// Takes in what other processes have said.
    pub fn follow_run(&mut self) {
        if let Some(command) = self.run.command()
            && self.obeyed.replace(command) != Some(command)
        {
            self.set_paused(command.is_pause());
        }
        self.follow_capture();
    }

    /// The capture range, while occurrences are still wanted.
    pub fn watched(&self) -> Option<Pattern<'static>> {
        self.pattern.filter(|_| self.occurrences.wants_more())
    }

    /// Returns whether the occurrence is one to keep.
    pub fn begin_occurrence(&mut self) -> bool {
        let is_kept = self.occurrences.begin();
        if is_kept {
            self.run.open_capture();
        }
        self.follow_capture();
        is_kept
    }

    /// Ends a kept occurrence. Returns whether one was open.
    pub fn end_occurrence(&mut self) -> bool {
        let was_open = self.occurrences.end();
        if was_open {
            self.run.close_capture();
            self.follow_capture();
        }
        was_open
    }

    pub fn note_started_occurrence(&mut self, id: u64) -> Option<()> {
        self.occurrences.note_started(id)
    }

    pub fn end_started_occurrence(&mut self, id: u64) {
        if self.occurrences.take_started(id) {
            self.end_occurrence();
        }
    }

    fn follow_capture(&mut self) {
        let is_capturing =
            self.pattern.is_some() && self.occurrences.is_capturing(self.run.open_captures());
        if std::mem::replace(&mut self.was_capturing, is_capturing) != is_capturing {
            self.set_paused(!is_capturing);
        }
    }

    fn begin_epoch(&mut self) {
        (self.epoch, self.since_ns) = (self.epoch.wrapping_add(1), clock::monotonic_ns());
        changes::announce();
    }
}
