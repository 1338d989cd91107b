//! Output files that appear whole or not at all.

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use std::fs::{self, File, Permissions};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The latest hidden file, which a signal must not leave behind.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

pub struct Output<'a> {
    pub file: &'a File,
    /// `None` for a pipe or a device.
    pub path: Option<&'a Path>,
}

/// Lets `fill` write a hidden file, which then takes the place of `path`. `-` is stdout.
pub fn write<T>(path: &Path, fill: impl FnOnce(Output<'_>) -> Result<T>) -> Result<T> {
    let written = || match fs::metadata(path) {
        _ if path == Path::new("-") => fill(Output {
            file: &std::io::stdout().as_fd().try_clone_to_owned()?.into(),
            path: None,
        }),
        Ok(old) if old.is_file() => replace(&path.canonicalize()?, Some(old.permissions()), fill),
        Ok(_) => fill(Output { file: &File::options().write(true).open(path)?, path: None }),
        Err(_) => replace(&std::path::absolute(path)?, None, fill),
    };
    written().with_context(|| format!("cannot write {}", path.display()))
}

fn replace<T>(
    path: &Path,
    permissions: Option<Permissions>,
    fill: impl FnOnce(Output<'_>) -> Result<T>,
) -> Result<T> {
    let mut unfinished = UNFINISHED.lock().expect("no holder panics");
    if unfinished.is_none() {
        clean_up_on_signal()?;
    }
    let partial = tempfile::Builder::new()
        .prefix(".nvtxide-")
        .suffix(".partial")
        .permissions(permissions.unwrap_or(Permissions::from_mode(0o666)))
        .tempfile_in(path.parent().unwrap_or(path))?;
    *unfinished = Some(partial.path().to_owned());
    drop(unfinished);

    let result = fill(Output { file: partial.as_file(), path: Some(partial.path()) })?;
    // A network file system may report a full disk only now.
    partial.as_file().sync_data()?;
    partial.persist(path)?;
    Ok(result)
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: the action is plain data, and with no new one the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn clean_up_on_signal() -> Result<()> {
    let fatal = [SIGHUP, SIGINT, SIGTERM, SIGXFSZ].into_iter().filter(|&it| !is_ignored(it));
    let mut signals = Signals::new(fatal)?;
    std::thread::spawn(move || {
        // Once SIGXFSZ is caught, a write past the size limit fails like any other.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let unfinished = UNFINISHED.lock().expect("no holder panics");
            let _ = unfinished.as_ref().map(fs::remove_file);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}
