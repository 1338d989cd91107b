//! Telling a signal that was sent to the process group from one to this process alone.
//!
//! The kernel does not say. So an idle child with all signals blocked stands in the group, and what
//! is pending there went to the group. It is `cat` and not a fork, which whoever looks for this
//! command by its name would signal too.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// With no `cat` to run, it has seen nothing.
pub struct Witness(Option<Child>);

impl Witness {
    pub fn start() -> Self {
        let mut cat = Command::new("cat");
        // It reads a pipe from us, and so ends with us even if we are killed.
        cat.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        cat.env_remove("LD_PRELOAD").env("LC_ALL", "C");
        // SAFETY: the closure makes only signal-safe calls, with plain data.
        unsafe {
            cat.pre_exec(|| {
                let mut all = std::mem::zeroed();
                libc::sigfillset(&mut all);
                libc::sigprocmask(libc::SIG_SETMASK, &all, std::ptr::null_mut());
                Ok(())
            });
        }
        Self(cat.spawn().ok())
    }

    pub fn has(&self, signal: libc::c_int) -> bool {
        self.pending() >> (signal - 1) & 1 != 0
    }

    pub fn has_signals(&self) -> bool {
        self.pending() != 0
    }

    /// A bit for each signal.
    fn pending(&self) -> u64 {
        let Some(cat) = &self.0 else { return 0 };
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", cat.id())).unwrap_or_default();
        let field =
            |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        // In a pid namespace that has its parent's /proc, this is some other process.
        if field("PPid:") != Some(&std::process::id().to_string()) {
            return 0;
        }
        field("ShdPnd:").and_then(|bits| u64::from_str_radix(bits, 16).ok()).unwrap_or(0)
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        // If it has been reaped with the orphans, its pid is no longer ours to signal.
        if let Some(cat) = &mut self.0
            && matches!(cat.try_wait(), Ok(None))
        {
            let _ = cat.kill();
            let _ = cat.wait();
        }
    }
}
