//! Threads that read turn events into batches of rows, and one more thread inserts them.

use super::categories::Categories;
use super::rows::{Batch, RowMaker};
use crate::Progress;
use anyhow::{Result, anyhow};
use nvtxide_reader::{Event, Findings, Trace, Visitor};
use std::sync::mpsc::{Receiver, SendError, SyncSender, sync_channel};
use std::thread;

/// Enough to keep the writer busy while a reader is briefly slow.
const WAITING_BATCHES: usize = 4;

struct Feeder<'a> {
    rows: RowMaker<'a>,
    sender: SyncSender<Batch>,
    progress: Progress<'a>,
}

/// The writer has failed.
struct Abandoned;

impl Feeder<'_> {
    #[inline(never)]
    fn send(&mut self) -> Result<(), Abandoned> {
        self.sender.send(self.rows.take()).map_err(|SendError(_)| Abandoned)
    }
}

impl Visitor for Feeder<'_> {
    type Error = Abandoned;

    #[inline]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Abandoned> {
        self.rows.add(event);
        if self.rows.is_full() { self.send() } else { Ok(()) }
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

pub fn run(
    trace: &Trace,
    pids: &[u32],
    progress: Progress<'_>,
    write: impl FnOnce(Receiver<Batch>) -> Result<()> + Send,
) -> Result<Findings> {
    let categories = Categories::of(trace);
    let (sender, receiver) = sync_channel(WAITING_BATCHES);
    thread::scope(|scope| {
        let writer = scope.spawn(|| write(receiver));
        let findings = trace
            .read_parallel(|| Feeder {
                rows: RowMaker::new(pids, &categories),
                sender: sender.clone(),
                progress,
            })
            .and_then(|(feeders, findings)| {
                feeders.into_iter().try_for_each(|mut feeder| feeder.send())?;
                Ok(findings)
            });
        drop(sender);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        findings.map_err(|Abandoned| anyhow!("the writer ended early"))
    })
}
