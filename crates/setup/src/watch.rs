//! Noting in each process's file that it is still alive. A process that hangs makes no calls, so
//! after a kill nothing else would tell for how long it hung.

use crate::folder::{self, with_header};
use nvtxide_format::file::FileHeader;
use nvtxide_os::clock::{self, SystemClock};
use nvtxide_os::{file, process, storage};
use std::collections::HashSet;
use std::fs::File;
use std::mem::offset_of;
use std::path::{Path, PathBuf};

/// Watches the processes of one `nvtxide record` on this host.
pub struct Watch {
    /// Where their mapped headers are.
    folder: PathBuf,
    family: u64,
    ended: HashSet<PathBuf>,
}

impl Watch {
    pub fn new(folder: &Path, family: u64) -> Option<Self> {
        let folder = if storage::is_local(folder) {
            folder.into()
        } else {
            storage::private_folder().ok()?
        };
        Some(Self { folder, family, ended: HashSet::new() })
    }

    pub fn tick(&mut self) {
        for (name, path) in folder::named_files(&self.folder) {
            if name.family != self.family || self.ended.contains(&path) {
                continue;
            }
            let now_ns = clock::now_ns(SystemClock::Monotonic);
            match with_header(&path, is_alive_on_our_clock) {
                // After `exec` the pid lives on, but the file is closed.
                Some(true) if file::is_in_use(&path) => note_alive(&path, now_ns),
                Some(false) => _ = self.ended.insert(path),
                _ => {}
            }
        }
    }
}

fn is_alive_on_our_clock(header: &FileHeader) -> bool {
    header.clock_id == clock::id()
        && process::is_alive(header.pid, header.birth, header.pid_space) == Some(true)
}

/// A failure only leaves the ages of the open ranges too short.
fn note_alive(path: &Path, now_ns: i64) {
    if let Ok(file) = File::options().write(true).open(path) {
        let offset = offset_of!(FileHeader, seen_alive_ns) as u64;
        let _ = file::write_all_at(&file, &now_ns.to_le_bytes(), offset);
    }
}
