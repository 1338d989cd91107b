use crate::job::Job;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target};
use crate::tool::Tool;
use nvtxide_tests::Nvtx;

const SETTINGS: [(&str, &str, &str); 3] = [
    ("Paused", "NVTXIDE_PAUSED", "1"),
    ("Domain filtered out", "NVTXIDE_INCLUDE_DOMAINS", "another"),
    ("Before the capture range", "NVTXIDE_CAPTURE_RANGE", "never opened"),
];

pub fn run(programs: &Programs, table: &mut Table) {
    let jobs = [Job::PUSH, Job::REGISTERED, Job::of("start")];
    let under = |tool| Contender::new(programs.get("core.c", Nvtx::Shared), tool, &jobs);
    let mut recorded = under(Tool::Recorder);
    let mut silenced = SETTINGS.map(|(_, setting, value)| under(Tool::Silenced(setting, value)));
    race(silenced.iter_mut().chain([&mut recorded]));
    for (silenced, (state, ..)) in silenced.iter().zip(SETTINGS) {
        for (job, kind) in jobs.into_iter().zip(["12-byte name", "registered name", "start/end"]) {
            let (work, against) = (format!("{state}: {kind}"), ("recorded", recorded.ns(job)));
            table.time(&work, silenced.ns(job), against, Target::AtMost(0.25));
        }
    }
}
