use crate::job::Job;
use crate::programs::{Program, Programs, on_disk};
use crate::table::{Table, Unit};
use crate::tool::Tool;
use nvtxide_tests::{Nvtx, Run};

const CALLS: usize = 300_000;

pub fn run(programs: &Programs, table: &mut Table) {
    let core = programs.get("core.c", Nvtx::Shared);
    // The difference between two lengths leaves out the start of the process.
    let per_call = |workload| {
        let [short, long] = [CALLS, 2 * CALLS]
            .map(|calls| count(&core, Job { calls, name_length: 13, ..Job::of(workload) }));
        (long - short) / CALLS as f64
    };
    let empty = per_call("empty");
    for (workload, title, limit) in [
        ("push", "`PushA` with a 13-byte name, `Pop`", 170.0),
        ("push_attributes", "`PushEx` with a colour and a category, `Pop`", 220.0),
    ] {
        table.limit(Unit::Instructions, title, per_call(workload) - empty, limit);
    }
}

/// The instructions of a whole recorded process.
fn count(program: &Program, job: Job) -> f64 {
    let folder = on_disk();
    let callgrind = ["valgrind", "--tool=callgrind"].map(Into::into);
    let mut run = Tool::Recorder.start(&[&callgrind, &program[..]].concat(), folder.path());
    let ran = run.arg(job.argument(1)).succeed();
    let line: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let events = if job.workload == "empty" { 0 } else { line["calls"].as_u64().unwrap() };
    Tool::Recorder.check(folder.path(), &ran.stderr, events);
    let total = ran.stderr.lines().find_map(|line| line.split_once("Collected : "));
    total.expect("callgrind's total").1.trim().parse().unwrap()
}
