use super::idle::{CORE, EXTENSIONS, SCOPED};
use super::{clock_job, floor, ours_and_nsys};
use crate::job::Job;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target};
use crate::tool::Tool;

const PYTHON: [(&str, &str); 2] = [("push", "push_range"), ("annotate", "annotate")];

pub fn run(programs: &Programs, table: &mut Table) {
    for (source, workloads) in
        [("core.c", &CORE[1..]), ("extensions.c", &EXTENSIONS), ("scoped.cpp", &SCOPED)]
    {
        let jobs = Vec::from_iter(workloads.iter().map(|(workload, _)| Job::of(workload)));
        let [mut ours, mut nsys] = ours_and_nsys(programs, source, &jobs);
        let mut clock = floor(programs, &[clock_job()]);
        race([&mut ours, &mut nsys, &mut clock]);
        for (job, (_, title)) in jobs.into_iter().zip(workloads) {
            table.time(title, ours.ns(job), ("nsys", nsys.ns(job)), Target::Below(10.0));
            let over_the_clock = match job.workload {
                "push_attributes" | "push_registered" | "start" | "scoped_range" => 1.15,
                "push_struct" => 1.8,
                _ => continue,
            };
            let clock = ("two clock reads", clock.ns(clock_job()));
            table.time(title, ours.ns(job), clock, Target::AtMost(over_the_clock));
        }
    }

    let python = |(workload, _)| Job { calls: 200_000, fewest_calls: 40_000, ..Job::of(workload) };
    let jobs = PYTHON.map(python);
    let mut contenders = [Tool::Injected, Tool::Nsys, Tool::None]
        .map(|tool| Contender::new(programs.python(), tool, &jobs));
    race(&mut contenders);
    for (job, (_, title)) in jobs.into_iter().zip(PYTHON) {
        let [ours, nsys, no_tool] = contenders.each_ref().map(|contender| contender.ns(job));
        let work = format!("PyPI `nvtx.{title}`, with Python's own time");
        table.time(&work, ours, ("nsys", nsys), Target::None);
        table.time(&work, ours, ("no tool", no_tool), Target::None);
    }
}
