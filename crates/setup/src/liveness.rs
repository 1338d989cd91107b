//! Whether what records into a folder is still running. Where that cannot be told, it is.

use crate::folder::{self, with_header};
use nvtxide_format::file::{EXTENSION, FileHeader, Origin};
use nvtxide_os::lineage::Process;
use nvtxide_os::{file, process};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const MARKER_EXTENSION: &str = "running";

/// How often a marker is touched, and after how long without it other hosts take its owner for dead.
const HEARTBEAT: Duration = Duration::from_secs(30);
const SILENCE: Duration = Duration::from_secs(600);

/// An empty file that is there while an `nvtxide record` runs. Its program may be between two
/// processes that record.
pub struct Marker {
    path: PathBuf,
    file: File,
    touched: Instant,
}

/// A [`Marker`] in a folder, with what its name says.
pub struct FoundMarker {
    pub path: PathBuf,
    /// As much of the command's as the name holds.
    pub origin: Origin,
    pub pid_space: u64,
}

impl FoundMarker {
    /// If not, the command was killed.
    pub fn is_running(&self) -> bool {
        process::is_alive(self.origin.leader_pid, self.origin.leader_birth, self.pid_space)
            .unwrap_or_else(|| was_changed_within(&self.path, SILENCE))
    }
}

impl Marker {
    pub fn create(folder: &Path, origin: &Origin) -> io::Result<Self> {
        let Origin { family, job, control, rank, flags, .. } = origin;
        let (Process { pid, birth, .. }, space) = (Process::own(), process::pid_space());
        let name = format!(
            "{family:x}-{job:x}-{control:x}-{rank:x}-{flags:x}-{pid:x}-{birth:x}-{space:x}"
        );
        let path = folder.join(name).with_extension(MARKER_EXTENSION);
        Ok(Self { file: File::create_new(&path)?, path, touched: Instant::now() })
    }

    pub fn is_there(&self) -> bool {
        self.path.exists()
    }

    pub fn keep_fresh(&mut self) {
        if self.touched.elapsed() > HEARTBEAT {
            let _ = self.file.set_modified(SystemTime::now());
            self.touched = Instant::now();
        }
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub fn markers(folder: &Path) -> impl Iterator<Item = FoundMarker> + use<> {
    folder::files(folder, MARKER_EXTENSION).filter_map(|path| {
        let mut parts = path.file_stem()?.to_str()?.split('-');
        let mut next = || u64::from_str_radix(parts.next()?, 16).ok();
        let family = next()?;
        let origin = Origin {
            leader: family,
            family,
            job: next()?,
            control: next()?,
            rank: next()? as u32,
            flags: next()? as u32,
            leader_pid: next()? as u32,
            leader_birth: next()?,
            ..Origin::default()
        };
        let pid_space = next()?;
        Some(FoundMarker { path, origin, pid_space })
    })
}

pub fn was_changed_within(path: &Path, span: Duration) -> bool {
    let changed = fs::metadata(path).and_then(|status| status.modified());
    changed.is_ok_and(|changed| changed.elapsed().unwrap_or_default() < span)
}

/// Whether the process of the file at `path` is running, or its leader, which may start others.
pub(crate) fn is_running(path: &Path, header: &FileHeader) -> bool {
    let origin = &header.origin;
    let is_alive = |pid, birth| process::is_alive(pid, birth, header.pid_space);
    match is_alive(header.pid, header.birth) {
        Some(true) => true,
        Some(false) => is_alive(origin.leader_pid, origin.leader_birth) == Some(true),
        None if header.flags & FileHeader::LOCAL_BUFFERS != 0 => header.is_complete == 0,
        None => file::is_in_use(path),
    }
}

/// Whether anything records into `folder`, or is about to.
pub fn is_recording(folder: &Path) -> bool {
    let is_written = |path: PathBuf| with_header(&path, |it| is_running(&path, it)) == Some(true);
    markers(folder).any(|marker| marker.is_running())
        || folder::files(folder, EXTENSION).any(is_written)
}
