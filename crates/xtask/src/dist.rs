//! The packages: the binary tarball or zip, the wheel and the source tarball.

use crate::files::{create_folder, publish};
use crate::linux::sysroot::Sysroot;
use crate::process::Run;
use crate::tree::{Builder, Options};
use crate::{Result, VERSION, windows};
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn build(destination: &Path) -> Result {
    let mut builder = Builder::new(Options { notices: true, ..Options::default() })?;
    let packages = builder.scratch.path().join("packages");
    create_folder(&packages)?;
    if builder.cargo.target == windows::TARGET {
        pack_for_windows(&mut builder, &packages)?;
    } else {
        pack_for_linux(&mut builder, &packages)?;
        pack_source(&builder, &packages)?;
    }

    publish(&packages, destination)?;
    for package in fs::read_dir(packages)? {
        println!("{}", destination.join(package?.file_name()).display());
    }
    Ok(())
}

fn pack_for_linux(builder: &mut Builder, packages: &Path) -> Result {
    let sysroot = Sysroot::named()?;
    let sysroot = sysroot.ok_or("NVTXIDE_SYSROOT must hold the oldest C library to run on")?;
    let processor = builder.cargo.target.split('-').next().unwrap_or_default().to_owned();
    let name = format!("nvtxide-{VERSION}-linux-{processor}");
    let tree = builder.scratch.path().join(&name);
    builder.build(&tree)?;
    sysroot.check_runs(&tree)?;
    pack(&tree, &packages.join(format!("{name}.tar.gz")))?;

    let platform = format!("manylinux_2_{}_{processor}", sysroot.glibc_minor()?);
    wheel_command(builder, packages, &platform).env("NVTXIDE_SYSROOT", &sysroot.0).run()
}

fn pack_for_windows(builder: &mut Builder, packages: &Path) -> Result {
    let name = format!("nvtxide-{VERSION}-windows-x86_64");
    let tree = builder.scratch.path().join(&name);
    builder.build(&tree)?;
    let mut zip = Command::new("python3");
    zip.args(["-m", "zipfile", "--create"]).arg(packages.join(name + ".zip")).arg(tree).run()?;
    wheel_command(builder, packages, "win_amd64").run()
}

fn wheel_command(builder: &Builder, packages: &Path, platform: &str) -> Command {
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir"]).arg(packages);
    pip.arg(&builder.cargo.root).env("NVTXIDE_WHEEL_PLATFORM", platform);
    pip
}

/// The files that git tracks, and every crate that they need, so that it builds offline.
fn pack_source(builder: &Builder, packages: &Path) -> Result {
    let source = builder.scratch.path().join(format!("nvtxide-{VERSION}"));
    let tracked =
        Command::new("git").args(["ls-files", "-z"]).current_dir(builder.source("")).read();
    let tracked = tracked.ok().filter(|files| !files.is_empty());
    for file in tracked.ok_or("packing the source needs a git checkout")?.split_terminator('\0') {
        publish(&builder.source(file), &source.join(file))?;
    }
    let mut vendor = builder.cargo.command("vendor");
    let use_vendored = vendor.arg("vendor").current_dir(&source).read()?;
    let config = source.join(".cargo/config.toml");
    fs::write(&config, fs::read_to_string(&config)? + "\n" + &use_vendored)?;
    pack(&source, &packages.join(format!("nvtxide-{VERSION}-source.tar.gz")))
}

fn pack(folder: &Path, tarball: &Path) -> Result {
    let mut tar = Command::new("tar");
    tar.args(["--create", "--gzip", "--sort=name", "--owner=0", "--group=0", "--mode=a+rX"]);
    tar.arg("--file").arg(tarball).current_dir(folder.join(".."));
    tar.arg(folder.file_name().unwrap_or_default()).run()
}
