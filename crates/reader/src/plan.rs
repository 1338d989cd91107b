//! Which blocks a reading needs, and how they are shared out.

use crate::blocks::{Block, History};
use crate::open::Source;
use crate::trace::{Extent, View};
use crate::{Loss, LossKind, ThreadId, Trace, copies, deferred};
use foldhash::HashMap;
use nvtxide_format::block::flag;
use std::fs::File;
use std::ops::Range;

/// So many segments for each core keep all of them busy to the end.
const SEGMENTS_PER_WORKER: u64 = 32;
/// How far a look at the newest events goes back for a long name or a large payload.
const MOST_ABRIDGED: u32 = 8;

/// The kinds of records that a part is read for. Another part has the others.
#[derive(Clone, Copy)]
pub struct Takes {
    /// Pushes, pops, marks and samples.
    pub nested: bool,
    pub start_end: bool,
    pub deferred: bool,
}

impl Takes {
    /// Version 1 has no part of its own for deferred events, and takes them regardless.
    const ALL: Self = Self { nested: true, start_end: true, deferred: false };
    const START_END: Self = Self { nested: false, start_end: true, deferred: false };
    const DEFERRED: Self = Self { nested: false, start_end: false, deferred: true };
}

/// Blocks that are to be read in this order.
pub struct Part {
    pub process: usize,
    pub blocks: Vec<Block>,
    pub takes: Takes,
}

/// A stretch of a part that one core reads.
#[derive(Clone)]
pub struct Stretch {
    pub part: usize,
    pub blocks: Range<usize>,
}

#[derive(Default)]
pub struct Plan {
    /// By process.
    pub parts: Vec<Part>,
    /// By process, those that opening the trace has not found.
    pub losses: HashMap<usize, Vec<Loss>>,
    /// By process and stream, where what a flight recorder has dropped ends.
    pub kept_since_ns: HashMap<(usize, u32), u64>,
}

impl Plan {
    pub fn of(trace: &Trace) -> Self {
        let mut plan = Self::default();
        for (process, source) in trace.sources() {
            match source.blocks.open() {
                Ok(file) => {
                    let (view, plan) = (&trace.view, &mut plan);
                    let only_stream = view.scope.thread.and_then(|id| trace.stream_of(id));
                    let mut planner = Planner {
                        process,
                        source,
                        view,
                        only_stream,
                        plan,
                        missing: 0,
                        dropped: 0,
                    };
                    let first_part = planner.plan.parts.len();
                    planner.add_parts(&file);
                    let planned = planner.plan.parts[first_part..].iter().flat_map(|it| &it.blocks);
                    copies::add(&source.blocks, &file, planned);
                    planner.add_losses();
                }
                Err(error) => {
                    _ = plan.losses.insert(process, vec![source.blocks.unreadable(&error)])
                }
            }
        }
        plan.parts.retain(|part| !part.blocks.is_empty());
        plan
    }

    pub fn size(&self) -> u64 {
        self.parts.iter().map(|part| size_of(&part.blocks)).sum()
    }

    pub fn whole_parts(&self) -> Vec<Stretch> {
        let whole = |(part, it): (usize, &Part)| Stretch { part, blocks: 0..it.blocks.len() };
        self.parts.iter().enumerate().map(whole).collect()
    }

    /// Cuts the parts at blocks that stand alone.
    pub fn segments(&self, trace: &Trace, workers: usize, most_bytes: u64) -> Vec<Stretch> {
        let enough = (self.size() / (workers as u64 * SEGMENTS_PER_WORKER)).min(most_bytes);
        let mut segments = Vec::new();
        for (part, Part { process, blocks, takes }) in self.parts.iter().enumerate() {
            let source = &trace.opened.sources[*process];
            let may_cut_before = |block: &Block| {
                // What is open there must be known to reach the window.
                source.blocks.have_preambles()
                    && takes.nested
                    && !block.has(flag::ABRIDGED)
                    && source.trace_time(block.first_ns) >= trace.view.scope.from_ns
                    && trace.view.old_bytes(*process, block) == 0
            };
            let (mut start, mut bytes) = (0, 0);
            for (position, block) in blocks.iter().enumerate() {
                if bytes > enough && may_cut_before(block) {
                    segments.push(Stretch { part, blocks: start..position });
                    (start, bytes) = (position, 0);
                }
                bytes += u64::from(block.used);
            }
            segments.push(Stretch { part, blocks: start..blocks.len() });
        }
        segments
    }
}

pub fn size_of(blocks: &[Block]) -> u64 {
    blocks.iter().map(|block| u64::from(block.used)).sum()
}

/// Plans the reading of one process.
struct Planner<'a> {
    process: usize,
    source: &'a Source,
    view: &'a View,
    only_stream: Option<u32>,
    plan: &'a mut Plan,
    /// In blocks.
    missing: u64,
    /// In bytes.
    dropped: u64,
}

