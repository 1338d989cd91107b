//! The parts of the benchmark. Each makes one table.

mod answers;
mod calls;
mod compile;
mod conditions;
mod control;
mod duckdb;
mod fan_out;
mod idle;
mod inputs;
mod instructions;
mod range;
mod reading;
mod shapes;
mod start_up;
mod threads;
mod viewing;

use crate::job::Job;
use crate::machine;
use crate::programs::Programs;
use crate::race::Contender;
use crate::table::Table;
use crate::tool::Tool;
use nvtxide_tests::Nvtx;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Section {
    /// Calls with no tool attached
    Idle,
    /// Compiling a file that includes a header
    Compile,
    /// One recorded range, beside every other tracer
    Range,
    /// The instructions of one recorded range
    Instructions,
    /// The other kinds of call, from C, C++ and Python
    Calls,
    /// Long names, many names, deep nesting, and memory
    Inputs,
    /// Many threads, short threads, and stalls
    Threads,
    /// What a process pays once
    StartUp,
    /// Paused and filtered ranges
    Control,
    /// Two tools at once
    FanOut,
    /// Summarising and exporting 2.5 million ranges
    Reading,
    /// 10 million ranges of one thread, whole and by windows, beside DuckDB
    Duckdb,
    /// `stacks` on 1,000 ranks, and the memory for numbered names
    Answers,
    /// The viewer on 100 million ranges, and a page of 3 million
    Viewing,
    /// A busy core, and a cold page cache
    Conditions,
    /// Every verb on traces of six shapes, with 1 and 10 million events
    Shapes,
    /// The same with 10 and 100 million. It takes 20 minutes, and 25 GB of disk
    Huge,
}

impl Section {
    pub fn run(self, programs: &Programs) -> Table {
        let run = match self {
            Self::Idle => idle::run,
            Self::Compile => compile::run,
            Self::Range => range::run,
            Self::Instructions => instructions::run,
            Self::Calls => calls::run,
            Self::Inputs => inputs::run,
            Self::Threads => threads::run,
            Self::StartUp => start_up::run,
            Self::Control => control::run,
            Self::FanOut => fan_out::run,
            Self::Reading => reading::run,
            Self::Duckdb => duckdb::run,
            Self::Answers => answers::run,
            Self::Viewing => viewing::run,
            Self::Conditions => conditions::run,
            Self::Shapes => shapes::run,
            Self::Huge => shapes::run_huge,
        };
        let mut table = Table::default();
        run(programs, &mut table);
        table
    }
}

/// Two reads of the clock that the recorder uses on this machine.
fn clock_job() -> Job {
    let has_counter = ["tsc", "arch_sys_counter"].contains(&machine::clock_source().as_str());
    Job::of(if has_counter { "counter_twice" } else { "monotonic_clock_twice" })
}

fn floor(programs: &Programs, jobs: &[Job]) -> Contender<'static> {
    Contender::new(programs.get("floor.c", Nvtx::Unlinked), Tool::None, jobs)
}

/// One source as each side's users run it: linked to nvtxide and recorded, and built with
/// NVIDIA's headers under nsys.
fn ours_and_nsys(programs: &Programs, source: &str, jobs: &[Job]) -> [Contender<'static>; 2] {
    [(Nvtx::Shared, Tool::Recorder), (Nvtx::Nvidia, Tool::Nsys)]
        .map(|(nvtx, tool)| Contender::new(programs.get(source, nvtx), tool, jobs))
}
