//! The words that the processes of a run share on a host: the latest `nvtxide pause` or `resume`,
//! and how many capture ranges are open. They lie in a small file that each process maps.

use nvtxide_format::file::Origin;
use nvtxide_os::clock::{SystemClock, now_ns};
use nvtxide_os::{Mapping, file, storage};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, Release};

const EXTENSION: &str = "control";
const SIZE: usize = 32;

/// The offsets of the words.
const CHANGES: usize = 0;
const COMMAND: usize = 8;
const OPEN_CAPTURES: usize = 16;

/// Its time on the wall clock, with the lowest bit set for a pause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Command(u64);

impl Command {
    pub fn is_pause(self) -> bool {
        self.0 & 1 != 0
    }
}

/// With no file, a process is alone in its run.
pub struct RunControl(Option<Mapping>);

impl RunControl {
    /// Joins the control of the run that `origin` belongs to, or begins it.
    pub fn open(folder: &Path, origin: &Origin) -> Self {
        let open = || {
            let path = path_of(folder, origin)?;
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            // Past the words, which others may be using. It gives the page its room on the disk.
            file::write_all_at(&file, &[0], SIZE as u64 - 1)?;
            let this = Self(Some(file::map(&file, 0, SIZE)?));
            file::share(&file, || this.forget_earlier_run(origin));
            io::Result::Ok(this)
        };
        open().unwrap_or(Self(None))
    }

    /// Rises with each change of the others.
    pub fn changes(&self) -> &AtomicU64 {
        self.word(CHANGES)
    }

    pub fn command(&self) -> Option<Command> {
        Some(Command(self.word(COMMAND).load(Relaxed))).filter(|command| command.0 != 0)
    }

    pub fn open_captures(&self) -> u64 {
        self.word(OPEN_CAPTURES).load(Relaxed)
    }

    pub fn open_capture(&self) {
        if self.word(OPEN_CAPTURES).fetch_add(1, Relaxed) == 0 {
            self.announce();
        }
    }

    pub fn close_capture(&self) {
        if self.word(OPEN_CAPTURES).fetch_update(Relaxed, Relaxed, |open| open.checked_sub(1))
            == Ok(1)
        {
            self.announce();
        }
    }

    /// No process is using the words, and a launcher's key may be that of the launch before. But a
    /// command to a script holds from one of its programs to the next.
    fn forget_earlier_run(&self, origin: &Origin) {
        self.word(OPEN_CAPTURES).store(0, Relaxed);
        let may_recur = origin.has(Origin::RECORD) || origin.job != 0;
        if may_recur && self.word(COMMAND).load(Relaxed) < origin.start_unix_ns as u64 {
            self.word(COMMAND).store(0, Relaxed);
        }
    }

    fn announce(&self) {
        self.changes().fetch_add(1, Release);
    }

    fn word(&self, offset: usize) -> &AtomicU64 {
        static UNSHARED: [AtomicU64; SIZE / 8] = [const { AtomicU64::new(0) }; SIZE / 8];
        self.0.as_ref().map_or(&UNSHARED[offset / 8], |mapping| mapping.word(offset))
    }
}

/// Tells the processes on this host that record into `folder`, now or later in their run, to pause
/// or to resume. Returns how many runs it has told.
pub fn command(folder: &Path, pause: bool) -> io::Result<usize> {
    let command = now_ns(SystemClock::Wall) as u64 & !1 | u64::from(pause);
    let tell = |path: &PathBuf| {
        let file = File::options().read(true).write(true).open(path)?;
        file::write_all_at(&file, &[0], SIZE as u64 - 1)?;
        let control = RunControl(Some(file::map(&file, 0, SIZE)?));
        control.word(COMMAND).store(command, Relaxed);
        control.announce();
        Ok(())
    };
    let files = files(folder)?;
    // One file that fails keeps no other from being told.
    files.iter().map(tell).fold(Ok(()), io::Result::and).map(|()| files.len())
}

/// The control files of the runs that have recorded into `folder` from this host.
pub fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (folder, prefix) = place(folder)?;
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if name.to_str().is_some_and(|it| it.starts_with(&prefix) && it.ends_with(EXTENSION)) {
            files.push(path);
        }
    }
    Ok(files)
}

/// Whether the run has recorded into `folder` from this host, and has not been tidied up.
pub fn is_there(folder: &Path, origin: &Origin) -> bool {
    path_of(folder, origin).is_ok_and(|path| path.exists())
}

/// For a run that has ended on this host.
pub fn remove(folder: &Path, origin: &Origin) {
    let _ = path_of(folder, origin).and_then(fs::remove_file);
}

fn path_of(folder: &Path, origin: &Origin) -> io::Result<PathBuf> {
    let (folder, prefix) = place(folder)?;
    Ok(folder.join(format!("{prefix}{:x}.{EXTENSION}", origin.control)))
}

/// Where the control files of `folder` lie, and how their names begin.
fn place(folder: &Path) -> io::Result<(PathBuf, String)> {
    if storage::is_local(folder) {
        return Ok((folder.to_owned(), "nvtxide-".into()));
    }
    let key = nvtxide_format::hash(folder.canonicalize()?.as_os_str().as_encoded_bytes(), 0);
    Ok((storage::private_folder()?, format!("{key:016x}-")))
}
