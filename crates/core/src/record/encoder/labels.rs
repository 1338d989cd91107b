//! Finding the labels that a block has spelled out, by their content: a program may rewrite its
//! buffer. The table holds only positions, and what they are compared with is the block itself.

use crate::os;
use crate::record::details::{Details, Message};
use crate::record::names::Domain;
use nvtxide_format::block::MAX_BUFFER;
use nvtxide_format::label::{FIXED_BYTES, Label, Name, flag};
use nvtxide_format::record::HEAD;

const ENTRIES: usize = 4096;
/// The bytes of a label's record before its string's id, or its text.
const FIXED: usize = HEAD + FIXED_BYTES;
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bytes of a position, plus the cache's `base`; of the label's number; and two tags. That of a
/// short text is its length. The second is 0 unless the label has nothing but a text.
type Entry = [u8; 8];
const TAG: usize = 6;
const BARE_TAG: usize = 7;
const SHORT: usize = 32;

/// A label in the current block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelled {
    pub position: u32,
    pub number: u16,
}

/// What tells a label from all others.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub fields: Fields,
    /// Of a registered string, whose text is then left out, or 0.
    pub id: u32,
    pub text: &'a [u8],
    pub layout: &'a [u8],
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn of(domain: Domain, details: &Details<'a>) -> Self {
        let (id, text, name) = match details.message {
            Message::None | Message::Registered(0) => (0, &[][..], Name::None),
            Message::Text(text) => (0, text, Name::Text(text)),
            Message::Registered(id) => (id, &[][..], Name::Registered { id, text: &[] }),
        };
        let Details { category, color, .. } = *details;
        let mut fields = Label { category, color, ..Label::new(domain.0, name) }.fixed_fields();
        if let Some(layout) = details.layout {
            fields.0 |= u32::from(layout.number << flag::WRITERS_SHIFT | flag::LAYOUT) << 16;
        }
        Self { fields, id, text, layout: details.layout_bytes() }
    }

    #[inline(always)]
    pub fn domain(&self) -> Domain {
        Domain(self.fields.0 as u16)
    }

    #[inline(always)]
    pub fn category(&self) -> u32 {
        self.fields.1 as u32
    }

    /// The label short of its fields. `registered` is the text of the string with its id.
    #[inline(always)]
    pub fn label(&self, registered: &'a [u8]) -> Label<'a> {
        let name = match self.id {
            0 => Name::Text(self.text),
            id => Name::Registered { id, text: registered },
        };
        Label { layout: self.layout, ..Label::new(0, name) }
    }

    #[inline(always)]
    fn place(&self) -> Vacancy {
        let text = self.text;
        if text.len() > SHORT {
            let hash = hash_long(text);
            return Vacancy { index: index(hash, self.fields), tag: hash as u8 | 0x80 };
        }
        let hash = match text.len() {
            17.. => hash_ends(ends::<16>(text)),
            8.. => hash_ends(ends::<8>(text)),
            4.. => hash_ends(ends::<4>(text)),
            1.. => hash_ends(ends::<1>(text)) ^ u64::from(text[text.len() / 2]) << 8,
            0 => hash_id(self.id),
        };
        Vacancy { index: index(hash, self.fields), tag: text.len() as u8 }
    }

    /// `record` has the fixed bytes of a label, and as many more as `name`.
    #[inline(always)]
    fn is_in(&self, record: &[u8], name: &[u8]) -> bool {
        let layout_bytes = if self.layout.is_empty() { 0 } else { self.layout.len() + 2 };
        let size = (word::<4>(record) >> 8) as usize;
        // New names differ at their ends, and this spares them a call.
        name.last().is_none_or(|last| record.last() == Some(last))
            && has_fields(record, self.fields)
            && (self.id != 0 || size == FIXED_BYTES + name.len() + layout_bytes)
            && record[FIXED..] == *name
    }
}

/// Where to [`LabelCache::insert`] a label that was not found.
#[derive(Clone, Copy, Debug)]
pub struct Vacancy {
    index: usize,
    tag: u8,
}

pub struct LabelCache {
    entries: &'static mut [Entry; ENTRIES],
    /// It rises by the size of a buffer with each block, so older entries point outside the block.
    base: u32,
    count: u16,
}

impl LabelCache {
    /// `None` for want of memory.
    pub fn new() -> Option<Self> {
        Some(Self { entries: os::leak_zeroed()?, base: MAX_BUFFER as u32, count: 0 })
    }

    /// `count` labels are in the preamble.
    pub fn begin_block(&mut self, count: u16) {
        self.count = count;
        self.base = self.base.wrapping_add(MAX_BUFFER as u32);
        if self.base == 0 {
            self.entries.fill(Entry::default());
            self.base = MAX_BUFFER as u32;
        }
    }

