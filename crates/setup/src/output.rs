//! From the text of `NVTXIDE_OUTPUT` to a folder that all processes of a run agree on.

use crate::folder;
use nvtxide_os::lineage::Process;
use std::io;
use std::path::{Path, PathBuf, absolute};

/// A shell leaves `~` alone in quotes and after `--output=`, and so does a job's description.
pub fn expand_home(path: &Path) -> PathBuf {
    let path = path.to_str().map_or(path, |text| Path::new(text.trim()));
    match (path.strip_prefix("~"), nvtxide_os::setting(nvtxide_os::env::HOME)) {
        (Ok(rest), Some(home)) => Path::new(&home).join(rest),
        _ => path.to_owned(),
    }
}

/// A relative `output` counts from where the family's `oldest` process was started. That is
/// written nowhere, so this looks for the family's trace in the places that are known.
pub(crate) fn resolve(output: &Path, oldest: Process, family: u64) -> io::Result<PathBuf> {
    if output.is_absolute() {
        return Ok(output.to_owned());
    }
    let here = absolute(output)?;
    let has_family = |it: &Path| folder::named_files(it).any(|(name, _)| name.family == family);
    if has_family(&here) {
        return Ok(here);
    }
    // Up to the parent of the oldest, such as the shell in which it was typed.
    let mut is_last = false;
    for process in std::iter::successors(Some(Process::own()), Process::parent) {
        let environment = process.environment();
        let known = [c"PWD", c"OLDPWD"].map(|name| environment.get(name).map(PathBuf::from));
        let places = known.into_iter().chain([process.working_folder()]).flatten();
        if let Some(folder) = places.map(|place| place.join(output)).find(|it| has_family(it)) {
            return absolute(folder);
        }
        if is_last {
            break;
        }
        is_last = process == oldest;
    }
    let Some(start) = oldest.working_folder() else { return Ok(here) };
    let folder = absolute(start.join(output))?;
    if folder != here {
        nvtxide_os::warn(format_args!("recording into {}", folder.display()));
    }
    Ok(folder)
}
