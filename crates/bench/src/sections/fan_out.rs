use crate::job::Job;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target, Unit};
use crate::tool::Tool;
use nvtxide_tests::{Build, Nvtx};

pub fn run(programs: &Programs, table: &mut Table) {
    let counting = Build::new("benches/counting_tool.c", Nvtx::Nvidia);
    let counting = &counting.shared_library(programs.folder());
    let under = |nvtx, tool, jobs: &[Job]| Contender::new(programs.get("core.c", nvtx), tool, jobs);
    let jobs = [Job::PUSH, Job::of("start"), Job::REGISTERED];
    let jobs = jobs.map(|job| Job { fewest_calls: 100_000, ..job });
    let mut contenders = [
        under(Nvtx::Nvidia, Tool::Nsys, &jobs),
        under(Nvtx::Nvidia, Tool::NsysAndRecorder, &jobs),
        under(Nvtx::Nvidia, Tool::Injected, &jobs),
        under(Nvtx::Nvidia, Tool::Counting(counting), &jobs[..2]),
        under(Nvtx::Shared, Tool::Counting(counting), &jobs[..2]),
        under(Nvtx::Shared, Tool::CountingAndRecorder(counting), &jobs[..2]),
    ];
    race(&mut contenders);

    let [nsys, with_nsys, recorder, tool_on_nvidia, tool, with_tool] = &contenders;
    let jobs = jobs.into_iter().zip(["push/pop", "start/end", "registered name"]);
    for (job, kind) in jobs.clone() {
        let apart = ("the two apart", nsys.ns(job) + recorder.ns(job));
        let work = format!("nsys and the recorder: {kind}");
        table.time(&work, with_nsys.ns(job), apart, Target::AtMost(1.1));
    }
    for (job, kind) in jobs.take(2) {
        let theirs = ("NVIDIA's headers", tool_on_nvidia.ns(job));
        table.time(
            &format!("A counting tool alone: {kind}"),
            tool.ns(job),
            theirs,
            Target::AtMost(1.0),
        );
        let apart = ("the two apart", tool.ns(job) + recorder.ns(job));
        let work = format!("A counting tool and the recorder: {kind}");
        table.time(&work, with_tool.ns(job), apart, Target::AtMost(1.2));
    }

    let (first, more) = (Job::of("start"), Job { calls: 10_000_000, ..Job::of("start") });
    let mut both = under(Nvtx::Shared, Tool::CountingAndRecorder(counting), &[first, more]);
    both.run();
    let work = "Memory added by 10 million more start/end ranges";
    table.limit(Unit::Bytes, work, both.get(more, "memory"), 1e6);
}
