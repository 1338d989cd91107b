//! A sequence of packets. Each reading thread writes its own, so their batches may interleave.

use super::fields::{PACKET, event, interned, packet, track};
use super::wire::Message;
use crate::dictionary::Dictionary;
use nvtxide_reader::Name;

/// Past either limit the sequence forgets its names, and sends them again when they recur.
const REMEMBERED_NAMES: u32 = 1 << 15;
const REMEMBERED_BYTES: usize = 2 << 20;

pub struct Packets {
    pub out: Message,
    sequence: u64,
    names: Dictionary,
    /// A name's memo counts on from these.
    forgotten_names: u32,
}

impl Packets {
    pub fn new(sequence: u64) -> Self {
        let (out, names) = Default::default();
        let mut packets = Self { out, sequence, names, forgotten_names: 0 };
        packets.forget_names();
        packets
    }

    #[inline(always)]
    fn packet(&mut self, fill: impl FnOnce(&mut Message)) {
        self.out.message(PACKET, |out| {
            out.uint(packet::SEQUENCE_ID, self.sequence);
            fill(out);
        });
    }

    fn forget_names(&mut self) {
        self.forgotten_names = (self.forgotten_names + self.names.len()) % (1 << 31);
        self.names.clear();
        self.packet(|out| out.uint(packet::SEQUENCE_FLAGS, packet::FLAG_STATE_CLEARED));
    }

    pub fn track(&mut self, id: u64, fill: impl FnOnce(&mut Message)) {
        self.packet(|out| {
            out.message(packet::TRACK_DESCRIPTOR, |out| {
                out.uint(track::ID, id);
                fill(out);
            });
        });
    }

    pub fn child_track(
        &mut self,
        id: u64,
        parent: u64,
        name: &str,
        fill: impl FnOnce(&mut Message),
    ) {
        self.track(id, |out| {
            out.uint(track::PARENT, parent);
            out.text(track::NAME, name);
            fill(out);
        });
    }

    #[inline(always)]
    pub fn event(&mut self, kind: u64, track: u64, ns: u64, fill: impl FnOnce(&mut Message)) {
        self.packet(|out| {
            out.uint(packet::TIMESTAMP, ns);
            out.message(packet::TRACK_EVENT, |out| {
                out.uint(event::TYPE, kind);
                out.uint(event::TRACK, track);
                fill(out);
            });
        });
    }

    /// The id by which the next event can refer to `name`.
    #[inline(always)]
    pub fn name_id(&mut self, name: &Name) -> u64 {
        let mut number = name.memo().get().wrapping_sub(self.forgotten_names);
        if number >= self.names.len() {
            number = self.number_of(name.as_str());
            name.memo().set(number + self.forgotten_names);
        }
        u64::from(number) + 1
    }

    #[inline(never)]
    fn number_of(&mut self, name: &str) -> u32 {
        if self.names.len() >= REMEMBERED_NAMES || self.names.bytes() >= REMEMBERED_BYTES {
            self.forget_names();
        }
        let known = self.names.len();
        let number = self.names.number(name);
        let id = u64::from(number) + 1;
        if number == known {
            self.packet(|out| {
                out.message(packet::INTERNED_DATA, |out| {
                    out.message(interned::EVENT_NAMES, |out| {
                        out.uint(interned::ID, id);
                        out.text(interned::NAME, name);
                    });
                });
            });
        }
        number
    }
}
