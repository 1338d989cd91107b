//! Which file systems are safe to map.

use std::io;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::MAX_PATH;
use windows_sys::Win32::Storage::FileSystem::{
    GetDriveTypeW, GetVolumeInformationW, GetVolumePathNameW,
};
use windows_sys::Win32::System::WindowsProgramming::{DRIVE_FIXED, DRIVE_RAMDISK};

/// Whether `folder` is known to be on this host's own storage. A share or a stick can go away, and
/// touching a mapped page of it then raises an exception. Cloud drives claim to be fixed disks, but
/// with other file systems.
pub fn is_local(folder: &Path) -> bool {
    let Ok(folder) = std::path::absolute(folder) else { return false };
    let folder = super::wide(&folder);
    let mut volume = vec![0; folder.len() + MAX_PATH as usize];
    let mut system = [0; MAX_PATH as usize + 1];
    // SAFETY: the names end in zeros, and each buffer has the length that is given.
    let is_fixed = unsafe {
        let (root, no) = (volume.as_mut_ptr(), null_mut());
        let (name, length) = (system.as_mut_ptr(), system.len() as u32);
        GetVolumePathNameW(folder.as_ptr(), root, volume.len() as u32) != 0
            && matches!(GetDriveTypeW(root), DRIVE_FIXED | DRIVE_RAMDISK)
            && GetVolumeInformationW(root, null_mut(), 0, no, no, no, name, length) != 0
    };
    let system = || system.iter().copied().take_while(|&unit| unit != 0);
    is_fixed && ["NTFS", "ReFS"].iter().any(|name| name.encode_utf16().eq(system()))
}

/// A folder on this host's own storage that only this user can enter.
pub fn private_folder() -> io::Result<PathBuf> {
    let folder = private_place();
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Unlike a comparison with [`private_folder`], this creates nothing.
pub fn is_private_folder(folder: &Path) -> bool {
    folder == private_place()
}

/// Jobs often have a folder of their own for temporary files, so that is the second choice.
fn private_place() -> PathBuf {
    crate::setting("LOCALAPPDATA").map_or_else(std::env::temp_dir, PathBuf::from).join("nvtxide")
}
