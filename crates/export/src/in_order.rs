//! For formats that are a run of bytes: each core encodes segments and writes them itself, and a
//! thread's segments reach the file in their order.

use crate::Progress;
use foldhash::HashSet;
use nvtxide_reader::{Event, Findings, Segment, Trace, Visitor};
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Few enough to stay in the cache until they are written.
const FULL_BYTES: usize = 120 << 10;
/// What a core may hold while the segment before its own is unfinished.
const MOST_WAITING_BYTES: usize = 16 << 20;
/// The disk starts on so many bytes at a time, and so works while the cores do.
const WRITEBACK_BYTES: u64 = 8 << 20;

/// Each core has one. The methods are those of [`Visitor`].
pub trait Encoder: Send {
    /// About the bytes of records whose output is a few megabytes.
    const SEGMENT_BYTES: u64;

    fn begin(&mut self, _range: &Event<'_>) {}
    fn resume(&mut self, _range: &Event<'_>) {}
    fn event(&mut self, event: &Event<'_>);
    fn end_segment(&mut self) {}
    fn bytes(&mut self) -> &mut Vec<u8>;
}

pub fn write<E: Encoder>(
    trace: &Trace,
    progress: Progress<'_>,
    new_encoder: impl Fn() -> E + Sync,
    file: &File,
) -> io::Result<Findings> {
    let output = Output { file, state: Mutex::default(), changed: Condvar::new() };
    let new_worker = || Worker {
        encoder: new_encoder(),
        output: &output,
        progress,
        segment: 0,
        waits_for: None,
        next_look: FULL_BYTES,
    };
    match trace.read_parallel(new_worker) {
        Ok((_, findings)) => Ok(findings),
        Err(Failed) => Err(output.lock().error.take().unwrap_or(io::ErrorKind::Other.into())),
    }
}

struct Output<'a> {
    file: &'a File,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    finished_segments: HashSet<usize>,
    written: u64,
    error: Option<io::Error>,
}

/// The cause is in [`State::error`].
struct Failed;

impl Output<'_> {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Worker<'a, E> {
    encoder: E,
    output: &'a Output<'a>,
    progress: Progress<'a>,
    segment: usize,
    /// The segment that must be written before this one.
    waits_for: Option<usize>,
    /// The bytes at which to try writing.
    next_look: usize,
}

impl<E: Encoder> Worker<'_, E> {
    #[inline(always)]
    fn write_if_full(&mut self) -> Result<(), Failed> {
        if self.encoder.bytes().len() < self.next_look { Ok(()) } else { self.write(false) }
    }

    #[inline(never)]
    fn write(&mut self, is_last: bool) -> Result<(), Failed> {
        let (output, bytes) = (self.output, self.encoder.bytes());
        let must_wait = |state: &mut State| {
            state.error.is_none()
                && self.waits_for.is_some_and(|other| !state.finished_segments.contains(&other))
        };
        if !is_last && bytes.len() < MOST_WAITING_BYTES {
            // Encoding on is better than waiting for another core's write.
            if output.state.try_lock().map_or(true, |mut state| must_wait(&mut state)) {
                self.next_look = bytes.len() + FULL_BYTES;
                return Ok(());
            }
        }
        let waited = output.changed.wait_while(output.lock(), must_wait);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.error.is_none() {
            state.error = { output.file }.write_all(bytes).err();
        }
        let (before, has_failed) = (state.written, state.error.is_some());
        let after = before + bytes.len() as u64;
        state.written = after;
        if is_last || has_failed {
            state.finished_segments.insert(self.segment);
            output.changed.notify_all();
        }
        drop(state);
        bytes.clear();
        self.next_look = FULL_BYTES;
        let [start, end] = [before, after].map(|offset| offset - offset % WRITEBACK_BYTES);
        if start < end {
            nvtxide_os::reading::start_writeback(output.file, start..end);
        }
        if has_failed { Err(Failed) } else { Ok(()) }
    }
}

impl<E> Drop for Worker<'_, E> {
    /// No other core may wait for good.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.output.lock().error.get_or_insert(io::ErrorKind::Other.into());
            self.output.changed.notify_all();
        }
    }
}

impl<E: Encoder> Visitor for Worker<'_, E> {
    type Error = Failed;
    const SPLITS: bool = true;
    const SEGMENT_BYTES: u64 = E::SEGMENT_BYTES;

    fn begin_segment(&mut self, Segment { index, continues }: Segment) -> Result<(), Failed> {
        (self.segment, self.waits_for) = (index, continues.then(|| index - 1));
        Ok(())
    }

    fn end_segment(&mut self) -> Result<(), Failed> {
        self.encoder.end_segment();
        self.write(true)
    }

    #[inline(always)]
    fn begin(&mut self, range: &Event<'_>) -> Result<(), Failed> {
        self.encoder.begin(range);
        self.write_if_full()
    }

    fn resume(&mut self, range: &Event<'_>) -> Result<(), Failed> {
        self.encoder.resume(range);
        Ok(())
    }

    #[inline(always)]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Failed> {
        self.encoder.event(event);
        self.write_if_full()
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}
