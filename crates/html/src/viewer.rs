//! Answers the questions of a served page. `page/served.js` asks them.

use crate::collector::Cancelled;
use crate::extent::Extent;
use crate::outline::Sources;
use crate::overview::Overview;
use crate::picture::{Frame, Patch, Picture};
use crate::search::Search;
use crate::stepping::{self, CallRef};
use crate::summary::{self, Summary, Table};
use crate::{json, tile};
use nvtxide_reader::{Filter, Findings, ThreadId, Trace};
use nvtxide_stats::{Grouping, Groups};
use serde::Deserialize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// An outline is made from a picture of the whole trace with this many pixels.
const OUTLINE_PIXELS: u64 = 1000;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Question {
    /// Also looks for what a live trace has gained.
    Outline,
    /// With a grain of 0, it has every detail of each event, however many there are.
    Tile {
        threads: Vec<String>,
        from: u64,
        to: u64,
        grain: u64,
        query: String,
    },
    Summary {
        table: Table,
        span: Option<[u64; 2]>,
    },
    Search {
        query: String,
    },
    Step {
        query: String,
        from: CallRef,
        forward: bool,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the question is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("a newer search has replaced this one")]
    Replaced,
}

pub struct Viewer {
    filter: Filter,
    grouping: Grouping,
    /// As it was last seen.
    trace: Mutex<Trace>,
    sketch: OnceLock<Option<Overview>>,
    overview: OnceLock<Mutex<Overview>>,
    /// That of the last outline, so that tiles agree with it.
    extent: Mutex<Option<Arc<Extent>>>,
    /// From the last summary of the whole trace.
    groups: Mutex<Option<Groups>>,
    latest_query: Mutex<String>,
    /// A query, and the overview that counts its matches.
    searched: Mutex<Option<(String, Overview)>>,
}

