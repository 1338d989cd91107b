//! What becomes of each kind of event: whether it is kept, and what its call returns.
#![forbid(unsafe_code)]

use super::state::ThreadState;
use crate::abi::{NVTX_NO_PUSH_POP_TRACKING, Unhandled, c_int};
use crate::os::clock;
use crate::record::capture::Pushed;
use crate::record::details::Call;
use crate::record::encoder::Encoder;
use crate::record::names::{Domain, InDomain};
use crate::record::process;
use nvtxide_format::record::range_id;

/// NVTX asks for a negative result from a pop with nothing pushed.
const STRAY_POP: c_int = -1;

/// A call has three ways through the recorder. The first two are shortcuts of the third, and give
/// `None` if they have done nothing.
pub trait Event: Copy {
    type Result: Unhandled;

    /// For a thread that is recording, and has nothing else to see to.
    fn record(self, encoder: &mut Encoder) -> Option<Self::Result>;

    /// If it is plain at a glance that the event is not kept.
    fn skip(self, thread: &mut ThreadState) -> Option<Self::Result>;

    fn handle(self, thread: &mut ThreadState) -> Self::Result;
}

#[inline(always)]
fn included(domain: impl InDomain) -> Option<Domain> {
    Some(domain.domain()).filter(|domain| !domain.is_excluded())
}

#[derive(Clone, Copy)]
pub struct Push<D, C>(pub D, pub C);

impl<D: InDomain, C: Call> Event for Push<D, C> {
    type Result = c_int;

    #[inline(always)]
    fn record(self, encoder: &mut Encoder) -> Option<c_int> {
        encoder.quick_push(self.0.handle(), self.1).map(|depth| depth as c_int)
    }

    #[inline(always)]
    fn skip(self, thread: &mut ThreadState) -> Option<c_int> {
        thread.skips(self.0.domain(), self.1).then(|| thread.push_hidden(self.0.domain()))
    }

    #[inline(always)]
    fn handle(self, thread: &mut ThreadState) -> c_int {
        let domain = self.0.domain();
        if thread.occurrence.is_none()
            && let Some(is_kept) = thread.begin_occurrence(domain, self.1)
        {
            let depth = thread.encoder.stacks.of(domain).map_or(0, |stack| stack.depth());
            thread.occurrence = Some(Pushed { domain, depth: depth.wrapping_add(1), is_kept });
            thread.invalidate();
        }
        if !thread.keeps(domain) {
            return thread.push_hidden(domain);
        }
        depth_of_push(thread.encoder.push(domain, &self.1.details(domain, &mut thread.scratch)))
    }
}

#[inline(always)]
fn depth_of_push(depth: Option<u32>) -> c_int {
    depth.map_or(NVTX_NO_PUSH_POP_TRACKING, |depth| depth as c_int)
}

/// The pop of a recorded range is recorded, even during a pause.
#[derive(Clone, Copy)]
pub struct Pop<D, C>(pub D, pub C);

impl<D: InDomain, C: Call> Event for Pop<D, C> {
    type Result = c_int;

    #[inline(always)]
    fn record(self, encoder: &mut Encoder) -> Option<c_int> {
        if C::IS_EMPTY {
            encoder.quick_pop(self.0.handle()).map(|depth| depth as c_int)
        } else {
            None
        }
    }

    #[inline(always)]
    fn skip(self, thread: &mut ThreadState) -> Option<c_int> {
        let stack = thread.encoder.stacks.of(self.0.domain())?;
        if let Some(pushed) = &thread.occurrence
            && pushed.is_innermost(self.0.domain(), stack.depth())
        {
            return None;
        }
        stack.pop_hidden().map(|depth| depth as c_int)
    }

    #[inline(always)]
    fn handle(self, thread: &mut ThreadState) -> c_int {
        let (domain, keeps) = (self.0.domain(), thread.keeps(self.0.domain()));
        let Some(stack) = thread.encoder.stacks.of(domain) else { return STRAY_POP };
        let depth = stack.depth();
        let result = match stack.pop_hidden() {
            Some(depth) => depth as c_int,
            None if depth > 0 || keeps => {
                let now = clock::ticks();
                let details = self.1.details(domain, &mut thread.scratch);
                thread.encoder.pop(domain, &details, now).map_or(STRAY_POP, |depth| depth as c_int)
            }
            None => STRAY_POP,
        };
        if thread.occurrence.is_some_and(|pushed| pushed.is_innermost(domain, depth)) {
            thread.end_pushed_occurrence();
        }
        result
    }
}

#[derive(Clone, Copy)]
pub struct Start<D, C>(pub D, pub C);

impl<D: InDomain, C: Call> Event for Start<D, C> {
    type Result = u64;

    #[inline(always)]
    fn record(self, encoder: &mut Encoder) -> Option<u64> {
        encoder.quick_start(included(self.0)?, self.1)
    }

    #[inline(always)]
    fn skip(self, thread: &mut ThreadState) -> Option<u64> {
        thread.skips(self.0.domain(), self.1).then(|| unrecorded_id(self.0.domain()))
    }

