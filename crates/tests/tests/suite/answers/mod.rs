//! The verbs that answer questions about a job, on traces whose every time is given.

mod diff;
mod import;
mod live;
mod python;
mod slowest;
mod stacks;
mod stats;

use crate::outputs::{columns, items, json, nvtxide};
use nvtxide_format::file::Origin;
use nvtxide_format::token::Number;
use nvtxide_tests::{Run, scratch};
use nvtxide_writer::{Label, Name, Payload, ProcessInfo, ThreadKey, Writer};
use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

const MS: i64 = 1_000_000;

/// One run in a folder of its own.
struct Job {
    folder: TempDir,
    processes: u32,
}

/// Makes the calls of one process. A name may have a domain, as in `net/send`.
struct Program {
    writer: Writer,
    thread: ThreadKey,
    now_ns: i64,
    domains: Vec<u16>,
}

impl Job {
    fn new() -> Self {
        Self { folder: scratch(), processes: 0 }
    }

    fn of(calls: impl FnOnce(&mut Program)) -> Self {
        Self::new().with_process(None, calls)
    }

    fn of_ranks(ranks: u32, calls: impl Fn(&mut Program, u32)) -> Self {
        (0..ranks).fold(Self::new(), |job, rank| job.with_process(Some(rank), |it| calls(it, rank)))
    }

    fn with_process(mut self, rank: Option<u32>, calls: impl FnOnce(&mut Program)) -> Self {
        let pid = 100 * (self.processes + 1);
        let process = ProcessInfo { pid, rank, host: "node", ..ProcessInfo::default() };
        let path = self.folder.path().join(format!("{pid}.nvtxide"));
        let mut writer = Writer::create(path, &process).unwrap();
        writer.header.origin = Origin { leader: 1, flags: Origin::RECORD, ..Origin::default() };
        // Small blocks, so that several cores share a thread.
        writer.limits.block_bytes = 2000;
        let thread = writer.add_thread(pid, "");
        let mut program = Program { writer, thread, now_ns: 0, domains: Vec::new() };
        calls(&mut program);
        program.writer.finish().unwrap();
        self.processes += 1;
        self
    }

    fn command(&self, verb: &str, flags: &str) -> Command {
        let mut command = nvtxide(verb);
        command.arg(self.folder.path()).args(flags.split_whitespace());
        command
    }

    /// These keys of each record in one list of a verb's JSON.
    fn list(&self, verb: &str, flags: &str, list: &str, keys: &str) -> Value {
        let output = json(&self.command(verb, flags).arg("--format=json").quietly());
        columns(items(&output[list]), keys)
    }

    fn rows(&self, flags: &str, keys: &str) -> Value {
        self.list("stats", flags, "ranges", keys)
    }
}

impl Program {
    fn label<'a>(&mut self, name: &'a str) -> Label<'a> {
        let (domain, name) = match name.split_once('/') {
            Some((domain, name)) => (self.writer.domain(domain).unwrap(), name),
            None => (0, name),
        };
        Label { domain, category: 0, color: None, name: Name::Text(name.as_bytes()), layout: &[] }
    }

    /// Goes on in a new thread, from time 0.
    fn thread(&mut self, tid: u32, name: &str) -> &mut Self {
        (self.thread, self.now_ns) = (self.writer.add_thread(tid, name), 0);
        self
    }

    fn wait(&mut self, ms: i64) -> &mut Self {
        self.now_ns += ms * MS;
        self
    }

    fn push_with(&mut self, name: &str, payload: Option<i64>) -> &mut Self {
        let label = self.label(name);
        self.domains.push(label.domain);
        let payload = payload.map(|number| Payload::Number(Number::signed(number)));
        self.writer.at(self.thread, self.now_ns).push(label, payload);
        self
    }

    fn push(&mut self, name: &str) -> &mut Self {
        self.push_with(name, None)
    }

    fn pop(&mut self) -> &mut Self {
        self.writer.at(self.thread, self.now_ns).pop(self.domains.pop().unwrap());
        self
    }

    fn range(&mut self, name: &str, ms: i64) -> &mut Self {
        self.push(name).wait(ms).pop()
    }

    fn mark(&mut self, name: &str) -> &mut Self {
        let label = self.label(name);
        self.writer.at(self.thread, self.now_ns).mark(label, None);
        self
    }

    fn sample(&mut self, name: &str, value: f64) -> &mut Self {
        let (label, value) = (self.label(name), Payload::Number(Number::double(value)));
        self.writer.at(self.thread, self.now_ns).sample(label, Some(value));
        self
    }
}
