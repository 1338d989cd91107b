//! Running a program with a clean environment and a deadline.

use crate::emulation;
use crate::paths::needs_download;
use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Turns a hang into a failure. No test depends on being faster than this.
const DEADLINE: Duration = Duration::from_secs(600);

/// What the recipes in scripts/deps/ install on the system.
const FETCHED_PROGRAMS: [&str; 8] =
    ["chromium", "clang", "clang++", "gfortran", "java", "mpirun", "node", "valgrind"];

/// A command that inherits none of the caller's NVTX settings, nor cargo's library path.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    if FETCHED_PROGRAMS.map(OsStr::new).contains(&program.as_ref()) {
        needs_download();
    }
    let mut command = emulation::for_target(program.as_ref());
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"NVTX") {
            command.env_remove(name);
        }
    }
    command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null());
    command
}

#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Runs to the end, whatever the exit status.
    fn finish(&mut self) -> Ran;
    /// Runs, and fails the test unless the exit status is 0.
    fn succeed(&mut self) -> Ran;
    /// As `succeed`, and stderr must be empty. Returns stdout.
    fn quietly(&mut self) -> String;
}

impl Run for Command {
    fn finish(&mut self) -> Ran {
        let files = [(); 2].map(|()| tempfile::tempfile().unwrap());
        self.stdout(files[0].try_clone().unwrap()).stderr(files[1].try_clone().unwrap());
        let mut child = self.spawn().unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait().unwrap() {
                break status;
            }
            if started.elapsed() > DEADLINE {
                child.kill().unwrap();
                child.wait().unwrap();
                panic!("{self:?} hung");
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        let [stdout, stderr] = files.map(|mut file| {
            let mut bytes = Vec::new();
            file.rewind().unwrap();
            file.read_to_end(&mut bytes).unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        Ran { status, stdout, stderr }
    }

    #[track_caller]
    fn succeed(&mut self) -> Ran {
        let ran = self.finish();
        assert!(ran.status.success(), "{self:?}: {}\n{}\n{}", ran.status, ran.stdout, ran.stderr);
        ran
    }

    #[track_caller]
    fn quietly(&mut self) -> String {
        let ran = self.succeed();
        assert_eq!(ran.stderr, "", "{self:?} wrote to stderr");
        ran.stdout
    }
}
