//! Timing a command from its launch to its exit.

use crate::race::median;
use std::io::{Seek, read_to_string};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub ns: f64,
    pub cpu_ns: f64,
    /// Resident bytes, at the peak.
    pub memory: f64,
}

pub fn time(command: &mut Command) -> Cost {
    let mut errors = tempfile::tempfile().unwrap();
    command.stdout(Stdio::null()).stderr(errors.try_clone().unwrap());
    let began = Instant::now();
    let ended = command.spawn().and_then(Wait4::wait4).unwrap();
    let ns = began.elapsed().as_nanos() as f64;
    errors.rewind().unwrap();
    assert!(ended.status.success(), "{command:?}: {}", read_to_string(errors).unwrap());
    let cpu = ended.rusage.utime + ended.rusage.stime;
    Cost { ns, cpu_ns: cpu.as_nanos() as f64, memory: ended.rusage.maxrss as f64 }
}

/// The median cost of each contender. They take turns.
pub fn race<const N: usize>(rounds: usize, contenders: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let runs = Vec::from_iter((0..rounds).map(|_| contenders.map(|run| run())));
    std::array::from_fn(|index| {
        let of = |field: fn(&Cost) -> f64| median(runs.iter().map(|run| field(&run[index])));
        Cost { ns: of(|c| c.ns), cpu_ns: of(|c| c.cpu_ns), memory: of(|c| c.memory) }
    })
}
