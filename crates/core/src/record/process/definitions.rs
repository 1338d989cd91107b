//! Writing the names of domains, categories, counters, threads and resources.
//!
//! A forked child writes an inherited name only when it uses it, so a fork costs the same however
//! much its parent has named.

use crate::os::{Arena, PageVec, clock};
use crate::record::changes;
use crate::record::details::MAX_TEXT;
use crate::record::file::{self, Unkept};
use crate::record::interner::Interner;
use crate::record::names::STRINGS;
use crate::record::stream::Stream;
use nvtxide_format::block::DEFINITIONS;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record::Record;

const RECENT: usize = 4096;

/// Numbers what has an inheritable name, by its definition's head.
static NAMED: Interner = Interner::new();

#[derive(Clone, Copy, Default)]
struct Inheritable {
    /// A registered string, or 0.
    name: u32,
    /// Of the process that wrote it last.
    generation: u32,
}

pub struct Definitions {
    /// By the numbers of [`NAMED`].
    inheritable: PageVec<Inheritable>,
    /// Hashes of the other names that were written last, by the hash of what they name.
    recent: PageVec<u64>,
    /// The size of a flight recorder, which never drops a definition and so must ration them.
    flight_size: Option<u64>,
    resource_bytes: u64,
    other_bytes: u64,
    /// `None` until this process has written one.
    stream: Option<Stream>,
}

impl Definitions {
    pub fn new(flight_size: Option<u64>) -> Self {
        Self {
            inheritable: PageVec::new(),
            recent: PageVec::new(),
            flight_size,
            resource_bytes: 0,
            other_bytes: 0,
            stream: None,
        }
    }

    /// For a forked child. The fork may have cut a change of the stream off, so that is not touched.
    pub fn begin_generation(&mut self) {
        std::mem::forget(self.stream.take());
        self.recent.truncate(0);
        (self.resource_bytes, self.other_bytes) = (0, 0);
    }

    /// Gives a name that holds in forked children too. `None` for want of memory.
    pub fn define(&mut self, definition: Definition<'_>, arena: &mut Arena) -> Option<()> {
        let name = STRINGS.intern(definition.text, arena)?;
        let number = NAMED.intern(&definition.head(), arena)? as usize;
        let missing = (number + 1).saturating_sub(self.inheritable.len());
        self.inheritable.extend_with(missing, |_| Inheritable::default())?;
        if self.inheritable[number].name != name {
            self.inheritable[number] = Inheritable { name, generation: 0 };
        }
        self.inherit(definition);
        Some(())
    }

    /// Writes the name that `named` has, unless this process has done so. Its text plays no part.
    pub fn inherit(&mut self, named: Definition<'_>) {
        let Some(number) = NAMED.find(&named.head()) else { return };
        let Some(entry) = self.inheritable.get_mut(number as usize) else { return };
        let generation = changes::generation();
        if std::mem::replace(&mut entry.generation, generation) != generation
            && let Some(text) = STRINGS.text(entry.name)
        {
            self.write(Definition { text, ..named });
        }
    }

    /// Gives a name that is this process's alone. Programs name the same object in every step, so a
    /// name that it is known to have already is not written again.
    pub fn name(&mut self, definition: Definition<'_>) -> Option<()> {
        self.recent.extend_with(RECENT - self.recent.len(), |_| 0)?;
        let object = nvtxide_format::hash(&definition.head(), 0);
        let name = nvtxide_format::hash(definition.text, object);
        if std::mem::replace(&mut self.recent[object as usize % RECENT], name) != name {
            self.write(definition);
        }
        Some(())
    }

    fn write(&mut self, definition: Definition<'_>) {
        if definition.domain != 0 {
            self.inherit(domain_definition(definition.domain, &[]));
        }
        let text = &definition.text[..definition.text.len().min(MAX_TEXT)];
        let record = Record::Definition(Definition { text, ..definition });
        let (size, now_ns) = (record.size(), clock::monotonic_ns());
        let Some(file) = file::current() else { return };
        if !self.is_within_ration(definition.subject, size as u64) {
            return;
        }
        let stream = self.stream.get_or_insert_with(|| {
            let mut stream = Stream::open(file, DEFINITIONS);
            stream.begin(now_ns, &[], 0, size);
            stream
        });
        if stream.space(size).is_none() && !stream.grow_for(size) {
            stream.seal(now_ns);
            stream.begin(now_ns, &[], 0, size);
        }
        stream.append(&record);
        stream.settle(now_ns);
    }

    /// Resources get a quarter of a flight recorder, and other names an eighth. No event could do
    /// without its domain, and domains are few.
    fn is_within_ration(&mut self, subject: Subject, bytes: u64) -> bool {
        let Some(size) = self.flight_size else { return true };
        let (spent, ration, unkept) = match subject {
            Subject::Domain => return true,
            Subject::Resource => (&mut self.resource_bytes, size / 4, Unkept::ResourceName),
            _ => (&mut self.other_bytes, size / 8, Unkept::OtherName),
        };
        if *spent + bytes > ration {
            unkept.count();
            return false;
        }
        *spent += bytes;
        true
    }
}

pub fn domain_definition(number: u16, name: &[u8]) -> Definition<'_> {
    Definition { id: number.into(), ..Definition::new(Subject::Domain, name) }
}
