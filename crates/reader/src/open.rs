//! Opening a trace: choosing its files, and putting their processes on one time axis.

use crate::blocks::Blocks;
use crate::choice::{Chosen, choose};
use crate::copies;
use crate::deferred::Survey;
use crate::definitions::{Definitions, Domains, domain_id};
use crate::header::unpadded;
use crate::names::Tables;
use crate::packed::index::Index;
use crate::{DomainId, Filter, Loss, LossKind, Process, ProcessFile, RunChoice};
use foldhash::{HashMap, HashSet};
use nvtxide_format::file::{EXTENSION, FileHeader};
use nvtxide_setup::folder::process_files;
use nvtxide_setup::local;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("{0} holds no trace")]
    NoTrace(PathBuf),
    #[error("there is no run {number}: the last is run {run_count}")]
    NoRun { number: usize, run_count: usize },
    #[error("{path} has format version {version}: a newer nvtxide is needed to read it")]
    Newer { path: PathBuf, version: u32 },
    #[error("cannot read the packed trace {path}: {cause}")]
    Packed { path: PathBuf, cause: &'static str },
}

/// Where a trace is.
#[derive(Clone)]
pub enum Place {
    /// A folder or a file.
    Path(PathBuf),
    Files(Vec<PathBuf>),
}

/// What all views of a trace share.
pub struct Opened {
    place: Place,
    filter: Filter,
    pub processes: Vec<Process>,
    /// One for each process.
    pub sources: Vec<Arc<Source>>,
    pub empty_files: Vec<Loss>,
    pub tables: Arc<Tables>,
    pub domains: Domains,
    pub selected_domains: Vec<bool>,
    pub start_unix_ns: i64,
    pub run_count: usize,
    /// The time of each process's last call, once it has been asked for.
    pub last_ns: OnceLock<Vec<u64>>,
    /// For a packed file, the window that it was made for.
    pub packed_window: Option<[u64; 2]>,
}

/// One process's events.
pub struct Source {
    pub blocks: Blocks,
    pub definitions: Definitions,
    /// Adds to the process's times to give the trace's.
    pub shift_ns: i64,
    /// By stream, the number that its block 0 has in the trace.
    pub first_blocks: BTreeMap<u32, u64>,
}

impl Source {
    #[inline(always)]
    pub fn trace_time(&self, ns: i64) -> u64 {
        ns.wrapping_add(self.shift_ns).max(0) as u64
    }
}

impl Opened {
    pub fn new(place: Place, filter: &Filter) -> Result<Self, Error> {
        if let Place::Path(path) = &place
            && path.is_file()
            && let Some(index) = Index::read(path)?
        {
            return Self::packed(place, filter, index);
        }
        let (files, empty_files) = read_headers(&place)?;
        let Chosen { mut files, run_count } = choose(&place, files, filter.run, None)?;
        survey_deferred(&mut files);
        align_clocks(&mut files);
        let headers = files.iter().filter(|file| file.has_header());
        let start_unix_ns = headers.map(earliest_unix_ns).min().unwrap_or(0);
        Self { run_count, ..Self::empty(place, filter, start_unix_ns) }
            .with_files(files, empty_files)
    }

    /// Its processes are one run, and on one time axis already.
    fn packed(place: Place, filter: &Filter, mut index: Index) -> Result<Self, Error> {
        if let RunChoice::Number(number @ (0 | 2..)) = filter.run {
            return Err(Error::NoRun { number, run_count: 1 });
        }
        survey_deferred(&mut index.processes);
        let empty = Self::empty(place, filter, index.start_unix_ns);
        let mut opened = empty.with_files(index.processes, Vec::new())?;
        opened.packed_window = Some(index.window);
        if let Some(kept) = index.domains.map(HashSet::from_iter) {
            for (name, is_selected) in opened.domains.items.iter().zip(&mut opened.selected_domains)
            {
                *is_selected &= kept.contains(name.as_deref().unwrap_or("default"));
            }
        }
        Ok(opened)
    }

