//! One timed loop of a program in benches/.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Job {
    /// The `WORKLOAD` in the program's source.
    pub workload: &'static str,
    /// Under a fast tool. A slow one gets fewer.
    pub calls: usize,
    /// The fewest that give a sound figure.
    pub fewest_calls: usize,
    pub name_length: usize,
    /// How many names the calls go through in turn.
    pub names: usize,
    pub depth: usize,
    pub threads: usize,
    pub time_each_call: bool,
}

impl Job {
    pub const PUSH: Self = Self::of("push");
    pub const REGISTERED: Self = Self::of("push_registered");

    pub const fn of(workload: &'static str) -> Self {
        Self {
            workload,
            calls: 1_000_000,
            fewest_calls: 0,
            name_length: 12,
            names: 1,
            depth: 1,
            threads: 1,
            time_each_call: false,
        }
    }

    pub fn argument(&self, divisor: usize) -> String {
        let Self { workload, name_length, names, depth, threads, .. } = self;
        let calls = (self.calls / divisor).max(self.fewest_calls);
        let each = u8::from(self.time_each_call);
        format!("{workload}:{calls}:{name_length}:{names}:{depth}:{threads}:{each}")
    }

    /// How many events a tool must have after so many calls.
    pub fn events(&self, calls: u64) -> u64 {
        match self.workload {
            "push_or_pop" => calls / 2,
            _ => calls * self.depth as u64,
        }
    }
}
