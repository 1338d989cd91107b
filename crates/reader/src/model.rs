//! The event model that every output shares.

use crate::emitter::Label;
use crate::{Counter, DomainId, Name, PathId, Sample, Value};
use std::path::PathBuf;
use std::sync::Arc;

/// One program image: a forked child, or the same pid after `exec`, is another `Process`.
#[derive(Clone, Debug)]
pub struct Process {
    /// The position in [`Trace::processes`](crate::Trace::processes). Unlike `pid`, it is unique.
    pub index: usize,
    pub pid: u32,
    /// `None` in format 1.
    pub parent_pid: Option<u32>,
    pub host: String,
    /// The latest name that it was seen to have.
    pub command: String,
    /// Such as `fork of 812`, for a helper that has its parent's rank, as a data loader does.
    pub role: Option<String>,
    /// From MPI, Slurm or torchrun.
    pub rank: Option<u32>,
    /// When it began to record.
    pub start_ns: u64,
    pub file: PathBuf,
    pub resources: Vec<Resource>,
    pub counters: Vec<Counter>,
    /// The program's own first, and then those of each NVTXW session.
    pub categories: Vec<Category>,
}

/// A name for a category. NVTXW sessions may each have another for the same number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Category {
    pub domain: DomainId,
    pub number: u32,
    pub name: Arc<str>,
}

/// A name that the program gave to one of its objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub domain: DomainId,
    /// Such as `CUDA stream` or `pthread mutex`.
    pub kind: String,
    /// The object's address, handle or number.
    pub identifier: u64,
    pub name: Arc<str>,
}

/// Unique in a trace, also where the kernel reused a `tid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ThreadId(pub u64);

impl ThreadId {
    pub(crate) fn new(process: usize, serial: u32) -> Self {
        Self((process as u64) << 32 | u64::from(serial))
    }

    const TRACK: u32 = 1 << 31;

    pub(crate) fn of_track(process: usize, number: u32) -> Self {
        Self::new(process, Self::TRACK | number)
    }

    /// Whether it is no thread of the program, but a row of deferred events: those of one scope or
    /// stream, or the nested ones that one thread submitted.
    pub fn is_track(self) -> bool {
        self.0 as u32 & Self::TRACK != 0
    }

