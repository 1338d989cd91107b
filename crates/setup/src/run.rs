//! What a process can tell of its run, with no word from the others. It only writes that down: the
//! reader sees all files, and groups them.

use crate::folder::{self, FileName, with_header};
use crate::launcher::{self, Launch};
use crate::settings::Settings;
use crate::{force, output};
use nvtxide_format::file::{FileHeader, Origin};
use nvtxide_format::hash;
use nvtxide_os::clock::{SystemClock, now_ns};
use nvtxide_os::lineage::{self, Environment, Process};
use nvtxide_os::process;
use std::io;
use std::path::{Path, PathBuf};

/// How `nvtxide record` hands its origin down: as [`to_variable`] writes it.
pub const VARIABLE: &str = "NVTXIDE_RUN";

/// The origin of an `nvtxide record` that starts now.
pub fn of_command(settings: &Settings) -> Origin {
    let (own, start_unix_ns) = (Process::own(), now_ns(SystemClock::Wall));
    let id = hash(&start_unix_ns.to_le_bytes(), id_of(own));
    let flags = Origin::RECORD | if settings.append { Origin::APPEND } else { 0 };
    let mut origin =
        Origin { leader: id, family: id, control: id, start_unix_ns, flags, ..Origin::default() };
    if let Some(launch) = launcher::find() {
        join(&mut origin, &launch);
        origin.control = control_of(&launch, topmost(own, |it| launch.includes(it)));
    }
    origin
}

pub fn to_variable(origin: &Origin) -> String {
    let words: [u64; 13] = bytemuck::cast(*origin);
    words.map(|word| format!("{word:x}")).join("-")
}

fn from_variable() -> Option<Origin> {
    let text = nvtxide_os::setting(VARIABLE)?;
    let mut words = [0u64; 13];
    let mut parts = text.to_str()?.split('-');
    for word in &mut words {
        *word = u64::from_str_radix(parts.next()?, 16).ok()?;
    }
    Some(bytemuck::cast(words))
}

/// For a process that begins to record: its folder, which is absolute and exists, and its origin.
pub fn begin(settings: &Settings, given: &std::ffi::OsStr) -> io::Result<(PathBuf, Origin)> {
    let output = output::expand_home(given.as_ref());
    let launch = launcher::find();
    let is_given = |it: &Environment| it.get(c"NVTXIDE_OUTPUT") == Some(given);
    let (folder, mut origin) = match from_variable() {
        Some(origin) if output.is_absolute() => (output, origin),
        Some(origin) => {
            (output::resolve(&output, topmost(Process::own(), is_given), origin.family)?, origin)
        }
        None => without_command(&output, launch.as_ref(), &is_given)?,
    };
    // Where the command is itself a rank, its launch counts.
    if let Some(launch) = launch.filter(|_| origin.job == 0) {
        join(&mut origin, &launch);
    }
    if settings.append {
        origin.flags |= Origin::APPEND;
    }
    std::fs::create_dir_all(&folder)?;
    if settings.force && !settings.append {
        remove_earlier(&folder, &origin);
    }
    Ok((folder, origin))
}

fn without_command(
    output: &Path,
    launch: Option<&Launch>,
    is_given: &dyn Fn(&Environment) -> bool,
) -> io::Result<(PathBuf, Origin)> {
    // Before any look at the folder: two that miss each other's file are then seen to overlap.
    let start_unix_ns = now_ns(SystemClock::Wall);
    let own = Process::own();
    let oldest = topmost(own, is_given);
    let leader =
        launch.map_or(oldest, |launch| topmost(own, |it| is_given(it) && launch.includes(it)));
    let id = id_of(oldest);
    let mut origin = Origin {
        leader: if leader == oldest { id } else { id_of(leader) },
        family: id,
        control: launch.filter(|_| leader == oldest).map_or(id, |it| control_of(it, leader)),
        start_unix_ns,
        leader_pid: leader.pid,
        leader_birth: leader.birth,
        ..Origin::default()
    };
    let (folder, kin) = match recording_ancestor(own, oldest, output) {
        Some((folder, kin)) => (folder, Some(kin)),
        None => {
            let folder = output::resolve(output, oldest, id)?;
            let kin = if launch.is_none() { running_peer(&folder) } else { None };
            (folder, kin)
        }
    };
    if let Some(kin) = kin {
        (origin.family, origin.control) = (kin.family, kin.control);
    }
    Ok((folder, origin))
}

