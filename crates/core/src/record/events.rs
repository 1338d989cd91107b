//! What each kind of event does: the hot path.

use super::details::{Call, Details};
use super::domain::Domain;
use super::lane::{Lane, Watch};
use super::process;
use super::text::Text;
use super::threads::with_lane;
use crate::abi::{NVTX_NO_PUSH_POP_TRACKING, c_int};
use crate::os::clock;
use nvtxide_format::v1::file::BlockHeader;
use nvtxide_format::v1::record::{Action, Event, RangeRef, range_id};

/// NVTX asks for a negative result from a pop with nothing pushed.
const STRAY_POP: c_int = -1;

#[inline(always)]
pub fn push(domain: Domain, call: impl Call) -> c_int {
    let shortcut = |lane: &mut Lane| lane.skips(domain, call).then(|| lane.deepen(domain, true));
    let work = move |lane: &mut Lane| {
        if lane.watch.is_some()
            && lane.capture == 0
            && let Some(is_kept) = lane.begins_occurrence(domain, call)
        {
            lane.capture = position(domain, lane.levels[domain.index()].depth().wrapping_add(1));
            lane.is_capture_kept = is_kept;
        }
        if !lane.keeps(domain) {
            return lane.deepen(domain, true);
        }
        let details = call.details(domain, &mut lane.scratch);
        let _ = lane.write(Event::new(Action::Push, domain.0), details, None);
        lane.deepen(domain, false)
    };
    with_lane(shortcut, work, NVTX_NO_PUSH_POP_TRACKING)
}

/// The pop of a recorded range is recorded, even during a pause.
#[inline(always)]
pub fn pop(domain: Domain, call: impl Call) -> c_int {
    let shortcut = |lane: &mut Lane| {
        let level = &mut lane.levels[domain.index()];
        (level.hidden > 0 && lane.capture != position(domain, level.depth())).then(|| {
            level.hidden -= 1;
            level.depth() as c_int
        })
    };
    let work = move |lane: &mut Lane| {
        let level = &mut lane.levels[domain.index()];
        let depth = level.depth();
        if level.hidden > 0 {
            level.hidden -= 1;
        } else if depth > 0 || lane.keeps(domain) {
            let now = clock::ticks();
            let details = call.details(domain, &mut lane.scratch);
            let _ = lane.write(Event::new(Action::Pop, domain.0), details, Some(now));
            lane.levels[domain.index()].known = depth.saturating_sub(1);
        }
        if depth == 0 {
            return STRAY_POP;
        }
        if lane.capture == position(domain, depth) {
            lane.end_occurrence();
        }
        depth as c_int - 1
    };
    with_lane(shortcut, work, NVTX_NO_PUSH_POP_TRACKING)
}

#[inline(always)]
pub fn start(domain: Domain, call: impl Call) -> u64 {
    let unrecorded = move || match domain.is_excluded() {
        true => range_id::EXCLUDED,
        false => range_id::UNRECORDED | u64::from(domain.0),
    };
    let work = move |lane: &mut Lane| {
        let is_captured =
            lane.watch.is_some() && lane.begins_occurrence(domain, call) == Some(true);
        let id = if lane.keeps(domain) {
            let details = call.details(domain, &mut lane.scratch);
            lane.stream.flag(BlockHeader::STARTS);
            let _ = lane.write(Event::new(Action::Start, domain.0), details, None);
            lane.next_range += 1;
            lane.next_range - 1
        } else {
            unrecorded()
        };
        if is_captured { flag_as_captured(id) } else { id }
    };
    with_lane(|lane| lane.skips(domain, call).then(unrecorded), work, 0)
}

/// The id alone says which range ends, whichever function began it.
#[inline(always)]
pub fn end(domain: Domain, flagged_id: u64, call: impl Call) {
    let is_skipped = move |lane: &Lane| {
        let skipped = range_id::EXCLUDED | if lane.is_idle { range_id::UNRECORDED } else { 0 };
        flagged_id == 0 || flagged_id & skipped != 0
    };
    let work = move |lane: &mut Lane| {
        let id = flagged_id & !range_id::CAPTURED;
        if !is_skipped(lane) {
            let now = clock::ticks();
            let range = match u16::try_from(lane.next_range.wrapping_sub(id)) {
                Ok(back @ 1..) => RangeRef::Recent(back),
                _ => RangeRef::Id(id),
            };
            if range_id::stream(id) != range_id::stream(lane.next_range) {
                lane.stream.flag(BlockHeader::FOREIGN_ENDS);
            }
            let details = call.details(domain, &mut lane.scratch);
            let event = Event { range, ..Event::new(Action::End, domain.0) };
            let _ = lane.write(event, details, Some(now));
        }
        if id != flagged_id {
            end_started_capture(id);
        }
    };
    with_lane(
        |lane| (is_skipped(lane) && flagged_id & range_id::CAPTURED == 0).then_some(()),
        work,
        (),
    );
}