    #[inline(always)]
    fn handle(self, thread: &mut ThreadState) -> u64 {
        let domain = self.0.domain();
        let is_captured = thread.begin_occurrence(domain, self.1) == Some(true);
        let id = if thread.keeps(domain) {
            thread.encoder.start(domain, &self.1.details(domain, &mut thread.scratch))
        } else {
            unrecorded_id(domain)
        };
        if !is_captured {
            return id;
        }
        process::with(|process| process.control.note_started_occurrence(id));
        id | range_id::CAPTURED
    }
}

#[inline(always)]
fn unrecorded_id(domain: Domain) -> u64 {
    if domain.is_excluded() {
        range_id::EXCLUDED
    } else {
        range_id::UNRECORDED | u64::from(domain.0)
    }
}

/// With the id that the start returned.
#[derive(Clone, Copy)]
pub struct End<D, C>(pub D, pub u64, pub C);

impl<D: InDomain, C: Call> End<D, C> {
    #[inline(always)]
    fn is_unkept(self, thread: &ThreadState) -> bool {
        let unrecorded = if thread.is_recording { 0 } else { range_id::UNRECORDED };
        self.1 == 0 || self.1 & (range_id::EXCLUDED | unrecorded) != 0
    }
}

impl<D: InDomain, C: Call> Event for End<D, C> {
    type Result = ();

    #[inline(always)]
    fn record(self, encoder: &mut Encoder) -> Option<()> {
        if C::IS_EMPTY { encoder.quick_end(self.1) } else { None }
    }

    #[inline(always)]
    fn skip(self, thread: &mut ThreadState) -> Option<()> {
        (self.is_unkept(thread) && self.1 & range_id::CAPTURED == 0).then_some(())
    }

    #[inline(always)]
    fn handle(self, thread: &mut ThreadState) {
        let (domain, id) = (self.0.domain(), self.1 & !range_id::CAPTURED);
        if !self.is_unkept(thread) {
            let now = clock::ticks();
            thread.encoder.end(domain, id, &self.2.details(domain, &mut thread.scratch), now);
        }
        if id != self.1 {
            end_started_occurrence(id);
        }
    }
}

#[cold]
#[inline(never)]
fn end_started_occurrence(id: u64) {
    process::with(|process| {
        process.control.end_started_occurrence(id);
        Some(())
    });
}

/// A mark, or if `IS_SAMPLE` the sample of a counter.
#[derive(Clone, Copy)]
pub struct Instant<D, C, const IS_SAMPLE: bool>(pub D, pub C);

impl<D: InDomain, C: Call, const IS_SAMPLE: bool> Event for Instant<D, C, IS_SAMPLE> {
    type Result = ();

    #[inline(always)]
    fn record(self, encoder: &mut Encoder) -> Option<()> {
        encoder.quick_instant(IS_SAMPLE, included(self.0)?, self.1)
    }

    #[inline(always)]
    fn skip(self, thread: &mut ThreadState) -> Option<()> {
        (!thread.keeps(self.0.domain()) && self.0.domain() != Domain::CONTROL).then_some(())
    }

    #[inline(always)]
    fn handle(self, thread: &mut ThreadState) {
        let domain = self.0.domain();
        if thread.keeps(domain) {
            thread.encoder.instant(IS_SAMPLE, domain, &self.1.details(domain, &mut thread.scratch));
        } else if domain == Domain::CONTROL {
            obey(self.1.details(domain, &mut thread.scratch).message.text());
        }
    }
}

#[cold]
fn obey(command: &[u8]) {
    let is_paused = match command {
        b"pause" => true,
        b"resume" => false,
        _ => return,
    };
    process::with(|process| {
        process.control.set_paused(is_paused);
        Some(())
    });
}

impl ThreadState {
    /// Whether a range is plainly neither kept nor the capture range.
    #[inline(always)]
    fn skips(&self, domain: Domain, call: impl Call) -> bool {
        !self.keeps(domain) && !self.may_be_occurrence(call)
    }

    #[inline(always)]
    fn may_be_occurrence(&self, call: impl Call) -> bool {
        self.watched
            .is_some_and(|pattern| call.first_byte().is_none_or(|it| pattern.may_start_with(it)))
    }

    #[inline(always)]
    fn push_hidden(&mut self, domain: Domain) -> c_int {
        depth_of_push(self.encoder.stacks.of(domain).map(|stack| stack.push_hidden()))
    }

    /// If this call begins an occurrence of the capture range: whether it is one to keep, for which
    /// recording has then resumed.
    #[inline(always)]
    fn begin_occurrence(&mut self, domain: Domain, call: impl Call) -> Option<bool> {
        let pattern = self.watched.filter(|_| self.may_be_occurrence(call))?;
        if !pattern.matches(call.details(domain, &mut self.scratch).message.text(), domain.name()) {
            return None;
        }
        self.count_occurrence()
    }

    #[inline(never)]
    fn count_occurrence(&mut self) -> Option<bool> {
        let is_kept = process::with(|process| Some(process.control.begin_occurrence()))?;
        self.catch_up();
        Some(is_kept)
    }
}
