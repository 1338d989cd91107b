//! A first look at a process's deferred events, which may lie before all else in the trace.

use super::clocks::{Accuracy, Clock, Clocks};
use super::conversion::Point;
use crate::blocks::Blocks;
use crate::definitions::{Definitions, Domains};
use crate::{ProcessFile, Unsynced};
use foldhash::HashMap;
use nvtxide_format::block::flag;
use nvtxide_format::deferred::{Deferred, DeferredKind, NEVER};
use nvtxide_format::record::Record;
use std::fs::File;
use std::io;

/// Its times are on the process's own clock.
#[derive(Clone, Default)]
pub struct Survey {
    pub clocks: Clocks,
    pub earliest_ns: Option<i64>,
    pub unsynced: Unsynced,
    /// Whether there are ranges that a mark could lie in.
    pub has_nesting: bool,
}

/// The timestamps that are on one clock.
struct Usage {
    clock: Clock,
    count: u64,
    first_ticks: i64,
    first_submitted_ns: i64,
    lowest: i64,
}

impl Survey {
    pub fn of(process: &ProcessFile) -> io::Result<Self> {
        let file = File::open(&process.path)?;
        let mut blocks = Blocks::index(process.clone(), &file)?;
        let definitions = Definitions::read(&mut blocks, &file, &mut Domains::default());
        let start = Point::new(process.header.start_unix_ns, process.header.start_ns);
        let mut survey = Self { clocks: Clocks::new(&definitions, start), ..Self::default() };

        let (mut usages, mut positions) = (Vec::new(), HashMap::default());
        each_event(&blocks, &file, |event, domain, submitted_ns| {
            survey.has_nesting |= super::nests(event.kind);
            let space = (domain, event.place.session);
            let is_whole = matches!(event.kind, DeferredKind::Range | DeferredKind::NestedRange);
            let end = Some(event.end).filter(|end| is_whole && end.ticks != NEVER);
            for time in [Some(event.start), end].into_iter().flatten() {
                let (clock, ticks) =
                    (survey.clocks.clock_of(space, time, &definitions), time.ticks);
                let position = *positions.entry(clock).or_insert(usages.len());
                if position == usages.len() {
                    let (first_ticks, first_submitted_ns) = (ticks, submitted_ns);
                    usages.push(Usage {
                        clock,
                        count: 0,
                        first_ticks,
                        first_submitted_ns,
                        lowest: ticks,
                    });
                }
                let usage = &mut usages[position];
                usage.count += 1;
                usage.lowest = usage.lowest.min(ticks);
                // One clock may stand for two, whose times interleave once converted.
                if let Some((ns, _)) = survey.clocks.convert(clock, ticks) {
                    survey.include(ns);
                }
            }
        });
        usages.iter().for_each(|usage| survey.add(usage));
        Ok(survey)
    }

    fn add(&mut self, usage: &Usage) {
        self.clocks.anchor(usage.clock, usage.first_ticks, usage.first_submitted_ns);
        match self.clocks.convert(usage.clock, usage.lowest) {
            Some((ns, Accuracy::Shifted)) => {
                self.include(ns);
                self.unsynced.shifted += usage.count;
            }
            Some((_, Accuracy::Exact)) => {}
            None => self.unsynced.unknown += usage.count,
        }
    }

    fn include(&mut self, ns: i64) {
        self.earliest_ns = Some(self.earliest_ns.map_or(ns, |earliest| earliest.min(ns)));
    }
}

/// Shows each deferred event with its domain, and about when it was submitted. Damage is left for a
/// reading to report.
fn each_event(blocks: &Blocks, file: &File, mut visit: impl FnMut(Deferred, u16, i64)) {
    let (mut records, mut domains) = (Vec::new(), Vec::new());
    for block in super::blocks(blocks, file).iter().filter(|block| block.has(flag::DEFERRED)) {
        blocks.load(file, block, &mut records);
        domains.clear();
        let (mut input, mut now_ns) = (&records[..], block.first_ns);
        while let Some(record) = Record::decode(&mut input) {
            match record {
                Record::Time(ns) => now_ns = ns,
                Record::Label(label) => domains.push(label.domain),
                Record::Deferred(event) => {
                    visit(
                        event,
                        domains.get(usize::from(event.label)).copied().unwrap_or(0),
                        now_ns,
                    );
                }
                _ => {}
            }
        }
    }
}
