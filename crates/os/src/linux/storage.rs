//! Which file systems are safe to map.

use std::ffi::CString;
use std::fs::DirBuilder;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

/// ext2 to ext4, XFS, Btrfs, tmpfs, ramfs, overlayfs, ZFS, F2FS and bcachefs, as `statfs` names them.
const LOCAL_TYPES: [u32; 9] = [
    0xef53,
    0x5846_5342,
    0x9123_683e,
    0x0102_1994,
    0x8584_58f6,
    0x794c_7630,
    0x2fc1_2fc1,
    0xf2f5_2010,
    0xca45_1a4e,
];

/// Whether `folder` is known to be on this host's own storage. Anywhere else, another host may
/// delete a file, and touching a mapped page of it then raises SIGBUS.
pub fn is_local(folder: &Path) -> bool {
    let Ok(folder) = CString::new(folder.as_os_str().as_bytes()) else { return false };
    // SAFETY: `statfs` is plain numbers, and valid for writing.
    unsafe {
        let mut disk: libc::statfs = std::mem::zeroed();
        libc::statfs(folder.as_ptr(), &mut disk) == 0 && LOCAL_TYPES.contains(&(disk.f_type as u32))
    }
}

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
