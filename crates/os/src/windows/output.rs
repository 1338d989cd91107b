//! The files that a command writes.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

/// Creates a file that is removed if Ctrl-C or the closing of the console ends the process. It gets
/// its permissions from its folder.
pub fn create_unfinished(path: &Path, _: Option<&Permissions>) -> io::Result<File> {
    let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    if unfinished.replace(path.to_owned()).is_none() {
        // SAFETY: the handler is a plain function.
        unsafe { SetConsoleCtrlHandler(Some(remove), 1) };
    }
    File::options().read(true).write(true).create_new(true).open(path)
}

/// The next handler then ends the process.
extern "system" fn remove(_event: u32) -> BOOL {
    if let Some(path) = &*UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner) {
        let _ = fs::remove_file(path);
    }
    0
}

/// As one word for `cmd.exe` and PowerShell. No path holds a quotation mark.
pub fn for_shell(path: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/:._-".contains(letter);
    if path.chars().all(is_plain) {
        path.into()
    } else {
        format!("\"{}\"", path.trim_end_matches('\\'))
    }
}
