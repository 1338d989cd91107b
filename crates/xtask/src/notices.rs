//! The licence notices of what is compiled into a tree, from the crates' own files.

use crate::Result;
use crate::cargo::{Cargo, rustc_print};
use crate::files::publish;
use crate::process::Run;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const HEADING: &str = "\
nvtxide's binaries contain the Rust standard library (MIT OR Apache-2.0, copyright the Rust
Project contributors) and the crates below. The command also contains SQLite (public domain).
";
const LICENCE_FILES: [&str; 6] =
    ["license", "licence", "unlicense", "copying", "copyright", "notice"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Crate {
    name: String,
    version: String,
    licence: String,
}

/// Covers all that `cargo` has built.
pub fn write(cargo: &Cargo, folder: &Path) -> Result {
    let mut crates_by_text = BTreeMap::<String, String>::new();
    for Crate { name, version, licence } in linked_crates(cargo)? {
        let source = cargo.crate_folders.get(&format!("{name}@{version}"));
        let source = source.ok_or(format!("cargo did not say where {name} is"))?;
        for text in licence_texts(source, &licence)? {
            *crates_by_text.entry(text).or_default() += &format!("{name} {version} ({licence})\n");
        }
    }
    let rule = "=".repeat(80);
    let mut notices = HEADING.to_owned();
    for (text, crates) in crates_by_text {
        notices += &format!("\n{rule}\n{crates}{rule}\n{text}\n");
    }
    fs::write(folder.join("THIRD-PARTY-NOTICES"), notices)?;

    // rustup's and conda-forge's Rust have this file. Distributions keep their own records.
    let standard =
        Path::new(&rustc_print("sysroot")?).join("share/doc/rust/COPYRIGHT-library.html");
    if standard.is_file() {
        publish(&standard, &folder.join("RUST-STANDARD-LIBRARY-NOTICES.html"))?;
    }
    Ok(())
}

/// Others' crates, without those that only build scripts and macros need.
fn linked_crates(cargo: &Cargo) -> Result<BTreeSet<Crate>> {
    let mut crates = BTreeSet::new();
    for package in &cargo.packages {
        let mut tree = cargo.command("tree");
        tree.args(["--quiet", "--edges=normal,no-proc-macro", "--prefix=none", "--no-dedupe"]);
        tree.args(["--format={p}|{l}", "--target", &cargo.target, "--package", package]);
        for line in tree.read()?.lines() {
            let (package, licence) = line.rsplit_once('|').ok_or("cannot read cargo tree")?;
            // Our own crates have their path as a third word.
            if let [name, version] = package.split(' ').collect::<Vec<_>>()[..] {
                let version = version.trim_start_matches('v').into();
                crates.insert(Crate { name: name.into(), version, licence: licence.into() });
            }
        }
    }
    Ok(crates)
}

fn licence_texts(source: &Path, licence: &str) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.path().is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
            texts.insert(fs::read_to_string(entry.path())?.trim_end().to_owned());
        }
    }
    if texts.is_empty() {
        // The Apache licence names no holder, so our own copy of it serves.
        if !["Apache-2.0", "MIT/Apache-2.0"].contains(&licence) {
            return Err(format!("{} has no licence file", source.display()).into());
        }
        texts.insert("The Apache License 2.0 is in the file LICENSE, beside this one.".into());
    }
    Ok(texts)
}
