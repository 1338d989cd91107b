//! Counter samples: one track for each number that a counter holds.

use super::fields::{counter, event, track};
use super::packets::Packets;
use super::process_track;
use nvtxide_reader::{Event, Value, prefix};
use std::collections::HashSet;
use std::fmt::Write;
use std::hash::{BuildHasher, Hash};

/// In bytes. Each number of a counter repeats its name, description and unit.
const LONGEST_NAME: usize = 256;

#[derive(Default)]
pub struct Counters {
    described: HashSet<u64, foldhash::fast::RandomState>,
    /// The counter's name, followed by the path to the number at hand.
    path: String,
}

/// Threads share a counter, so every sequence must come to the same id. The high bit keeps it apart
/// from the ids that are counted out.
fn shared_id(key: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key) | 1 << 63
}

impl Counters {
    pub fn add(&mut self, packets: &mut Packets, sample: &Event<'_>) {
        self.path.clear();
        self.path.push_str(prefix(sample.name.as_str(), LONGEST_NAME));
        self.add_numbers(packets, sample, sample.payload.unwrap_or(&Value::Null));
    }

    fn add_numbers(&mut self, packets: &mut Packets, sample: &Event<'_>, value: &Value) {
        let parent = self.path.len();
        match value {
            Value::Fields(fields) => {
                for (name, field) in fields {
                    self.path.truncate(parent);
                    self.path.extend([".", name]);
                    self.add_numbers(packets, sample, field);
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.path.truncate(parent);
                    let _ = write!(self.path, "[{index}]");
                    self.add_numbers(packets, sample, item);
                }
            }
            // Perfetto keeps every counter as a double.
            _ => {
                if let Some(number) = value.as_f64() {
                    let track = self.track(packets, sample);
                    packets.event(event::TYPE_COUNTER, track, sample.start_ns, |out| {
                        out.double(event::DOUBLE_VALUE, number);
                    });
                }
            }
        }
    }

    fn track(&mut self, packets: &mut Packets, sample: &Event<'_>) -> u64 {
        let Event { process, domain, .. } = *sample;
        let id = shared_id((process.index, domain, sample.name.id(), &self.path));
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
        let mut registered = process.counters.iter();
        let known =
            registered.find(|known| known.domain == domain && *known.name == *sample.name.as_str());
        packets.child_track(id, parent, &self.path, |out| {
            if let Some(description) = known.and_then(|known| known.description.as_ref()) {
                out.text(track::DESCRIPTION, prefix(description, LONGEST_NAME));
            }
            out.message(track::COUNTER, |out| {
                if let Some(unit) = known.and_then(|known| known.unit.as_ref()) {
                    out.text(counter::UNIT_NAME, prefix(unit, LONGEST_NAME));
                }
            });
        });
        id
    }
}
