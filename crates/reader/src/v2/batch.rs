//! Matching a run of one domain's pushes and pops apart from the stream, for a visitor that takes
//! them in batches. That costs far less than showing them one by one.

use super::labels::Labels;
use crate::decoder::Input;
use crate::emitter::{Call, Emitter, Label};
use crate::stream::Stream;
use crate::{Batch, Closed, Visitor};
use nvtxide_format::record::{Record, tag};
use std::mem::take;
use std::ops::Range;

/// So many stay in the fastest cache.
const MOST_CLOSED: usize = 768;

#[derive(Default)]
pub struct Batcher {
    open: Vec<Open>,
    closed: Vec<Closed>,
}

#[derive(Clone, Copy)]
struct Open {
    start_ns: u64,
    /// The time of the children that the range around it had when this one began.
    siblings_ns: u64,
    /// The bytes of input from its push on.
    bytes_left: u32,
    /// How many ranges of the run had closed.
    closed: u16,
    label: u16,
}

/// Where a run ends.
#[derive(Clone, Copy)]
struct End<'a> {
    rest: &'a [u8],
    ns: u64,
    /// The time of the children of the innermost open range, within the run.
    children_ns: u64,
}

impl Batcher {
    /// Reads the run that starts with a push, if there is one. `base_ns` is the latest `Time`.
    #[inline(never)]
    pub fn read<V: Visitor>(
        &mut self,
        input: &mut Input<'_>,
        labels: &mut Labels,
        base_ns: u64,
        stream: &mut Stream,
        out: &mut Emitter<'_, V>,
    ) -> Result<(), V::Error> {
        let first = match push_after_payload(input.rest).unwrap_or(input.rest) {
            &[tag::PUSH, _, _, _, low, high, ..] => labels.get(u16::from_le_bytes([low, high])),
            _ => None,
        };
        let Some(first) = first.filter(|it| it.is_selected && stream.is_all_begun(it)) else {
            return Ok(());
        };
        let (domain, domain_number) = (first.domain, first.domain_number);
        let wanted = out.wanted_times(&stream.thread);
        self.open.clear();
        self.closed.clear();
        let mut end = End { rest: input.rest, ns: 0, children_ns: 0 };
        // PyTorch spells a label before each push.
        loop {
            self.match_run(&mut end, labels.all(), domain_number, base_ns, &wanted);
            match labels.take(end.rest, out) {
                Some(rest) => end.rest = rest,
                None => break,
            }
        }
        let labels = labels.all();
        if end.rest.len() == input.rest.len() {
            return Ok(());
        }

        // What is still open goes on the stream, each after the ranges that closed before it began.
        let mut shown = 0;
        for level in 0..=self.open.len() {
            let open = self.open.get(level);
            let closed = open.map_or(self.closed.len(), |open| open.closed.into());
            let ranges = &self.closed[std::mem::replace(&mut shown, closed)..closed];
            if let Some(last) = ranges.last() {
                let (thread, process) = (&*stream.thread, out.process);
                out.visitor.batch(&Batch { ranges, domain, thread, process, labels })?;
                let children_ns = open.map_or(end.children_ns, |open| open.siblings_ns);
                stream.note_closed(&labels[usize::from(last.name)], children_ns);
            }
            if let Some(&Open { start_ns: ns, bytes_left, label, .. }) = open {
                let mut push = *input;
                push.rest = &input.rest[input.rest.len() - bytes_left as usize..];
                let (label, id) = (labels[usize::from(label)].clone(), push.event_id());
                stream.push(Call { label, payload: None, ns, epoch: stream.epoch, id }, out)?;
            }
        }
        (input.rest, stream.now_ns) = (end.rest, end.ns.max(stream.now_ns));
        Ok(())
    }

    /// Moves `end` on, up to a record that the run cannot hold.
    #[inline(never)]
    fn match_run(
        &mut self,
        end: &mut End<'_>,
        labels: &[Label],
        domain: u16,
        base_ns: u64,
        wanted: &Range<u64>,
    ) {
        // As locals, their lengths stay in registers.
        let (mut open, mut closed) = (take(&mut self.open), take(&mut self.closed));
        let (End { mut rest, mut ns, mut children_ns }, wanted) = (*end, wanted.clone());
        while let Some(&[a, b, c, d, low, high]) = rest.first_chunk() {
            let head = u32::from_le_bytes([a, b, c, d]);
            let (now_ns, number) =
                (base_ns + u64::from(head >> 8), u16::from_le_bytes([low, high]));
            if head as u8 == tag::PUSH {
                let label = labels.get(usize::from(number));
                if label.is_none_or(|it| it.domain_number != domain) || !wanted.contains(&now_ns) {
                    break;
                }
                open.push(Open {
                    start_ns: now_ns,
                    siblings_ns: take(&mut children_ns),
                    bytes_left: rest.len() as u32,
                    closed: closed.len() as u16,
                    label: number,
                });
                (ns, rest) = (now_ns, &rest[6..]);
                continue;
            }
            let length = match head as u8 {
                tag::LABEL => break,
                tag::POP if domain == 0 => 4,
                tag::POP_IN_DOMAIN if domain == number => 6,
                _ => {
                    let Some(push) = push_after_payload(rest) else { break };
                    rest = push;
                    continue;
                }
            };
            if closed.len() == MOST_CLOSED {
                break;
            }
            let Some(Open { start_ns, siblings_ns, label: name, .. }) = open.pop() else { break };
            (ns, rest) = (now_ns, &rest[length..]);
            let duration_ns = ns.saturating_sub(start_ns);
            let self_ns = duration_ns.saturating_sub(children_ns);
            closed.push(Closed { start_ns, duration_ns, self_ns, name });
            children_ns = siblings_ns + duration_ns;
        }
        (self.open, self.closed) = (open, closed);
        *end = End { rest, ns, children_ns };
    }
}

/// The records from a push on, if `records` are its payload and then it.
#[cold]
fn push_after_payload(mut records: &[u8]) -> Option<&[u8]> {
    let is_payload =
        matches!(*records.first()?, tag::NUMBER..tag::TIME | tag::TOKENS | tag::STRUCT);
    (is_payload && Record::decode(&mut records).is_some() && records.first() == Some(&tag::PUSH))
        .then_some(records)
}
