//! Going through a trace's parts, in turn or side by side.

use crate::part::PartReader;
use crate::{Findings, Trace, Unkept, Visitor};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

impl Trace {
    /// Reads everything on this thread, process by process.
    pub fn read<V: Visitor>(&self, visitor: &mut V) -> Result<Findings, V::Error> {
        let mut cursor = self.cursor();
        while cursor.step(visitor)? {}
        Ok(cursor.finish())
    }

    /// Reads on up to one thread per core, each with its own visitor, and returns the visitors.
    /// Work is shared out by recorded thread, so a trace of one thread uses one core.
    pub fn read_parallel<V>(
        &self,
        new_visitor: impl Fn() -> V + Sync,
    ) -> Result<(Vec<V>, Findings), V::Error>
    where
        V: Visitor + Send,
        V::Error: Send,
    {
        let mut parts = Vec::from_iter(self.parts());
        parts.sort_by_cached_key(|part| Reverse(part.size()));
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = || {
            let (mut visitor, mut findings) = (new_visitor(), Findings::default());
            while let Some(part) = parts.get(next.fetch_add(1, Relaxed)) {
                let mut reader = PartReader::new(&self.0, part);
                let fail = |_: &V::Error| has_failed.store(true, Relaxed);
                while reader.step(&self.0, part, &mut visitor, &mut findings).inspect_err(fail)? {
                    if has_failed.load(Relaxed) {
                        break;
                    }
                }
            }
            Ok((visitor, findings))
        };
        let workers = thread::available_parallelism().map_or(1, usize::from).min(parts.len());
        let results = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others = Vec::from_iter((1..workers).filter_map(spawn));
            let own = work();
            let joined = others.into_iter().map(|other| other.join());
            let joined =
                joined.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Vec::from_iter([own].into_iter().chain(joined))
        });
        let (mut visitors, mut all) = (Vec::new(), Findings::default());
        for result in results {
            let (visitor, findings) = result?;
            visitors.push(visitor);
            all.strays.extend(findings.strays);
            all.losses.extend(findings.losses);
        }
        Ok((visitors, self.complete(all)))
    }

    /// Reads as `read` does, at the caller's pace.
    pub fn cursor(&self) -> Cursor {
        Cursor { trace: self.clone(), part: 0, reader: None, findings: Findings::default() }
    }

    /// Adds what was known on opening, and sorts.
    fn complete(&self, mut findings: Findings) -> Findings {
        let files = || self.sources().iter().map(|source| &source.file);
        findings.losses.splice(..0, files().flat_map(|file| file.losses.clone()));
        findings.losses.extend_from_slice(&self.0.empty_files);
        findings.losses.sort_by(|left, right| left.file.cmp(&right.file));
        findings.losses.dedup();
        findings.strays.sort_by_key(|stray| (stray.thread.id, stray.first_ns));
        let mut unkept = BTreeMap::<_, u64>::new();
        for Unkept { what, count } in files().flat_map(|file| file.unkept()) {
            let sum = unkept.entry(what).or_default();
            *sum = sum.saturating_add(count);
        }
        findings.unkept.extend(unkept.into_iter().map(|(what, count)| Unkept { what, count }));
        findings
    }
}

/// A reading in progress. It stays on the thread that made it.
pub struct Cursor {
    trace: Trace,
    part: usize,
    reader: Option<PartReader>,
    findings: Findings,
}

impl Cursor {
    /// Visits the next few thousand events, or perhaps none. Returns false after the last.
    pub fn step<V: Visitor>(&mut self, visitor: &mut V) -> Result<bool, V::Error> {
        let trace = &*self.trace.0;
        let Some(part) = self.trace.parts().get(self.part) else { return Ok(false) };
        let reader = self.reader.get_or_insert_with(|| PartReader::new(trace, part));
        if !reader.step(trace, part, visitor, &mut self.findings)? {
            (self.part, self.reader) = (self.part + 1, None);
        }
        Ok(true)
    }

    pub fn finish(self) -> Findings {
        self.trace.complete(self.findings)
    }
}
