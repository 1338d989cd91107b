//! A trace folder: one file per process, and a marker that says which run they belong to.
//!
//! Nothing here takes a file lock. The first process creates the marker exclusively, which network
//! file systems honour, and the others compare it with their own run.

use crate::folder::process_files;
use crate::old_run::{Run, unix_ns};
use crate::settings::Settings;
use nvtxide_format::v1::file::{COMMAND_OFFSET, EXTENSION, HEADER_SIZE};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

/// Three 64-bit words: the command, the run's id, and the wall-clock time at which it began.
pub const MARKER: &str = "nvtxide-run";

/// A command is its time, above this bit. 0 is none.
pub const PAUSE_BIT: u64 = 1;

pub enum Claim {
    /// Go ahead, as a part of the run with this id.
    Granted(u64),
    /// The folder holds another run's trace.
    Taken,
}

/// Creates `folder` if need be, and settles whether `run` may record into it.
pub fn claim(folder: &Path, run: &Run, settings: &Settings) -> io::Result<Claim> {
    fs::create_dir_all(folder)?;
    let path = folder.join(MARKER);
    let own_words = [0, run.id, unix_ns()];
    let stamp = |marker: File| marker.write_all_at(bytemuck::bytes_of(&own_words), 0);
    let earlier = match File::create_new(&path) {
        Ok(marker) => {
            // Process files may have been copied here with no marker.
            let is_asked = settings.append || settings.force;
            if !is_asked && !process_files(folder)?.is_empty() {
                return fs::remove_file(&path).map(|()| Claim::Taken);
            }
            if settings.force && !settings.append {
                remove_earlier(folder, run.id, own_words[2])?;
            }
            stamp(marker).inspect_err(|_| _ = fs::remove_file(&path))?;
            return Ok(Claim::Granted(run.id));
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => read_marker(&path)?,
        Err(error) => return Err(error),
    };
    if let Some([_, id, begun]) = earlier
        && (run.owns(id, begun) || Run::descends_from(id))
    {
        return Ok(Claim::Granted(id));
    }
    if !settings.append {
        if !settings.force {
            return Ok(Claim::Taken);
        }
        remove_earlier(folder, run.id, run.not_before_unix_ns)?;
    }
    // In place, since another rank may have done the same and others be reading it.
    stamp(File::options().write(true).create(true).truncate(false).open(&path)?)?;
    Ok(Claim::Granted(run.id))
}

/// Gives up a folder into which nothing was recorded.
pub fn release_if_unused(folder: &Path) -> io::Result<()> {
    if process_files(folder)?.is_empty() { fs::remove_file(folder.join(MARKER)) } else { Ok(()) }
}

/// Tells the processes that record into `folder`, now or later, to pause or to resume.
/// They watch their own files, since a mapped marker would fault if it were copied over.
pub fn command(folder: &Path, pause: bool) -> io::Result<()> {
    let word = (unix_ns() & !PAUSE_BIT | u64::from(pause)).to_le_bytes();
    let open = |path| File::options().write(true).open(path);
    // First, so that a process whose file is not ready below finds it here.
    open(folder.join(MARKER))?.write_all_at(&word, 0)?;
    let tell = |path| {
        let file = open(path)?;
        let is_ready = file.metadata()?.len() >= HEADER_SIZE as u64;
        if is_ready { file.write_all_at(&word, COMMAND_OFFSET as u64) } else { Ok(()) }
    };
    // One file that fails keeps no other from being told.
    process_files(folder)?.into_iter().map(tell).fold(Ok(()), io::Result::and)
}

/// The latest command, for a process that has just created its file.
pub fn latest_command(folder: &Path) -> u64 {
    let mut word = [0; 8];
    let read = File::open(folder.join(MARKER)).and_then(|it| it.read_exact_at(&mut word, 0));
    read.map_or(0, |()| u64::from_le_bytes(word))
}

/// The time keeps apart equal pids: after `exec`, or in containers.
pub fn process_file_name(host: &str, pid: u32, run: u64) -> String {
    let host = host.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("{host}-{pid}-{run:016x}-{:x}.{EXTENSION}", unix_ns())
}

/// Spares the files of `run`, whose other ranks may be ahead of this one.
fn remove_earlier(folder: &Path, run: u64, not_before_unix_ns: u64) -> io::Result<()> {
    for file in process_files(folder)? {
        let stem = file.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let mut numbers = stem.rsplit('-').map(|part| u64::from_str_radix(part, 16).ok());
        let (created, id) = (numbers.next().flatten(), numbers.next().flatten());
        if id != Some(run) || created < Some(not_before_unix_ns) {
            match fs::remove_file(file) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Waits for the marker's creator to fill it in. `None` if it never does.
fn read_marker(path: &Path) -> io::Result<Option<[u64; 3]>> {
    for attempt in 0..14 {
        match fs::read(path) {
            Ok(bytes) if bytes.len() >= 24 => {
                return Ok(Some(bytemuck::pod_read_unaligned(&bytes[..24])));
            }
            Ok(_) => std::thread::sleep(Duration::from_micros(200 << attempt)),
            Err(error) if error.kind() == ErrorKind::NotFound => break,
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
