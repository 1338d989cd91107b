//! Turns what cargo builds into the installed tree and the packages. The Makefile, CMake and the
//! wheel all call it.
#![forbid(unsafe_code)]

mod cargo;
mod dist;
mod files;
mod linux;
mod notices;
mod process;
mod tree;
mod windows;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tree::{Builder, Options};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const USAGE: &str = "\
usage: cargo xtask tree FOLDER [OPTION...]   builds the installed tree
       cargo xtask dist FOLDER               builds the tarballs or the zip, and the wheel
       cargo xtask install TREE              copies a tree to $DESTDIR$PREFIX

  --library-only   leave out the command and the C++ reader
  --notices        add the licence notices of what is compiled in
  --no-symlinks    for a wheel

It honours CC, CARGO_TARGET_DIR, NVTXIDE_RUST_TARGET and NVTXIDE_SYSROOT.";

fn main() -> ExitCode {
    match run(&Vec::from_iter(env::args_os().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("nvtxide: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[OsString]) -> Result {
    let [task, folder, flags @ ..] = arguments else { return Err(USAGE.into()) };
    let folder = std::path::absolute(folder)?;
    match task.to_str() {
        Some("tree") => Builder::new(options(flags)?)?.build(&folder),
        Some("dist") if flags.is_empty() => dist::build(&folder),
        Some("install") if flags.is_empty() => install(&folder),
        _ => Err(USAGE.into()),
    }
}

fn options(flags: &[OsString]) -> Result<Options> {
    let mut options = Options::default();
    for flag in flags {
        match flag.to_str() {
            Some("--library-only") => options.library_only = true,
            Some("--notices") => options.notices = true,
            Some("--no-symlinks") => options.no_symlinks = true,
            _ => return Err(USAGE.into()),
        }
    }
    Ok(options)
}

fn install(tree: &Path) -> Result {
    let mut prefix = PathBuf::from(variable("PREFIX").unwrap_or_default());
    // Not every shell expands the tilde in `make install PREFIX=~/nvtxide`.
    if let (Ok(rest), Some(home)) = (prefix.strip_prefix("~"), env::home_dir()) {
        prefix = home.join(rest);
    }
    let mut destination = variable("DESTDIR").unwrap_or_default();
    destination.push(prefix);
    if destination.is_empty() {
        return Err("PREFIX is empty.".into());
    }
    files::publish(tree, destination.as_ref())?;
    println!("Installed nvtxide {VERSION} in {}", destination.display());
    Ok(())
}

/// An environment variable that is set and not empty.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
