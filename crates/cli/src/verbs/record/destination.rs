//! The folder that `record` records into.

use anyhow::{Context, Result};
use nvtxide_format::file::Origin;
use nvtxide_setup::control::{self, RunControl};
use nvtxide_setup::folder::{self, FileName};
use nvtxide_setup::liveness::{self, FoundMarker, Marker};
use nvtxide_setup::settings::{DEFAULT_OUTPUT, Settings};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Destination {
    pub folder: PathBuf,
    pub marker: Marker,
}

/// Whether `command` starts one node's ranks of a larger job, as torchrun, DeepSpeed, Accelerate
/// and Lightning do.
pub fn launches_one_node(command: &[OsString]) -> bool {
    const FLAGS: [&str; 4] = ["--nnodes", "--node-rank", "--num-machines", "--machine-rank"];
    let mut words = command.iter().map(|word| word.to_string_lossy().replace('_', "-"));
    words.any(|word| FLAGS.iter().any(|flag| word.contains(flag)))
        || std::env::var_os("NODE_RANK").is_some()
}

impl Destination {
    pub fn open(
        output: Option<PathBuf>,
        origin: &Origin,
        settings: &Settings,
        is_of_job: bool,
    ) -> Result<Self> {
        if let Some(output) = output {
            return Self::at(nvtxide_setup::expand_home(&output), origin);
        }
        // A node cannot tell its fellows' files from an earlier run's.
        if settings.append || settings.force || (is_of_job && origin.job == 0) {
            return Self::at(DEFAULT_OUTPUT.into(), origin);
        }
        let mut folder = PathBuf::from(DEFAULT_OUTPUT);
        let mut number = 1;
        loop {
            if is_free(&folder, origin) {
                let destination = Self::at(folder.clone(), origin)?;
                // Another command may have come at the same moment.
                if is_free(&folder, origin) {
                    return Ok(destination);
                }
                destination.leave(origin);
            }
            number += 1;
            folder = format!("{DEFAULT_OUTPUT}-{number}").into();
        }
    }

    /// The last command of a run on this host takes their control file with it.
    pub fn leave(self, origin: &Origin) {
        drop(self.marker);
        let mut others = liveness::markers(&self.folder);
        if !others.any(|it| it.origin.control == origin.control && it.is_running()) {
            control::remove(&self.folder, origin);
        }
    }

    fn at(folder: PathBuf, origin: &Origin) -> Result<Self> {
        let marker = std::fs::create_dir_all(&folder).and_then(|()| {
            // So that `pause` and `resume` reach a program that has yet to call NVTX.
            RunControl::open(&folder, origin);
            Marker::create(&folder, origin)
        });
        let marker = marker.with_context(|| format!("cannot record into {}", folder.display()))?;
        Ok(Self { folder, marker })
    }
}

/// Empty, or in use by this job. So all its ranks come to the same folder, however late.
fn is_free(folder: &Path, origin: &Origin) -> bool {
    let files = folder::process_files(folder).unwrap_or_default();
    let markers = Vec::from_iter(liveness::markers(folder));
    let of_files = files.iter().filter_map(|path| FileName::of(path)).map(|name| name.job);
    let mut jobs = of_files.chain(markers.iter().map(|marker| marker.origin.job));
    let is_anothers = |it: &FoundMarker| it.origin.family != origin.family && it.is_running();
    (origin.job != 0 && jobs.any(|job| job == origin.job))
        || (files.is_empty() && !markers.iter().any(is_anothers))
}
