//! What the other sections leave out: a machine that is busy, and files that are not in memory.

use super::reading::{record, stats};
use super::{clock_job, floor};
use crate::job::Job;
use crate::machine;
use crate::programs::{Programs, on_disk};
use crate::race::{Contender, race};
use crate::table::{Table, Target};
use crate::tool::{TRACE, Tool};
use crate::whole_process;
use nvtxide_tests::{Build, Nvtx, Run, command};
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub fn run(programs: &Programs, table: &mut Table) {
    let ours = |job| Contender::new(programs.get("core.c", Nvtx::Shared), Tool::Recorder, &[job]);
    let [mut quiet, mut busy] =
        [(); 2].map(|()| [ours(Job::PUSH), floor(programs, &[clock_job()])]);
    race(&mut quiet);
    with_busy_cores(|| race(&mut busy));
    for (index, work, job) in [(0, "A range", Job::PUSH), (1, "Two clock reads", clock_job())] {
        let [quiet, busy] = [&quiet, &busy].map(|pair| pair[index].get(job, "cpu_ns"));
        let work = format!("{work}, with every core busy");
        table.time(&work, busy, ("a quiet machine", quiet), Target::None);
    }

    // A short run gets the pages that the run before it has freed.
    let long_job = Job { calls: 200_000_000, ..Job::PUSH };
    let mut long = ours(long_job);
    long.run();
    let short = ("a run of 10 MB", quiet[0].ns(Job::PUSH));
    table.time("A range, in a run of 2 GB", long.ns(long_job), short, Target::None);

    let program = Build::new("benches/training.c", Nvtx::Nvidia).program(programs.folder());
    let folder = on_disk();
    let folder = folder.path();
    record(&program, 10_000_000, folder);
    let from_disk = || {
        evict(&folder.join(TRACE));
        stats(folder)
    };
    let [cold, warm] = whole_process::race(5, [&from_disk, &|| stats(folder)]);
    let work = "`stats` of 10 million ranges, from disk";
    table.time(work, cold.ns, ("the page cache", warm.ns), Target::None);
}

fn with_busy_cores(work: impl FnOnce()) {
    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let _also_after_a_panic = Stop(&is_done);
        for _ in 0..machine::cores() {
            scope.spawn(|| {
                // Independent sums keep all of the core's units at work.
                let mut sums = [1u64; 8];
                while !is_done.load(Relaxed) {
                    sums = sums.map(|sum| black_box(sum.wrapping_mul(3) ^ 1));
                }
            });
        }
        work();
    });
}

fn evict(trace: &Path) {
    for file in std::fs::read_dir(trace).unwrap() {
        let path = file.unwrap().path();
        std::fs::File::open(&path).unwrap().sync_all().unwrap();
        let input = format!("if={}", path.display());
        command("dd").args([&input, "iflag=nocache", "count=0", "status=none"]).succeed();
    }
}
