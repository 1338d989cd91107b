//! Linking against an older glibc than the machine's.
//!
//! A symbol's version is chosen when linking, so what is compiled already serves for it too.

use crate::process::Run;
use crate::{Result, variable};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Sysroot(pub PathBuf);

impl Sysroot {
    pub fn named() -> Result<Option<Self>> {
        let Some(folder) = variable("NVTXIDE_SYSROOT") else { return Ok(None) };
        let failure = |error| format!("cannot use the sysroot {}: {error}", folder.display());
        Ok(Some(Self(fs::canonicalize(&folder).map_err(failure)?)))
    }

    pub fn link_flags(&self) -> Vec<String> {
        let folder = self.0.display();
        // Without -B, gcc finds the system's C library first. The system's libgcc_s wants that one.
        vec![
            format!("--sysroot={folder}"),
            format!("-B{folder}/usr/lib64"),
            format!("-L{folder}/usr/lib64"),
            format!("-L{folder}/lib64"),
            "-Wl,--allow-shlib-undefined".into(),
        ]
    }

    /// `CFLAGS` for the crates that compile C, if the machine's own headers will not do: from
    /// glibc 2.38 on, they give strtol and scanf new names.
    pub fn c_flags(&self) -> Result<Option<String>> {
        let own = Command::new("getconf").arg("GNU_LIBC_VERSION").read()?;
        if number_after("glibc 2.", &own).all(|minor| minor < 38) {
            return Ok(None);
        }
        let given = variable("CFLAGS").unwrap_or_default();
        Ok(Some(format!("-isystem {}/usr/include {}", self.0.display(), given.display())))
    }

    /// 28 for glibc 2.28.
    pub fn glibc_minor(&self) -> Result<u32> {
        let features = fs::read_to_string(self.0.join("usr/include/features.h"))?;
        let minor = number_after("__GLIBC_MINOR__", &features).next();
        Ok(minor.ok_or("the sysroot's features.h names no version of glibc")?)
    }

    /// Fails if a binary of the tree needs a newer glibc.
    pub fn check_runs(&self, tree: &Path) -> Result {
        let mut readelf = Command::new("readelf");
        readelf.arg("--version-info");
        for folder in ["bin", "lib", "lib/nvtxide"] {
            for entry in fs::read_dir(tree.join(folder))? {
                readelf.args(Some(entry?.path()).filter(|path| path.is_file()));
            }
        }
        let needed = number_after("Name: GLIBC_2.", &readelf.read()?).max().unwrap_or(0);
        let own = self.glibc_minor()?;
        if needed > own {
            return Err(
                format!("the build needs glibc 2.{needed}, and not its sysroot's 2.{own}").into()
            );
        }
        Ok(())
    }
}

/// The number that follows each `label` in `text`.
fn number_after(label: &str, text: &str) -> impl Iterator<Item = u32> {
    text.split(label).skip(1).filter_map(|rest| {
        rest.trim_start().split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    })
}