    /// As [`Self::find`], with no call: only for the usual lengths, and in the likeliest place.
    /// `is_bare` promises a text alone in the default domain, whose fields then go unread.
    #[inline(always)]
    pub fn find_quickly(&self, block: &[u8], key: Key<'_>, is_bare: bool) -> Option<Spelled> {
        match key.text.len() {
            8..=16 => self.find_by_ends::<8>(block, key, is_bare),
            17..=SHORT => self.find_by_ends::<16>(block, key, is_bare),
            4..8 => self.find_by_ends::<4>(block, key, is_bare),
            _ if key.id != 0 => {
                let (spelled, found) =
                    self.candidate(block, index(hash_id(key.id), key.fields), 4)?;
                (has_fields(found, key.fields) && word::<4>(&found[FIXED..]) == key.id.into())
                    .then_some(spelled)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn find(&self, block: &[u8], key: &Key<'_>) -> Result<Spelled, Vacancy> {
        let place = key.place();
        if let Some(found) = self.find_at(block, key, place.index, place.tag) {
            return Ok(found);
        }
        self.find_at(block, key, place.index ^ 1, place.tag).ok_or(place)
    }

    #[inline(always)]
    fn find_at(&self, block: &[u8], key: &Key<'_>, index: usize, tag: u8) -> Option<Spelled> {
        if self.entries[index % ENTRIES][TAG] != tag {
            return None;
        }
        let id = key.id.to_le_bytes();
        let name = if key.id == 0 { key.text } else { &id };
        let (spelled, found) = self.candidate(block, index, name.len())?;
        key.is_in(found, name).then_some(spelled)
    }

    /// Numbers the label that is being spelled at `position`.
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, key: &Key<'_>, position: u32) -> Spelled {
        let (Vacancy { index, tag }, number) = (vacancy, self.count);
        self.count += 1;
        let is_bare = key.fields == Label::new(0, Name::Text(&[])).fixed_fields();
        let entry = u64::from(self.base.wrapping_add(position))
            | u64::from(number) << 32
            | u64::from(tag) << (8 * TAG)
            | if is_bare { u64::from(tag) << (8 * BARE_TAG) } else { 0 };
        let is_taken = self.position(index) < MAX_BUFFER as u32;
        self.entries[(index ^ usize::from(is_taken)) % ENTRIES] = entry.to_le_bytes();
        Spelled { position, number }
    }

    /// A text of `N` to `2 * N` bytes is the same if its two ends are.
    #[inline(always)]
    fn find_by_ends<const N: usize>(
        &self,
        block: &[u8],
        key: Key<'_>,
        is_bare: bool,
    ) -> Option<Spelled> {
        let (own, length) = (ends::<N>(key.text), key.text.len());
        let index = index(hash_ends(own), key.fields);
        // The bound is that of the longest such text, which spares a check that depends on this one.
        let (spelled, found) = self.candidate(block, index, 2 * N)?;
        let has_rest = if is_bare {
            self.entries[index][BARE_TAG] == length as u8
        } else {
            self.entries[index][TAG] == length as u8 && has_fields(found, key.fields)
        };
        if !has_rest {
            return None;
        }
        let found = ends::<N>(&found[FIXED..][..length]);
        (found.0 == own.0 && found.1 == own.1 && found.2 == own.2 && found.3 == own.3)
            .then_some(spelled)
    }

    /// The label at `index`, if it is of this block: its fixed bytes, and `length` more.
    #[inline(always)]
    fn candidate<'b>(
        &self,
        block: &'b [u8],
        index: usize,
        length: usize,
    ) -> Option<(Spelled, &'b [u8])> {
        let position = self.position(index);
        let bytes = block.get(position as usize..position as usize + FIXED + length)?;
        Some((
            Spelled { position, number: word::<2>(&self.entries[index % ENTRIES][4..]) as u16 },
            bytes,
        ))
    }

    #[inline(always)]
    fn position(&self, index: usize) -> u32 {
        (word::<4>(&self.entries[index % ENTRIES]) as u32).wrapping_sub(self.base)
    }
}

/// What [`Label::fixed_fields`] gives.
pub type Fields = (u32, u64);

#[inline(always)]
fn has_fields(record: &[u8], (domain_and_flags, category_and_color): Fields) -> bool {
    word::<4>(&record[HEAD..]) == domain_and_flags.into()
        && word::<8>(&record[HEAD + 4..]) == category_and_color
}

#[inline(always)]
fn index(hash: u64, (domain_and_flags, category_and_color): Fields) -> usize {
    let domain = u64::from(domain_and_flags as u16) << 20;
    ((hash ^ category_and_color ^ domain).wrapping_mul(ODD) >> (64 - ENTRIES.ilog2())) as usize
}

/// The first `N` bytes.
#[inline(always)]
fn word<const N: usize>(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word[..N].copy_from_slice(&bytes[..N]);
    u64::from_le_bytes(word)
}

type Ends = (u64, u64, u64, u64);

/// `N` bytes from each end of a text, in loads that may overlap but never pass its end.
#[inline(always)]
fn ends<const N: usize>(text: &[u8]) -> Ends {
    let last = &text[text.len() - N..];
    match N {
        16 => (word::<8>(text), word::<8>(last), word::<8>(&text[8..]), word::<8>(&last[8..])),
        _ => (word::<N>(text), word::<N>(last), 0, 0),
    }
}

#[inline(always)]
fn hash_ends((first, second, third, fourth): Ends) -> u64 {
    (first ^ third.rotate_left(29)).wrapping_mul(ODD) ^ second ^ fourth.rotate_left(29)
}

/// Ids count up in step with the categories of counters, and must not cancel them.
#[inline(always)]
fn hash_id(id: u32) -> u64 {
    u64::from(id).wrapping_mul(ODD)
}

/// A third of the instructions of XXH3 for a name of 70 bytes. A collision only costs a label.
#[inline(always)]
fn hash_long(text: &[u8]) -> u64 {
    let product = |bytes: &[u8]| {
        let wide = u128::from(word::<8>(bytes) ^ ODD) * u128::from(word::<8>(&bytes[8..]) ^ !ODD);
        wide as u64 ^ (wide >> 64) as u64
    };
    let mut hash = product(&text[text.len() - 16..]);
    for chunk in text.as_chunks::<16>().0 {
        hash = hash.rotate_left(7).wrapping_add(product(chunk));
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::details::Layout;

    #[test]
    fn a_label_is_found_only_by_an_equal_one_and_only_in_its_block() {
        // Of each length, texts that differ in one byte.
        let one_odd = |length, odd| Vec::from_iter((0..length).map(|at| u8::from(at == odd)));
        let texts =
            (0..70).flat_map(|length| (0..=length).step_by(3).map(move |odd| one_odd(length, odd)));
        let texts = Vec::from_iter(texts);
        let named = |message| Details { message, ..Details::NONE };
        let mut calls = Vec::from_iter(texts.iter().map(|text| (0, named(Message::Text(text)))));
        let step = named(Message::Text(b"step"));
        let layouts = Box::leak(Box::new([0, 1].map(|number| Layout { number, fields: vec![7] })));
        calls.extend([
            (0, step),
            (2, step),
            (0, Details { category: 1, ..step }),
            (0, Details { color: Some(0), ..step }),
            (0, Details { layout: Some(&layouts[0]), ..step }),
            (0, Details { layout: Some(&layouts[1]), ..step }),
            (0, named(Message::Registered(1))),
            (0, Details::NONE),
        ]);
        let keys = Vec::from_iter(calls.iter().map(|(domain, it)| Key::of(Domain(*domain), it)));
        let (mut cache, mut block) = (LabelCache::new().unwrap(), Vec::new());
        let (mut spelled, mut quick) = (Vec::new(), 0);
        for key in &keys {
            let own = cache.insert(cache.find(&block, key).unwrap_err(), key, block.len() as u32);
            key.label(b"").encode_with(key.fields, &mut block);
            block.extend([0; 32]);
            assert_eq!(cache.find(&block, key).ok(), Some(own));
            assert!(cache.find_quickly(&block, *key, false).is_none_or(|found| found == own));
            let bare = Key::of(Domain::DEFAULT, &named(Message::Text(key.text)));
            let bare = cache.find_quickly(&block, bare, true);
            quick += usize::from(bare == Some(own));
            assert!(bare != Some(own) || key.fields == keys[0].fields);
            spelled.push(own);
        }
        // Of the texts with equal ends, only the first has the likeliest place.
        assert!(quick > 60, "{quick}");
        let found = keys.iter().map(|key| cache.find(&block, key).ok());
        assert!(found.zip(spelled).all(|(found, own)| found.is_none_or(|found| found == own)));
        cache.begin_block(0);
        assert!(keys.iter().all(|key| cache.find(&block, key).is_err()));
    }

    #[test]
    fn string_0_is_no_name() {
        let details = Details { message: Message::Registered(0), ..Details::NONE };
        let (key, mut block) = (Key::of(Domain::DEFAULT, &details), Vec::new());
        key.label(b"").encode_with(key.fields, &mut block);
        assert_eq!(Label::take(&mut &block[..]), Some(Label::new(0, Name::None)));
    }

    #[test]
    fn labels_that_count_up_together_have_places_of_their_own() {
        let names =
            Vec::from_iter((0..200).map(|n| format!("aten::mm, seq = {n}, op_id = {n}, sizes")));
        let of_counter =
            |n| Details { message: Message::Registered(n), category: n, ..Details::NONE };
        let of_name = |n: u32| Details {
            message: Message::Text(names[n as usize - 1].as_bytes()),
            ..Details::NONE
        };
        for details in
            [Vec::from_iter((1..=200).map(of_counter)), Vec::from_iter((1..=200).map(of_name))]
        {
            let places = details.iter().map(|it| Key::of(Domain::DEFAULT, it).place().index);
            assert!(std::collections::HashSet::<usize>::from_iter(places).len() > 180);
        }
    }
}