    fn empty(place: Place, filter: &Filter, start_unix_ns: i64) -> Self {
        let mut domains = Domains::default();
        domain_id(&mut domains, None);
        Self {
            place,
            filter: filter.clone(),
            processes: Vec::new(),
            sources: Vec::new(),
            empty_files: Vec::new(),
            tables: Arc::default(),
            domains,
            selected_domains: Vec::new(),
            start_unix_ns,
            run_count: 1,
            last_ns: OnceLock::new(),
            packed_window: None,
        }
    }

    pub fn refresh(&self) -> Result<Self, Error> {
        let (files, empty_files) = read_headers(&self.place)?;
        let known = self.processes.first().map(|process| process.file.as_path());
        let Chosen { mut files, run_count } = choose(&self.place, files, self.filter.run, known)?;
        survey_deferred(&mut files);
        align_clocks(&mut files);
        let same = Self {
            place: self.place.clone(),
            filter: self.filter.clone(),
            processes: self.processes.clone(),
            sources: self.sources.clone(),
            empty_files: Vec::new(),
            tables: self.tables.clone(),
            domains: self.domains.clone(),
            selected_domains: Vec::new(),
            start_unix_ns: self.start_unix_ns,
            run_count,
            last_ns: OnceLock::new(),
            packed_window: None,
        };
        same.with_files(files, empty_files)
    }

    /// Opens those that the filter selects. One that is open already keeps its index.
    fn with_files(mut self, mut files: Vec<ProcessFile>, empty: Vec<Loss>) -> Result<Self, Error> {
        files.retain(|file| self.filter.selects_rank(file.rank()));
        files.sort_by_cached_key(|it| (it.rank(), it.header.start_unix_ns, it.path.clone()));
        let key = |file: &ProcessFile| (file.path.clone(), file.offset);
        let known = self.sources.iter().enumerate();
        let known = HashMap::from_iter(known.map(|(index, it)| (key(&it.blocks.process), index)));
        let mut next_block = 0;
        let process_count = files.len();
        for file in files {
            let path = file.path.clone();
            let index = known.get(&key(&file)).copied().unwrap_or(self.sources.len());
            let opened = self.open(file, index, process_count, &mut next_block);
            let (process, source) = opened.map_err(|cause| Error::Io { path, cause })?;
            if index < self.sources.len() {
                (self.processes[index], self.sources[index]) = (process, Arc::new(source));
            } else {
                self.processes.push(process);
                self.sources.push(Arc::new(source));
            }
        }
        self.find_roles();
        if self.filter.selects_rank(None) {
            self.empty_files = empty;
        }
        let names = self.domains.items.iter();
        self.selected_domains = names.map(|it| self.filter.selects_domain(it.as_deref())).collect();
        Ok(self)
    }

    /// A child with a rank of its own is no helper.
    fn find_roles(&mut self) {
        let files = self.sources.iter().map(|source| &source.blocks.process);
        let ranks = files.clone().map(|it| ((it.header.pid_space, it.header.pid), it.rank()));
        let ranks = HashMap::from_iter(ranks);
        for (process, file) in self.processes.iter_mut().zip(files) {
            let Some(parent) = process.parent_pid else { continue };
            if ranks.get(&(file.header.pid_space, parent)) == Some(&process.rank) {
                let kind = if file.has_flag(FileHeader::FORKED) { "fork" } else { "child" };
                process.role = Some(format!("{kind} of {parent}"));
            }
        }
    }

