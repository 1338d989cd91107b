use super::{clock_job, floor};
use crate::job::Job;
use crate::lttng;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target};
use crate::tool::Tool;
use nvtxide_tests::Nvtx;

pub fn run(programs: &Programs, table: &mut Table) {
    let (push, registered) = (Job::PUSH, Job::REGISTERED);
    let core = |nvtx, tool| Contender::new(programs.get("core.c", nvtx), tool, &[push, registered]);
    let lttng = programs.lttng();
    let daemon = lttng::Daemon::start();
    let mut peers = [
        core(Nvtx::Shared, Tool::Recorder),
        floor(programs, &[clock_job()]),
        core(Nvtx::Nvidia, Tool::Nsys),
        Contender::new(programs.tracy(), Tool::Tracy, &[push, registered]),
        Contender::new(programs.perfetto(), Tool::Perfetto, &[push, registered]),
        Contender::new(lttng, Tool::Lttng(&daemon), &[push]),
    ];
    let mut ways_in = [
        ("Static library", core(Nvtx::Static, Tool::Recorder)),
        ("Headers with no library linked", core(Nvtx::HeaderOnly, Tool::Injected)),
        ("Injected into NVIDIA's headers", core(Nvtx::Nvidia, Tool::Injected)),
        ("Through `dlsym`", Contender::new(programs.dlsym(Nvtx::Shared), Tool::Recorder, &[push])),
    ];
    race(peers.iter_mut().chain(ways_in.iter_mut().map(|(_, contender)| contender)));

    let [ours, clock, nsys, tracy, perfetto, lttng] = &peers;
    let clock = ("two clock reads", clock.ns(clock_job()));
    for (job, work, kind, tracy_thread, tracy_cpu) in [
        (push, "12-byte name", "run-time", Target::AtMost(0.55), 0.25),
        (registered, "Registered name", "static", Target::None, 0.7),
    ] {
        let tracy_name = &format!("Tracy, {kind} name");
        table.time(work, ours.ns(job), clock, Target::AtMost(1.15));
        table.time(work, ours.ns(job), ("nsys", nsys.ns(job)), Target::Below(20.0));
        table.time(work, ours.ns(job), ("LTTng", lttng.ns(push)), Target::Below(7.0));
        table.time(work, ours.ns(job), ("Perfetto SDK", perfetto.ns(job)), Target::Below(10.0));
        table.time(work, ours.ns(job), (tracy_name, tracy.ns(job)), tracy_thread);
        let [ours, theirs] = [ours, tracy].map(|contender| contender.get(job, "cpu_ns"));
        let work = format!("{work}, process CPU");
        table.time(&work, ours, (tracy_name, theirs), Target::AtMost(tracy_cpu));
    }
    for (work, way_in) in &ways_in {
        table.time(work, way_in.ns(push), clock, Target::AtMost(1.15));
        table.time(work, way_in.ns(push), ("nsys", nsys.ns(push)), Target::Below(20.0));
    }
}
