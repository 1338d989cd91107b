//! Recording with the real Nsight Systems, and reading its export.

use crate::{Run, command, dep};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// `nsys profile` for NVTX alone, writing `REPORT.nsys-rep`. Append options, then the program.
pub fn nsys(report: &Path) -> Command {
    let mut nsys = command(dep("nsys/bin/nsys"));
    nsys.args(["profile", "-t", "nvtx", "-s", "none", "--cpuctxsw=none", "-o"]).arg(report);
    nsys
}

/// Profiles `program_and_args`, and returns the SQLite export, written into the folder `out`.
pub fn nsys_profile(out: &Path, program_and_args: &[&dyn AsRef<OsStr>]) -> PathBuf {
    let folder = tempfile::tempdir_in(out).unwrap().keep();
    nsys(&folder.join("report")).arg("--export=sqlite").args(program_and_args).succeed();
    folder.join("report.sqlite")
}

/// The rows of a query, as a JSON array of arrays.
pub fn sqlite_rows(database: &Path, query: &str) -> Value {
    let script = "import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()))";
    let rows = command("python3").args(["-c", script]).arg(database).arg(query).succeed();
    serde_json::from_str(&rows.stdout).unwrap()
}
