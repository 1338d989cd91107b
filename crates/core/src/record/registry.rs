//! The definitions of a process: each is numbered and written once, and kept for forked children.
//!
//! A fork may cut any change off. So a number is used up before it is written, a definition counts
//! once its end is listed, and the child builds its table anew.
#![forbid(unsafe_code)]

use super::domain::Domain;
use super::stream::{Stream, Writer};
use super::unkept::Unkept;
use crate::os::PageVec;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::v1::record::Blob;
use nvtxide_setup::settings::Settings;

const RECENT: usize = 4096;

pub struct Registry {
    pub stream: Stream,
    /// Encoded definitions, end to end.
    journal: PageVec<u8>,
    /// Where each of them ends.
    ends: PageVec<usize>,
    /// A hash table of 1 + their numbers, at most half full.
    table: PageVec<u32>,
    strings: u32,
    /// Hashes of the names that were written last, by the hash of what they name.
    recent: PageVec<u64>,
    /// The bytes that names of resources have taken up.
    resource_bytes: u64,
}

impl Registry {
    pub const fn new() -> Self {
        let (journal, ends, table) = (PageVec::new(), PageVec::new(), PageVec::new());
        Self {
            stream: Stream::CLOSED,
            journal,
            ends,
            table,
            strings: 0,
            recent: PageVec::new(),
            resource_bytes: 0,
        }
    }

    pub fn string(&mut self, text: &[u8]) -> Option<u32> {
        let string = Definition::new(Subject::String, text);
        if let Some(id) = self.find(&string) {
            return Some(id as u32);
        }
        self.strings = self.strings.checked_add(1)?;
        self.keep(Definition { id: self.strings.into(), ..string }).map(|()| self.strings)
    }

    pub fn domain(&mut self, name: &[u8], settings: &Settings) -> Option<Domain> {
        if name == Domain::CONTROL_NAME {
            return Some(Domain::CONTROL);
        }
        let mut definition = Definition::new(Subject::Domain, name);
        if let Some(id) = self.find(&definition) {
            return Some(Domain(id as u16));
        }
        if Domain::count() > Domain::OVERFLOW.index() {
            return Some(Domain::OVERFLOW);
        }
        let domain = Domain(Domain::count() as u16);
        if domain == Domain::OVERFLOW {
            definition.text = b"(further domains)";
        }
        domain.exclude(!settings.records_domain(Some(definition.text)));
        Domain::add();
        self.keep(Definition { id: domain.0.into(), ..definition }).map(|()| domain)
    }

    /// Writes a name that holds in forked children too.
    pub fn inheritable(&mut self, definition: Definition<'_>) -> Option<()> {
        match self.is_news(definition)? {
            true if self.find(&definition).is_some() => self.append(definition),
            true => self.keep(definition),
            false => Some(()),
        }
    }

    /// Writes a name, and forgets it.
    pub fn write(&mut self, definition: Definition<'_>) -> Option<()> {
        if self.is_news(definition)? { self.append(definition) } else { Some(()) }
    }

    /// No event needs the name of a resource, so a flight recorder gives them a quarter of its room.
    pub fn resource(&mut self, definition: Definition<'_>, settings: &Settings) -> Option<()> {
        if !self.is_news(definition)? {
            return Some(());
        }
        self.resource_bytes += (definition.head().len() + definition.text.len()) as u64;
        if settings.keep_newest && settings.max_size.is_some_and(|it| self.resource_bytes > it / 4)
        {
            Unkept::ResourceName.count();
            return Some(());
        }
        self.append(definition)
    }

    /// False if the object is known to have this name already: programs name it in every step.
    fn is_news(&mut self, definition: Definition<'_>) -> Option<bool> {
        self.recent.extend_with(RECENT - self.recent.len(), |_| 0)?;
        let (place, name) = recent_entry(definition);
        Some(std::mem::replace(&mut self.recent[place], name) != name)
    }

    /// Writes all kept definitions into a new stream.
    pub fn replay(&mut self) {
        // An object may have gone back to an earlier name, so the names in force come again last.
        for only_in_force in [false, true] {
            let mut start = 0;
            for &end in self.ends.iter() {
                let encoded = &self.journal[std::mem::replace(&mut start, end)..end];
                let is_in_force = |(place, name)| self.recent.get(place) == Some(&name);
                if !only_in_force
                    || Definition::decode(encoded).map(recent_entry).is_some_and(is_in_force)
                {
                    let _ = self.stream.put_blob(Blob::Definition, 0, encoded);
                }
            }
        }
        self.relist();
        self.recent.truncate(0);
    }

    /// Writes it, and leaves it at the end of the journal until the next.
    fn append(&mut self, definition: Definition<'_>) -> Option<()> {
        let start = self.ends.last().copied().unwrap_or(0);
        self.journal.truncate(start);
        self.journal.extend(&definition.head())?;
        self.journal.extend(definition.text)?;
        // Handles stay good after recording has stopped.
        let _ = self.stream.put_blob(Blob::Definition, 0, &self.journal[start..]);
        Some(())
    }

    fn keep(&mut self, definition: Definition<'_>) -> Option<()> {
        if 2 * (self.ends.len() + 1) > self.table.len() {
            self.table.extend_with(self.table.len().max(256), |_| 0)?;
            self.relist();
        }
        self.append(definition)?;
        self.ends.push(self.journal.len())?;
        self.list(self.ends.len() - 1);
        Some(())
    }

    fn relist(&mut self) {
        self.table.fill(0);
        (0..self.ends.len()).for_each(|number| self.list(number));
    }

    fn list(&mut self, number: usize) {
        if let Some(place) = self.get(number).map(|definition| self.place(&definition)) {
            self.table[place] = number as u32 + 1;
        }
    }

    /// The id of an equal definition.
    fn find(&self, wanted: &Definition<'_>) -> Option<u64> {
        (!self.table.is_empty()).then_some(())?;
        Some(self.get((self.table[self.place(wanted)] as usize).checked_sub(1)?)?.id)
    }

    /// Where in the table `wanted` is, or belongs. Its `id` plays no part.
    fn place(&self, wanted: &Definition<'_>) -> usize {
        let seed = u64::from(wanted.key) << 16 | u64::from(wanted.domain);
        let mut place = nvtxide_format::hash(wanted.text, seed) as usize;
        loop {
            place &= self.table.len() - 1;
            let listed = (self.table[place] as usize).checked_sub(1).and_then(|at| self.get(at));
            if listed.is_none_or(|listed| Definition { id: wanted.id, ..listed } == *wanted) {
                return place;
            }
            place += 1;
        }
    }

    fn get(&self, number: usize) -> Option<Definition<'_>> {
        let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Definition::decode(&self.journal[start..self.ends[number]])
    }
}

/// The place in `recent` of the object that a definition names, and the hash of that name.
fn recent_entry(definition: Definition<'_>) -> (usize, u64) {
    let subject = match definition.subject {
        Subject::ResourceByString => Subject::Resource,
        subject => subject,
    };
    let object = nvtxide_format::hash(&Definition { subject, ..definition }.head(), 0);
    (
        object as usize % RECENT,
        nvtxide_format::hash(definition.text, object ^ definition.subject as u64),
    )
}
