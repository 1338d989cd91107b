//! What the loader needs to get the library into a program.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const LIST_SEPARATOR: &str = ";";

/// The library lies beside the command, in a tree and where cargo builds them. The error is where
/// it should be.
pub fn library(command: &Path) -> Result<PathBuf, String> {
    let library = command.with_file_name("nvtxide.dll");
    if library.is_file() { Ok(library) } else { Err(library.display().to_string()) }
}

/// Lets a program find `nvToolsExt64_1.dll` on a machine that has none.
pub fn prepare_loader(program: &mut Command, library: &Path) {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&inherited).chain(library.parent().map(Path::to_owned));
    if let Ok(path) = env::join_paths(folders) {
        program.env("PATH", path);
    }
}
