//! One thread's share of the recorder: its stream, its depths, and its view of the process.

use super::details::{Details, Scratch};
use super::domain::Domain;
use super::file::{Stopped, TraceFile};
use super::name_cache::{NameCache, Vacancy};
use super::open_ranges::OpenRanges;
use super::process::{self, Process};
use super::stream::{Stream, Writer};
use super::timing::Timing;
use super::{text::Text, threads};
use crate::os::{Undisturbed, clock};
use nvtxide_format::v1::record::{Blob, Event, MAX_DOMAINS, NameRef, Note, Payload, range_id};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static NO_COMMAND: AtomicU64 = AtomicU64::new(0);

/// The open pushes of one domain.
#[derive(Clone, Copy, Default)]
pub struct Level {
    /// The outer ones, which the trace knows of.
    pub known: u32,
    pub hidden: u32,
}

impl Level {
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.known.wrapping_add(self.hidden)
    }
}

/// The name of the capture range, while occurrences are still wanted.
#[derive(Clone, Copy)]
pub struct Watch {
    pub name: &'static [u8],
    pub string: u32,
}

/// Built in place, by [`Lane::prepare`] on zeroed memory: it is too large for a small stack.
#[repr(C)]
pub struct Lane {
    /// The process's version and the command from outside, as last seen.
    version: u64,
    command: u64,
    command_word: &'static AtomicU64,
    /// Paused or stopped.
    pub is_idle: bool,
    pub watch: Option<Watch>,
    /// The domain and depth of this thread's open capture range, or 0. Those inside it do not count.
    pub capture: u64,
    pub stream: Stream,
    timing: Timing,
    pub next_range: u64,
    pub is_capture_kept: bool,
    generation: u32,
    thread: Option<Note>,
    epoch: Option<Note>,
    pub scratch: Scratch,
    pub levels: [Level; MAX_DOMAINS],
    open_ranges: OpenRanges,
    names: NameCache,
}

impl Lane {
    /// # Safety
    /// `lane` points to zeroed memory.
    pub unsafe fn prepare(lane: *mut Self) {
        // SAFETY: these are the fields for which zeros may not be a value.
        unsafe {
            (&raw mut (*lane).command_word).write(&NO_COMMAND);
            (&raw mut (*lane).watch).write(None);
            (&raw mut (*lane).thread).write(None);
            (&raw mut (*lane).epoch).write(None);
            (*lane).version = u64::MAX;
        }
    }

    #[inline(always)]
    pub fn is_current(&self) -> bool {
        (process::version() ^ self.version) | (self.command_word.load(Relaxed) ^ self.command) == 0
    }

    /// Adopts a new thread, a fork, a pause or a stop. Returns false if it cannot do so now.
    #[cold]
    #[inline(never)]
    pub fn catch_up(&mut self) -> bool {
        let _host = Undisturbed::new();
        let Some((new_stream, epoch)) = process::with(|process| self.look_at(process)) else {
            return false;
        };
        if let Some(number) = new_stream {
            self.stream.close();
            let stream = process::file().and_then(|file| Stream::open(file, number).ok());
            self.stream = stream.unwrap_or(Stream::CLOSED);
            self.next_range = range_id::first(number);
            self.names.forget();
            self.thread = None;
            // The ranges that were open at a fork belong to the parent.
            self.levels[..Domain::count()]
                .iter_mut()
                .for_each(|level| level.hidden += std::mem::take(&mut level.known));
        }
        if self.stream.file().is_none_or(|file| file.is_stopped()) {
            self.stream.halt();
            (self.is_idle, self.watch) = (true, None);
        }
        if !self.is_idle {
            let levels = self.levels[..Domain::count()].iter_mut().zip(0..);
            let recorded = levels.filter(|(_, domain)| !Domain(*domain).is_excluded());
            recorded.for_each(|(level, _)| level.known += std::mem::take(&mut level.hidden));
        }
        if self.epoch.replace(epoch) != Some(epoch) || self.thread.is_none() {
            self.thread.get_or_insert_with(threads::introduction);
            self.note_thread();
            self.note_depths();
        }
        true
    }

    /// Returns the number of a stream to open, if the lane needs one, and the epoch.
    fn look_at(&mut self, process: &mut Process) -> Option<(Option<u32>, Note)> {
        let config = process.config;
        let wanted = config.settings.capture_range.as_ref().map(String::as_bytes);
        self.watch = match wanted.filter(|_| process.control.wants_captures()) {
            Some(name) => Some(Watch { name, string: process.registry.string(name)? }),
            None => None,
        };
        self.command_word = process::file().map_or(&NO_COMMAND, TraceFile::command);
        self.command = self.command_word.load(Relaxed);
        process.control.obey(self.command);
        (self.version, self.is_idle) = (process::version(), process.control.paused);
        let is_new =
            std::mem::replace(&mut self.generation, process.generation) != process.generation;
        let new_stream = is_new.then(|| {
            self.timing = Timing::since(process.origin);
            process.next_stream += 1;
            process.next_stream - 1
        });
        let control = &process.control;
        Some((new_stream, Note::Epoch { epoch: control.epoch, since_ns: control.since_ns }))
    }

