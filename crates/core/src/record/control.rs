//! Whether the process is paused. The latest word wins: the program's, the command's, or that of
//! the capture range.
#![forbid(unsafe_code)]

use super::process::announce_change;
use crate::os::PageVec;
use crate::os::clock;
use nvtxide_setup::folder::PAUSE_BIT;
use nvtxide_setup::settings::Settings;

pub struct Control {
    pub paused: bool,
    /// As in the trace's epoch notes.
    pub epoch: u32,
    pub since_ns: i64,
    obeyed_command: u64,
    to_skip: u64,
    to_capture: u64,
    open_captures: u64,
    /// The ids of those that are start/end ranges, which a program may end twice.
    started_captures: PageVec<u64>,
}

impl Control {
    pub fn new(settings: &Settings) -> Self {
        let captures = settings.capture_range.is_some();
        Self {
            paused: settings.paused || captures,
            epoch: 0,
            since_ns: 0,
            obeyed_command: 0,
            to_skip: settings.capture_skip,
            to_capture: if captures { settings.capture_count.unwrap_or(u64::MAX) } else { 0 },
            open_captures: 0,
            started_captures: PageVec::new(),
        }
    }

    pub fn set_paused(&mut self, paused: bool) {
        if self.paused != paused {
            self.paused = paused;
            self.begin_epoch();
        }
    }

    pub fn begin_epoch(&mut self) {
        (self.epoch, self.since_ns) = (self.epoch.wrapping_add(1), clock::monotonic_ns());
        announce_change();
    }

    /// Takes a command from outside into account, if it is news.
    pub fn obey(&mut self, command: u64) {
        if command != 0 && std::mem::replace(&mut self.obeyed_command, command) != command {
            self.set_paused(command & PAUSE_BIT != 0);
        }
    }

    pub fn wants_captures(&self) -> bool {
        self.to_capture > 0
    }

    /// A range with the capture range's name begins. Returns whether it is one to keep.
    pub fn begin_capture(&mut self) -> bool {
        if self.to_skip > 0 || self.to_capture == 0 {
            self.to_skip = self.to_skip.saturating_sub(1);
            return false;
        }
        self.to_capture -= 1;
        self.open_captures += 1;
        self.set_paused(false);
        true
    }

    pub fn note_started_capture(&mut self, id: u64) -> Option<()> {
        self.started_captures.extend(&[id])
    }

    pub fn end_started_capture(&mut self, id: u64) {
        if let Some(index) = self.started_captures.iter().position(|open| *open == id) {
            let last = self.started_captures.len() - 1;
            self.started_captures.swap(index, last);
            self.started_captures.truncate(last);
            self.end_capture();
        }
    }

    pub fn end_capture(&mut self) {
        if self.open_captures == 1 {
            self.set_paused(true);
        }
        self.open_captures = self.open_captures.saturating_sub(1);
    }
}
