//! The handles of the first names that were registered, found with no lock: programs register the
//! same string or domain again for each range.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

const MAX_NAME: usize = 1024;
const PROBES: usize = 4;

/// Nothing is ever removed or changed. Once it is full, further names are not found.
pub struct KnownNames<const SLOTS: usize, const WORDS: usize> {
    /// 1 + where an entry starts, or 0.
    slots: [AtomicU32; SLOTS],
    /// Entries: a word with the length above the handle, then the name, padded with zeros.
    words: [AtomicU64; WORDS],
    used: AtomicUsize,
}

impl<const SLOTS: usize, const WORDS: usize> KnownNames<SLOTS, WORDS> {
    pub const fn new() -> Self {
        Self {
            slots: [const { AtomicU32::new(0) }; SLOTS],
            words: [const { AtomicU64::new(0) }; WORDS],
            used: AtomicUsize::new(0),
        }
    }

    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let starts = self.slots_for(name).map_while(|slot| slot.load(Acquire).checked_sub(1));
        starts.into_iter().find_map(|start| {
            let mut entry = self.words[start as usize..].iter().map(|word| word.load(Relaxed));
            let head = entry.next().filter(|head| head >> 32 == name.len() as u64)?;
            words_of(name).all(|word| entry.next() == Some(word)).then_some(head as u32)
        })
    }

    pub fn insert(&self, name: &[u8], handle: u32) -> Option<()> {
        let slot = self.slots_for(name).find(|slot| slot.load(Relaxed) == 0)?;
        let length = 1 + name.len().div_ceil(8);
        let claim = |used: usize| Some(used + length).filter(|end| *end <= WORDS);
        let start = self.used.fetch_update(Relaxed, Relaxed, claim).ok()?;
        let entry =
            [(name.len() as u64) << 32 | u64::from(handle)].into_iter().chain(words_of(name));
        self.words[start..].iter().zip(entry).for_each(|(word, value)| word.store(value, Relaxed));
        slot.compare_exchange(0, start as u32 + 1, Release, Relaxed).ok().map(drop)
    }

    fn slots_for(&self, name: &[u8]) -> impl Iterator<Item = &AtomicU32> {
        let hash = (name.len() <= MAX_NAME).then(|| nvtxide_format::hash(name, 0) as usize);
        let probes = hash.into_iter().flat_map(|hash| (0..PROBES).map(move |probe| hash ^ probe));
        probes.map(|index| &self.slots[index % SLOTS])
    }
}

fn words_of(name: &[u8]) -> impl Iterator<Item = u64> {
    let (whole, rest) = name.as_chunks();
    let rest = rest.iter().map(|&byte| u64::from(byte)).reduce(|word, byte| word << 8 | byte);
    whole.iter().map(|&word| u64::from_le_bytes(word)).chain(rest)
}
