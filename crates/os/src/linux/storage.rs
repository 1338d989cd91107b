//! Which file systems are safe to map.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub use crate::unix::storage::{is_private_folder, private_folder};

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
