//! This process's ancestors, and what can be seen of them.

use super::process::Status;
use crate::clock::SystemClock;
use std::ffi::{CStr, OsStr};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The unit of a birth.
const TICK_NS: i64 = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    /// As [`birth`](super::process::birth) gives it.
    pub birth: u64,
    parent: u32,
}

impl Process {
    pub fn own() -> Self {
        // A pid namespace may have its parent's /proc, with other numbers.
        let listed = fs::read_link("/proc/self").ok().and_then(|link| link.to_str()?.parse().ok());
        let pid = listed.unwrap_or_else(std::process::id);
        Self::find(pid).unwrap_or(Self { pid, birth: 0, parent: 0 })
    }

    pub fn find(pid: u32) -> Option<Self> {
        Status::read(pid).map(|status| Self { pid, birth: status.birth, parent: status.parent })
    }

    pub fn parent(&self) -> Option<Self> {
        Self::find(self.parent)
    }

    /// The environment that its program was started with. Empty if it is another user's.
    pub fn environment(&self) -> Environment {
        Environment(fs::read(format!("/proc/{}/environ", self.pid)).unwrap_or_default())
    }

    pub fn working_folder(&self) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{}/cwd", self.pid)).ok()
    }

    pub fn open_files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let descriptors = fs::read_dir(format!("/proc/{}/fd", self.pid)).into_iter().flatten();
        descriptors.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok())
    }
}

/// The time by the wall clock at which a process with this birth surely existed.
pub fn born_by_unix_ns(birth: u64) -> i64 {
    let now = super::clock::now_ns;
    now(SystemClock::Wall) - now(SystemClock::SinceBoot) + (birth as i64 + 1) * TICK_NS
}

/// The files that are mapped into this process.
pub fn mapped_files() -> Vec<PathBuf> {
    let maps = fs::read("/proc/self/maps").unwrap_or_default();
    let path_in = |line: &[u8]| {
        let start = line.iter().position(|&byte| byte == b'/')?;
        Some(OsStr::from_bytes(&line[start..]).into())
    };
    maps.split(|&byte| byte == b'\n').filter_map(path_in).collect()
}

pub struct Environment(Vec<u8>);

impl Environment {
    pub fn get(&self, name: &CStr) -> Option<&OsStr> {
        let mut entries = self.0.split(|&byte| byte == 0);
        let value =
            entries.find_map(|entry| entry.strip_prefix(name.to_bytes())?.strip_prefix(b"="));
        value.map(OsStr::from_bytes)
    }
}
