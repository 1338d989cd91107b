use crate::programs::{Programs, on_disk};
use crate::table::{Table, Target, Unit};
use crate::tool::{self, TRACE, Tool};
use crate::whole_process::{Cost, race, time};
use nvtxide_tests::{Build, Nvtx, command, prefix};
use std::path::Path;
use tempfile::TempDir;

pub fn run(programs: &Programs, table: &mut Table) {
    let program = Build::new("tests-c/outputs/scripted.c", Nvtx::Nvidia).program(programs.folder());

    let [short, long] = [10, 20_000].map(|ranges| {
        let rank = format!("RANK=$rank \"$0\" push epoch distinct {ranges} push allreduce");
        let job = record(&program, &format!("for rank in $(seq 0 999); do {rank}; done"));
        cost(&job, &["stacks", TRACE])
    });
    table.limit(Unit::Nanoseconds, "`stacks`, 1,000 ranks of 10 ranges", short.ns, 1e9);
    table.limit(Unit::Nanoseconds, "`stacks`, 1,000 ranks of 20,000 ranges", long.ns, 1e9);

    let [few, many] =
        [20_000, 2_000_000].map(|names| record(&program, &format!("\"$0\" distinct {names}")));
    for line in [&["stats", TRACE][..], &["diff", TRACE, TRACE]] {
        let work = format!("`{}`, memory for 2 million numbered names", line[0]);
        let against = ("20,000 names", cost(&few, line).memory);
        table.compare(Unit::Bytes, &work, cost(&many, line).memory, against, Target::AtMost(2.0));
    }
}

fn record(program: &Path, script: &str) -> TempDir {
    let folder = on_disk();
    let line = tool::record(&["sh".into(), "-c".into(), script.into(), program.into()]);
    time(&mut Tool::None.start(&line, folder.path()));
    folder
}

fn cost(folder: &TempDir, line: &[&str]) -> Cost {
    let [cost] = race(3, [&|| time(command(prefix("bin/nvtxide")).args(line).current_dir(folder))]);
    cost
}
