//! Runs contenders in turn, several times over, so that a noisy second hurts them all alike.

use crate::job::Job;
use crate::programs::{Program, on_disk};
use crate::tool::Tool;
use nvtxide_tests::Run;
use serde_json::Value;

const ROUNDS: usize = 9;

pub struct Contender<'a> {
    program: Program,
    tool: Tool<'a>,
    jobs: Vec<Job>,
    /// For each run, a line for each job.
    runs: Vec<Vec<Value>>,
}

impl<'a> Contender<'a> {
    /// All the jobs run in one process.
    pub fn new(program: Program, tool: Tool<'a>, jobs: &[Job]) -> Self {
        Self { program, tool, jobs: jobs.to_vec(), runs: Vec::new() }
    }

    pub fn has(&self, job: Job) -> bool {
        self.jobs.contains(&job)
    }

    /// The median of one field of the job's lines.
    pub fn get(&self, job: Job, field: &str) -> f64 {
        median(self.values(job, field))
    }

    /// For loops of a few cycles, whose time doubles while the core's other hardware thread is busy.
    pub fn fastest_ns(&self, job: Job) -> f64 {
        self.values(job, "ns").fold(f64::INFINITY, f64::min)
    }

    fn values(&self, job: Job, field: &str) -> impl Iterator<Item = f64> {
        let index = self.jobs.iter().position(|&each| each == job).expect("a job of this race");
        self.runs.iter().map(move |lines| lines[index][field].as_f64().unwrap())
    }

    /// The time that one range or other event takes in its thread.
    pub fn ns(&self, job: Job) -> f64 {
        self.get(job, "ns") / job.depth as f64
    }

    pub fn run(&mut self) {
        let folder = on_disk();
        let arguments = self.jobs.iter().map(|job| job.argument(self.tool.divisor()));
        let ran = self.tool.start(&self.program, folder.path()).args(arguments).succeed();
        let lines = ran.stdout.lines().filter(|line| line.starts_with('{'));
        let lines = Vec::from_iter(lines.map(|line| serde_json::from_str::<Value>(line).unwrap()));
        assert_eq!(lines.len(), self.jobs.len(), "{ran:?}");
        let calls = lines.iter().map(|line| line["calls"].as_u64().unwrap());
        let events = self.jobs.iter().zip(calls).map(|(job, calls)| job.events(calls)).sum();
        self.tool.check(folder.path(), &ran.stderr, events);
        self.runs.push(lines);
    }
}

pub fn race<'a: 'b, 'b>(contenders: impl IntoIterator<Item = &'b mut Contender<'a>>) {
    let mut contenders = Vec::from_iter(contenders);
    for round in 0..ROUNDS {
        contenders.iter_mut().filter(|each| each.tool.runs_in(round)).for_each(|each| each.run());
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
