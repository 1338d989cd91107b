//! Restating a thread's open ranges at the start of a block, so that it can be read alone.

use super::open_ranges::{Frame, LEFT_OUT, Positions, Stacks, Starts};
use crate::os::PageVec;
use nvtxide_format::Put;
use nvtxide_format::block::BlockHeader;
use nvtxide_format::record::{NO_LABEL, OpenPush, OpenStart, Payload, Record};

/// Of a name or a payload that is restated.
const MAX_BYTES: usize = 1024;
/// More than an `OpenPush` or an `OpenStart` takes.
const OPEN_RANGE_BYTES: usize = 48;

pub struct Preamble<'a> {
    pub bytes: &'a mut PageVec<u8>,
    /// The block that is ending, and its sequence number.
    pub block: &'a [u8],
    pub sequence: u32,
    /// Ranges are restated while the preamble is shorter than this.
    pub budget: usize,
    /// A range that began before this is from an earlier epoch.
    pub epoch_ns: i64,
    pub labels: u16,
    pub is_abridged: bool,
}

impl Preamble<'_> {
    /// Returns where the record will be in the new block, or [`LEFT_OUT`] for want of memory.
    pub fn put(&mut self, record: &Record<'_>) -> u32 {
        let start = self.bytes.len();
        if self.bytes.extend_with(record.size(), |_| 0).is_none() {
            self.is_abridged = true;
            return LEFT_OUT;
        }
        record.encode(&mut Put::new(&mut self.bytes[start..]));
        (BlockHeader::SIZE + start) as u32
    }

    pub fn restate_pushes(&mut self, stacks: &mut Stacks, now_ns: i64) {
        stacks.for_each(|domain, stack| {
            let mut restated = 0;
            for (frame, depth) in stack.listed().iter_mut().zip(0..) {
                if frame.push != 0 && frame.push & Frame::EARLIER == 0 {
                    let among_records = frame.push - BlockHeader::SIZE as u64;
                    frame.push = Frame::EARLIER | u64::from(self.sequence) << 32 | among_records;
                }
                let Some(label) = self.restate(&mut frame.positions) else { continue };
                self.put(&Record::OpenPush(OpenPush {
                    domain: domain.0,
                    label,
                    depth,
                    start_ns: frame.start_ns,
                    children_ns: frame.children_ns,
                    is_cut: frame.start_ns < self.epoch_ns,
                    position: frame.push & !Frame::EARLIER,
                }));
                restated = depth + 1;
            }
            if stack.recorded() > restated {
                self.is_abridged = true;
                if self.bytes.len() < 2 * self.budget {
                    let (domain, depth) = (domain.0, stack.recorded());
                    self.put(&Record::Depth { domain, depth, since_ns: now_ns });
                }
            }
        });
    }

    pub fn restate_starts(&mut self, starts: &mut Starts) {
        for start in starts.listed() {
            if let Some(label) = self.restate(&mut start.positions) {
                let (id, start_ns) = (start.id, start.start_ns);
                let is_cut = start_ns < self.epoch_ns;
                self.put(&Record::OpenStart(OpenStart { id, label, start_ns, is_cut }));
            }
        }
    }

    /// Copies a range's label and payload, and moves `positions` to the copies. Returns the label's
    /// number, or `None` if there is no room for the range at all.
    fn restate(&mut self, positions: &mut Positions) -> Option<u16> {
        let record_at = |position: u32| Record::decode(&mut self.block.get(position as usize..)?);
        let label = match record_at(positions.label) {
            Some(Record::Label(label)) if positions.label != 0 => Some(label),
            _ => None,
        };
        let payload = match record_at(positions.payload) {
            Some(Record::Payload(payload)) if positions.payload != 0 => Some(payload),
            _ => None,
        };
        let shortened = label.map(|label| label.with_text_cut_to(MAX_BYTES));
        let payload = payload.filter(is_small).map(Record::Payload);
        let size = shortened.map_or(0, |label| label.record_size())
            + payload.map_or(0, |payload| payload.size());
        if self.bytes.len() + size + OPEN_RANGE_BYTES > self.budget {
            *positions = Positions { label: LEFT_OUT, payload: LEFT_OUT };
            self.is_abridged = true;
            return None;
        }

        let mut number = NO_LABEL;
        if let Some(label) = shortened {
            positions.label = self.put(&Record::Label(label));
            number = self.labels;
            self.labels += u16::from(positions.label != LEFT_OUT);
        }
        if let Some(payload) = payload {
            positions.payload = self.put(&payload);
        } else if positions.payload != 0 {
            positions.payload = LEFT_OUT;
        }
        // A name that fills its room may have been cut, now or for an earlier block.
        self.is_abridged |= positions.label == LEFT_OUT
            || positions.payload == LEFT_OUT
            || label.is_some_and(|label| label.name.text().len() >= MAX_BYTES);
        Some(if positions.label == LEFT_OUT { NO_LABEL } else { number })
    }
}

fn is_small(payload: &Payload<'_>) -> bool {
    payload.record_size() <= MAX_BYTES
}