    pub fn has_open_ranges(&self) -> bool {
        self.levels[..Domain::count()].iter().any(|level| level.depth() > 0)
    }

    /// Makes the lane fit for another thread.
    pub fn vacate(&mut self) {
        self.end_occurrence();
        self.levels[..Domain::count()].fill(Level::default());
        (self.thread, self.version) = (None, u64::MAX);
    }

    /// Writes an event. `now` is its time if that is known already: an end is timed before the
    /// recorder's own work, and a beginning after it.
    #[inline(always)]
    pub fn write(
        &mut self,
        event: Event,
        details: Details,
        now: Option<u64>,
    ) -> Result<(), Stopped> {
        if details.payload == Payload::Attached {
            self.attach_payload()?;
        }
        self.make_room(0)?;
        let name = match details.message {
            Text::None => NameRef::None,
            Text::Registered(id) => NameRef::String(id),
            text => {
                // SAFETY: the text is the current call's. Writing a name leaves the scratch alone.
                let name = unsafe { &*std::ptr::from_ref(text.bytes(&mut self.scratch.text)) };
                match self.names.find(name) {
                    Ok(slot) => NameRef::Slot(slot),
                    Err(vacancy) => self.spell(vacancy, name)?,
                }
            }
        };
        let now = now.unwrap_or_else(clock::ticks);
        let delta = self.timing.advance(now).unwrap_or_else(|| self.tie_clock(now));
        let Details { category, color, payload, .. } = details;
        let event = Event { delta, name, category, color, payload, ..event };
        // SAFETY: room was made above, and at most a clock has been put since.
        unsafe { self.stream.put(|out| event.encode(out)) };
        Ok(())
    }

    #[inline(never)]
    fn spell(&mut self, vacancy: Vacancy, name: &[u8]) -> Result<NameRef, Stopped> {
        let slot = vacancy.slot;
        self.put_blob(Blob::Name, slot, name)?;
        self.names.insert(vacancy, name);
        Ok(NameRef::Slot(slot))
    }

    #[inline(never)]
    fn attach_payload(&mut self) -> Result<(), Stopped> {
        // SAFETY: writing a blob leaves the scratch alone.
        let tokens = unsafe { &*std::ptr::from_ref::<[u8]>(&self.scratch.tokens) };
        self.put_blob(Blob::Payload, 0, tokens)
    }

    /// Returns the delta of the event at `now`.
    #[cold]
    #[inline(never)]
    fn tie_clock(&mut self, now: u64) -> u32 {
        let clock = self.timing.tie(now);
        // SAFETY: only `write` calls this, with room for a clock and an event.
        unsafe { self.stream.put(|out| clock.encode(out)) };
        0
    }

    fn note_thread(&mut self) {
        let (thread, epoch) = (self.thread, self.epoch);
        for note in [thread, epoch, Some(Note::NextRange(self.next_range))].into_iter().flatten() {
            self.note(note);
        }
    }

    fn note_depths(&mut self) {
        for domain in 0..Domain::count() {
            let depth = self.levels[domain].known;
            if depth > 0 {
                self.note(Note::Depth { domain: domain as u32, depth });
            }
        }
    }

    fn note(&mut self, note: Note) {
        if self.make_room(0).is_ok() {
            // SAFETY: room has just been made.
            unsafe { self.stream.put(|out| note.encode(out)) };
        }
    }
}

impl Writer for Lane {
    #[inline(always)]
    fn stream(&mut self) -> &mut Stream {
        &mut self.stream
    }

    fn begin_block(&mut self, sealed: *const [u8]) {
        if self.stream.file().is_some_and(|file| file.keeps_newest()) {
            self.names.forget();
            // SAFETY: nothing has been put since.
            self.open_ranges.find_in(unsafe { &*sealed });
        } else {
            self.names.begin_block();
        }
        self.timing.expire();
        self.note_thread();
        let mut carried = &self.open_ranges.carried[..];
        while let Some((&length, rest)) = carried.split_first_chunk()
            && let Some((range, rest)) = rest.split_at_checked(u16::from_le_bytes(length).into())
        {
            let _ = self.stream.put_blob(Blob::Definition, 0, range);
            carried = rest;
        }
        self.note_depths();
    }
}