impl Planner<'_> {
    fn add_parts(&mut self, file: &File) {
        let blocks = &self.source.blocks;
        if blocks.have_preambles() && !matches!(self.view.extent, Extent::Newest { .. }) {
            self.add(deferred::blocks(blocks, file), Takes::DEFERRED);
        }
        if self.view.scope.thread.is_some_and(ThreadId::is_track) {
            return;
        }
        let streams = || blocks.streams.values();
        // The streams whose start/end ranges cannot be matched block by block.
        let joined_flags = match streams().any(|it| it.newest.has_so_far(flag::ENDS_BY_ID)) {
            true => flag::STARTS | flag::ENDS_BY_ID,
            false => flag::UNLISTED_STARTS,
        };
        let mut joined = Vec::new();
        let mut is_joined_wanted = false;
        for stream in streams() {
            let history = blocks.history(file, stream);
            let is_joined = stream.newest.has_so_far(joined_flags);
            let is_wanted = self.only_stream.is_none_or(|only| only == stream.newest.stream);
            if let Extent::Newest { with_ranges: false } = self.view.extent {
                self.add(vec![stream.newest], Takes::ALL);
                continue;
            }
            if is_joined {
                joined.push(history);
                is_joined_wanted |= is_wanted;
            }
            if is_wanted && blocks.have_preambles() {
                let takes = Takes { start_end: !is_joined, ..Takes::ALL };
                match self.view.extent {
                    Extent::Newest { .. } => self.add_newest(history, takes),
                    _ => self.add_window(history, takes),
                }
            } else if is_wanted && !is_joined {
                let all = self.whole(history);
                self.add(all, Takes::ALL);
            }
        }
        if is_joined_wanted {
            self.add_joined(&joined);
        }
    }

    fn add(&mut self, blocks: Vec<Block>, takes: Takes) {
        self.plan.parts.push(Part { process: self.process, blocks, takes });
    }

    /// The blocks that tell which ranges are open at the end.
    fn add_newest(&mut self, history: History<'_>, takes: Takes) {
        let newest = history.newest();
        let mut first = history.unabridged(newest, newest.sequence.saturating_sub(MOST_ABRIDGED));
        while history.lacks_pushes(&first)
            && let Some(earlier) = history.before(&first)
        {
            first = earlier;
        }
        self.add(history.between(&first, &newest), takes);
    }

    /// The blocks that cover the window. Ranges that outlast it are followed up while reading.
    fn add_window(&mut self, history: History<'_>, takes: Takes) {
        let (scope, newest) = (self.view.scope, history.newest());
        let start_of = |block: &Block| self.source.trace_time(block.first_ns);
        let oldest = self.oldest(history);
        let unseen = match self.view.seen(self.process, newest.stream) {
            Some((sequence, _)) => history.at_or_after(sequence),
            None => oldest,
        };
        let mut first = history.last_where(unseen, |block| start_of(block) < scope.from_ns);
        let last = match start_of(&newest) <= scope.to_ns {
            true => newest,
            false => history.last_where(first, |block| start_of(block) <= scope.to_ns),
        };
        // What an ended thread has left open touches every later window.
        if first.has_so_far(flag::LEFT_OPEN) {
            first = history.last_where(unseen, |block| !block.has_so_far(flag::LEFT_OPEN));
        }
        first = history.unabridged(first, 0);
        let blocks = history.between(&first, &last);
        self.count_missing(&blocks);

        self.add(blocks, takes);
    }

    /// Streams that end each other's ranges are read side by side, in the order of time, so that
    /// few ends wait for their start.
    fn add_joined(&mut self, streams: &[History<'_>]) {
        let have_preambles = self.source.blocks.have_preambles();
        let mut timed = Vec::new();
        for &history in streams {
            let blocks = match have_preambles {
                true => start_end_blocks(history),
                false => self.whole(history),
            };
            let mut latest = i64::MIN;
            for block in blocks {
                latest = latest.max(block.first_ns);
                timed.push((latest, block));
            }
        }
        timed.sort_by_key(|(first_ns, _)| *first_ns);
        let blocks = timed.into_iter().map(|(_, block)| block).collect();
        self.add(blocks, if have_preambles { Takes::START_END } else { Takes::ALL });
    }

    fn whole(&mut self, history: History<'_>) -> Vec<Block> {
        let blocks = history.between(&self.oldest(history), &history.newest());
        self.count_missing(&blocks);
        blocks
    }

    /// Also counts what is gone before it.
    fn oldest(&mut self, history: History<'_>) -> Block {
        let oldest = history.oldest();
        self.count_gone(&oldest, oldest.sequence);
        if oldest.sequence > 0 && self.source.blocks.drops_oldest(oldest.stream) {
            let since_ns = self.source.trace_time(oldest.first_ns);
            self.plan.kept_since_ns.insert((self.process, oldest.stream), since_ns);
        }
        oldest
    }

    fn count_missing(&mut self, blocks: &[Block]) {
        for pair in blocks.windows(2) {
            self.count_gone(&pair[1], pair[1].sequence - pair[0].sequence - 1);
        }
    }

    fn count_gone(&mut self, next: &Block, count: u32) {
        if self.source.blocks.drops_oldest(next.stream) {
            self.dropped = self.dropped.saturating_add(u64::from(count) * u64::from(next.size));
        } else {
            self.missing += u64::from(count);
        }
    }

    fn add_losses(self) {
        let blocks = &self.source.blocks;
        let mut add = |loss| self.plan.losses.entry(self.process).or_default().push(loss);
        if self.dropped > 0 {
            let kib = self.dropped.div_ceil(1024);
            let detail = format!("the oldest {kib} KiB of events were dropped to keep the newest");
            add(blocks.process.loss(LossKind::Overwritten, detail));
        }
        if self.missing > 0 {
            add(blocks.missing(self.missing));
        }
    }
}

/// The newest block is among them, since it tells whether the open ranges are cut.
fn start_end_blocks(history: History<'_>) -> Vec<Block> {
    let newest = history.newest();
    let mut blocks = history.all();
    blocks.retain(|it| it.has(flag::STARTS | flag::ENDS_BY_ID) || it.sequence == newest.sequence);
    blocks
}
