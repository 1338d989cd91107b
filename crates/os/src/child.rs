//! Running the program that is recorded.

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(windows)]
pub use crate::platform::child::command;
pub use crate::platform::child::{imitate, run};

/// The program that a shell would run for `name`.
#[cfg(unix)]
pub fn command(name: &std::ffi::OsStr) -> std::process::Command {
    std::process::Command::new(name)
}

pub(crate) const TICK: Duration = Duration::from_secs(1);

/// Time for the helpers of a program, such as Python's resource tracker, to notice its end.
pub(crate) const LINGERING: Duration = Duration::from_millis(100);

pub struct Ended {
    pub status: ExitStatus,
    /// Processes that the program started are still running.
    pub has_survivors: bool,
}
