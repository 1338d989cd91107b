//! Taking out of a trace's blocks what a window or a choice of domains does not show.
//!
//! A call that is not shown stays, with its time alone, since the depths and self times of the
//! shown ones rest on it. Its name, category, colour and payload go.

mod shown;
mod v1;
mod v2;

pub use shown::Shown;

use crate::blocks::{Block, Blocks};
use crate::decoder::Decoder;
use crate::open::Source;
use crate::{Counter, DomainId, Trace};
use foldhash::{HashMap, HashSet};
use nvtxide_format::block::DEFINITIONS;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record::Record;
use nvtxide_format::v1::record::Blob;
use std::fs::File;
use std::io;

/// The name that all domains get that have nothing to show.
const LEFT_OUT: &[u8] = b"(left out)";

pub struct Redactor<'a> {
    trace: &'a Trace,
    shown: Shown,
    /// The new records of the streams of definitions, by process and sequence number.
    definitions: HashMap<(usize, u32), Vec<u8>>,
}

impl<'a> Redactor<'a> {
    pub fn new(trace: &'a Trace, mut shown: Shown) -> io::Result<Self> {
        for (process, _) in trace.sources() {
            let domains = trace.processes()[process].resources.iter().map(|it| it.domain);
            shown.domains.extend(domains.filter(|it| trace.opened.selected_domains[it.0 as usize]));
        }
        let mut this = Self { trace, shown, definitions: HashMap::default() };
        for (process, source) in trace.sources() {
            let file = source.blocks.open()?;
            let mut strings = HashSet::default();
            if !source.blocks.have_preambles() {
                v1::follow_references(&mut this.shown, process, source, &file, &mut strings);
            }
            this.choose_definitions(process, source, &file, strings);
        }
        Ok(this)
    }

    /// The names of the domains that a reader of the file is to select.
    pub fn domains(&self) -> Vec<String> {
        let name = |&id: &DomainId| self.trace.domain_name(id).unwrap_or("default").to_owned();
        self.shown.domains.iter().map(name).collect()
    }

    pub fn redact(&self, process: usize, block: &Block, records: &mut Vec<u8>) {
        let source = &self.trace.opened.sources[process];
        if block.stream == DEFINITIONS {
            *records =
                self.definitions.get(&(process, block.sequence)).cloned().unwrap_or_default();
        } else if source.blocks.have_preambles() {
            v2::blank(&self.shown, process, source.first_blocks[&block.stream], block, records);
        } else {
            *records = v1::without_the_rest(&self.shown, number(source, block), records);
        }
    }

    fn choose_definitions(
        &mut self,
        process: usize,
        source: &Source,
        file: &File,
        mut strings: HashSet<u32>,
    ) {
        let (blocks, known) = (&source.blocks, &source.definitions);
        let is_selected = |it: &Definition<'_>| {
            self.trace.opened.selected_domains[known.domain(it.domain).0 as usize]
        };
        each_definition(blocks, file, |_, definition| {
            strings.extend(v1::string_of(definition).filter(|_| is_selected(&definition)));
        });
        each_definition(blocks, file, |block, mut definition| {
            let domain = known.domain(definition.domain);
            let has_counter = |name| self.shown.counters.contains(&(process, domain, name));
            let is_kept = match definition.subject {
                Subject::Domain => {
                    if !self.shown.domains.contains(&known.domain(definition.id as u16)) {
                        definition.text = LEFT_OUT;
                    }
                    true
                }
                // From version 2, the strings are the paths of scopes, on which clocks depend.
                Subject::String => {
                    blocks.have_preambles() || strings.contains(&(definition.id as u32))
                }
                Subject::Category => {
                    self.shown.categories.contains(&(process, domain, definition.key))
                }
                Subject::Resource | Subject::ResourceByString => is_selected(&definition),
                Subject::Counter | Subject::CounterUnit => {
                    has_counter(known.string(definition.key).clone())
                }
                Subject::DescribedCounter => {
                    Counter::decode(domain, definition.text).is_some_and(|it| has_counter(it.name))
                }
                Subject::OpenRange | Subject::OpenRangeByString => false,
                // The names of threads, and the facts about clocks.
                _ => true,
            };
            let records = self.definitions.entry((process, block.sequence)).or_default();
            if is_kept && blocks.have_preambles() {
                Record::Definition(definition).encode(records);
            } else if is_kept {
                records.extend(Blob::Definition.head(0, Definition::HEAD + definition.text.len()));
                records.extend(definition.head().iter().chain(definition.text));
            }
        });
    }
}

fn number(source: &Source, block: &Block) -> u64 {
    source.first_blocks[&block.stream].wrapping_add(block.sequence.into())
}

/// Each comes with the block in which it ends.
fn each_definition(blocks: &Blocks, file: &File, mut visit: impl FnMut(&Block, Definition<'_>)) {
    let Some(stream) = &blocks.definitions else { return };
    let (mut decoder, mut records) = (Decoder::new(blocks), Vec::new());
    for block in blocks.history(file, stream).all() {
        let is_whole = blocks.load(file, &block, &mut records).is_none();
        if !decoder.definitions(&records, |definition| visit(&block, definition)) || !is_whole {
            decoder = Decoder::new(blocks);
        }
    }
}
