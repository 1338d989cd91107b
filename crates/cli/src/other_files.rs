//! What to tell a user who gives a file that is no trace.

use crate::text;
use std::fs::File;
use std::io::Read;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    NsysReport,
    Sqlite,
    Archive,
    /// With its name in a sentence.
    Export(&'static str),
}

/// Each with the offset of its signature.
const SIGNATURES: [(usize, &[u8], Kind); 11] = [
    (0, b"NVIDIA Tegra Profiler Report", Kind::NsysReport),
    (0, b"SQLite format 3\0", Kind::Sqlite),
    (0, b"\x1f\x8b", Kind::Archive),
    (0, b"PK\x03\x04", Kind::Archive),
    (0, b"\x28\xb5\x2f\xfd", Kind::Archive),
    (0, b"\xfd7zXZ\0", Kind::Archive),
    (0, b"BZh", Kind::Archive),
    (257, b"ustar", Kind::Archive),
    (0, b"PAR1", Kind::Export("a Parquet file")),
    (0, b"{\"", Kind::Export("a JSON file")),
    (0, b"<!", Kind::Export("an HTML page")),
];

pub fn kind_of(path: &Path) -> Option<Kind> {
    if path.is_dir() {
        let is_part = |name: &str| name.starts_with("rank=");
        let mut entries = path.read_dir().ok()?.flatten();
        let has_parts = entries.any(|entry| is_part(&entry.file_name().to_string_lossy()));
        return has_parts.then_some(Kind::Export("a Parquet data set"));
    }
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path).ok()?.take(512).read_to_end(&mut head).ok()?;
    }
    for (offset, signature, kind) in SIGNATURES {
        if head.get(offset..).is_some_and(|rest| rest.starts_with(signature)) {
            return Some(kind);
        }
    }
    match path.extension()?.to_str()? {
        "nsys-rep" | "qdrep" if path.is_file() => Some(Kind::NsysReport),
        "pftrace" | "perfetto" if path.is_file() => Some(Kind::Export("a Perfetto trace")),
        _ => None,
    }
}

/// What the file is, and what to do.
pub fn advice(path: &Path, kind: Kind) -> String {
    let (file, database) = (text::for_shell(path), text::for_shell(&path.with_extension("sqlite")));
    match kind {
        Kind::NsysReport => format!(
            "{file} is an Nsight Systems report, which only nsys can read. Run \
             `nsys export --type sqlite -o {database} {file}`, and then \
             `nvtxide import {database} -o DIR`"
        ),
        Kind::Sqlite => format!(
            "{file} is an SQLite export. Make a trace of it with `nvtxide import {file} -o DIR`"
        ),
        Kind::Archive => {
            format!("{file} is an archive. Unpack it, and give the trace folder or file in it")
        }
        Kind::Export(what) => format!(
            "{file} is {what}, an export for other programs. Give the trace that it was made \
             from; `nvtxide export DIR -o FILE.nvtxide` packs that into one file"
        ),
    }
}
