//! Choosing a run's files from those of a folder.

use crate::open::Place;
use crate::runs::{self, Member};
use crate::{Error, Filter, ProcessFile, RunChoice, Trace};
use foldhash::{HashMap, HashSet};
use nvtxide_format::file::{FileHeader, Origin};
use nvtxide_setup::folder::FileName;
use std::path::Path;

pub(crate) struct Chosen {
    pub files: Vec<ProcessFile>,
    /// How many runs there were to choose from.
    pub run_count: usize,
}

/// The files that make up the trace, whatever their ranks. Where one run is wanted and the file
/// `known` is still there, it is that file's run.
pub(crate) fn choose(
    place: &Place,
    mut files: Vec<ProcessFile>,
    choice: RunChoice,
    known: Option<&Path>,
) -> Result<Chosen, Error> {
    files.sort_by_key(|file| !file.has_header());
    let mut members = Vec::from_iter(files.iter().filter(|it| it.has_header()).map(member));
    if matches!(place, Place::Path(_)) {
        find_lives(&files, &mut members)?;
    }
    let mut runs = runs::group(&members);
    for run in &runs {
        for (&index, rank) in run.iter().zip(runs::global_ranks(&members, run)) {
            if files[index].version > 1 {
                files[index].header.rank = rank.map_or(FileHeader::NO_RANK, u64::from);
            }
        }
    }
    add_damaged(&files, &members, &mut runs);

    let run_count = runs.len();
    let known = runs.iter().find(|run| run.iter().any(|&index| Some(&*files[index].path) == known));
    let run = match (choice, known) {
        (RunChoice::All, _) => return Ok(Chosen { files, run_count }),
        (_, Some(known)) => known,
        (RunChoice::Latest, None) => &runs[run_count - 1],
        (RunChoice::Number(number), None) => {
            runs.get(number.wrapping_sub(1)).ok_or(Error::NoRun { number, run_count })?
        }
    };
    let run = HashSet::from_iter(run);
    let chosen = files.into_iter().enumerate().filter(|(index, _)| run.contains(index));
    Ok(Chosen { files: chosen.map(|(_, file)| file).collect(), run_count })
}

fn member(file: &ProcessFile) -> Member {
    let header = &file.header;
    if file.version == 1 {
        // Format 1 has one run in a folder.
        let start_unix_ns = header.start_unix_ns;
        let origin = Origin { start_unix_ns, flags: Origin::RECORD, ..Origin::default() };
        return Member { origin, ..Member::default() };
    }
    let is_forked = file.has_flag(FileHeader::FORKED);
    let start = if is_forked { header.start_unix_ns } else { header.origin.start_unix_ns };
    Member { origin: header.origin, rank: file.rank(), is_forked, life: start..start }
}

/// A life lasts until the last call. Finding that costs more than a header, so it is done only
/// where it can matter.
fn find_lives(files: &[ProcessFile], members: &mut [Member]) -> Result<(), Error> {
    let unattached = Vec::from_iter(
        files.iter().zip(members).filter(|(_, member)| runs::is_unattached(&member.origin)),
    );
    if HashSet::from_iter(unattached.iter().map(|(_, member)| member.origin.family)).len() < 2 {
        return Ok(());
    }
    for (file, member) in unattached {
        if file.is_alive() == Some(true) {
            member.life.end = i64::MAX;
        } else if file.offset == 0 {
            let filter = Filter { run: RunChoice::All, ..Filter::default() };
            let alone = Trace::open_files(std::slice::from_ref(&file.path), &filter)?;
            let last_ns = (0..alone.processes().len()).map(|index| alone.last_ns(index)).max();
            member.life.end = alone.start_unix_ns().saturating_add(last_ns.unwrap_or(0)) as i64;
        }
    }
    Ok(())
}

/// A file with no header goes with its family, which its name tells, or else with the latest run.
fn add_damaged(files: &[ProcessFile], members: &[Member], runs: &mut Vec<Vec<usize>>) {
    if runs.is_empty() {
        runs.push(Vec::new());
    }
    let mut run_of_family = HashMap::default();
    for (number, run) in runs.iter().enumerate() {
        run_of_family.extend(run.iter().map(|&index| (members[index].origin.family, number)));
    }
    for (index, file) in files.iter().enumerate().skip(members.len()) {
        let family = FileName::of(&file.path).map_or(0, |name| name.family);
        let number = run_of_family.get(&family).copied().unwrap_or(runs.len() - 1);
        runs[number].push(index);
    }
}
