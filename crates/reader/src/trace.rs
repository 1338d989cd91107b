//! A trace, and the views that choose a part of it.

use crate::blocks::Block;
use crate::emitter::Scope;
use crate::open::{Opened, Place, Source};
use crate::plan::Plan;
use crate::{DomainId, Error, Filter, NameId, PathId, PathNode, Process, ThreadId};
use foldhash::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A trace as it was when opened: every reading gives the same events. Cloning is cheap, and so
/// are the methods that give a view of it.
#[derive(Clone)]
pub struct Trace {
    pub(crate) opened: Arc<Opened>,
    pub(crate) view: View,
    plan: Arc<OnceLock<Plan>>,
}

/// What a reading visits.
#[derive(Clone)]
pub(crate) struct View {
    pub scope: Scope,
    rank: Option<Option<u32>>,
    pub extent: Extent,
}

#[derive(Clone)]
pub(crate) enum Extent {
    All,
    /// What is new since each stream, by process and number, had this newest block and bytes in it.
    Since(Arc<HashMap<(usize, u32), (u32, u32)>>),
    /// Only the state in which each stream ends.
    Newest {
        with_ranges: bool,
    },
}

impl View {
    pub fn of(extent: Extent) -> Self {
        Self { scope: Scope::ALL, rank: None, extent }
    }

    /// The sequence number and the bytes up to which a stream has been read before.
    pub fn seen(&self, process: usize, stream: u32) -> Option<(u32, u32)> {
        match &self.extent {
            Extent::All => None,
            Extent::Since(ends) => ends.get(&(process, stream)).copied(),
            Extent::Newest { .. } => Some((u32::MAX, u32::MAX)),
        }
    }

    /// How many of a block's bytes hold no event for this view.
    pub fn old_bytes(&self, process: usize, block: &Block) -> usize {
        match self.seen(process, block.stream) {
            Some((sequence, _)) if block.sequence < sequence => block.used as usize,
            Some((sequence, used)) if block.sequence == sequence => used as usize,
            _ => 0,
        }
    }
}

impl Trace {
    /// Opens a trace folder, one process's file in it, or a packed file. Damage to a process's
    /// events is no error: it is a finding.
    pub fn open(path: impl AsRef<Path>, filter: &Filter) -> Result<Self, Error> {
        Self::at(Place::Path(path.as_ref().to_owned()), filter)
    }

    /// Opens these files of a folder, and looks at no other. Time 0 is that of their earliest event.
    pub fn open_files(files: &[PathBuf], filter: &Filter) -> Result<Self, Error> {
        Self::at(Place::Files(files.to_owned()), filter)
    }

    fn at(place: Place, filter: &Filter) -> Result<Self, Error> {
        let opened = Arc::new(Opened::new(place, filter)?);
        let [from_ns, to_ns] = opened.packed_window.unwrap_or([0, u64::MAX]);
        let whole = Self { opened, view: View::of(Extent::All), plan: Arc::default() };
        let whole = whole.window(from_ns, to_ns);
        Ok(whole.window(filter.from_ns.unwrap_or(0), filter.to_ns.unwrap_or(u64::MAX)))
    }

    /// The same view of the trace as it is now. Time 0 and all ids but those of events stay as they
    /// are, and new processes come last.
    pub fn refresh(&self) -> Result<Self, Error> {
        let opened = match self.opened.packed_window {
            Some(_) => self.opened.clone(),
            None => Arc::new(self.opened.refresh()?),
        };
        Ok(Self { opened, ..self.with_view(|view| view.extent = Extent::All) })
    }

    /// A view with the events that `earlier` lacks, and the ranges that are still open. Reading it
    /// costs what is new. This trace must come from `earlier` by [`refresh`](Self::refresh).
    pub fn since(&self, earlier: &Self) -> Self {
        let mut ends = HashMap::default();
        for (process, source) in earlier.opened.sources.iter().enumerate() {
            for (&number, stream) in &source.blocks.streams {
                ends.insert((process, number), (stream.newest.sequence, stream.newest.used));
            }
        }
        self.with_view(|view| view.extent = Extent::Since(Arc::new(ends)))
    }

    /// A view with the events that touch this window too. They keep their true times.
    pub fn window(&self, from_ns: u64, to_ns: u64) -> Self {
        self.with_view(|View { scope, .. }| {
            (scope.from_ns, scope.to_ns) = (scope.from_ns.max(from_ns), scope.to_ns.min(to_ns));
        })
    }

    /// The first and the last instant of the view. With no window, they are 0 and `u64::MAX`.
    pub fn window_ns(&self) -> (u64, u64) {
        (self.view.scope.from_ns, self.view.scope.to_ns)
    }

    /// A view with the events whose [`thread`](crate::Event::thread) is this one.
    pub fn of_thread(&self, thread: ThreadId) -> Self {
        self.with_view(|view| view.scope.thread = Some(thread))
    }

    /// A view with the processes of one rank, or of none.
    pub fn of_rank(&self, rank: Option<u32>) -> Self {
        self.with_view(|view| view.rank = Some(rank))
    }

    pub(crate) fn with_view(&self, change: impl FnOnce(&mut View)) -> Self {
        let mut view = self.view.clone();
        change(&mut view);
        Self { opened: self.opened.clone(), view, plan: Arc::default() }
    }

    /// The processes that a reading visits, by their indexes.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (usize, &Source)> {
        let View { scope, rank, .. } = self.view;
        let is_visited = move |process: &&Process| {
            rank.is_none_or(|rank| rank == process.rank)
                && scope.thread.is_none_or(|thread| thread.process() == process.index)
        };
        let visited = self.processes().iter().filter(is_visited);
        visited.map(|process| (process.index, &*self.opened.sources[process.index]))
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::of(self))
    }

    /// Known for every thread that a reading has met.
    pub(crate) fn stream_of(&self, thread: ThreadId) -> Option<u32> {
        self.opened.tables.streams().get(&thread).copied()
    }

    /// The processes that the filter selects, by rank and then by start.
    pub fn processes(&self) -> &[Process] {
        &self.opened.processes
    }

    /// How many runs the folder holds, whichever the filter has chosen.
    pub fn run_count(&self) -> usize {
        self.opened.run_count
    }

    /// Time 0, by the wall clock. It does not depend on the filter's window, domains or ranks.
    pub fn start_unix_ns(&self) -> u64 {
        self.opened.start_unix_ns.max(0) as u64
    }

    /// The bytes that one reading goes through.
    pub fn size(&self) -> u64 {
        self.plan().size()
    }

    pub fn name(&self, id: NameId) -> Arc<str> {
        self.opened.tables.name(id)
    }

    /// `None` for the default domain.
    pub fn domain_name(&self, id: DomainId) -> Option<&str> {
        self.opened.domain_name(id)
    }

    /// Every `DomainId` is below this.
    pub fn domain_count(&self) -> usize {
        self.opened.domains.items.len()
    }

    pub fn path(&self, id: PathId) -> PathNode {
        self.opened.tables.paths().items[id.0 as usize]
    }
}
