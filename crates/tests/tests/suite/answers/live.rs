//! `stacks` and `top` on programs that are running.

use super::*;
use crate::outputs::SCRIPTED;
use nvtxide_reader::{Filter, Trace};
use nvtxide_stats::{Query, Stats};
use nvtxide_tests::{command, prefix, repo};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

/// A recorded program that has reached the `await` in its script. It ends with the test.
struct Waiting(Child);

impl Waiting {
    fn start(job: &Job, script: &str) -> Self {
        Self::start_with(job, script, &[])
    }

    fn start_with(job: &Job, script: &str, settings: &[(&str, &str)]) -> Self {
        let mut program = command(&*SCRIPTED);
        program.envs(settings.iter().copied());
        program.args(script.split(' ')).env("NVTXIDE_OUTPUT", job.folder.path());
        program.env("NVTX_INJECTION64_PATH", prefix("lib/libnvtxide.so"));
        let mut this = Self(program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        this.reach_await();
        this
    }

    fn reach_await(&mut self) {
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    }

    fn go_on(&mut self) {
        writeln!(self.0.stdin.as_mut().unwrap()).unwrap();
        self.reach_await();
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_stuck_range_ages_while_its_process_lives() {
    let job = Job::new();
    let program = Waiting::start(&job, "push step push wait sleep 100 await");
    let stack = job.list("stacks", "", "stacks", "ranges alive age_ns")[0].clone();
    assert_eq!((&stack[0], &stack[1]), (&json!(["step", "wait"]), &json!(true)));
    assert!(stack[2].as_i64().unwrap() >= 100 * MS, "{stack}");
    assert!(job.command("stats", "").quietly().contains("s so far"));
    drop(program);
    assert_eq!(
        job.list("stacks", "", "stacks", "ranges state"),
        json!([[["step", "wait"], "ended"]])
    );
}

#[test]
fn a_killed_process_has_hung_for_as_long_as_record_saw_it_alive() {
    let job = Job::new();
    let mut record = command(prefix("bin/nvtxide"));
    record.args(["record", "-o"]).arg(job.folder.path()).arg("--").arg(&*SCRIPTED);
    record.args("push stuck await kill".split(' ')).stderr(Stdio::null());
    let mut program = Waiting(record.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    program.reach_await();
    let hung_ns = || {
        let trace = Trace::open(job.folder.path(), &Filter::default()).unwrap();
        trace.last_alive_ns(0) - trace.last_ns(0)
    };
    let has_been_seen = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        hung_ns() > 500 * MS as u64
    };
    assert!((0..600).any(has_been_seen));
    program.go_on();
    program.0.wait().unwrap();
    let stack = job.list("stacks", "", "stacks", "ranges state age_ns")[0].clone();
    assert_eq!((&stack[0], &stack[1]), (&json!(["stuck"]), &json!("ended")));
    assert!(stack[2].as_i64().unwrap() > 500 * MS, "{stack}");
}

#[test]
fn top_prints_one_table_of_the_last_seconds_into_a_pipe() {
    let job = Job::of(|program| {
        program.range("early", 1).wait(60_000).push("epoch");
        (0..500).for_each(|step| _ = program.wait(1).range(&format!("step {step}"), 19));
    });
    let table = job.command("top", "").quietly();
    assert!(table.contains("     50.2    4.77 s"), "{table}");
    assert!(table.contains("step #") && !table.contains("early"), "{table}");
    assert!(table.contains("epoch, open for at least 10.0 s"), "{table}");
}

#[test]
fn top_shows_no_table_that_is_empty_or_may_lack_the_greatest_row() {
    let hung = Job::of(|program| _ = program.range("early", 1).wait(60_000).push("stuck"));
    let text = hung.command("top", "").quietly();
    assert!(text.contains("None.") && text.contains("stuck") && !text.contains("p99"), "{text}");

    let job = Job::of(|program| (0..300_000).for_each(|it| _ = program.range(&it.to_string(), 0)));
    let text = job.command("top", "--group none").quietly();
    assert!(text.contains("over 131072 names") && !text.contains("p99"), "{text}");
}

#[test]
fn top_follows_a_job_in_a_terminal_and_gives_the_terminal_back() {
    let job = Job::new();
    let script = "push first pop push busy await pop distinct 9 push stuck await";
    let mut program = Waiting::start(&job, script);
    let mut terminal = command("python3");
    terminal.arg(repo("crates/tests/tools/in-terminal.py"));
    terminal.args(["first", "busy, open for", "--then", "name #", "stuck, open for", "--"]);
    terminal.arg(prefix("bin/nvtxide")).args(["top", "--last", "10m"]).arg(job.folder.path());
    // The script's line of output lets the program go on.
    let status = terminal.stdout(program.0.stdin.take().unwrap()).status().unwrap();
    assert!(status.success());
}

#[test]
fn a_flight_recorder_is_read_as_it_was_on_opening_though_it_comes_round_again() {
    let job = Job::new();
    let limits = [("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")];
    let script = "repeat 300000 await distinct 100000 await";
    let mut program = Waiting::start_with(&job, script, &limits);
    let trace = Trace::open(job.folder.path(), &Filter::default()).unwrap();
    program.go_on();

    let packed = job.folder.path().join("packed");
    trace.pack(File::create(&packed).unwrap(), &|_| ()).unwrap();
    for trace in [trace, Trace::open(&packed, &Filter::default()).unwrap()] {
        let stats = Stats::of(&trace, &Query::default(), &|_| ());
        let [row] = &stats.rows[..] else { panic!("{:?}", stats.rows) };
        assert!(&*row.name == "step" && row.durations.count() > 70_000, "{row:?}");
        let losses = &stats.findings.losses;
        assert!(losses.len() == 1 && losses[0].detail.contains("dropped"), "{losses:?}");
    }
}
