//! Writing what is known of the clocks that deferred events are on.

use super::definitions::Definitions;
use crate::os::PageVec;
use crate::record::changes;
use nvtxide_format::deferred::{ClockFact, Fact};
use nvtxide_format::definition::{Definition, Subject};

/// How many points a process keeps for the children that it may fork.
const MOST_POINTS: usize = 4096;

/// Calls a function of the program that reads a clock.
pub type ReadClock = &'static (dyn Fn() -> i64 + Sync);

#[derive(Clone, Copy)]
pub struct Source {
    pub domain: u16,
    pub clock: u64,
    pub read: ReadClock,
}

pub struct ClockFacts {
    pub sources: PageVec<Source>,
    time_domains: PageVec<ClockFact>,
    points: PageVec<ClockFact>,
    /// Of the process that has written them.
    generation: u32,
}

impl ClockFacts {
    pub fn new() -> Self {
        Self {
            sources: PageVec::new(),
            time_domains: PageVec::new(),
            points: PageVec::new(),
            generation: 0,
        }
    }

    /// Keeps a fact for when it is first needed. `None` for want of memory.
    pub fn keep(&mut self, fact: ClockFact) -> Option<()> {
        if matches!(fact.fact, Fact::TimeDomain { .. }) {
            return self.time_domains.push(fact);
        }
        // The first points and the latest span the most time.
        if self.points.len() == MOST_POINTS {
            self.points.copy_within(MOST_POINTS * 3 / 4.., MOST_POINTS / 4);
            self.points.truncate(MOST_POINTS / 2);
        }
        self.points.push(fact)
    }

    pub fn add(&mut self, fact: ClockFact, definitions: &mut Definitions) -> Option<()> {
        if std::mem::replace(&mut self.generation, changes::generation()) != changes::generation() {
            for &earlier in self.time_domains.iter().chain(self.points.iter()) {
                write(earlier, definitions);
            }
        }
        write(fact, definitions);
        self.keep(fact)
    }
}

fn write(fact: ClockFact, definitions: &mut Definitions) {
    if let Fact::TimeDomain { scope, .. } = fact.fact {
        definitions
            .inherit(Definition { id: scope.into(), ..Definition::new(Subject::String, &[]) });
    }
    definitions.name(fact.to_definition(&mut [0; 32]));
}
