//! Takes the library's own source files, and points their atomics to ours.

use std::path::Path;
use std::{env, fs};

const SOURCES: [&str; 7] = [
    "core/src/attach/fanout/ids.rs",
    "core/src/attach/once.rs",
    "os/src/lock.rs",
    "os/src/reserve.rs",
    "core/src/record/known_names.rs",
    "core/src/record/pool.rs",
    "core/src/schema/table.rs",
];

fn main() {
    let out = env::var_os("OUT_DIR").unwrap();
    let mut modules = String::new();
    for source in SOURCES.map(|source| Path::new("../..").join(source)) {
        println!("cargo::rerun-if-changed={}", source.display());
        let text =
            fs::read_to_string(&source).unwrap().replace("std::sync::atomic", "crate::atomic");
        assert!(text.contains("crate::atomic"), "{} has no atomics", source.display());
        modules += &format!("mod {} {{\n{text}}}\n", source.file_stem().unwrap().display());
    }
    fs::write(Path::new(&out).join("library.rs"), modules).unwrap();
}
