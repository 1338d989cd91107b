//! Getting the library into the programs that `record` starts.

use anyhow::anyhow;
use nvtxide_os::injection::{self, LIST_SEPARATOR};
use nvtxide_setup::settings::{INJECTION_PATH, TOOLS, WRITER_LIBRARY};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn library() -> anyhow::Result<PathBuf> {
    let found = injection::library(&env::current_exe()?);
    found.map_err(|missing| anyhow!("cannot find the recorder, {missing}"))
}

/// A tool that is named already stays attached, beside the recorder.
pub fn inject(program: &mut Command, library: &Path) {
    program.env(INJECTION_PATH, library).env(WRITER_LIBRARY, library);
    let tools = [INJECTION_PATH, TOOLS].into_iter().filter_map(env::var_os);
    let tools = Vec::from_iter(tools.filter(|tool| !tool.is_empty() && tool != library));
    if !tools.is_empty() {
        program.env(TOOLS, tools.join(LIST_SEPARATOR.as_ref()));
    }
    injection::prepare_loader(program, library);
}