/// The folder and origin of an ancestor that records into `output`. It may have changed its working
/// folder since, and the parent of the `oldest` may have set the variable itself.
fn recording_ancestor(own: Process, oldest: Process, output: &Path) -> Option<(PathBuf, Origin)> {
    // The part of a relative name that is the same from anywhere.
    let tail: PathBuf = output.iter().filter(|part| *part != "." && *part != "..").collect();
    let mut process = own;
    loop {
        let is_last = process == oldest;
        process = process.parent()?;
        if is_last || output.is_relative() {
            let is_its_own =
                |it: &PathBuf| FileName::of(it).is_some_and(|it| it.pid == process.pid);
            if let Some(file) = process.open_files().find(is_its_own)
                && let Some(folder) = file.parent()
                && (folder.ends_with(&tail) || output.canonicalize().is_ok_and(|it| it == folder))
            {
                return Some((folder.to_owned(), with_header(&file, |it| it.origin)?));
            }
        }
        if is_last {
            return None;
        }
    }
}

/// A process with neither rank nor command that is recording now, as a scheduler's workers are.
fn running_peer(folder: &Path) -> Option<Origin> {
    let unranked = folder::named_files(folder).filter(|(name, _)| name.job == 0);
    unranked.filter(|(name, _)| Process::find(name.pid).is_some()).find_map(|(_, path)| {
        with_header(&path, |it| {
            // A fork may be of a program whose folder has been replaced.
            let is_peer = !it.origin.has(Origin::RECORD)
                && it.flags & FileHeader::FORKED == 0
                && process::is_alive(it.pid, it.birth, it.pid_space) == Some(true);
            is_peer.then_some(it.origin)
        })?
    })
}

fn remove_earlier(folder: &Path, own: &Origin) {
    let began = match own.has(Origin::RECORD) {
        true => own.start_unix_ns,
        false => lineage::born_by_unix_ns(own.leader_birth),
    };
    // A shell becomes its last command, which is thus born before the others.
    let is_newer =
        |it: &FileHeader| it.origin.start_unix_ns > began && it.parent_pid != own.leader_pid;
    let is_replaced = |file: Option<&FileName>| force::replaces(own, file);
    if let Err(error) = force::remove_finished(folder, own, &is_replaced, &is_newer) {
        nvtxide_os::warn(format_args!("cannot delete a trace in {}: {error}", folder.display()));
    }
}

fn join(origin: &mut Origin, launch: &Launch) {
    (origin.job, origin.rank, origin.size) = (launch.key, launch.rank, launch.size);
    if launch.is_restart {
        origin.flags |= Origin::RESTART;
    }
}

/// The oldest in the unbroken line of ancestors whose environment `is_wanted`, or else `own`.
fn topmost(own: Process, is_wanted: impl Fn(&Environment) -> bool) -> Process {
    let ancestors = std::iter::successors(own.parent(), Process::parent);
    ancestors.take_while(|it| is_wanted(&it.environment())).last().unwrap_or(own)
}

/// The ranks on a host are children of one process of their launcher.
fn control_of(launch: &Launch, leader: Process) -> u64 {
    hash(&launch.key.to_le_bytes(), id_of(leader.parent().unwrap_or(leader)))
}

/// Tells a process from all others, on any host.
fn id_of(process: Process) -> u64 {
    let birth = if process.birth == 0 { now_ns(SystemClock::Wall) as u64 } else { process.birth };
    hash(bytemuck::bytes_of(&[process.pid.into(), birth]), process::pid_space()) | 1
}
