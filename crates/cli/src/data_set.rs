//! A folder of Parquet files with a part for each rank, which many commands may write at once.

use crate::selection::Selection;
use crate::{notes, progress, whole_file};
use anyhow::{Context, Result, ensure};
use nvtxide_export::parquet::{self, Rows};
use nvtxide_reader::{Findings, Process, Trace};
use std::fs;
use std::path::{Path, PathBuf};

pub fn write(source: &Path, selection: &Selection, data_set: &Path) -> Result<()> {
    ensure!(data_set != Path::new("-"), "a partitioned data set is a folder, not a stream");
    let trace = selection.open(source)?;
    let ranks = trace.processes().chunk_by(|left, right| left.rank == right.rank);
    let parts = ranks.map(|rank| Ok((rank[0].rank, prepare_part(data_set, &rank[0], &trace)?)));
    let parts = parts.collect::<Result<Vec<_>>>()?;

    let mut all = Findings::default();
    progress::shown("Exporting", trace.size(), |progress| {
        parts.iter().try_for_each(|&(rank, ref path)| {
            let part = trace.of_rank(rank);
            let found = whole_file::write(path, |out| {
                parquet::write(&part, Rows::Part, out.file, progress)
            })?;
            all.losses.extend(found.losses);
            anyhow::Ok(())
        })
    })?;
    if parts.iter().all(|(rank, _)| rank.is_none()) {
        write_empty_rank(&trace, data_set)?;
    }
    all.losses.sort_by(|left, right| (&left.file, &left.detail).cmp(&(&right.file, &right.detail)));
    all.losses.dedup();
    notes::warn_of_losses(&all);
    Ok(())
}

/// pyarrow takes the type of `rank` from the folders' names, and fails if none has a number.
fn write_empty_rank(trace: &Trace, data_set: &Path) -> Result<()> {
    let folder = data_set.join("rank=0");
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    whole_file::write(&folder.join("empty.parquet"), |out| {
        parquet::write(&trace.of_rank(Some(0)), Rows::Part, out.file, &|_| {})
    })?;
    Ok(())
}

/// A part is named after its trace, so that a second export replaces it and another trace is noticed.
fn prepare_part(data_set: &Path, first: &Process, trace: &Trace) -> Result<PathBuf> {
    let (partition, stem) = match first.rank {
        Some(rank) => (rank.to_string(), "part-".to_owned()),
        // Each host may have a trace folder of its own, with such processes in it.
        None => {
            let host = first.host.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            ("__HIVE_DEFAULT_PARTITION__".to_owned(), format!("part-{host}-"))
        }
    };
    let folder = data_set.join(format!("rank={partition}"));
    let name = format!("{stem}{}.parquet", trace.start_unix_ns());
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for entry in fs::read_dir(&folder)? {
        let other = entry?.file_name();
        ensure!(
            other == *name || !other.as_encoded_bytes().starts_with(stem.as_bytes()),
            "{} holds another trace: remove it or choose a new folder",
            data_set.display()
        );
    }
    Ok(folder.join(name))
}