    pub(crate) fn process(self) -> usize {
        (self.0 >> 32) as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thread {
    pub id: ThreadId,
    /// [`Process::index`].
    pub process: usize,
    /// 0 for a [track](ThreadId::is_track) whose events are no thread's.
    pub tid: u32,
    /// The last name given through NVTX, whenever that was, or else the operating system's.
    pub name: Option<Arc<str>>,
    /// Of a track.
    pub scope: Option<Arc<str>>,
}

impl Thread {
    /// What a timeline calls a track.
    pub fn title(&self) -> String {
        let own = self.name.as_deref().map_or_else(|| format!("thread {}", self.tid), String::from);
        match (&self.scope, self.tid) {
            (Some(scope), 0) => scope.to_string(),
            (Some(scope), _) => format!("{scope}, {own}"),
            (None, 0) => "deferred".into(),
            (None, _) => format!("{own}, deferred"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// A range that nests within its thread and domain.
    PushPop,
    /// A range that may overlap any other.
    StartEnd,
    /// An instant. A sync event is a mark named after its object, with the payload field `sync`.
    Mark,
    /// A sample. The payload is a number, the fields of a group, or none.
    Counter,
}

impl Kind {
    #[inline]
    pub fn is_range(self) -> bool {
        matches!(self, Self::PushPop | Self::StartEnd)
    }

    /// The `kind` column of exported rows.
    #[inline]
    pub fn column(self) -> &'static str {
        match self {
            Self::PushPop | Self::StartEnd => "range",
            Self::Mark => "mark",
            Self::Counter => "counter",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untimed {
    UnknownClock,
    /// It ends before it starts.
    Backwards,
}

/// Times are nanoseconds since [`Trace::start_unix_ns`](crate::Trace::start_unix_ns), on one axis
/// for all processes and hosts.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    pub kind: Kind,
    /// Unique among the events of one opened trace.
    pub id: u64,
    /// For a push/pop range or a mark, the range that it is directly in, if its push was recorded.
    pub parent_id: Option<u64>,
    /// Empty if the program gave none.
    pub name: &'a Name,
    pub domain: DomainId,
    /// `None` for the default domain.
    pub domain_name: Option<&'a str>,
    /// 0 is no category.
    pub category: u32,
    pub category_name: Option<&'a str>,
    /// ARGB.
    pub color: Option<u32>,
    pub payload: Option<&'a Value>,
    pub start_ns: u64,
    /// `None` for a range never closed. For a mark or a counter it equals `start_ns`.
    pub end_ns: Option<u64>,
    /// The duration less that of the ranges pushed directly inside it; 0 if never closed.
    pub self_ns: u64,
    /// How many ranges were pushed in this thread and domain when a push or a mark happened.
    /// 0 for the other kinds.
    pub depth: u32,
    /// The range straddles a pause, a fork, or a part of the trace that is gone. If its beginning
    /// was not recorded, it is named [`Name::UNKNOWN`] and starts where the recording does.
    pub cut: bool,
    /// Why a deferred range has no true duration. It then is cut, and has no end.
    pub untimed: Option<Untimed>,
    /// For a range, when [`Visitor::PATHS`] is set: its node in the call tree.
    pub path: Option<PathId>,
    /// What the start call returned, or the id that the halves of a deferred range have.
    pub range_id: Option<u64>,
    /// For the sample of a registered counter.
    pub sample: Option<Sample<'a>>,
    pub process: &'a Process,
    pub thread: &'a Thread,
    /// The thread that ended a start/end range.
    pub end_thread: Option<&'a Thread>,
}

impl<'a> Event<'a> {
    /// The path of the scope that a sample or a deferred event comes from.
    #[inline]
    pub fn scope(&self) -> Option<&'a str> {
        self.sample.map_or(self.thread.scope.as_deref(), |sample| sample.scope)
    }

    #[inline]
    pub fn duration_ns(&self) -> Option<u64> {
        self.end_ns.map(|end| end - self.start_ns)
    }
}

/// Push/pop ranges of one thread and domain, in the order in which they closed. None is cut, and
/// each comes with all the ranges inside it.
pub struct Batch<'a> {
    pub ranges: &'a [Closed],
    pub domain: DomainId,
    pub thread: &'a Thread,
    pub process: &'a Process,
    pub(crate) labels: &'a [Label],
}

#[derive(Clone, Copy, Debug)]
pub struct Closed {
    pub start_ns: u64,
    pub duration_ns: u64,
    pub self_ns: u64,
    /// For [`Batch::name`].
    pub name: u16,
}

impl Batch<'_> {
    #[inline]
    pub fn name(&self, number: u16) -> &Name {
        &self.labels[usize::from(number)].name
    }

    /// Every name's number is below this.
    #[inline]
    pub fn name_count(&self) -> usize {
        self.labels.len()
    }
}

/// What one visitor reads in one go: a thread's events or a stretch of them, or several threads'.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Segments are begun in this order, from 0.
    pub index: usize,
    /// Whether it goes on where the segment with the index before it ends.
    pub continues: bool,
}

/// Receives events, segment by segment. Start/end ranges and deferred events may come in other
/// segments than the rest of their thread's.
pub trait Visitor {
    type Error;

    /// Whether to fill in [`Event::path`].
    const PATHS: bool = false;
    /// Whether to fill in [`Event::payload`].
    const PAYLOADS: bool = true;
    /// Whether a thread may be cut into several segments, which several cores then read. A range
    /// may then get its `begin` in one, a `resume` in each later one, and its `event` in the last.
    const SPLITS: bool = false;
    /// A segment then ends at the first block after so many bytes of records, or sooner.
    const SEGMENT_BYTES: u64 = 2 << 20;

    /// Whether most push/pop ranges may come through `batch`, which is several times as fast. The
    /// others may then lack their payloads.
    const BATCHES: bool = false;

    /// In place of `begin` and `event`, for ranges inside those that have begun and are still open.
    fn batch(&mut self, _batch: &Batch<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    fn begin_segment(&mut self, _segment: Segment) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The ranges that are still open belong to the next segment.
    fn end_segment(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A push/pop range opens; `end_ns` is `None`. Exactly one `event` follows for it, and the two
    /// calls nest like brackets within a thread and domain. They come in the order of time, but
    /// for a range whose beginning was not recorded: its `begin` comes just before its `event`.
    fn begin(&mut self, _range: &Event<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A push/pop range is open from the segment before. They come first, outermost first.
    fn resume(&mut self, range: &Event<'_>) -> Result<(), Self::Error> {
        self.begin(range)
    }

    /// A whole event. A range comes when it closes, so after its children, or else when its
    /// thread's events end. Start/end ranges and deferred events come in no order of time.
    fn event(&mut self, event: &Event<'_>) -> Result<(), Self::Error>;

    /// An event also takes something from the record with this id: a name or a payload.
    fn draws_on(&mut self, _id: u64) {}

    /// Whether [`Cursor::step`](crate::Cursor::step) should return as soon as it can.
    fn is_full(&self) -> bool {
        false
    }

    /// A further `bytes` of [`Trace::size`](crate::Trace::size) have been read.
    fn progress(&mut self, _bytes: u64) {}
}
