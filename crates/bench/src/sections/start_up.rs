use crate::job::Job;
use crate::programs::{Programs, on_disk};
use crate::race::{self, Contender};
use crate::table::{Table, Target, Unit};
use crate::tool::Tool;
use crate::tool::{TRACE, recorded};
use crate::whole_process::{race, time};
use nvtxide_tests::{Build, Nvtx, command, prefix};

const LIMIT_NS: f64 = 1e6;

pub fn run(programs: &Programs, table: &mut Table) {
    let launch = |build: Build, records: bool| {
        let program = build.program(programs.folder());
        move || {
            let (folder, mut run) = (on_disk(), command(&program));
            let trace = folder.path().join(TRACE);
            if records {
                run.env("NVTXIDE_OUTPUT", &trace);
                run.env("NVTX_INJECTION64_PATH", prefix("lib/libnvtxide.so"));
            }
            let cost = time(&mut run);
            assert!(!records || recorded(&trace) == 1, "the range was not recorded");
            cost
        }
    };
    let with = |nvtx| Build::new("benches/one_range.c", nvtx);
    let [bare, idle, linked, injected] = race(
        201,
        [
            &launch(with(Nvtx::Unlinked).arg("-DNVTX_DISABLE"), false),
            &launch(with(Nvtx::Shared), false),
            &launch(with(Nvtx::Shared), true),
            &launch(with(Nvtx::Nvidia), true),
        ],
    );
    let work = "An empty process, with one recorded range";
    table.time(work, injected.ns, ("no NVTX", bare.ns), Target::None);
    let mut added = |work, ns| table.limit(Unit::Nanoseconds, work, ns, LIMIT_NS);
    added("Added to a process: the library, with no tool", idle.ns - bare.ns);
    added("Added to a process: the library and one recorded range", linked.ns - bare.ns);
    added("Added to a process: injection and one recorded range", injected.ns - bare.ns);

    let fork = Job { calls: 100, ..Job::of("in_forked_child") };
    let [mut ours, mut no_tool] = [Tool::Recorder, Tool::None]
        .map(|tool| Contender::new(programs.get("core.c", Nvtx::Shared), tool, &[fork]));
    race::race([&mut ours, &mut no_tool]);
    added("Added to a forked child: one recorded range", ours.ns(fork) - no_tool.ns(fork));
}
