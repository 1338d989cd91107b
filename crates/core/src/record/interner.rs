//! Numbering texts from 1. Finding a text or a number takes no lock, since programs register the
//! same string again for each range. Nothing is ever removed.
//!
//! A fork may cut an insertion off anywhere. At worst the child gives that text a second number.
#![forbid(unsafe_code)]

use crate::os::atomic::AtomicU32;
use crate::os::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::os::{Arena, Published};

const FIRST_CAPACITY: usize = if cfg!(loom) { 1 } else { 64 };

pub struct Interner {
    index: Published<Index>,
    count: AtomicU32,
}

/// A full one is replaced, and stays valid for whoever is still reading it.
struct Index {
    texts: &'static [Published<&'static [u8]>],
    /// A hash table of numbers, at most half full. 0 is a free place.
    places: &'static [AtomicU32],
}

impl Interner {
    pub const fn new() -> Self {
        Self { index: Published::new(), count: AtomicU32::new(0) }
    }

    /// The highest number.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count.load(Relaxed)
    }

    #[inline(always)]
    pub fn text(&self, number: u32) -> Option<&'static [u8]> {
        self.index.get()?.text(number)
    }

    pub fn find(&self, text: &[u8]) -> Option<u32> {
        let (_, number) = self.index.get()?.search(text);
        (number != 0).then_some(number)
    }

    /// One thread at a time may call this. `None` for want of memory.
    pub fn intern(&self, text: &[u8], arena: &mut Arena) -> Option<u32> {
        if let Some(number) = self.find(text) {
            return Some(number);
        }
        let count = self.count();
        let index = match self.index.get() {
            Some(index) if (count as usize) < index.texts.len() => index,
            full => self.grow(full, arena)?,
        };
        let number = count.checked_add(1).filter(|&number| number < u32::MAX)?;
        let kept = arena.keep_all(text.len(), |at| text[at])?;
        index.texts[count as usize].set(Some(arena.keep(kept)?));
        self.count.store(number, Release);
        index.search(text).0.store(number, Release);
        Some(number)
    }

    fn grow(&self, full: Option<&Index>, arena: &mut Arena) -> Option<&'static Index> {
        let known = full.map_or(&[][..], |full| full.texts);
        let capacity = (2 * known.len()).max(FIRST_CAPACITY);
        let texts = arena.keep_all(capacity, |_| Published::new())?;
        let places = arena.keep_all(2 * capacity, |_| AtomicU32::new(0))?;
        let index = arena.keep(Index { texts, places })?;
        for ((old, new), number) in known.iter().zip(texts).zip(1..) {
            new.set(old.get());
            index.search(old.get()?).0.store(number, Relaxed);
        }
        self.index.set(Some(index));
        Some(index)
    }
}

impl Index {
    #[inline(always)]
    fn text(&self, number: u32) -> Option<&'static [u8]> {
        self.texts.get(number.wrapping_sub(1) as usize)?.get().copied()
    }

    /// The place of `text` and its number, or the place where it belongs and 0.
    fn search(&self, text: &[u8]) -> (&AtomicU32, u32) {
        let mut at = nvtxide_format::hash(text, 0) as usize;
        loop {
            let place = &self.places[at & (self.places.len() - 1)];
            let number = place.load(Acquire);
            if number == 0 || self.text(number) == Some(text) {
                return (place, number);
            }
            at = at.wrapping_add(1);
        }
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn equal_texts_get_one_number_however_many_there_are() {
        let (interner, arena) = (Interner::new(), &mut Arena::new());
        let text = |number: u32| "x".repeat(number as usize - 1).into_bytes();
        for number in (1..=200).chain(1..=200) {
            assert_eq!(interner.intern(&text(number), arena), Some(number));
        }
        assert_eq!(interner.text(77), Some(&*text(77)));
        assert_eq!([interner.text(0), interner.text(201)], [None; 2]);
        assert_eq!((interner.find(b"y"), interner.count()), (None, 200));
    }
}
