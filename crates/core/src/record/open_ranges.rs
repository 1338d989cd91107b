//! Carrying the open pushes of a flight recorder from each block into the next, so that they keep
//! their names when the block that began them is dropped.
//!
//! They are found by reading the sealed block, which costs the hot path nothing.
#![forbid(unsafe_code)]

use crate::os::PageVec;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::v1::record::{
    Action, Blob, Clock, MAX_DOMAINS, NAME_SLOTS, NameRef, Note, Record,
};

/// The outermost so many are carried, with so much of their names.
const MAX_RANGES: usize = 64;
const MAX_NAME: usize = 256;

/// Where a text lies in the sealed block.
type Span = [u32; 2];

#[derive(Clone, Copy)]
struct Open {
    domain: u16,
    depth: u32,
    start_ns: i64,
    /// A registered string, or else a text.
    name: Result<u32, Span>,
}

/// All zeros is valid.
pub struct OpenRanges {
    depths: [u32; MAX_DOMAINS],
    names: [Span; NAME_SLOTS],
    open: PageVec<Open>,
    /// The definitions for the next block, each after its length in two bytes.
    pub carried: PageVec<u8>,
}

impl OpenRanges {
    pub fn find_in(&mut self, block: &[u8]) -> Option<()> {
        self.carried.truncate(0);
        self.read(block)?;
        for &Open { domain, depth, start_ns, name } in self.open.iter() {
            let id = name.map(u32::to_le_bytes);
            let (subject, text) = match &id {
                Ok(id) => (Subject::OpenRangeByString, &id[..]),
                Err([start, end]) => {
                    (Subject::OpenRange, block.get(*start as usize..*end as usize)?)
                }
            };
            let text = &text[..text.len().min(MAX_NAME)];
            let head = Definition { subject, domain, key: depth, id: start_ns as u64, text }.head();
            let length = ((head.len() + text.len()) as u16).to_le_bytes();
            [&length, &head[..], text]
                .into_iter()
                .try_for_each(|part| self.carried.extend(part))?;
        }
        Some(())
    }

    fn read(&mut self, block: &[u8]) -> Option<()> {
        let (mut input, mut clock, mut ticks, mut thread) = (block, Clock::default(), 0, None);
        while !input.is_empty() {
            let record = Record::decode(&mut input)?;
            let span = |text: &[u8]| {
                [input.len() + text.len(), input.len()].map(|it| (block.len() - it) as u32)
            };
            match record {
                Record::Event(event) => {
                    ticks += u64::from(event.delta);
                    let name = match event.name {
                        NameRef::None => Err([0; 2]),
                        NameRef::Slot(slot) => Err(self.names[usize::from(slot)]),
                        NameRef::String(string) => Ok(string),
                    };
                    let (domain, depth) = (event.domain, self.depths[usize::from(event.domain)]);
                    match event.action {
                        Action::Push => {
                            self.push(Open { domain, depth, start_ns: clock.after(ticks), name })?
                        }
                        Action::Pop if depth > 0 => self.pop(domain, depth - 1),
                        _ => {}
                    }
                }
                Record::Clock(tie) => (clock, ticks) = (tie, 0),
                Record::Note(Note::Depth { domain, depth }) => self.depths[domain as usize] = depth,
                Record::Note(Note::Thread { serial, .. })
                    if thread.replace(serial) != Some(serial) =>
                {
                    self.depths[..super::domain::Domain::count()].fill(0);
                    self.open.truncate(0);
                }
                Record::Blob { kind: Blob::Name, slot, bytes } => {
                    self.names[usize::from(slot)] = span(bytes)
                }
                Record::Blob { kind: Blob::Definition, bytes, .. } => {
                    let Definition { subject, domain, key, id, text } = Definition::decode(bytes)?;
                    let string =
                        text.try_into().ok().filter(|_| subject == Subject::OpenRangeByString);
                    let name = string.map(u32::from_le_bytes).ok_or(span(text));
                    self.push(Open { domain, depth: key, start_ns: id as i64, name })?;
                }
                Record::Note(_) | Record::Blob { .. } => {}
            }
        }
        Some(())
    }

    #[inline(always)]
    fn push(&mut self, range: Open) -> Option<()> {
        self.depths[usize::from(range.domain)] = range.depth + 1;
        if self.open.len() < MAX_RANGES { self.open.extend(&[range]) } else { Some(()) }
    }

    #[inline(always)]
    fn pop(&mut self, domain: u16, depth: u32) {
        self.depths[usize::from(domain)] = depth;
        if let Some(at) = self.open.iter().rposition(|it| (it.domain, it.depth) == (domain, depth))
        {
            let last = self.open.len() - 1;
            (at..last).for_each(|index| self.open[index] = self.open[index + 1]);
            self.open.truncate(last);
        }
    }
}
