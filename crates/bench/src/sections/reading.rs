use crate::machine;
use crate::programs::{Programs, on_disk};
use crate::table::{Table, Target, Unit};
use crate::tool::{self, TRACE, Tool, bytes_in, exported, nsys_export, recorded};
use crate::whole_process::{Cost, race, time};
use nvtxide_tests::{Build, Nvtx, command, dep, prefix};
use std::path::Path;

const RANGES: u64 = 2_500_000;

/// What `export` writes, and how many times faster than nsys's export that must be.
const EXPORTS: [(&str, Target); 5] = [
    ("pftrace", Target::Below(10.0)),
    ("parquet", Target::Below(10.0)),
    ("jsonl", Target::None),
    ("html", Target::None),
    ("sqlite", Target::Below(2.0)),
];

pub fn run(programs: &Programs, table: &mut Table) {
    let program = Build::new("benches/training.c", Nvtx::Nvidia).program(programs.folder());
    let folder = on_disk();
    let folder = folder.path();
    let line = vec![program.clone().into(), RANGES.to_string().into()];
    let nsys_record = time(&mut Tool::Nsys.start(&line, folder));
    let nsys_summary = || {
        let mut summary = command(dep("nsys/bin/nsys"));
        time(summary.args(["stats", "--report=nvtx_sum", "report.sqlite"]).current_dir(folder))
    };
    let [record, nsys_export, nsys_summary, stats] = race(
        3,
        [
            &|| record(&program, RANGES, folder),
            &|| time(&mut nsys_export(folder)),
            &nsys_summary,
            &|| stats(folder),
        ],
    );
    assert_eq!(exported(&folder.join("report.sqlite")), RANGES);

    let nsys_reading = nsys_export.ns + nsys_summary.ns;
    let theirs = ("nsys profile, export, stats", nsys_record.ns + nsys_reading);
    table.time("From launch to summary", record.ns, theirs, Target::Below(30.0));
    let bytes = bytes_in(&folder.join(TRACE)) / RANGES as f64;
    table.limit(Unit::Bytes, "Trace, per range", bytes, 16.0);
    let theirs = folder.join("report.nsys-rep").metadata().unwrap().len() as f64 / RANGES as f64;
    table.compare(Unit::Bytes, "Trace, per range", bytes, ("nsys report", theirs), Target::None);
    table.time("`stats`", stats.ns, ("nsys export, stats", nsys_reading), Target::Below(50.0));
    let mut costs = vec![("`stats`".to_owned(), stats)];
    for (format, target) in EXPORTS {
        let ([cost], work) = (race(3, [&|| export(folder, format)]), format!("`.{format}`"));
        table.time(&work, cost.ns, ("nsys export", nsys_export.ns), target);
        costs.push((work, cost));
    }
    assert_eq!(exported(&folder.join("export.sqlite")), RANGES);
    for (work, cost) in costs {
        let (work, all) =
            (format!("{work}, cores in use"), ("the machine", machine::cores() as f64));
        table.compare(Unit::Cores, &work, cost.cpu_ns / cost.ns, all, Target::None);
    }
}

pub fn record(program: &Path, ranges: u64, folder: &Path) -> Cost {
    let _ = std::fs::remove_dir_all(folder.join(TRACE));
    let line = tool::record(&[program.into(), ranges.to_string().into()]);
    let cost = time(&mut Tool::None.start(&line, folder));
    assert_eq!(recorded(&folder.join(TRACE)), ranges);
    cost
}

pub fn stats(folder: &Path) -> Cost {
    time(command(prefix("bin/nvtxide")).args(["stats", TRACE]).current_dir(folder))
}

pub fn export(folder: &Path, format: &str) -> Cost {
    let output = folder.join("export").with_extension(format);
    let _ = std::fs::remove_file(&output);
    time(
        command(prefix("bin/nvtxide"))
            .args(["export", TRACE, "-o"])
            .arg(output)
            .current_dir(folder),
    )
}
