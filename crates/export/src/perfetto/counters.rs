//! Counter samples: one track for each number that a counter holds.

use super::fields::{counter, event, track};
use super::packets::Packets;
use super::process_track;
use nvtxide_reader::{Event, Level, prefix};
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

#[derive(Default)]
pub struct Counters {
    described: HashSet<u64, foldhash::fast::RandomState>,
}

/// Threads share a counter, so every sequence must come to the same id. The high bit keeps it apart
/// from the ids that are counted out.
fn shared_id(key: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key) | 1 << 63
}

impl Counters {
    pub fn add(&mut self, packets: &mut Packets, sample: &Event<'_>) {
        sample.each_level(|level| {
            let track = self.track(packets, sample, level);
            packets.event(event::TYPE_COUNTER, track, sample.start_ns, |out| {
                out.double(event::DOUBLE_VALUE, level.value);
            });
        });
    }

    fn track(&mut self, packets: &mut Packets, sample: &Event<'_>, level: Level<'_>) -> u64 {
        let Event { process, domain, .. } = *sample;
        let id = shared_id((
            process.index,
            domain,
            sample.name.id(),
            level.path,
            level.scope,
            level.unit,
        ));
        if !self.described.insert(id) {
            return id;
        }
        let mut parent = process_track(process);
        if let Some(name) = sample.domain_name {
            let group = shared_id((process.index, domain));
            if self.described.insert(group) {
                packets.child_track(group, parent, name, |_| ());
            }
            parent = group;
        }
        let mut title = String::new();
        level.write_title(sample.name.as_str(), &mut title);
        packets.child_track(id, parent, &title, |out| {
            if let Some(description) = sample.sample.and_then(|it| it.counter.description.as_ref())
            {
                out.text(track::DESCRIPTION, prefix(description, Level::LONGEST_TEXT));
            }
            out.message(track::COUNTER, |out| {
                if let Some(unit) = level.unit {
                    out.text(counter::UNIT_NAME, prefix(unit, Level::LONGEST_TEXT));
                }
            });
        });
        id
    }
}
