//! Going through a trace's segments, in turn or side by side.

use crate::plan::{Stretch, size_of};
use crate::segment::{Outcome, SegmentReader};
use crate::{Findings, Segment, Stray, Trace, Unkept, Unsynced, Visitor};
use foldhash::{HashMap, HashSet};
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
    /// Unless [`Visitor::SPLITS`] is set, a recorded thread is read by one core.
    pub fn read_parallel<V>(
        &self,
        new_visitor: impl Fn() -> V + Sync,
    ) -> Result<(Vec<V>, Findings), V::Error>
    where
        V: Visitor + Send,
        V::Error: Send,
    {
        let (visitors, outcomes) = self.read_segments(new_visitor)?;
        Ok((visitors, self.findings(outcomes)))
    }

    /// Reads as `read` does, at the caller's pace.
    pub fn cursor(&self) -> Cursor {
        let stretches = self.plan().whole_parts().into_iter();
        Cursor { trace: self.clone(), stretches, reader: None, outcomes: Vec::new() }
    }

    /// The outcomes come in the order of the plan.
    pub(crate) fn read_segments<V>(
        &self,
        new_visitor: impl Fn() -> V + Sync,
    ) -> Result<(Vec<V>, Vec<Outcome>), V::Error>
    where
        V: Visitor + Send,
        V::Error: Send,
    {
        let cores = cores();
        let stretches = self.share_out::<V>(cores);
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = || {
            let (mut visitor, mut outcomes) = (new_visitor(), Vec::new());
            while let index = next.fetch_add(1, Relaxed)
                && let Some(stretch) = stretches.get(index)
            {
                let mut reader = SegmentReader::new(self, stretch.clone());
                let mut read = || {
                    visitor
                        .begin_segment(Segment { index, continues: stretch.blocks.start > 0 })?;
                    while reader.step(self, &mut visitor)? {
                        if has_failed.load(Relaxed) {
                            break;
                        }
                    }
                    visitor.end_segment()
                };
                read().inspect_err(|_| has_failed.store(true, Relaxed))?;
                outcomes.push(((stretch.part, stretch.blocks.start), reader.into_outcome()));
            }
            Ok((visitor, outcomes))
        };
        let (mut visitors, mut outcomes) = (Vec::new(), Vec::new());
        for result in on_threads(cores.min(stretches.len()), work) {
            let (visitor, own) = result?;
            visitors.push(visitor);
            outcomes.extend(own);
        }
        outcomes.sort_by_key(|(position, _)| *position);
        Ok((visitors, outcomes.into_iter().map(|(_, outcome)| outcome).collect()))
    }

    /// Those that take longest come first, and a part's segments stay together and in order.
    fn share_out<V: Visitor>(&self, cores: usize) -> Vec<Stretch> {
        let plan = self.plan();
        let mut stretches = if V::SPLITS {
            plan.segments(self, cores, V::SEGMENT_BYTES)
        } else {
            plan.whole_parts()
        };
        let mut longest = vec![0; plan.parts.len()];
        for Stretch { part, blocks } in &stretches {
            longest[*part] = longest[*part].max(size_of(&plan.parts[*part].blocks[blocks.clone()]));
        }
        stretches.sort_by_key(|stretch| Reverse(longest[stretch.part]));
        stretches
    }

    /// Joins what the segments have found to what was known before.
    pub(crate) fn findings(&self, outcomes: Vec<Outcome>) -> Findings {
        let (mut losses, mut unkept) = (Vec::new(), BTreeMap::<_, u64>::new());
        let mut unsynced = Unsynced::default();
        for (process, source) in self.sources() {
            losses.extend_from_slice(&source.blocks.process.losses);
            losses.extend(self.plan().losses.get(&process).into_iter().flatten().cloned());
            let file = &source.blocks.process;
            unsynced.unknown += file.survey.unsynced.unknown;
            unsynced.shifted += file.survey.unsynced.shifted;
            for Unkept { what, count } in file.unkept() {
                let sum = unkept.entry(what).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        let mut strays = HashMap::<_, Stray>::default();
        for outcome in outcomes {
            losses.extend(outcome.losses);
            for stray in outcome.strays {
                let key = (stray.thread.id, stray.domain, stray.is_pop);
                strays.entry(key).and_modify(|sum| sum.count += stray.count).or_insert(stray);
            }
        }
        losses.extend_from_slice(&self.opened.empty_files);
        losses.sort_by(|left, right| left.file.cmp(&right.file));
        let mut seen = HashSet::default();
        losses.retain(|loss| seen.insert((loss.file.clone(), loss.detail.clone())));
        let mut strays = Vec::from_iter(strays.into_values());
        strays.sort_by_key(|stray| (stray.thread.id, stray.first_ns, stray.domain, stray.is_pop));
        let unkept = unkept.into_iter().map(|(what, count)| Unkept { what, count }).collect();
        Findings { strays, unkept, unsynced, losses }
    }
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on up to `count` threads, of which this is one.
pub(crate) fn on_threads<T: Send>(count: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others = Vec::from_iter((1..count).filter_map(spawn));
        let mut results = vec![work()];
        for other in others {
            results.push(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// A reading in progress. It stays on the thread that made it.
pub struct Cursor {
    trace: Trace,
    stretches: std::vec::IntoIter<Stretch>,
    reader: Option<SegmentReader>,
    outcomes: Vec<Outcome>,
}

impl Cursor {
    /// Visits the next few thousand events, or perhaps none. Returns false after the last.
    pub fn step<V: Visitor>(&mut self, visitor: &mut V) -> Result<bool, V::Error> {
        let mut reader = match self.reader.take() {
            Some(reader) => reader,
            None => {
                let Some(stretch) = self.stretches.next() else { return Ok(false) };
                visitor.begin_segment(Segment { index: self.outcomes.len(), continues: false })?;
                SegmentReader::new(&self.trace, stretch)
            }
        };
        if reader.step(&self.trace, visitor)? {
            self.reader = Some(reader);
        } else {
            self.outcomes.push(reader.into_outcome());
            visitor.end_segment()?;
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Findings {
        self.outcomes.extend(self.reader.map(SegmentReader::into_outcome));
        self.trace.findings(self.outcomes)
    }
}
