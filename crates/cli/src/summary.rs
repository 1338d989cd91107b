//! The few lines that `record` prints when the program has ended.

use std::io::{self, Write};
use std::path::Path;

/// Prints the summary of the trace in `folder` on stderr.
#[allow(dead_code)]
pub fn print(folder: &Path) -> anyhow::Result<()> {
    Ok(writeln!(io::stderr(), "Next: nvtxide stats {}", folder.display())?)
}
