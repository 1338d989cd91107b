use super::{clock_job, floor, ours_and_nsys};
use crate::job::Job;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target};
use crate::tool::Tool;
use nvtxide_tests::Nvtx;

pub fn run(programs: &Programs, table: &mut Table) {
    let on = |threads, job| Job { threads, calls: 4_000_000, ..job };
    let busy = [1, 2, 16, 256].map(|threads| on(threads, Job::PUSH));
    let clocks = [1, 2].map(|threads| on(threads, clock_job()));
    let brief = Job { calls: 2000, fewest_calls: 400, ..Job::of("in_new_thread") };
    let stalls = Job { time_each_call: true, fewest_calls: 400_000, ..Job::of("push_or_pop") };
    let jobs = [&busy[..], &[brief, stalls]].concat();
    let [mut ours, mut nsys] = ours_and_nsys(programs, "core.c", &jobs);
    let mut floor = floor(programs, &clocks);
    let no_tool = programs.get("core.c", Nvtx::Shared);
    let mut no_tool = Contender::new(no_tool, Tool::None, &[brief, stalls]);
    race([&mut ours, &mut floor, &mut nsys, &mut no_tool]);

    let [alone, two] = [busy[0], busy[1]].map(|job| ours.ns(job));
    let [clock_alone, clock_two] = clocks.map(|job| floor.ns(job));
    table.time("Two clock reads, 2 threads", clock_two, ("1 thread", clock_alone), Target::None);
    table.time("A range, 2 threads", two, ("1 thread", alone), Target::AtMost(1.1));
    for job in &busy[1..] {
        let work = format!("A range, {} threads", job.threads);
        table.time(&work, ours.ns(*job), ("nsys", nsys.ns(*job)), Target::Below(10.0));
    }
    let work = "A new thread with one range";
    table.time(work, ours.ns(brief), ("nsys", nsys.ns(brief)), Target::None);
    table.time(work, ours.ns(brief), ("no tool", no_tool.ns(brief)), Target::None);
    for (percentile, target) in [("99.99", Target::Below(10.0)), ("99.999", Target::None)] {
        let field = format!("p{}_ns", percentile.replace('.', ""));
        let [ours, nsys, no_tool] = [&ours, &nsys, &no_tool].map(|each| each.get(stalls, &field));
        let work = format!("{percentile}th percentile of a call");
        table.time(&work, ours, ("nsys", nsys), target);
        table.time(&work, ours, ("no tool", no_tool), Target::None);
    }
}
