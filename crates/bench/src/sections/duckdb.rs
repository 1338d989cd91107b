//! One thread's trace, beside DuckDB computing the same from its Parquet export.

use super::reading::{export, record};
use crate::programs::{Programs, on_disk};
use crate::table::{Table, Target, Unit};
use crate::tool::TRACE;
use crate::whole_process::{Cost, race, time};
use nvtxide_reader::{Filter, Trace};
use nvtxide_tests::{Build, Nvtx, Run, command, dep, prefix};
use std::path::Path;

const RANGES: u64 = 10_000_000;
const PACKED: &str = "export.nvtxide";

/// Prints the nanoseconds of the query alone, without those of starting Python.
const SUMMARY: &str = "
import duckdb, time
duckdb.sql('SET enable_progress_bar = false')
start = time.perf_counter_ns()
rows = duckdb.sql('''
    SELECT domain, name, count(*), sum(ns), sum(self_ns), avg(ns), approx_quantile(ns, [0.5, 0.99]),
           min(ns), max(ns)
    FROM (SELECT *, end_ns - start_ns AS ns FROM 'export.parquet')
    WHERE kind = 'range' AND end_ns IS NOT NULL AND NOT cut
    GROUP BY domain, name''').fetchall()
print(time.perf_counter_ns() - start, sum(row[2] for row in rows))
";

pub fn run(programs: &Programs, table: &mut Table) {
    let program = Build::new("benches/training.c", Nvtx::Nvidia).program(programs.folder());
    let folder = on_disk();
    let folder = folder.path();
    record(&program, RANGES, folder);
    export(folder, "parquet");
    export(folder, "nvtxide");
    let stats =
        |trace| time(command(prefix("bin/nvtxide")).args(["stats", trace]).current_dir(folder));
    let [theirs, whole, packed] =
        race(5, [&|| duckdb(folder), &|| stats(TRACE), &|| stats(PACKED)]);
    let theirs = ("DuckDB, the whole", theirs.ns);
    table.time("`stats`", whole.ns, theirs, Target::AtMost(0.25));
    table.time("`stats`, packed", packed.ns, theirs, Target::None);
    for (work, trace, verb) in [
        ("`stats` of 1 ms", TRACE, &["stats"][..]),
        ("`stats` of 1 ms, packed", PACKED, &["stats"]),
        ("`.pftrace` of 1 ms", TRACE, &["export", "--format=pftrace", "-o", "-"]),
    ] {
        table.time(work, window(folder, trace, verb).ns, theirs, Target::AtMost(0.05));
    }
    let bytes = folder.join(PACKED).metadata().unwrap().len() as f64 / RANGES as f64;
    table.limit(Unit::Bytes, "Packed, per range", bytes, 3.0);
}

/// A verb on one millisecond from the middle of a trace.
pub fn window(folder: &Path, trace: &str, verb: &[&str]) -> Cost {
    let from_ns = Trace::open(folder.join(trace), &Filter::default()).unwrap().end_ns() / 2;
    let flags = [format!("--from={from_ns}ns"), format!("--to={}ns", from_ns + 1_000_000)];
    let run = || {
        time(command(prefix("bin/nvtxide")).args(verb).arg(trace).args(&flags).current_dir(folder))
    };
    race(9, [&run])[0]
}

fn duckdb(folder: &Path) -> Cost {
    let mut python = command("python3");
    python.env("PYTHONPATH", dep("sql-engines/python")).current_dir(folder).args(["-c", SUMMARY]);
    let printed = python.succeed().stdout;
    let (ns, ranges) = printed.trim().split_once(' ').unwrap();
    assert_eq!(ranges, RANGES.to_string());
    Cost { ns: ns.parse().unwrap(), cpu_ns: 0.0, memory: 0.0 }
}
