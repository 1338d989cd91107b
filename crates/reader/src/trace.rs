//! Opening and reading a trace.
#![allow(unused_variables)]

use crate::{DomainId, Filter, Findings, NameId, PathId, PathNode, Process, Visitor};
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
pub fn own_recording() -> Option<PathBuf> {
    unimplemented!()
}

/// A trace as it was when opened: every reading gives the same events. Cloning is cheap.
#[derive(Clone)]
pub struct Trace {}

impl Trace {
    /// Opens a trace folder, or one process's file in it. Damage is no error: it is a finding.
    pub fn open(path: impl AsRef<Path>, filter: &Filter) -> Result<Self, Error> {
        unimplemented!()
    }

    /// The selected processes, by rank and then by start.
    pub fn processes(&self) -> &[Process] {
        unimplemented!()
    }

    /// Time 0, by the wall clock. It does not depend on the filter.
    pub fn start_unix_ns(&self) -> u64 {
        unimplemented!()
    }

    /// The bytes that one reading goes through.
    pub fn size(&self) -> u64 {
        unimplemented!()
    }

    pub fn name(&self, id: NameId) -> Arc<str> {
        unimplemented!()
    }

    /// `None` for the default domain.
    pub fn domain_name(&self, id: DomainId) -> Option<&str> {
        unimplemented!()
    }

    /// Every `DomainId` is below this.
    pub fn domain_count(&self) -> usize {
        unimplemented!()
    }

    pub fn path(&self, id: PathId) -> PathNode {
        unimplemented!()
    }

    /// Reads everything on this thread, process by process.
    pub fn read<V: Visitor>(&self, visitor: &mut V) -> Result<Findings, V::Error> {
        unimplemented!()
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
        unimplemented!()
    }

    /// Reads as `read` does, at the caller's pace.
    pub fn cursor(&self) -> Cursor {
        unimplemented!()
    }
}

/// A reading in progress. It stays on the thread that made it.
pub struct Cursor {}

impl Cursor {
    /// Visits the next few thousand events, or perhaps none. Returns false after the last.
    pub fn step<V: Visitor>(&mut self, visitor: &mut V) -> Result<bool, V::Error> {
        unimplemented!()
    }

    pub fn finish(self) -> Findings {
        unimplemented!()
    }
}