/// A mark, or a counter's sample.
#[inline(always)]
pub fn instant(action: Action, domain: Domain, call: impl Call) {
    let work = move |lane: &mut Lane| {
        if lane.keeps(domain) {
            let details = call.details(domain, &mut lane.scratch);
            let _ = lane.write(Event::new(action, domain.0), details, None);
        } else if domain == Domain::CONTROL {
            let message = call.details(domain, &mut lane.scratch).message;
            lane.obey_mark(message);
        }
    };
    with_lane(|lane| (!lane.keeps(domain) && domain != Domain::CONTROL).then_some(()), work, ());
}

#[inline(always)]
fn position(domain: Domain, depth: u32) -> u64 {
    u64::from(domain.0) << 32 | u64::from(depth)
}

#[cold]
#[inline(never)]
fn flag_as_captured(id: u64) -> u64 {
    process::with(|process| process.control.note_started_capture(id));
    id | range_id::CAPTURED
}

#[cold]
#[inline(never)]
fn end_started_capture(id: u64) {
    process::with(|process| {
        process.control.end_started_capture(id);
        Some(())
    });
}

#[cold]
#[inline(never)]
fn end_capture() {
    process::with(|process| {
        process.control.end_capture();
        Some(())
    });
}

impl Watch {
    #[inline(always)]
    fn may_match(self, message: Text) -> bool {
        match message {
            Text::None => false,
            Text::Registered(string) => string == self.string,
            // SAFETY: a C string has at least one byte.
            Text::Narrow(text) => self.name.first() == Some(unsafe { &*text.cast() }),
            Text::Wide(_) | Text::Buffered => true,
        }
    }
}

impl Lane {
    #[inline(always)]
    pub fn keeps(&self, domain: Domain) -> bool {
        !(self.is_idle | domain.is_excluded())
    }

    /// Writes an event that brings its own times.
    pub fn write_deferred(
        &mut self,
        action: Action,
        domain: Domain,
        details: Details,
        times_ns: [i64; 2],
    ) {
        if let Some(file) = self.stream.file() {
            file.note_time(times_ns[0]);
            let _ = self.write(Event { times_ns, ..Event::new(action, domain.0) }, details, None);
        }
    }

    /// Whether a range is plainly neither kept nor the capture range.
    #[inline(always)]
    fn skips(&self, domain: Domain, call: impl Call) -> bool {
        let rules_out = |watch: Watch| call.plain_message().is_some_and(|it| !watch.may_match(it));
        !self.keeps(domain) && self.watch.is_none_or(rules_out)
    }

    /// Counts a push, and returns its depth.
    #[inline(always)]
    fn deepen(&mut self, domain: Domain, is_hidden: bool) -> c_int {
        let level = &mut self.levels[domain.index()];
        let depth = level.depth();
        *(if is_hidden { &mut level.hidden } else { &mut level.known }) += 1;
        depth as c_int
    }

    /// If this call begins an occurrence of the capture range: whether it is one to keep, for which
    /// recording has then resumed.
    #[inline(never)]
    fn begins_occurrence(&mut self, domain: Domain, call: impl Call) -> Option<bool> {
        let message =
            call.plain_message().unwrap_or_else(|| call.details(domain, &mut self.scratch).message);
        let watch = self.watch.filter(|watch| watch.may_match(message))?;
        self.confirm_occurrence(message, watch.name)
    }

    #[inline(never)]
    fn confirm_occurrence(&mut self, message: Text, wanted: &[u8]) -> Option<bool> {
        // SAFETY: the text is the current call's.
        let name = unsafe { message.bytes(&mut self.scratch.text) };
        (matches!(message, Text::Registered(_)) || name == wanted).then_some(())?;
        Some(process::with(|process| Some(process.control.begin_capture()))? && self.catch_up())
    }

    /// Ends the occurrence of the capture range that this thread has pushed, if there is one.
    #[cold]
    pub fn end_occurrence(&mut self) {
        if std::mem::take(&mut self.capture) != 0 && self.is_capture_kept {
            end_capture();
        }
    }

    #[cold]
    #[inline(never)]
    fn obey_mark(&mut self, message: Text) {
        // SAFETY: the text is the current call's.
        let text = unsafe { message.bytes(&mut self.scratch.text) };
        process::with(|process| {
            for (command, paused) in [(&b"pause"[..], true), (b"resume", false)] {
                let is_given = match message {
                    Text::Registered(string) => process.registry.string(command)? == string,
                    _ => text == command,
                };
                if is_given {
                    process.control.set_paused(paused);
                }
            }
            Some(())
        });
    }
}
