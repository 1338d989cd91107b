//! A trace folder: one file for each process, whose name tells enough of its run that no process
//! need open the files of all others.

use nvtxide_format::file::{EXTENSION, FileHeader, Origin, VERSION, version_of};
use nvtxide_os::clock::{SystemClock, now_ns};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// What the name of a process's file says: `HOST-PID-RANK-JOB-FAMILY-TIME.nvtxide`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileName {
    pub pid: u32,
    /// These three are the [`Origin`]'s.
    pub rank: u32,
    pub job: u64,
    pub family: u64,
}

/// The time keeps apart equal pids: after `exec`, or in containers.
pub fn file_name(host: &str, pid: u32, origin: &Origin) -> String {
    let host = host.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let (Origin { rank, job, family, .. }, time) = (origin, now_ns(SystemClock::Wall));
    format!("{host}-{pid}-{rank}-{job:x}-{family:x}-{time:x}.{EXTENSION}")
}

impl FileName {
    /// `None` for any other name, such as one of format 1.
    pub fn of(path: &Path) -> Option<Self> {
        if path.extension()? != EXTENSION {
            return None;
        }
        let mut parts = path.file_stem()?.to_str()?.split('-').skip(1);
        let (pid, rank) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let mut hexadecimal = || u64::from_str_radix(parts.next()?, 16).ok();
        let (job, family, _time) = (hexadecimal()?, hexadecimal()?, hexadecimal()?);
        Some(Self { pid, rank, job, family })
    }
}

pub fn process_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    paths.filter(|path| path.as_ref().map_or(true, |it| has_extension(it, EXTENSION))).collect()
}

/// The files that can be listed, one at a time: a recorded program may be short of memory.
pub(crate) fn files(
    folder: &Path,
    extension: &'static str,
) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().map_while(Result::ok);
    entries.map(|entry| entry.path()).filter(move |path| has_extension(path, extension))
}

/// The files whose names are of today's form.
pub fn named_files(folder: &Path) -> impl Iterator<Item = (FileName, PathBuf)> + use<> {
    files(folder, EXTENSION).filter_map(|path| Some((FileName::of(&path)?, path)))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}

/// Shows `read` the header of a file, if that is sound and of today's format.
pub fn with_header<T>(path: &Path, read: impl FnOnce(&FileHeader) -> T) -> Option<T> {
    // On the heap, since the stack may be small.
    let mut words = vec![0u64; size_of::<FileHeader>() / 8];
    let bytes = bytemuck::cast_slice_mut(&mut words);
    File::open(path).ok()?.read_exact(bytes).ok()?;
    (version_of(bytes) == Some(VERSION)).then(|| read(bytemuck::from_bytes(bytes)))
}
