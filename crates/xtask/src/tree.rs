//! The installed tree: what all platforms share, and the choice of the platform for the rest.

use crate::cargo::Cargo;
use crate::files::{Scratch, publish};
use crate::process::Run;
use crate::{Result, VERSION, linux, notices, variable, windows};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Default)]
pub struct Options {
    pub library_only: bool,
    pub notices: bool,
    pub no_symlinks: bool,
}

pub struct Builder {
    pub options: Options,
    pub cargo: Cargo,
    pub scratch: Scratch,
    /// The C compiler, and the arguments that belong to it.
    pub cc: Vec<String>,
}

impl Builder {
    pub fn new(options: Options) -> Result<Self> {
        let cargo = Cargo::new()?;
        let scratch = Scratch::new(&cargo.target_dir)?;
        let mut builder = Self { options, cargo, scratch, cc: c_compiler()? };
        builder.cargo.target = builder.rust_target()?;
        if builder.cargo.target != builder.cargo.host {
            builder.cargo.cross_linker = Some(builder.cc[0].clone());
        }
        Ok(builder)
    }

    pub fn build(&mut self, destination: &Path) -> Result {
        let tree = self.scratch.path().join("tree");
        self.add_text_files(&tree)?;
        match self.cargo.target.as_str() {
            target if linux::serves(target) => linux::add_binaries(self, &tree)?,
            windows::TARGET => windows::add_binaries(self, &tree)?,
            target => return Err(format!("there is no library for {target}").into()),
        }
        if self.options.notices {
            notices::write(&self.cargo, &tree.join("share/nvtxide"))?;
        }
        publish(&tree, destination)
    }

    pub fn source(&self, path: &str) -> PathBuf {
        self.cargo.root.join(path)
    }

    /// The C compiler, in the scratch folder.
    pub fn cc(&self) -> Command {
        let mut cc = Command::new(&self.cc[0]);
        cc.args(&self.cc[1..]).current_dir(self.scratch.path());
        cc
    }

    /// One of the binutils that belong to the C compiler, in the scratch folder.
    pub fn binutil(&self, name: &str) -> Result<Command> {
        let mut tool =
            Command::new(self.cc().arg(format!("-print-prog-name={name}")).read()?.trim());
        tool.current_dir(self.scratch.path());
        Ok(tool)
    }

    /// Unless a target is named, the C compiler decides whether this is a cross build.
    fn rust_target(&self) -> Result<String> {
        if let Some(target) = variable("NVTXIDE_RUST_TARGET").or(variable("CARGO_BUILD_TARGET")) {
            return Ok(target.to_string_lossy().into_owned());
        }
        let machine = self.cc().arg("-dumpmachine").read()?;
        let known = linux::rust_target(&machine).or(windows::rust_target(&machine));
        Ok(known.unwrap_or(machine.trim().to_owned()))
    }

    fn add_text_files(&self, tree: &Path) -> Result {
        for (from, to) in [
            ("LICENSE", "share/nvtxide/LICENSE"),
            ("c/include", "include"),
            ("c/include", "share/nvtxide/header-only"),
            ("cmake/nvtx3", "lib/cmake/nvtx3"),
            ("cmake/nvtxide", "lib/cmake/nvtxide"),
        ] {
            publish(&self.source(from), &tree.join(to))?;
        }
        fs::create_dir(tree.join("lib/pkgconfig"))?;
        for (template, to) in [
            ("cmake/nvtxide-config-version.cmake.in", "cmake/nvtxide/nvtxide-config-version.cmake"),
            ("cmake/nvtxide.pc.in", "pkgconfig/nvtxide.pc"),
        ] {
            let text = fs::read_to_string(self.source(template))?.replace("@VERSION@", VERSION);
            fs::write(tree.join("lib").join(to), text)?;
        }
        Ok(())
    }
}

/// `CC` is a path, or a command line.
fn c_compiler() -> Result<Vec<String>> {
    let cc = variable("CC").unwrap_or("cc".into()).to_string_lossy().into_owned();
    if Path::new(&cc).is_file() {
        return Ok(vec![std::path::absolute(cc)?.display().to_string()]);
    }
    let words = shlex::split(&cc).filter(|words| !words.is_empty());
    Ok(words.ok_or(format!("CC is no command: {cc}"))?)
}