/// One question that panicked is no reason to refuse the next.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Viewer {
    /// `filter` is the one that `trace` was opened with.
    pub fn new(trace: Trace, filter: Filter, grouping: Grouping) -> Self {
        Self {
            filter,
            grouping,
            trace: Mutex::new(trace),
            sketch: OnceLock::new(),
            overview: OnceLock::new(),
            extent: Mutex::default(),
            groups: Mutex::default(),
            latest_query: Mutex::default(),
            searched: Mutex::default(),
        }
    }

    /// Reads the trace now, so that the first question need not wait for long.
    pub fn prepare(&self) -> Findings {
        self.sketch();
        self.overview().findings.clone()
    }

    /// A question is JSON. So is its answer, unless that is a tile.
    pub fn answer(&self, question: &[u8]) -> Result<Vec<u8>, Refusal> {
        match serde_json::from_slice(question)? {
            Question::Outline => match self.sketch() {
                Some(sketch) => Ok(self.outline(sketch)),
                None => Ok(self.outline(&self.follow())),
            },
            Question::Tile { threads, from, to, grain, query } => {
                let threads = threads.iter().filter_map(|id| id.parse().ok()).map(ThreadId);
                let threads = Vec::from_iter(threads);
                let frame = Frame { from_ns: from, to_ns: to.max(from), grain_ns: grain };
                let tile = |overview: &Overview| self.tile(overview, &threads, frame);
                match self.sketch() {
                    _ if !query.is_empty() => self.with_search(&query, tile),
                    Some(sketch) => Ok(tile(sketch)),
                    None => Ok(tile(&self.overview())),
                }
            }
            Question::Summary { table, span } => Ok(json(&self.summary(table, span))),
            Question::Search { query } => {
                query.clone_into(&mut lock(&self.latest_query));
                self.with_search(&query, |overview| json(&stepping::found(overview)))
            }
            Question::Step { query, from, forward } => {
                self.with_search(&query, |it| json(&stepping::step(it, &from, forward)))
            }
        }
    }

    fn trace(&self) -> Trace {
        lock(&self.trace).clone()
    }

    fn overview(&self) -> MutexGuard<'_, Overview> {
        let read = || Overview::read(&self.trace(), None, &|| false).expect("nothing cancels it");
        lock(self.overview.get_or_init(|| Mutex::new(read())))
    }

    /// What stands in for the overview until that has been read.
    fn sketch(&self) -> Option<&Overview> {
        if self.overview.get().is_some() {
            return None;
        }
        self.sketch.get_or_init(|| Overview::sketch(&self.trace())).as_ref()
    }

    fn follow(&self) -> MutexGuard<'_, Overview> {
        let mut overview = self.overview();
        // If the folder has been removed, what was read of it can still be shown.
        if let Ok(newer) = overview.trace.refresh()
            && has_grown(&overview.trace, &newer)
        {
            overview.follow(&newer);
            *lock(&self.trace) = newer;
        }
        overview
    }

    fn outline(&self, overview: &Overview) -> Vec<u8> {
        let (Overview { trace, timeline, findings, .. }, filter) = (overview, &self.filter);
        let extent = &lock(&self.extent).insert(Extent::of(trace, timeline).into()).clone();
        let grain_ns = (extent.to_ns - extent.from_ns) / OUTLINE_PIXELS;
        let frame = Frame { from_ns: extent.from_ns, to_ns: extent.to_ns, grain_ns };
        let patch = Patch::NONE;
        let picture = |it| Picture::new(it, &patch, frame, extent.end_of(&it.thread));
        let pictures = Vec::from_iter(timeline.threads.values().map(picture));
        let mut outline = Sources { trace, filter, timeline, findings, extent }.outline(&pictures);
        outline.is_sketch = overview.is_sketch;
        json(&outline)
    }

    fn tile(&self, overview: &Overview, threads: &[ThreadId], frame: Frame) -> Vec<u8> {
        let measure = || Extent::of(&overview.trace, &overview.timeline).into();
        let extent = lock(&self.extent).get_or_insert_with(measure).clone();
        let threads = threads.iter().filter_map(|id| overview.timeline.threads.get(id));
        let threads = Vec::from_iter(threads);
        let patches = if frame.grain_ns == 0 {
            let window = frame.from_ns..=frame.to_ns;
            threads.iter().map(|it| overview.exact(it.thread.id, window.clone())).collect()
        } else {
            overview.patches(&threads, frame)
        };
        let pictures = threads.iter().zip(&patches).map(|(events, patch)| {
            Picture::new(events, patch, frame, extent.end_of(&events.thread))
        });
        tile::encode(&Vec::from_iter(pictures), frame).concat()
    }

    fn summary(&self, table: Table, span: Option<[u64; 2]>) -> Summary {
        // The timeline comes first, and would be slower if both read at once.
        drop(self.overview());
        let trace = self.trace();
        let figures = match span {
            Some([from, to]) => summary::figures(
                &trace.window(from, to),
                table,
                &self.grouping,
                Some(self.groups()),
            ),
            None => {
                // A search waits for these groups, and need not read the trace for them too.
                let mut groups = lock(&self.groups);
                let figures = summary::figures(&trace, table, &self.grouping, None);
                *groups = Some(figures.stats.groups.clone());
                figures
            }
        };
        Summary::new(&trace, &figures, &self.overview().timeline)
    }

    fn groups(&self) -> Groups {
        let read =
            || summary::figures(&self.trace(), Table::Names, &self.grouping, None).stats.groups;
        lock(&self.groups).get_or_insert_with(read).clone()
    }

    fn with_search<T>(&self, query: &str, work: impl FnOnce(&Overview) -> T) -> Result<T, Refusal> {
        let latest_query = lock(&self.latest_query).clone();
        let mut searched = lock(&self.searched);
        let trace = self.trace();
        let overview = match &mut *searched {
            Some((known, overview)) if known == query => overview,
            other => {
                let is_replaced = || *lock(&self.latest_query) != latest_query;
                if is_replaced() {
                    return Err(Refusal::Replaced);
                }
                // Two at once would take too much memory.
                *other = None;
                let search = Some((Search::new(query), self.groups()));
                let read = Overview::read(&trace, search, &is_replaced);
                &mut other.insert((query.into(), read.map_err(|Cancelled| Refusal::Replaced)?)).1
            }
        };
        if has_grown(&overview.trace, &trace) {
            overview.follow(&trace);
        }
        Ok(work(overview))
    }
}

fn has_grown(older: &Trace, newer: &Trace) -> bool {
    older.size() != newer.size()
}
