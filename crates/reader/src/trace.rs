//! Opening a trace: its processes on one time axis, and its units of work.

use crate::definitions::{Definitions, Domains, domain_id};
use crate::file::{Block, ProcessFile, unpadded};
use crate::names::Tables;
use crate::{DomainId, Filter, Loss, LossKind, NameId, PathId, PathNode, Process};
use nvtxide_format::v1::file::{BlockHeader, EXTENSION, FileHeader};
use nvtxide_setup::folder::process_files;
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{0} holds no trace")]
    NoTrace(PathBuf),
    #[error("{path} has format version {version}: a newer nvtxide is needed to read it")]
    Newer { path: PathBuf, version: u32 },
}

/// The file that the calling process records into, if it does. [`Trace::open`] takes it.
/// A process has one from its first NVTX call.
pub fn own_recording() -> Option<PathBuf> {
    let maps = std::fs::read("/proc/self/maps").ok()?;
    maps.split(|&byte| byte == b'\n').find_map(|line| {
        let path = Path::new(OsStr::from_bytes(&line[line.iter().position(|&it| it == b'/')?..]));
        (path.extension()? == EXTENSION).then_some(())?;
        // A forked child has its parent's file mapped as well.
        let file = ProcessFile::open(path).ok()??;
        (file.header.pid == std::process::id()).then_some(file.path)
    })
}

/// A trace as it was when opened: every reading gives the same events. Cloning is cheap.
#[derive(Clone)]
pub struct Trace(pub(crate) Arc<Inner>, Range<usize>);

pub(crate) struct Inner {
    pub processes: Vec<Process>,
    /// One for each process.
    pub sources: Vec<Source>,
    /// By process.
    parts: Vec<Part>,
    pub empty_files: Vec<Loss>,
    pub tables: Arc<Tables>,
    domains: Vec<Option<Arc<str>>>,
    pub selected_domains: Vec<bool>,
    pub window: [u64; 2],
    start_unix_ns: i64,
}

pub(crate) struct Source {
    pub file: ProcessFile,
    pub definitions: Definitions,
    /// Adds to the process's times to give the trace's.
    pub shift_ns: i64,
}

/// Blocks that one reader must see, in this order.
pub(crate) struct Part {
    pub process: usize,
    pub blocks: Vec<Block>,
}

impl Part {
    pub fn size(&self) -> u64 {
        self.blocks.iter().map(|block| block.header.used() as u64).sum()
    }
}

