//! Calling cargo, and learning from its messages what it built.

use crate::process::Run;
use crate::{Result, variable};
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use tinyjson::JsonValue;

pub struct Cargo {
    /// The root of the source.
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub host: String,
    pub target: String,
    /// The program that links a cross build.
    pub cross_linker: Option<String>,
    /// `CFLAGS`, for the crates that compile C.
    pub c_flags: Option<String>,
    /// The packages that have been built, and the source folder of each crate by `NAME@VERSION`.
    pub packages: Vec<&'static str>,
    pub crate_folders: BTreeMap<String, PathBuf>,
}

/// One file for cargo to build.
pub struct Artifact {
    pub package: &'static str,
    pub profile: &'static str,
    /// The flags that choose the package's target and crate type.
    pub kind: &'static [&'static str],
    pub file: &'static str,
}

impl Cargo {
    /// For the source that holds the current folder, and for the host.
    pub fn new() -> Result<Self> {
        let here = env::current_dir()?;
        let root = here.ancestors().find(|folder| folder.join("crates/xtask").is_dir());
        let root = root.ok_or("run this inside nvtxide's source")?.to_owned();
        let target_dir =
            variable("CARGO_TARGET_DIR").map_or(root.join("target"), |to| here.join(to));
        let host = rustc_print("host-tuple")?;
        Ok(Self {
            root,
            target_dir,
            target: host.clone(),
            host,
            cross_linker: None,
            c_flags: None,
            packages: Vec::new(),
            crate_folders: BTreeMap::new(),
        })
    }

    pub fn command(&self, verb: &str) -> Command {
        let mut cargo = Command::new(program());
        // From the root, cargo sees the crates of a source tarball.
        cargo.current_dir(&self.root).args([verb, "--locked"]);
        if let Some(rustc) = matching_rustc() {
            cargo.env("RUSTC", rustc);
        }
        // make's job server does not reach this far, and the target is given by a flag.
        for name in ["MAKEFLAGS", "MFLAGS", "CARGO_BUILD_TARGET"] {
            cargo.env_remove(name);
        }
        cargo
    }

    /// The flags reach only the last crate, so builds that differ in them share all the others.
    pub fn build(&mut self, artifact: &Artifact, link_flags: &[String]) -> Result<PathBuf> {
        let mut cargo = self.command("rustc");
        cargo.args(["--package", artifact.package, "--profile", artifact.profile]);
        cargo.args(artifact.kind).arg("--message-format=json-render-diagnostics");
        cargo.arg("--target-dir").arg(&self.target_dir);
        let mut folder = self.target_dir.clone();
        if self.target != self.host {
            cargo.args(["--target", &self.target]);
            folder.push(&self.target);
        }
        if let Some(linker) = &self.cross_linker {
            cargo.arg("--config").arg(format!("target.{}.linker={linker:?}", self.target));
        }
        if let Some(flags) = &self.c_flags {
            cargo.env("CFLAGS", flags);
        }
        cargo.arg("--").args(link_flags.iter().map(|flag| format!("-Clink-arg={flag}")));

        for message in cargo.read()?.lines() {
            self.crate_folders.extend(crate_folder(&message.parse()?));
        }
        self.packages.push(artifact.package);
        Ok(folder.join(artifact.profile).join(artifact.file))
    }
}

fn crate_folder(message: &JsonValue) -> Option<(String, PathBuf)> {
    let JsonValue::Object(fields) = message else { return None };
    let text = |name: &str| fields.get(name)?.get::<String>();
    let (_source, name_and_version) = text("package_id")?.rsplit_once('#')?;
    let folder = Path::new(text("manifest_path")?).parent()?;
    Some((name_and_version.to_owned(), folder.to_owned()))
}

pub fn rustc_print(what: &str) -> Result<String> {
    let mut rustc = Command::new(matching_rustc().unwrap_or("rustc".into()));
    Ok(rustc.args(["--print", what]).read()?.trim().to_owned())
}

fn program() -> PathBuf {
    variable("CARGO").unwrap_or("cargo".into()).into()
}

/// The rustc that was named, or else the one beside a cargo that was named by its path.
fn matching_rustc() -> Option<PathBuf> {
    let beside = program().with_file_name(format!("rustc{}", env::consts::EXE_SUFFIX));
    variable("RUSTC").map(PathBuf::from).or(Some(beside).filter(|rustc| rustc.is_file()))
}
