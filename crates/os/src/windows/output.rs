//! The files that a command writes.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

/// When its console is closed, a process has five seconds.
const PATIENCE: Duration = Duration::from_secs(4);

static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

/// Creates a file that is removed if Ctrl-C or the closing of the console ends the process. It gets
/// its permissions from its folder.
pub fn create_unfinished(path: &Path, _: Option<&Permissions>) -> io::Result<File> {
    let _creating = set_unfinished(path);
    File::options().read(true).write(true).create_new(true).open(path)
}

/// Has `folder` removed in the same way.
pub fn mark_unfinished(folder: &Path) {
    drop(set_unfinished(folder));
}

/// The unfinished folder is whole, and stays so until the result is dropped. This never returns if
/// its removal has begun.
#[must_use]
pub fn hold_interruptions() -> impl Sized {
    unfinished()
}

fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn set_unfinished(path: &Path) -> MutexGuard<'static, Option<PathBuf>> {
    let mut unfinished = unfinished();
    if unfinished.replace(path.to_owned()).is_none() {
        // SAFETY: the handler is a plain function.
        unsafe { SetConsoleCtrlHandler(Some(remove), 1) };
    }
    unfinished
}

/// Whether to close the unfinished file and give up. A writer that has opened it by its name must
/// ask, since Windows may refuse to remove it meanwhile.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// It runs on a thread of its own. The next handler then ends the process.
extern "system" fn remove(_event: u32) -> BOOL {
    let unfinished = unfinished();
    IS_INTERRUPTED.store(true, Relaxed);
    let deadline = Instant::now() + PATIENCE;
    let is_held = |error: io::Error| error.kind() != io::ErrorKind::NotFound;
    if let Some(path) = &*unfinished {
        let remove =
            || if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        while remove().is_err_and(is_held) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    // No further file must be begun.
    std::mem::forget(unfinished);
    0
}
