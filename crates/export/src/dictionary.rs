//! Numbers for distinct texts, with no allocation for each.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::ops::Range;

#[derive(Default)]
pub struct Dictionary {
    text: String,
    ends: Vec<usize>,
    /// Each number with its text's hash.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Dictionary {
    /// Numbers count from 0, so a text is new if its number is the length before the call.
    #[inline]
    pub fn number(&mut self, text: &str) -> u32 {
        let hash = self.hasher.hash_one(text) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        if let Some(known) = self.table.find(widen(hash), |known| self.holds(known.0, text)) {
            return known.0;
        }
        let number = self.ends.len() as u32;
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.table.insert_unique(widen(hash), (number, hash), |known| widen(known.1));
        number
    }

    #[inline]
    fn span(&self, number: u32) -> Range<usize> {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start..self.ends[number as usize]
    }

    #[inline]
    pub fn get(&self, number: u32) -> &str {
        &self.text[self.span(number)]
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| self.get(number))
    }

    #[inline]
    pub fn holds(&self, number: u32, text: &str) -> bool {
        self.text.as_bytes()[self.span(number)] == *text.as_bytes()
    }

    pub fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The length of all the texts together.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.table.clear();
    }
}
