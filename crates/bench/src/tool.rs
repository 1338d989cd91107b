//! What listens to a program, and the proof that it kept every event.

use crate::lttng;
use crate::programs::Program;
use nvtxide_reader::{Event, Filter, Trace, Visitor};
use nvtxide_tests::{Run, command, dep, nsys, prefix, sqlite_rows};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

/// Where the recorder writes, in the folder of a run.
pub const TRACE: &str = "trace";

#[derive(Clone, Copy)]
pub enum Tool<'a> {
    /// Nothing, or a tracer inside the program that checks its own count.
    None,
    /// The recorder, in a program linked to nvtxide.
    Recorder,
    /// The recorder, through `NVTX_INJECTION64_PATH`.
    Injected,
    /// The recorder, with a setting under which it must keep nothing.
    Silenced(&'a str, &'a str),
    /// benches/counting_tool.c
    Counting(&'a Path),
    CountingAndRecorder(&'a Path),
    Nsys,
    NsysAndRecorder,
    Tracy,
    Perfetto,
    Lttng(&'a lttng::Daemon),
}

impl Tool<'_> {
    /// Slow tools get this many times fewer calls.
    pub fn divisor(self) -> usize {
        match self {
            Self::Nsys | Self::NsysAndRecorder => 25,
            Self::Perfetto | Self::Lttng(_) => 5,
            _ => 1,
        }
    }

    /// nsys takes seconds to start and to write its report.
    pub fn runs_in(self, round: usize) -> bool {
        !matches!(self, Self::Nsys | Self::NsysAndRecorder) || round % 3 == 1
    }

    /// Starts listening, and gives the command that runs `program` in the empty `folder`.
    pub fn start(self, program: &Program, folder: &Path) -> Command {
        let mut run = match self {
            Self::Nsys | Self::NsysAndRecorder => nsys(&folder.join("report")),
            _ => command("env"),
        };
        match self {
            Self::None | Self::Perfetto | Self::Nsys => &mut run,
            Self::Recorder => run.env("NVTXIDE_OUTPUT", TRACE),
            Self::Injected => inject(&mut run, &prefix("lib/libnvtxide.so")),
            Self::Silenced(setting, value) => run.env("NVTXIDE_OUTPUT", TRACE).env(setting, value),
            Self::Counting(tool) => run.env("NVTX_INJECTION64_PATH", tool),
            Self::CountingAndRecorder(tool) => inject(&mut run, tool),
            Self::NsysAndRecorder => run.args(record(&[])),
            Self::Tracy => run.env("TRACY_PORT", free_port().to_string()),
            Self::Lttng(daemon) => daemon.start_session(&mut run, &folder.join(TRACE)),
        };
        run.args(program).current_dir(folder);
        run
    }

    /// Stops listening, and fails unless the tool has all the events.
    pub fn check(self, folder: &Path, stderr: &str, events: u64) {
        let recorder = || assert_eq!(recorded(&folder.join(TRACE)), events, "nvtxide's events");
        let counting = || assert_eq!(stderr.trim(), events.to_string(), "the tool's events");
        let nsys = || {
            nsys_export(folder).succeed();
            assert_eq!(exported(&folder.join("report.sqlite")), events, "nsys's events");
        };
        match self {
            Self::None | Self::Tracy | Self::Perfetto => {}
            Self::Recorder | Self::Injected => recorder(),
            Self::Silenced(..) => assert_eq!(recorded(&folder.join(TRACE)), 0, "silenced events"),
            Self::Counting(_) => counting(),
            Self::CountingAndRecorder(_) => {
                counting();
                recorder();
            }
            Self::Nsys => nsys(),
            Self::NsysAndRecorder => {
                nsys();
                recorder();
            }
            Self::Lttng(daemon) => {
                assert_eq!(daemon.end_session(&folder.join(TRACE)), 2 * events, "LTTng's events");
            }
        }
    }
}

fn inject<'a>(run: &'a mut Command, tool: &Path) -> &'a mut Command {
    run.env("NVTXIDE_OUTPUT", TRACE).env("NVTX_INJECTION64_PATH", tool)
}

fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port()
}

/// The command line of `nvtxide record`.
pub fn record(program: &[std::ffi::OsString]) -> Program {
    let mut line = vec![prefix("bin/nvtxide").into()];
    line.extend(["record", "-o", TRACE, "--"].map(Into::into));
    [&line, program].concat()
}

/// Turns report.nsys-rep into report.sqlite.
pub fn nsys_export(folder: &Path) -> Command {
    let mut export = command(dep("nsys/bin/nsys"));
    export.args(["export", "--type=sqlite", "--force-overwrite=true", "report.nsys-rep"]);
    export.current_dir(folder);
    export
}

/// The marks, whole ranges and counter samples in a database with nsys's tables.
pub fn exported(database: &Path) -> u64 {
    let count = |query: &str| sqlite_rows(database, query)[0][0].as_u64().unwrap();
    let mut events = count("select count(*) from NVTX_EVENTS where eventType = 34 or end > 0");
    if count("select count(*) from sqlite_master where name = 'GENERIC_EVENTS'") > 0 {
        events += count("select count(*) from GENERIC_EVENTS");
    }
    events
}

/// The marks, whole ranges and counter samples in a trace.
pub fn recorded(trace: &Path) -> u64 {
    struct Count(u64);
    impl Visitor for Count {
        type Error = std::convert::Infallible;

        fn event(&mut self, event: &Event<'_>) -> Result<(), Self::Error> {
            self.0 +=
                u64::from(event.end_ns.is_some() && !event.cut && !event.name.as_str().is_empty());
            Ok(())
        }
    }
    let Ok((counts, _)) =
        Trace::open(trace, &Filter::default()).unwrap().read_parallel(|| Count(0));
    counts.iter().map(|count| count.0).sum()
}

pub fn bytes_in(folder: &Path) -> f64 {
    let files = std::fs::read_dir(folder).unwrap();
    files.map(|file| file.unwrap().metadata().unwrap().len() as f64).sum()
}
