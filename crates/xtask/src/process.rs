//! Running other programs. What they write to stderr passes through.

use crate::Result;
use std::process::{Command, Stdio};

pub trait Run {
    /// Returns stdout, or an error unless the program succeeds.
    fn read(&mut self) -> Result<String>;

    fn run(&mut self) -> Result {
        self.read().map(drop)
    }
}

impl Run for Command {
    fn read(&mut self) -> Result<String> {
        let program = self.get_program().display().to_string();
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
        if !output.status.success() {
            return Err(format!("{program} failed ({})", output.status).into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
