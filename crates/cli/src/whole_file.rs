//! Output files that appear whole or not at all.

use anyhow::{Context, Result};
use nvtxide_os::output;
use std::fs::{self, File, Permissions};
use std::path::{Path, absolute};

pub struct Output<'a> {
    pub file: &'a File,
    /// `None` for a pipe or a device.
    pub path: Option<&'a Path>,
}

/// Lets `fill` write a hidden file, which then takes the place of `path`. `-` is stdout.
pub fn write<T>(path: &Path, fill: impl FnOnce(Output<'_>) -> Result<T>) -> Result<T> {
    let written = || match fs::metadata(path) {
        _ if path == Path::new("-") => fill(Output { file: &output::stdout()?, path: None }),
        Ok(old) if old.is_file() => {
            // Some drives of Windows cannot give a canonical path.
            let target = if path.is_symlink() { path.canonicalize() } else { absolute(path) };
            replace(&target?, Some(old.permissions()), fill)
        }
        // A device of Windows, such as NUL, has neither metadata nor a folder.
        Err(_) if absolute(path)?.parent().is_some() => replace(&absolute(path)?, None, fill),
        _ => fill(Output { file: &File::options().write(true).open(path)?, path: None }),
    };
    written().with_context(|| format!("cannot write {}", path.display()))
}

fn replace<T>(
    path: &Path,
    permissions: Option<Permissions>,
    fill: impl FnOnce(Output<'_>) -> Result<T>,
) -> Result<T> {
    let create = |hidden: &Path| output::create_unfinished(hidden, permissions.as_ref());
    let mut partial = tempfile::Builder::new()
        .prefix(".nvtxide-")
        .suffix(".partial")
        .make_in(path.parent().unwrap_or(path), create)?;

    let result = fill(Output { file: partial.as_file(), path: Some(partial.path()) })?;
    // A network file system may report a full disk only now.
    partial.as_file().sync_data()?;
    // On Windows, `persist` takes no long path, and replaces no file that a reader has open.
    fs::rename(partial.path(), path)?;
    partial.disable_cleanup(true);
    Ok(result)
}
