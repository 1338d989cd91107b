//! The logging tool, built against NVIDIA's headers so that it shares no mistake with ours.

use crate::{Build, Nvtx, is_emulated, repo};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

/// How to build the logging tool. Its source lists the `-D` switches.
pub fn log_tool_build(switches: &[&str]) -> Build {
    Build::new("tests-c/tools/log_tool.c", Nvtx::Nvidia).with_cuda().arg("-O0").args(switches)
}

/// The logging tool as a shared library. Each variant is built once.
pub fn log_tool_with(switches: &[&str]) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let build = || {
        let folder =
            repo(if is_emulated() { "build/aarch64/test-tools" } else { "build/test-tools" });
        std::fs::create_dir_all(&folder).unwrap();
        let temporary = tempfile::tempdir_in(&folder).unwrap();
        let path = folder.join(format!("log_tool{}.so", switches.concat()));
        std::fs::rename(log_tool_build(switches).shared_library(&temporary), &path).unwrap();
        path
    };
    built.entry(switches.concat()).or_insert_with(build).clone()
}

/// A tool for `NVTX_INJECTION64_PATH` that prints every call on stdout.
pub fn log_tool() -> PathBuf {
    log_tool_with(&[])
}
