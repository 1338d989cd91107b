//! Version 1, in which an event's name and payload may lie in any earlier block of its stream.

use super::{Shown, number};
use crate::emitter::event_id;
use crate::open::Source;
use foldhash::{HashMap, HashSet};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::token::Token;
use nvtxide_format::v1::record::{Action, Blob, Event, MAX_RECORD, NameRef, Note, Payload, Record};
use std::fs::File;

/// Adds the names and payloads of the shown events to `shown`, and the definitions that they
/// refer to to `strings`.
pub fn follow_references(
    shown: &mut Shown,
    process: usize,
    source: &Source,
    file: &File,
    strings: &mut HashSet<u32>,
) {
    let (blocks, mut records) = (&source.blocks, Vec::new());
    for stream in blocks.streams.values() {
        // The ids of the records that make up each.
        let (mut names, mut payload) = (HashMap::default(), Vec::new());
        let (mut parts, mut joined, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
        let mut next_range = 0u64;
        for block in blocks.history(file, stream).all() {
            blocks.load(file, &block, &mut records);
            for (id, record, _) in parse(number(source, &block), &records) {
                match record {
                    Record::Note(Note::NextRange(id)) => next_range = id,
                    Record::Blob { kind: Blob::Definition, bytes, .. } => {
                        let range = Definition::decode(bytes);
                        strings.extend(range.filter(|_| shown.has_record(id)).and_then(string_of));
                    }
                    Record::Blob { kind, slot, bytes } => {
                        parts.push(id);
                        joined.extend(bytes);
                        if kind == Blob::Name {
                            names.insert(slot, std::mem::take(&mut parts));
                            joined.clear();
                        } else if kind == Blob::Payload {
                            (payload, tokens) =
                                (std::mem::take(&mut parts), std::mem::take(&mut joined));
                        }
                    }
                    Record::Event(event) => {
                        if event.action == Action::Start {
                            if shown.has_range(process, next_range) {
                                shown.add_record(id);
                            }
                            next_range = next_range.wrapping_add(1);
                        }
                        if !shown.has_record(id) {
                            continue;
                        }
                        let mut used = Vec::new();
                        match event.name {
                            NameRef::Slot(slot) => used = names.remove(&slot).unwrap_or_default(),
                            NameRef::String(string) => _ = strings.insert(string),
                            NameRef::None => {}
                        }
                        if event.payload == Payload::Attached {
                            used.append(&mut payload);
                            add_strings(&std::mem::take(&mut tokens), strings);
                        }
                        used.into_iter().for_each(|id| shown.add_record(id));
                    }
                    Record::Note(_) | Record::Clock(_) => {}
                }
            }
        }
    }
}

/// `shown` has been through [`follow_references`].
pub fn without_the_rest(shown: &Shown, block: u64, records: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    for (id, record, bytes) in parse(block, records) {
        match record {
            Record::Blob { .. } if !shown.has_record(id) => {}
            Record::Event(event) if !shown.has_record(id) => {
                let Event { action, domain, delta, range, times_ns, .. } = event;
                let bare = Event { delta, range, times_ns, ..Event::new(action, domain) };
                let mut encoded = [0; MAX_RECORD];
                let length = bare.encode(&mut encoded);
                kept.extend(&encoded[..length]);
            }
            _ => kept.extend(bytes),
        }
    }
    kept
}

/// Each with its id and its bytes, up to the first damaged one.
fn parse(block: u64, all: &[u8]) -> impl Iterator<Item = (u64, Record<'_>, &[u8])> {
    let mut input = all;
    std::iter::from_fn(move || {
        let start = all.len() - input.len();
        let record = Record::decode(&mut input)?;
        Some((event_id(block, start), record, &all[start..all.len() - input.len()]))
    })
}

/// The string that a definition has for its text.
pub fn string_of(definition: Definition<'_>) -> Option<u32> {
    match definition.subject {
        Subject::ResourceByString | Subject::OpenRangeByString => {
            definition.text.try_into().ok().map(u32::from_le_bytes)
        }
        _ => None,
    }
}

fn add_strings(mut tokens: &[u8], strings: &mut HashSet<u32>) {
    while let Some(token) = Token::decode(&mut tokens) {
        if let Token::String(id) | Token::Key(id) = token {
            strings.insert(id);
        }
    }
}