    fn open(
        &mut self,
        process: ProcessFile,
        index: usize,
        process_count: usize,
        next_block: &mut u64,
    ) -> io::Result<(Process, Source)> {
        let file = File::open(&process.path)?;
        let mut blocks = if copies::are_needed(&process) {
            copies::index(&process, &file, process_count)?
        } else {
            Blocks::index(process, &file)?
        };
        let mut definitions = Definitions::read(&mut blocks, &file, &mut self.domains);
        let header = &blocks.process.header;
        let start_ns = header.start_unix_ns.saturating_sub(self.start_unix_ns).max(0);
        let own_start = if blocks.process.has_header() {
            header.start_ns
        } else {
            let oldest = blocks.streams.values().map(|it| blocks.history(&file, it).oldest());
            oldest.map(|block| block.first_ns).min().unwrap_or(0)
        };
        let mut process = Process {
            index,
            pid: header.pid,
            parent_pid: Some(header.parent_pid).filter(|&pid| pid != 0),
            role: None,
            host: unpadded(&header.host),
            command: unpadded(&header.command),
            rank: blocks.process.rank(),
            start_ns: start_ns as u64,
            file: blocks.process.path.clone(),
            resources: Vec::new(),
            categories: Vec::new(),
            counters: Vec::new(),
        };
        definitions.describe(&mut process);
        let mut first_blocks = BTreeMap::new();
        for (&number, stream) in &blocks.streams {
            first_blocks.insert(number, *next_block);
            *next_block = next_block.wrapping_add(u64::from(stream.newest.sequence) + 1);
        }
        let shift_ns = start_ns.wrapping_sub(own_start);
        Ok((process, Source { blocks, definitions, shift_ns, first_blocks }))
    }

    #[inline(always)]
    pub fn domain_name(&self, id: DomainId) -> Option<&str> {
        self.domains.items.get(id.0 as usize)?.as_deref()
    }
}

/// Also returns a loss for each empty file.
fn read_headers(place: &Place) -> Result<(Vec<ProcessFile>, Vec<Loss>), Error> {
    let (name, paths) = match place {
        Place::Files(paths) => (paths.first().cloned().unwrap_or_default(), paths.clone()),
        Place::Path(path) if path.is_file() => {
            let is_trace = path.extension() == Some(EXTENSION.as_ref());
            (path.clone(), Vec::from_iter(is_trace.then(|| path.clone())))
        }
        Place::Path(path) => {
            let failed = |cause| Error::Io { path: path.clone(), cause };
            (path.clone(), process_files(path).map_err(failed)?)
        }
    };
    let (mut files, mut empty) = (Vec::new(), Vec::new());
    for file in paths {
        let mut processes = ProcessFile::read(&file)?;
        if let Some(first) = processes.first()
            && local::may_be_behind(&first.header)
            && local::catch_up_for_reading(&file, &first.header.origin).is_ok()
        {
            processes = ProcessFile::read(&file)?;
        }
        // A packed file that lies in a folder is no part of its trace.
        if processes.is_empty() && !is_packed_file(&file) {
            let detail = "the file is empty: it was cut off, or only just created".into();
            empty.push(Loss { file, kind: LossKind::Damaged, detail });
        }
        files.extend(processes);
    }
    if files.is_empty() { Err(Error::NoTrace(name)) } else { Ok((files, empty)) }
}

fn is_packed_file(path: &Path) -> bool {
    path.is_file() && !matches!(Index::read(path), Ok(None))
}

/// Processes that share a monotonic clock take the wall clock from the first of them, so that a
/// step of the wall clock does not reorder them.
fn align_clocks(files: &mut [ProcessFile]) {
    let mut firsts = HashMap::default();
    for header in files.iter().map(|file| &file.header).filter(|it| it.clock_id != 0) {
        let start = (header.start_ns, header.start_unix_ns);
        let first = firsts.entry(header.clock_id).or_insert(start);
        *first = start.min(*first);
    }
    for header in files.iter_mut().map(|file| &mut file.header) {
        if let Some(&(ns, unix_ns)) = firsts.get(&header.clock_id) {
            header.start_unix_ns = unix_ns.saturating_add(header.start_ns.saturating_sub(ns));
        }
    }
}

/// A file that cannot be read fails when it is opened.
fn survey_deferred(files: &mut [ProcessFile]) {
    for file in files {
        if file.version >= 2 && file.header.earliest_ns == FileHeader::HAS_DEFERRED {
            file.survey = Survey::of(file).unwrap_or_default().into();
        }
    }
}

fn earliest_unix_ns(file: &ProcessFile) -> i64 {
    let header = &file.header;
    let earliest_ns = file.survey.earliest_ns.or(Some(header.earliest_ns).filter(|ns| *ns > 0));
    let before_start = earliest_ns.map_or(0, |ns| header.start_ns.saturating_sub(ns).max(0));
    header.start_unix_ns.saturating_sub(before_start).max(0)
}
