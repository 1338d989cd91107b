//! What the loader needs to get the library into a program.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const LIST_SEPARATOR: &str = ":";

const PRELOAD: &str = "LD_PRELOAD";
const SEARCH_PATH: &str = "LD_LIBRARY_PATH";

/// The library of the command's own tree, or the one that cargo has built beside the command. The
/// error is where it should be.
pub fn library(command: &Path) -> Result<PathBuf, String> {
    let installed = command.with_file_name("../lib/libnvtxide.so.1");
    let built = || command.with_file_name("libnvtxide.so").canonicalize();
    installed.canonicalize().or_else(|_| built()).map_err(|_| installed.display().to_string())
}

pub fn prepare_loader(program: &mut Command, library: &Path) {
    offer_nvidias_names(program, library);
    keep_injected(program, library);
}

/// Lets a program find `libnvToolsExt.so` and the like on a machine that has none.
fn offer_nvidias_names(program: &mut Command, library: &Path) {
    // The subfolder holds nothing else. A wheel has no links there, and nothing else in `lib`.
    let places =
        ["nvtxide/libnvToolsExt.so", "libnvToolsExt.so"].map(|name| library.with_file_name(name));
    let Some(folder) = places.iter().find(|place| place.exists()).and_then(|it| it.parent()) else {
        return;
    };
    // The loader would split such a name, and search the wrong folders.
    if !folder.to_string_lossy().contains([':', ';']) {
        program.env(SEARCH_PATH, joined([inherited(SEARCH_PATH), Some(folder.into())]));
    }
}

/// The program may name another tool in the library's place, as nsys and Triton's profiler do.
fn keep_injected(program: &mut Command, library: &Path) {
    const NAME: &str = "libnvtxide_preload.so";
    let folder = library.with_file_name("nvtxide");
    let mut preload = folder.join(NAME);
    if !preload.exists() || folder.to_string_lossy().contains([':', ';']) {
        return;
    }
    // The loader splits LD_PRELOAD at spaces, but not its search path.
    if folder.to_string_lossy().contains(' ') {
        let search_path = program.get_envs().find(|(name, _)| *name == SEARCH_PATH);
        let search_path = search_path.and_then(|(_, value)| value).map(OsStr::to_owned);
        let search_path = search_path.or_else(|| inherited(SEARCH_PATH));
        program.env(SEARCH_PATH, joined([search_path, Some(folder.into())]));
        preload = NAME.into();
    }
    program.env(PRELOAD, joined([inherited(PRELOAD), Some(preload.into())]));
    program.env("NVTXIDE_LIBRARY", library);
    // AddressSanitizer ends a program in which another library comes before its own.
    let any_order = Some("verify_asan_link_order=0".into());
    program.env("ASAN_OPTIONS", joined([any_order, inherited("ASAN_OPTIONS")]));
}

fn inherited(variable: &str) -> Option<OsString> {
    env::var_os(variable).filter(|value| !value.is_empty())
}

fn joined(parts: [Option<OsString>; 2]) -> OsString {
    Vec::from_iter(parts.into_iter().flatten()).join(LIST_SEPARATOR.as_ref())
}
