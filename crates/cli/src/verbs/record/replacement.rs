//! `record --force`.
//!
//! A command that is no rank may start some ranks of a job, whose others have a command of their
//! own. So it leaves the files of jobs until its own files show which ranks it has.

use crate::notes;
use nvtxide_format::file::{FileHeader, Origin};
use nvtxide_setup::folder::{self, FileName};
use nvtxide_setup::force;
use nvtxide_setup::launcher::NO_LAUNCHER;
use std::collections::BTreeSet;
use std::path::Path;

pub struct Replacement<'a> {
    folder: &'a Path,
    origin: &'a Origin,
    /// The families whose files were left at the start.
    undecided: BTreeSet<u64>,
    has_seen_own_files: bool,
}

impl<'a> Replacement<'a> {
    pub fn begin(folder: &'a Path, origin: &'a Origin) -> Self {
        let mut undecided = BTreeSet::new();
        if origin.job == 0 {
            undecided.extend(files(folder).filter(|name| name.job != 0).map(|name| name.family));
        }
        let is_replaced = |file: Option<&FileName>| {
            force::replaces(origin, file) && !file.is_some_and(|it| undecided.contains(&it.family))
        };
        // What has finished by now is older, whatever its host's clock said.
        remove(folder, origin, &is_replaced, &|_| false);
        Self { folder, origin, undecided, has_seen_own_files: false }
    }

    /// Frees the disk as early as it can.
    pub fn tick(&mut self) {
        if self.undecided.is_empty() || self.has_seen_own_files {
            return;
        }
        let own = self.own_ranks();
        self.has_seen_own_files = !own.is_empty();
        if own.iter().any(|rank| rank.job != 0) {
            self.finish();
        }
    }

    pub fn finish(&self) {
        if self.undecided.is_empty() {
            return;
        }
        let own = self.own_ranks();
        let Some(first) = own.first() else { return };
        let replaced = files(self.folder).filter(|name| {
            let is_undecided = name.job != 0 && self.undecided.contains(&name.family);
            is_undecided && own.iter().any(|rank| force::replaces(rank, Some(name)))
        });
        let families = BTreeSet::from_iter(replaced.map(|name| name.family));
        let is_replaced =
            |file: Option<&FileName>| file.is_some_and(|it| families.contains(&it.family));
        remove(self.folder, first, &is_replaced, &|it| {
            it.origin.start_unix_ns > first.start_unix_ns
        });
    }

    /// The command's origin for each rank that it has started, or as it is if it has started only
    /// other processes.
    fn own_ranks(&self) -> Vec<Origin> {
        let own = files(self.folder).filter(|name| name.family == self.origin.family);
        let mut ranks = BTreeSet::from_iter(own.map(|name| (name.job, name.rank)));
        if ranks.len() > 1 {
            ranks.remove(&(0, 0));
        }
        ranks.into_iter().map(|(job, rank)| Origin { job, rank, ..*self.origin }).collect()
    }
}

/// A rank that a program gave itself after its first call is in the file's header alone.
fn files(folder: &Path) -> impl Iterator<Item = FileName> {
    folder::named_files(folder).map(|(name, path)| {
        let late_rank = || folder::with_header(&path, |it| u32::try_from(it.rank).ok()).flatten();
        match if name.job == 0 { late_rank() } else { None } {
            Some(rank) => FileName { job: NO_LAUNCHER, rank, ..name },
            None => name,
        }
    })
}

fn remove(
    folder: &Path,
    own: &Origin,
    is_replaced: &dyn Fn(Option<&FileName>) -> bool,
    is_newer: &dyn Fn(&FileHeader) -> bool,
) {
    if let Err(error) = force::remove_finished(folder, own, is_replaced, is_newer) {
        notes::warn(format_args!("cannot delete a trace in {}: {error}", folder.display()));
    }
}
