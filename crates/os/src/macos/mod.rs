//! The interface on macOS, as far as reading needs it. Nothing records there, so every trace is
//! from another host, and none of its processes can be seen.

pub use crate::unix::{env, errno, file, memory, output, reading};

pub mod child {
    use crate::child::Ended;
    use std::io::{self, ErrorKind};
    use std::process::{Command, ExitCode, ExitStatus};

    pub fn run(_: &mut Command, _tick: &mut dyn FnMut()) -> io::Result<Ended> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn imitate(status: ExitStatus) -> ExitCode {
        (status.code().unwrap_or(1) as u8).into()
    }
}

pub mod clock {
    use crate::clock::SystemClock;

    pub fn now_ns(clock: SystemClock) -> i64 {
        let is_wall = clock == SystemClock::Wall;
        crate::unix::clock::read_ns(if is_wall {
            libc::CLOCK_REALTIME
        } else {
            libc::CLOCK_MONOTONIC
        })
    }

    pub fn is_counter_steady() -> bool {
        false
    }

    pub fn id() -> u64 {
        0
    }
}

pub mod injection {
    use std::path::{Path, PathBuf};
    use std::process::Command;

    pub const LIST_SEPARATOR: &str = ":";

    pub fn library(_command: &Path) -> Result<PathBuf, String> {
        Err("since on macOS nvtxide only reads traces".into())
    }

    pub fn prepare_loader(_: &mut Command, _library: &Path) {}
}

pub mod lineage {
    pub use crate::unseen::{Environment, mapped_files};

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Process {
        pub pid: u32,
        pub birth: u64,
    }

    impl Process {
        pub fn own() -> Self {
            Self { pid: std::process::id(), birth: 0 }
        }

        pub fn find(_pid: u32) -> Option<Self> {
            None
        }

        pub fn parent(&self) -> Option<Self> {
            None
        }
    }

    pub fn born_by_unix_ns(_birth: u64) -> i64 {
        0
    }
}

pub mod process {
    pub use crate::unix::process::host_name;

    pub fn pid_space() -> u64 {
        0
    }

    pub fn is_alive(_pid: u32, _birth: u64, _space: u64) -> Option<bool> {
        None
    }
}

pub mod stderr {
    use std::io::Write;

    pub fn identity() -> u64 {
        1
    }

    pub fn write(bytes: &[u8]) {
        let _ = std::io::stderr().write_all(bytes);
    }
}

pub mod storage {
    pub use crate::unix::storage::{is_private_folder, private_folder};

    pub fn is_local(_folder: &std::path::Path) -> bool {
        false
    }
}
