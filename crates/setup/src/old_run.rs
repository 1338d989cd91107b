//! Which processes make up one run, and so may share a trace folder. They work it out with no
//! word between them.

use crate::run::VARIABLE;
use crate::{old_launcher as launcher, settings};
use nvtxide_format::hash;
use std::os::unix::ffi::OsStrExt;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs};

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub id: u64,
    /// Other ranks have this id too.
    pub is_job: bool,
    /// A trace with this id that was begun earlier is from another run.
    pub(crate) not_before_unix_ns: u64,
}

impl Run {
    /// The run that `nvtxide record` starts, or joins as one rank of a job.
    pub fn of_command() -> Self {
        Self::of_job().unwrap_or_else(|| Self::alone(hash(&unix_ns().to_le_bytes(), pid().into())))
    }

    /// The run of a recorded process: that of `nvtxide record`, or else of its job, or else of its
    /// oldest ancestor that was started with the same `NVTXIDE_OUTPUT`.
    pub fn of_program() -> Self {
        let given = env::var(VARIABLE).ok().and_then(|id| u64::from_str_radix(&id, 16).ok());
        given.map(Self::alone).or_else(Self::of_job).unwrap_or_else(|| {
            let output = env::var_os(settings::OUTPUT).unwrap_or_default();
            let setting = [settings::OUTPUT.as_bytes(), b"=", output.as_bytes()].concat();
            let mut lineage = lineage();
            let own = lineage.next();
            let oldest = lineage.take_while(|it| it.started_with(|entry| entry == setting)).last();
            oldest.or(own).map_or_else(Self::of_command, |oldest| Self::alone(oldest.run_id()))
        })
    }

    /// Whether a trace begun by run `id` at `begun_unix_ns` is this run's own.
    pub(crate) fn owns(&self, id: u64, begun_unix_ns: u64) -> bool {
        id == self.id && begun_unix_ns >= self.not_before_unix_ns
    }

    /// Whether this process descends from the one that run `id` is named after. That one may have
    /// set `NVTXIDE_OUTPUT` itself, or have launched this job.
    pub(crate) fn descends_from(id: u64) -> bool {
        lineage().any(|ancestor| ancestor.run_id() == id)
    }

    fn alone(id: u64) -> Self {
        Self { id, is_job: false, not_before_unix_ns: 0 }
    }

    fn of_job() -> Option<Self> {
        let job = launcher::job()?;
        let launched = job.rank_variable.and_then(|variable| {
            let prefix = [variable.as_bytes(), b"="].concat();
            let is_rank = |it: &Ancestor| it.started_with(|entry| entry.starts_with(&prefix));
            lineage().find(|ancestor| !is_rank(ancestor))?.start_unix_ns()
        });
        let id = hash(job.key.as_bytes(), 0);
        Some(Self { id, is_job: true, not_before_unix_ns: launched.unwrap_or(0) })
    }
}

pub(crate) fn unix_ns() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

fn pid() -> u32 {
    std::process::id()
}

struct Ancestor {
    pid: u32,
    parent: u32,
    /// In hundredths of a second since boot.
    started: u64,
}

/// This process, its parent, and so on.
fn lineage() -> impl Iterator<Item = Ancestor> {
    let mut next = Some(pid());
    std::iter::from_fn(move || {
        let ancestor = Ancestor::read(next.take()?)?;
        next = Some(ancestor.parent);
        Some(ancestor)
    })
}

impl Ancestor {
    fn read(pid: u32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The command name, in parentheses, may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let mut fields = str::from_utf8(after_name).ok()?.split_ascii_whitespace();
        Some(Self {
            pid,
            parent: fields.nth(1)?.parse().ok()?,
            started: fields.nth(17)?.parse().ok()?,
        })
    }

    fn started_with(&self, is_wanted: impl Fn(&[u8]) -> bool) -> bool {
        let environment = fs::read(format!("/proc/{}/environ", self.pid)).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(is_wanted)
    }

    fn run_id(&self) -> u64 {
        let boot = fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        hash(&boot, self.started << 22 ^ u64::from(self.pid))
    }

    fn start_unix_ns(&self) -> Option<u64> {
        let uptime = fs::read_to_string("/proc/uptime").ok()?;
        let now: u64 = uptime.split(' ').next()?.replace('.', "").parse().ok()?;
        // Both are rounded down, so the age may be one more.
        unix_ns().checked_sub((now.checked_sub(self.started)? + 1) * 10_000_000)
    }
}