impl Trace {
    /// Opens a trace folder, or one process's file in it. Damage is no error: it is a finding.
    pub fn open(path: impl AsRef<Path>, filter: &Filter) -> Result<Self, Error> {
        let (mut files, mut empty_files) = open_files(path.as_ref())?;
        empty_files.retain(|_| filter.selects_rank(None));
        let headers = files.iter().filter(|file| file.has_header()).map(|file| &file.header);
        let start_unix_ns = headers.map(earliest_unix_ns).min().unwrap_or(0);
        files.retain(|file| filter.selects_rank(rank(file)));
        files.sort_by_cached_key(|file| (rank(file), file.header.start_unix_ns, file.path.clone()));

        let (mut processes, mut sources, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let mut domains = Domains::default();
        domain_id(&mut domains, None);
        for (index, mut file) in files.into_iter().enumerate() {
            let read = file.index().and_then(|()| Definitions::read(&mut file, &mut domains));
            let mut definitions =
                read.map_err(|cause| Error::Io { path: file.path.clone(), cause })?;
            let start_ns = file.header.start_unix_ns.saturating_sub(start_unix_ns).max(0);
            let first_block = file.streams.values().flatten().map(|it| it.header.start_ns).min();
            let own_start =
                if file.has_header() { file.header.start_ns } else { first_block.unwrap_or(0) };
            let mut process = Process {
                index,
                pid: file.header.pid,
                host: unpadded(&file.header.host),
                command: unpadded(&file.header.command),
                rank: rank(&file),
                start_ns: start_ns as u64,
                file: file.path.clone(),
                resources: Vec::new(),
                counters: Vec::new(),
            };
            definitions.describe(&mut process);
            processes.push(process);
            parts.extend(split(&mut file).map(|blocks| Part { process: index, blocks }));
            sources.push(Source { file, definitions, shift_ns: start_ns.wrapping_sub(own_start) });
        }
        let domains = domains.items;
        let all = 0..processes.len();
        let inner = Inner {
            processes,
            sources,
            parts,
            empty_files,
            tables: Arc::default(),
            selected_domains: domains
                .iter()
                .map(|it| filter.selects_domain(it.as_deref()))
                .collect(),
            domains,
            window: [filter.from_ns.unwrap_or(0), filter.to_ns.unwrap_or(u64::MAX)],
            start_unix_ns,
        };
        Ok(Self(Arc::new(inner), all))
    }

    /// The same trace, of which a reading visits only the processes of one rank, or of none.
    pub fn of_rank(&self, rank: Option<u32>) -> Self {
        let first = self.0.processes.partition_point(|process| process.rank < rank);
        let end = self.0.processes.partition_point(|process| process.rank <= rank);
        Self(self.0.clone(), first..end)
    }

    /// What a reading visits.
    pub(crate) fn sources(&self) -> &[Source] {
        &self.0.sources[self.1.clone()]
    }

    pub(crate) fn parts(&self) -> &[Part] {
        let first_of = |process| self.0.parts.partition_point(|part| part.process < process);
        &self.0.parts[first_of(self.1.start)..first_of(self.1.end)]
    }

    /// The selected processes, by rank and then by start.
    pub fn processes(&self) -> &[Process] {
        &self.0.processes
    }

    /// Time 0, by the wall clock. It does not depend on the filter.
    pub fn start_unix_ns(&self) -> u64 {
        self.0.start_unix_ns.max(0) as u64
    }

    /// The bytes that one reading goes through.
    pub fn size(&self) -> u64 {
        self.parts().iter().map(Part::size).sum()
    }

    pub fn name(&self, id: NameId) -> Arc<str> {
        self.0.tables.names().items[id.0 as usize].clone()
    }

    /// `None` for the default domain.
    pub fn domain_name(&self, id: DomainId) -> Option<&str> {
        self.0.domain_name(id)
    }

    /// Every `DomainId` is below this.
    pub fn domain_count(&self) -> usize {
        self.0.domains.len()
    }

    pub fn path(&self, id: PathId) -> PathNode {
        self.0.tables.paths().items[id.0 as usize]
    }
}

impl Inner {
    #[inline]
    pub fn domain_name(&self, id: DomainId) -> Option<&str> {
        self.domains.get(id.0 as usize)?.as_deref()
    }
}

fn open_files(path: &Path) -> Result<(Vec<ProcessFile>, Vec<Loss>), Error> {
    let paths = match path.is_file() {
        true if path.extension() == Some(EXTENSION.as_ref()) => vec![path.to_owned()],
        true => Vec::new(),
        false => process_files(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })?,
    };
    let (mut files, mut empty) = (Vec::new(), Vec::new());
    for file in paths {
        match ProcessFile::open(&file)? {
            Some(file) => files.push(file),
            None => {
                let detail = "the file is empty: it was cut off, or only just created".into();
                empty.push(Loss { file, kind: LossKind::Damaged, detail });
            }
        }
    }
    if files.is_empty() { Err(Error::NoTrace(path.to_owned())) } else { Ok((files, empty)) }
}

fn rank(file: &ProcessFile) -> Option<u32> {
    Some(file.header.rank).filter(|&rank| file.has_header() && rank != FileHeader::NO_RANK)
}

fn earliest_unix_ns(header: &FileHeader) -> i64 {
    let earliest = Some(header.earliest_ns).filter(|ns| (1..header.start_ns).contains(ns));
    header.start_unix_ns.saturating_sub(earliest.map_or(0, |ns| header.start_ns - ns))
}

/// Each stream is a part. Where ranges cross threads, the streams that start or end any make one
/// part, in the order of time, so that few ranges wait for their other half.
fn split(file: &mut ProcessFile) -> impl Iterator<Item = Vec<Block>> + use<> {
    let has =
        |blocks: &Vec<Block>, flags: u64| blocks.iter().any(|it| it.header.flags & flags != 0);
    let is_crossed = file.streams.values().any(|blocks| has(blocks, BlockHeader::FOREIGN_ENDS));
    let either = BlockHeader::STARTS | BlockHeader::FOREIGN_ENDS;
    let (joined, alone): (Vec<_>, Vec<_>) = std::mem::take(&mut file.streams)
        .into_values()
        .partition(|it| is_crossed && has(it, either));
    let mut timed = Vec::new();
    for blocks in joined {
        let mut latest = i64::MIN;
        for block in blocks {
            latest = latest.max(block.header.start_ns);
            timed.push((latest, block));
        }
    }
    timed.sort_by_key(|(start_ns, _)| *start_ns);
    let joined = Vec::from_iter(timed.into_iter().map(|(_, block)| block));
    [joined].into_iter().chain(alone).filter(|blocks| !blocks.is_empty())
}
