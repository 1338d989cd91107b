//! What is settled when recording starts, and holds for forked children too.

use crate::os;
use nvtxide_format::v1::file::HEADER_SIZE;
use nvtxide_setup::folder::{self, Claim};
use nvtxide_setup::run::Run;
use nvtxide_setup::settings::{self, Settings};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub struct Config {
    pub settings: Settings,
    /// Absolute, since the host may change its folder.
    pub folder: PathBuf,
    pub run: u64,
    pub rank: Option<u32>,
}

impl Config {
    /// Reads the environment and claims the folder. Says on stderr why, if that fails.
    pub fn load() -> Option<Self> {
        let output = PathBuf::from(os::setting(settings::OUTPUT)?);
        let settings = Settings::read(
            |setting| Some(os::setting(setting.variable)?.to_string_lossy().into_owned()),
            |setting| setting.variable.to_owned(),
            |problem| os::warn(format_args!("{problem}; ignoring it")),
        );
        let (folder, run) =
            claim(&output, &settings).inspect_err(|error| cannot_record(&output, error)).ok()?;
        Some(Self { settings, folder, run, rank: nvtxide_setup::launcher::rank() })
    }
}

pub fn cannot_record(folder: &Path, error: &io::Error) {
    os::warn(format_args!("cannot record into {}: {error}", folder.display()));
}

/// A folder that holds an earlier trace gets a subfolder, so that neither run is lost.
fn claim(output: &Path, settings: &Settings) -> io::Result<(PathBuf, u64)> {
    if os::file::size_limit() < HEADER_SIZE as u64 {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let (output, run) = (std::path::absolute(output)?, Run::of_program());
    let mut folder = output.clone();
    let mut number = 1;
    loop {
        if let Claim::Granted(id) = folder::claim(&folder, &run, settings)? {
            if number > 1 {
                let (taken, instead) = (output.display(), folder.display());
                os::warn(format_args!("{taken} holds an earlier trace; recording into {instead}"));
            }
            return Ok((folder, id));
        }
        number += 1;
        folder = output.join(format!("run-{number}"));
    }
}
