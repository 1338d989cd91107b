//! Asking a block's preamble what is still open, without reading the block.

use nvtxide_format::record::{NO_LABEL, Record};

/// Ranges that were open at some earlier point of a stream.
#[derive(Default)]
pub struct Sought {
    /// The domain, depth and start of pushed ranges. The start is on the trace's axis.
    pub pushes: Vec<(u16, u32, u64)>,
    pub starts: Vec<u64>,
}

impl Sought {
    pub fn is_empty(&self) -> bool {
        self.pushes.is_empty() && self.starts.is_empty()
    }

    pub fn are_all_in(&self, mut preamble: &[u8], trace_time: impl Fn(i64) -> u64) -> bool {
        let mut found = 0;
        while let Some(record) = Record::decode(&mut preamble) {
            found += usize::from(match record {
                Record::OpenPush(it) => {
                    self.pushes.contains(&(it.domain, it.depth, trace_time(it.start_ns)))
                }
                Record::OpenStart(it) => self.starts.contains(&it.id),
                _ => false,
            });
        }
        found == self.pushes.len() + self.starts.len()
    }
}

/// A preamble gives a domain's depth only where it has not listed all of its ranges.
pub fn lacks_pushes(mut preamble: &[u8]) -> bool {
    std::iter::from_fn(|| Record::decode(&mut preamble)).any(|record| match record {
        Record::Depth { .. } => true,
        Record::OpenPush(push) => push.label == NO_LABEL && push.position != 0,
        _ => false,
    })
}
