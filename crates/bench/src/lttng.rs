//! An LTTng session daemon of our own. It fails to start where the user has one running as root.

use nvtxide_tests::{Run, command, scratch};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub struct Daemon {
    home: TempDir,
}

impl Daemon {
    pub fn start() -> Self {
        let home = scratch();
        let mut daemon = command("lttng-sessiond");
        daemon.args(["--daemonize", "--no-kernel", "--pidfile"]).arg(home.path().join("pid"));
        daemon.env("LTTNG_HOME", home.path()).succeed();
        Self { home }
    }

    /// The program waits for room in the buffers, where by default it would drop events.
    pub fn start_session<'a>(&self, program: &'a mut Command, trace: &Path) -> &'a mut Command {
        self.lttng("create nvtxide-bench --output").arg(trace).succeed();
        self.lttng("enable-channel -u --blocking-timeout=inf --subbuf-size=4M ranges").succeed();
        self.lttng("enable-event -u --channel=ranges nvtxide_bench:*").succeed();
        self.lttng("start").succeed();
        program.env("LTTNG_HOME", self.home.path()).env("LTTNG_UST_ALLOW_BLOCKING", "1")
    }

    /// Returns the number of events in the trace.
    pub fn end_session(&self, trace: &Path) -> u64 {
        self.lttng("destroy").succeed();
        let mut count = command("babeltrace2");
        count.arg(trace).args(["--component=sink.utils.counter", "--params=step=+0"]);
        count.succeed().stdout.split_whitespace().next().unwrap().parse().unwrap()
    }

    fn lttng(&self, words: &str) -> Command {
        let mut lttng = command("lttng");
        lttng.env("LTTNG_HOME", self.home.path()).arg("--no-sessiond").args(words.split(' '));
        lttng
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let pid = std::fs::read_to_string(self.home.path().join("pid")).unwrap();
        command("kill").arg(pid.trim()).finish();
    }
}
