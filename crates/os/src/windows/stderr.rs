//! The host's stderr.

use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Storage::FileSystem::*;
use windows_sys::Win32::System::Console::*;

fn handle() -> HANDLE {
    // SAFETY: it has no preconditions. The calls below refuse a handle that is not valid.
    unsafe { GetStdHandle(STD_ERROR_HANDLE) }
}

/// Tells the file that is in stderr's place from others. Never 0.
pub fn identity() -> u64 {
    let mut file = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: `file` is valid for writing. A question to a pipe could wait for its other users.
    let kind = unsafe {
        let kind = GetFileType(handle());
        if kind == FILE_TYPE_DISK {
            GetFileInformationByHandle(handle(), &mut file);
        }
        kind
    };
    let parts = [kind, file.dwVolumeSerialNumber, file.nFileIndexHigh, file.nFileIndexLow];
    crate::stable_id(bytemuck::bytes_of(&parts))
}

/// `bytes` is UTF-8, which a console would take for its own code page.
pub fn write(bytes: &[u8]) {
    let mut written = 0;
    // SAFETY: each buffer is valid for its length, and the numbers for writing.
    unsafe {
        if GetConsoleMode(handle(), &mut 0) != 0 {
            let text = Vec::from_iter(String::from_utf8_lossy(bytes).encode_utf16());
            WriteConsoleW(handle(), text.as_ptr(), text.len() as u32, &mut written, null());
        } else {
            WriteFile(handle(), bytes.as_ptr(), bytes.len() as u32, &mut written, null_mut());
        }
    }
}
