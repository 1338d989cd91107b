//! Threads that read turn events into batches, and other threads write the batches out.

use crate::Progress;
use anyhow::Result;
use nvtxide_reader::{Event, Findings, Trace, Visitor};
use std::sync::mpsc::{SendError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// Enough to keep the writers busy while a reader is briefly slow.
const WAITING_BATCHES: usize = 4;

/// Each reading thread has one.
pub trait Batcher: Send {
    type Batch: Send;

    /// As [`Visitor::begin`].
    fn begin(&mut self, _range: &Event<'_>) {}
    fn add(&mut self, event: &Event<'_>);
    fn is_full(&self) -> bool;
    fn take(&mut self) -> Self::Batch;
}

pub type Batches<'a, B> = &'a mut dyn Iterator<Item = <B as Batcher>::Batch>;

struct Feeder<'a, B: Batcher> {
    batcher: B,
    sender: SyncSender<B::Batch>,
    progress: Progress<'a>,
}

/// Every writer has failed.
struct Abandoned;

impl<B: Batcher> Feeder<'_, B> {
    #[inline(never)]
    fn send(&mut self) -> Result<(), Abandoned> {
        self.sender.send(self.batcher.take()).map_err(|SendError(_)| Abandoned)
    }
}

impl<B: Batcher> Visitor for Feeder<'_, B> {
    type Error = Abandoned;

    #[inline]
    fn begin(&mut self, range: &Event<'_>) -> Result<(), Abandoned> {
        self.batcher.begin(range);
        if self.batcher.is_full() { self.send() } else { Ok(()) }
    }

    #[inline]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Abandoned> {
        self.batcher.add(event);
        if self.batcher.is_full() { self.send() } else { Ok(()) }
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

/// Runs `write` on `writers` threads, which share out the batches. A single writer gets each
/// batcher's batches in their order.
pub fn run<B: Batcher>(
    trace: &Trace,
    progress: Progress<'_>,
    new_batcher: impl Fn() -> B + Sync,
    writers: usize,
    write: impl Fn(Batches<'_, B>) -> Result<()> + Sync,
) -> Result<Findings> {
    let (sender, receiver) = sync_channel(WAITING_BATCHES);
    thread::scope(|scope| {
        // The receiver goes with the last writer, which stops the readers.
        let receivers = std::iter::repeat_n(Arc::new(Mutex::new(receiver)), writers);
        let writers = Vec::from_iter(receivers.map(|receiver| {
            let write = &write;
            scope
                .spawn(move || write(&mut std::iter::from_fn(|| receiver.lock().ok()?.recv().ok())))
        }));
        let findings = trace
            .read_parallel(|| Feeder { batcher: new_batcher(), sender: sender.clone(), progress })
            .and_then(|(feeders, findings)| {
                feeders.into_iter().try_for_each(|mut feeder| feeder.send())?;
                Ok(findings)
            });
        drop(sender);
        for writer in writers {
            writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        findings.map_err(|Abandoned| anyhow::anyhow!("the writer ended early"))
    })
}

/// For formats whose batches are the bytes of the file.
pub fn write_bytes<B: Batcher<Batch = Vec<u8>>>(
    trace: &Trace,
    progress: Progress<'_>,
    new_batcher: impl Fn() -> B + Sync,
    out: &std::fs::File,
) -> Result<Findings> {
    run(trace, progress, new_batcher, 1, |batches| {
        for bytes in batches {
            std::io::Write::write_all(&mut &*out, &bytes)?;
        }
        Ok(())
    })
}

/// A batch of bytes that is small enough to stay in the cache until it is written.
pub const FULL_BYTES: usize = 120 << 10;

/// Leaves room for the event that fills it.
pub fn byte_buffer() -> Vec<u8> {
    Vec::with_capacity(FULL_BYTES + (4 << 10))
}
