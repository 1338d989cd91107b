//! Which file systems are safe to map.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::MAX_PATH;
use windows_sys::Win32::Storage::FileSystem::*;
use windows_sys::Win32::System::WindowsProgramming::{DRIVE_FIXED, DRIVE_RAMDISK};

/// Whether `folder` is known to be on this host's own storage. A share or a stick can go away, and
/// touching a mapped page of it then raises an exception. Cloud drives claim to be fixed disks, but
/// with other file systems.
pub fn is_local(folder: &Path) -> bool {
    let system = fixed_volume(folder).and_then(|root| file_system(root.as_ref()));
    system.is_some_and(|system| system == "NTFS" || system == "ReFS")
}

/// The root of the volume that holds `path`, if that is a disk of this host.
fn fixed_volume(path: &Path) -> Option<OsString> {
    let path = super::wide(&super::file::full_path(path).ok()?);
    let mut root = vec![0; path.len() + MAX_PATH as usize];
    // SAFETY: the names end in zeros, and the buffer has the length that is given.
    let is_fixed = unsafe {
        GetVolumePathNameW(path.as_ptr(), root.as_mut_ptr(), root.len() as u32) != 0
            && matches!(GetDriveTypeW(root.as_ptr()), DRIVE_FIXED | DRIVE_RAMDISK)
    };
    is_fixed.then(|| until_zero(&root))
}

fn file_system(root: &Path) -> Option<OsString> {
    // With no access asked for, and this flag, any folder can be opened.
    let root =
        File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(root).ok()?;
    let mut name = [0; MAX_PATH as usize + 1];
    let (place, length, no) = (name.as_mut_ptr(), name.len() as u32, null_mut());
    // SAFETY: the handle is open, and the buffer has the length that is given.
    unsafe {
        GetVolumeInformationByHandleW(
            root.as_raw_handle(),
            null_mut(),
            0,
            no,
            no,
            no,
            place,
            length,
        )
    };
    Some(until_zero(&name))
}

fn until_zero(text: &[u16]) -> OsString {
    OsString::from_wide(text.split(|&unit| unit == 0).next().unwrap_or_default())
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
