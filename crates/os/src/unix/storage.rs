//! A place of the user's own on this host.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

/// A folder on this host's own storage that only this user can enter. It is the same for all of the
/// user's processes, whatever their environment.
pub fn private_folder() -> io::Result<PathBuf> {
    let [in_memory, on_disk] = private_places();
    make_private(in_memory).or_else(|_| make_private(on_disk))
}

/// Unlike a comparison with [`private_folder`], this creates nothing.
pub fn is_private_folder(folder: &Path) -> bool {
    private_places().iter().any(|place| place == folder)
}

fn private_places() -> [PathBuf; 2] {
    ["/dev/shm", "/tmp"].map(|parent| format!("{parent}/nvtxide-{}", user()).into())
}

fn user() -> u32 {
    // SAFETY: geteuid has no preconditions.
    unsafe { libc::geteuid() }
}

fn make_private(folder: PathBuf) -> io::Result<PathBuf> {
    DirBuilder::new().mode(0o700).recursive(true).create(&folder)?;
    let status = folder.symlink_metadata()?;
    if !status.is_dir() || status.uid() != user() || status.mode() & 0o077 != 0 {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(folder)
}
