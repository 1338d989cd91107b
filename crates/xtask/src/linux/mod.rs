//! The binaries of a Linux tree.

mod archive;
mod shared;
pub mod sysroot;

use crate::Result;
use crate::cargo::Artifact;
use crate::files::{create_folder, publish, symlink};
use crate::process::Run;
use crate::tree::Builder;
use std::fs;
use std::path::Path;
use sysroot::Sysroot;

const NAMES: [&str; 3] = ["libnvtxide.so", "libnvToolsExt.so", "libnvtx3interop.so"];
const PROCESSORS: [&str; 2] = ["x86_64", "aarch64"];

/// Every library file is linked from this one archive.
const LIBRARY: Artifact = Artifact {
    package: "nvtxide",
    profile: "library",
    kind: &["--lib", "--crate-type=staticlib"],
    file: "libnvtxide.a",
};
const CPP_READER: Artifact = Artifact {
    package: "nvtxide-cxx-reader",
    profile: "release",
    kind: &["--lib"],
    file: "libnvtxide_cxx_reader.a",
};
const COMMAND: Artifact = Artifact {
    package: "nvtxide-cli",
    profile: "release",
    kind: &["--bin", "nvtxide"],
    file: "nvtxide",
};
const PRELOAD: Artifact = Artifact {
    package: "nvtxide-preload",
    profile: "preload",
    kind: &["--lib"],
    file: "libnvtxide_preload.so",
};

pub fn serves(target: &str) -> bool {
    let processor = target.split('-').next().unwrap_or_default();
    PROCESSORS.contains(&processor) && target.ends_with("-linux-gnu")
}

/// Rust's name for what a C compiler's `-dumpmachine` names, if that is Linux with glibc.
pub fn rust_target(machine: &str) -> Option<String> {
    let (processor, system) = machine.trim().split_once('-')?;
    let is_glibc = system.ends_with("linux") || system.ends_with("linux-gnu");
    is_glibc.then(|| format!("{processor}-unknown-linux-gnu"))
}

pub fn add_binaries(builder: &mut Builder, tree: &Path) -> Result {
    let mut link_flags = Vec::new();
    if let Some(sysroot) = Sysroot::named()? {
        link_flags = sysroot.link_flags();
        builder.cargo.c_flags = sysroot.c_flags()?;
    }
    let lib = tree.join("lib");
    add_libraries(builder, &link_flags, &lib)?;
    if builder.options.library_only {
        return Ok(());
    }
    add_cpp_reader(builder, &link_flags, &lib)?;

    if builder.cargo.cross_linker.is_some() {
        link_flags.extend_from_slice(&builder.cc[1..]);
    }
    publish(&builder.cargo.build(&COMMAND, &link_flags)?, &tree.join("bin/nvtxide"))?;
    publish(&builder.cargo.build(&PRELOAD, &link_flags)?, &lib.join("nvtxide").join(PRELOAD.file))?;
    if !builder.options.no_symlinks {
        add_search_folder(&lib)?;
    }
    Ok(())
}

fn add_libraries(builder: &mut Builder, link_flags: &[String], lib: &Path) -> Result {
    let rust_archive = builder.cargo.build(&LIBRARY, &[])?;
    let linker = shared::Linker::new(builder, &rust_archive, link_flags)?;
    for name in NAMES {
        let soname = format!("{name}.1");
        linker.link(&soname, lib)?;
        if builder.options.no_symlinks {
            fs::copy(lib.join(soname), lib.join(name))?;
        } else {
            symlink(soname.as_ref(), &lib.join(name))?;
        }
    }
    archive::build(builder, &rust_archive, &lib.join(NAMES[0]), &lib.join("libnvtxide.a"))
}

/// A cdylib would export no C++ function, so the archive is linked here.
fn add_cpp_reader(builder: &mut Builder, link_flags: &[String], lib: &Path) -> Result {
    let (name, soname) = ("libnvtxide_trace.so", "libnvtxide_trace.so.1");
    let archive = builder.cargo.build(&CPP_READER, &[])?;
    let mut cc = builder.cc();
    cc.args(link_flags).args(["-shared", "-s", "-o"]).arg(lib.join(soname));
    cc.arg(format!("-Wl,-soname,{soname},--gc-sections,-z,defs"));
    cc.args(["-Xlinker", "--version-script", "-Xlinker"]);
    cc.arg(builder.source("crates/cxx-reader/exports.map"));
    cc.arg("-Wl,--whole-archive").arg(archive).arg("-Wl,--no-whole-archive,--as-needed");
    cc.args(["-lstdc++", "-lgcc_s", "-lm", "-lpthread", "-ldl"]).run()?;
    if builder.options.no_symlinks {
        fs::write(lib.join(name), format!("INPUT({soname})\n"))?;
    } else {
        symlink(soname.as_ref(), &lib.join(name))?;
    }
    Ok(())
}

/// The folder that `nvtxide record` adds to the loader's path. `lib` itself may be shared with
/// other software, whose libraries must not come along.
fn add_search_folder(lib: &Path) -> Result {
    create_folder(&lib.join("nvtxide"))?;
    for name in NAMES {
        let soname = format!("{name}.1");
        for link in [name, &soname] {
            symlink(&Path::new("..").join(&soname), &lib.join("nvtxide").join(link))?;
        }
    }
    Ok(())
}
