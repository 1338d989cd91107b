//! Perfetto and nsys know a process by its pid alone, but hosts, containers and `exec` repeat pids.

use nvtxide_reader::Trace;
use std::collections::HashSet;

/// Above any pid of Linux, and within the 24 bits that nsys has for one.
const FIRST_STAND_IN: u32 = 5_000_000;

/// For each process, its pid if it is the first to have it, and otherwise a stand-in.
pub fn distinct(trace: &Trace) -> Vec<u32> {
    // A file with a damaged header has pid 0, which to Perfetto is the idle task.
    let mut taken = HashSet::from([0]);
    let processes = trace.processes().iter().zip(FIRST_STAND_IN..);
    processes
        .map(|(process, stand_in)| if taken.insert(process.pid) { process.pid } else { stand_in })
        .collect()
}
