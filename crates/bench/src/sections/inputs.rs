use super::floor;
use crate::job::Job;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target, Unit};
use crate::tool::Tool;
use nvtxide_tests::Nvtx;

const LENGTHS: [usize; 5] = [4, 12, 32, 100, 500];
const MILLION: usize = 1_000_000;

/// Fewer of the longest, to stay within 32 MB of names.
fn named(name_length: usize, names: usize) -> Job {
    let calls = MILLION.min(32 * MILLION / name_length);
    Job { name_length, names: names.min(calls), calls, fewest_calls: 20_000, ..Job::PUSH }
}

fn nested(depth: usize) -> Job {
    Job { depth, calls: MILLION / depth, ..Job::of("nested") }
}

pub fn run(programs: &Programs, table: &mut Table) {
    let repeated = LENGTHS.map(|length| named(length, 1));
    let in_turn = [12, 100].map(|length| named(length, 1000));
    let new = [12, 32, 100, 500].map(|length| named(length, MILLION));
    let deep = [10, 1000].map(nested);
    let write = |job| Job { workload: "write_name", ..job };
    let jobs = [&repeated[..], &in_turn, &new, &deep].concat();
    // A process each: the larger a file has grown, the more its new pages can cost.
    let under = |nvtx, tool, jobs: &[Job]| Contender::new(programs.get("core.c", nvtx), tool, jobs);
    let mut ours =
        Vec::from_iter(jobs.iter().map(|&job| under(Nvtx::Shared, Tool::Recorder, &[job])));
    let mut floors = new.map(|job| floor(programs, &[write(job)]));
    let mut nsys = under(Nvtx::Nvidia, Tool::Nsys, &jobs);
    race(ours.iter_mut().chain(&mut floors).chain([&mut nsys]));

    let ns = |among: &[Contender], job| among.iter().find(|it| it.has(job)).unwrap().ns(job);
    for job in jobs {
        let length = job.name_length;
        let work = match (job.names, job.depth) {
            (1, 1) => format!("One name of {length} bytes"),
            (1, depth) => format!("Nested {depth} deep"),
            (1000, _) => format!("1,000 names of {length} bytes"),
            _ => format!("A new name of {length} bytes each time"),
        };
        let below_nsys = if new.contains(&job) { Target::None } else { Target::Below(10.0) };
        table.time(&work, ns(&ours, job), ("nsys", nsys.ns(job)), below_nsys);
        if new.contains(&job) {
            let twice = 2.0 * ns(&ours, named(length, 1));
            let allowed = match length {
                ..=32 => ("twice one name", twice),
                _ => ("the same, and writing it", twice + ns(&floors, write(job))),
            };
            table.time(&work, ns(&ours, job), allowed, Target::AtMost(1.0));
        }
    }
    memory(programs, table);
}

/// What a further 10 million ranges add, once the first million have touched every buffer.
fn memory(programs: &Programs, table: &mut Table) {
    let warm_up = named(12, MILLION);
    let more = Job { calls: 10 * MILLION, ..warm_up };
    let program = programs.get("core.c", Nvtx::Shared);
    let mut ours = Contender::new(program, Tool::Recorder, &[warm_up, more]);
    ours.run();
    let [first, further] = [warm_up, more].map(|job| ours.get(job, "memory"));
    let first = ("the first million", first);
    let work = "Memory added by 10 million more new names";
    table.compare(Unit::Bytes, work, further, first, Target::AtMost(0.25));
}
