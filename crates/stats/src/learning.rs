//! Which numbers recur is known only once a trace has been read, but rows are made while it is.
//! So the first events give a guess, and the trace is read again only if the guess was wrong.

use crate::collect::{Collected, Pass};
use crate::grouping::{Grouper, Grouping, Groups};
use crate::{Progress, Query};
use nvtxide_reader::{Event, Kind, Trace, Visitor};
use std::panic::resume_unwind;
use std::thread::Builder;

const EVENTS_TO_GUESS_FROM: u32 = 20_000;

struct Sampler<'a> {
    grouper: Grouper<'a>,
    events_left: u32,
}

struct HasEnough;

impl Visitor for Sampler<'_> {
    type Error = HasEnough;
    const PAYLOADS: bool = false;

    fn event(&mut self, event: &Event<'_>) -> Result<(), HasEnough> {
        if event.kind != Kind::Counter {
            self.grouper.count(event);
        }
        self.events_left = self.events_left.checked_sub(1).ok_or(HasEnough)?;
        Ok(())
    }
}

pub fn guess(trace: &Trace, grouping: &Grouping) -> Groups {
    let nothing_known = Groups::new(grouping);
    let grouper = Grouper::new(&nothing_known).with_census(true);
    let mut sampler = Sampler { grouper, events_left: EVENTS_TO_GUESS_FROM };
    if sampler.grouper.census.is_some() {
        let _ = trace.read(&mut sampler);
    }
    sampler.grouper.census.unwrap_or_default().groups(grouping)
}

pub fn collect(trace: &Trace, query: &Query, progress: Progress<'_>) -> (Collected, Groups) {
    if let Some(groups) = &query.groups {
        return (Pass::new(trace, query, groups, progress).run(), groups.clone());
    }
    let ([found], groups) =
        run([Pass::new(trace, query, &guess(trace, &query.grouping), progress)]);
    (found, groups)
}

/// Runs passes that share one guess at the groups, so that all of them have the same rows.
pub fn run<const N: usize>(passes: [Pass<'_>; N]) -> ([Collected; N], Groups) {
    let found = side_by_side(passes.map(|pass| Pass { takes_census: true, ..pass }));
    let grouping = &passes[0].query.grouping;
    let mut groups = Groups::new(grouping);
    for census in found.iter().filter_map(|found| found.census.as_ref()) {
        groups.join(&census.groups(grouping));
    }
    if groups.agrees_with(passes[0].groups) {
        return (found, groups);
    }
    drop(found);
    (side_by_side(passes.map(|pass| Pass { groups: &groups, ..pass })), groups)
}

/// A pass that keeps the order of calls reads each recorded thread on one core.
fn side_by_side<const N: usize>(passes: [Pass<'_>; N]) -> [Collected; N] {
    std::thread::scope(|scope| {
        let started =
            passes.map(|pass| (pass, Builder::new().spawn_scoped(scope, move || pass.run())));
        started.map(|(pass, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => pass.run(),
        })
    })
}
