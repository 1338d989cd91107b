//! `--force`: deleting earlier runs, and never a live one, a newer one or a fellow rank.

use crate::folder::{self, FileName, with_header};
use crate::{control, liveness};
use nvtxide_format::file::{EXTENSION, FileHeader, Origin};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// A file with no header may be about to get one for so long.
const CREATION: Duration = Duration::from_secs(60);

/// Whether the process with `own` origin is the one to delete `file`. A launch may have the key of
/// the one before, so a rank can be sure only of its own predecessor. Rank 0 sees to the rest.
pub fn replaces(own: &Origin, file: Option<&FileName>) -> bool {
    match file {
        _ if own.has(Origin::RESTART) => false,
        Some(file) if file.family == own.family && (own.job == 0 || file.job == 0) => false,
        Some(file) if own.job != 0 && file.job == own.job => file.rank == own.rank,
        _ => own.rank == 0,
    }
}

/// Deletes the files that `is_replaced` chooses, but none of a run that is going on or `is_newer`.
pub fn remove_finished(
    folder: &Path,
    own: &Origin,
    is_replaced: &dyn Fn(Option<&FileName>) -> bool,
    is_newer: &dyn Fn(&FileHeader) -> bool,
) -> io::Result<()> {
    let chosen =
        || folder::files(folder, EXTENSION).filter(|path| is_replaced(FileName::of(path).as_ref()));
    // What the runs that stay are known by. The ranks of this launch go on at their own pace, so
    // one that runs keeps no other's predecessor.
    let mut kept: Vec<u64> = vec![own.leader];
    let mut keep = |ids: [u64; 3]| -> io::Result<()> {
        for id in ids {
            if ![0, own.job, own.control].contains(&id) && !kept.contains(&id) {
                kept.try_reserve(1)?;
                kept.push(id);
            }
        }
        Ok(())
    };
    let ids = |origin: &Origin| [origin.leader, origin.job, origin.control];

    let pid_space = nvtxide_os::process::pid_space();
    for marker in liveness::markers(folder) {
        let appends = marker.origin.has(Origin::APPEND);
        // Each rank of a large job must not ask the file server about every other.
        let matters =
            own.rank == 0 || marker.origin.rank == own.rank || marker.pid_space == pid_space;
        if !matters && !appends {
            continue;
        }
        if !marker.is_running() {
            remove(&marker.path)?;
        } else if appends {
            // Which run it has joined, only the reader can tell.
            return Ok(());
        } else {
            keep(ids(&marker.origin))?;
        }
    }
    for path in chosen() {
        let state = |it: &FileHeader| (it.origin, liveness::is_running(&path, it), is_newer(it));
        match with_header(&path, state) {
            Some((origin, true, _)) if origin.has(Origin::APPEND) => return Ok(()),
            Some((origin, true, _) | (origin, _, true)) => keep(ids(&origin))?,
            _ => {}
        }
    }
    for path in chosen() {
        // A file may have come since the first pass.
        let stays = |it: &FileHeader| {
            let is_kept = ids(&it.origin).iter().any(|id| kept.contains(id));
            is_kept || is_newer(it) || liveness::is_running(&path, it)
        };
        match with_header(&path, |it| (it.origin, stays(it))) {
            Some((_, true)) => continue,
            Some((origin, _)) if origin.control != own.control => control::remove(folder, &origin),
            None if !is_old_or_damaged(&path) => continue,
            _ => {}
        }
        remove(&path)?;
    }
    Ok(())
}

/// Of a file with no header of today's. It may also be one that is being made, or an export.
fn is_old_or_damaged(path: &Path) -> bool {
    if FileName::of(path).is_some() {
        return !liveness::was_changed_within(path, CREATION);
    }
    // Format 1 has HOST-PID-RUN-TIME.
    let run = path.file_stem().and_then(|stem| stem.to_str()?.split('-').nth(2));
    run.is_some_and(|run| run.len() == 16 && u64::from_str_radix(run, 16).is_ok())
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
