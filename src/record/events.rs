//! What each kind of event does: the hot path.

use super::details::{Call, Details};
use super::domain::Domain;
use super::lane::Lane;
use super::process;
use super::text::Text;
use super::threads::with_lane;
use crate::abi::{NVTX_NO_PUSH_POP_TRACKING, c_int};
use crate::os::clock;
use nvtxide_format::file::BlockHeader;
use nvtxide_format::record::{Action, Event, RangeRef, range_id};

/// NVTX asks for a negative result from a pop with nothing pushed.
const STRAY_POP: c_int = -1;

#[inline(always)]
pub fn push(domain: Domain, call: impl Call) -> c_int {
    with_lane(|lane| {
        if lane.watch.is_some() && lane.capture == 0 && lane.begins_capture(domain, call) {
            lane.capture = position(domain, lane.levels[domain.index()].depth.wrapping_add(1));
        }
        if lane.keeps(domain) {
            let details = call.details(domain, &mut lane.scratch);
            let _ = lane.write(Event::new(Action::Push, domain.0), details, None);
        } else {
            lane.levels[domain.index()].hidden += 1;
        }
        let level = &mut lane.levels[domain.index()];
        level.depth += 1;
        level.depth as c_int - 1
    })
    .unwrap_or(NVTX_NO_PUSH_POP_TRACKING)
}

/// The pop of a recorded range is recorded, even during a pause.
#[inline(always)]
pub fn pop(domain: Domain, call: impl Call) -> c_int {
    with_lane(|lane| {
        let level = &mut lane.levels[domain.index()];
        let depth = level.depth;
        if level.hidden > 0 {
            level.hidden -= 1;
        } else if depth > 0 || lane.keeps(domain) {
            let now = clock::ticks();
            let details = call.details(domain, &mut lane.scratch);
            let _ = lane.write(Event::new(Action::Pop, domain.0), details, Some(now));
        }
        if depth == 0 {
            return STRAY_POP;
        }
        lane.levels[domain.index()].depth = depth - 1;
        if lane.capture == position(domain, depth) {
            lane.capture = 0;
            end_capture();
        }
        depth as c_int - 1
    })
    .unwrap_or(NVTX_NO_PUSH_POP_TRACKING)
}

#[inline(always)]
pub fn start(domain: Domain, call: impl Call) -> u64 {
    with_lane(|lane| {
        let is_captured = lane.watch.is_some() && lane.begins_capture(domain, call);
        let flag = if is_captured { range_id::CAPTURED } else { 0 };
        if domain.is_excluded() {
            return flag | range_id::EXCLUDED;
        } else if lane.is_idle {
            return flag | range_id::UNRECORDED | u64::from(domain.0);
        }
        let details = call.details(domain, &mut lane.scratch);
        lane.stream.flag(BlockHeader::STARTS);
        let _ = lane.write(Event::new(Action::Start, domain.0), details, None);
        lane.next_range += 1;
        flag | (lane.next_range - 1)
    })
    .unwrap_or(0)
}

/// The id alone says which range ends, whichever function began it.
#[inline(always)]
pub fn end(domain: Domain, flagged_id: u64, call: impl Call) {
    with_lane(|lane| {
        let id = flagged_id & !range_id::CAPTURED;
        let is_unrecorded = id & range_id::UNRECORDED != 0 && lane.is_idle;
        if id != 0 && id & range_id::EXCLUDED == 0 && !is_unrecorded {
            let now = clock::ticks();
            let range = match u16::try_from(lane.next_range.wrapping_sub(id)) {
                Ok(back @ 1..) => RangeRef::Recent(back),
                _ => RangeRef::Id(id),
            };
            if range_id::stream(id) != range_id::stream(lane.next_range) {
                lane.stream.flag(BlockHeader::FOREIGN_ENDS);
            }
            let details = call.details(domain, &mut lane.scratch);
            let _ = lane.write(
                Event { range, ..Event::new(Action::End, domain.0) },
                details,
                Some(now),
            );
        }
        if id != flagged_id {
            end_capture();
        }
    });
}

/// A mark, or a counter's sample.
#[inline(always)]
pub fn instant(action: Action, domain: Domain, call: impl Call) {
    with_lane(|lane| {
        if lane.keeps(domain) {
            let details = call.details(domain, &mut lane.scratch);
            let _ = lane.write(Event::new(action, domain.0), details, None);
        } else if domain == Domain::CONTROL {
            lane.obey_mark(call);
        }
    });
}

#[inline(always)]
fn position(domain: Domain, depth: u32) -> u64 {
    u64::from(domain.0) << 32 | u64::from(depth)
}

#[cold]
#[inline(never)]
fn end_capture() {
    process::with(|process| Some(process.control.end_capture()));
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

    /// Resumes recording if this call begins an occurrence of the capture range to keep.
    #[inline(always)]
    fn begins_capture(&mut self, domain: Domain, call: impl Call) -> bool {
        let Some(watch) = self.watch else { return false };
        let message = call.details(domain, &mut self.scratch).message;
        let may_match = match message {
            Text::None => false,
            Text::Registered(string) => string == watch.string,
            // SAFETY: a C string has at least one byte.
            Text::Narrow(text) => watch.name.first() == Some(unsafe { &*text.cast() }),
            Text::Wide(_) | Text::Buffered => true,
        };
        may_match && self.confirm_capture(message, watch.name)
    }

    #[inline(never)]
    fn confirm_capture(&mut self, message: Text, wanted: &[u8]) -> bool {
        // SAFETY: the text is the current call's.
        let name = unsafe { message.bytes(&mut self.scratch.text) };
        (matches!(message, Text::Registered(_)) || name == wanted)
            && process::with(|process| Some(process.control.begin_capture())) == Some(true)
            && self.catch_up()
    }

    #[cold]
    fn obey_mark(&mut self, call: impl Call) {
        let message = call.details(Domain::CONTROL, &mut self.scratch).message;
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
