//! Finding the labels that a block has spelled out, by their content: a program may rewrite its
//! buffer. The table holds only positions, and what they are compared with is the block itself.

use crate::os;
use crate::record::details::{Details, Message, Simple, Style};
use crate::record::names::Domain;
use nvtxide_format::block::MAX_BUFFER;
use nvtxide_format::label::{FIXED_BYTES, Label, Name, flag};
use nvtxide_format::record::HEAD;

const ENTRIES: usize = 4096;
/// The bytes of a label's record before its string's id, or its text.
const FIXED: usize = HEAD + FIXED_BYTES;
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bytes of a position, plus the cache's `base`; of the label's number; and two lengths. Each
/// is that of a short text, or 0. The second is for a label that has nothing else.
type Entry = [u8; 8];
const LENGTH: usize = 6;
const BARE_LENGTH: usize = 7;
const SHORT: usize = 32;

/// A label in the current block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelled {
    pub position: u32,
    pub number: u16,
}

/// What tells a label from all others.
pub struct Key<'a> {
    pub fields: Fields,
    /// Of a registered string, whose text is then left out, or 0.
    id: u32,
    text: &'a [u8],
    /// That the layout takes in the record.
    layout_bytes: usize,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn of(domain: Domain, details: &Details<'a>) -> Self {
        let (id, text) = match details.message {
            Message::None => (0, &[][..]),
            Message::Text(text) => (0, text),
            Message::Registered(id) => (id, &[][..]),
        };
        let mut fields = Label { layout: &[], ..details.label(domain) }.fixed_fields();
        let mut layout_bytes = 0;
        if let Some(layout) = details.layout {
            fields.0 |= u32::from(layout.number << flag::WRITERS_SHIFT | flag::LAYOUT) << 16;
            layout_bytes = layout.fields.len() + 2;
        }
        Self { fields, id, text, layout_bytes }
    }
}

/// Where to [`LabelCache::insert`] a label that was not found.
#[derive(Clone, Copy, Debug)]
pub struct Vacancy(usize);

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

    /// As [`Self::find`], with no call, and only where a label is most likely to be.
    #[inline(always)]
    pub fn find_quickly(
        &self,
        block: &[u8],
        domain: Domain,
        simple: Simple<'_>,
    ) -> Option<Spelled> {
        let fields = |style: Style, name| {
            Label { category: style.category, color: style.color, ..Label::new(domain.0, name) }
                .fixed_fields()
        };
        match simple {
            Simple::Text(text) if domain == Domain::DEFAULT => {
                self.find_text(block, text, None).ok()
            }
            Simple::Text(text) => {
                self.find_text(block, text, Some(fields(Style::NONE, Name::Text(text)))).ok()
            }
            Simple::StyledText(text, style) => {
                self.find_text(block, text, Some(fields(style, Name::Text(text)))).ok()
            }
            Simple::Registered(id, style) => {
                let fields = fields(style, Name::Registered { id, text: &[] });
                let (spelled, found) = self.candidate(block, index(id.into(), fields), 4)?;
                (has_fields(found, fields) && word::<4>(&found[FIXED..]) == id.into())
                    .then_some(spelled)
            }
        }
    }

    #[inline(always)]
    pub fn find(&self, block: &[u8], key: &Key<'_>) -> Result<Spelled, Vacancy> {
        let (fields, text) = (key.fields, key.text);
        let is_short = (1..=SHORT).contains(&text.len());
        let first = match is_short {
            true => match self.find_text(block, text, Some(fields)) {
                Ok(spelled) => return Ok(spelled),
                Err(vacancy) => vacancy.0,
            },
            false if key.id != 0 => index(key.id.into(), fields),
            false => index(nvtxide_format::hash(text, 0), fields),
        };
        let id = key.id.to_le_bytes();
        let name = if key.id == 0 { text } else { &id };
        let is_same = |found: &[u8]| {
            let size = (word::<4>(found) >> 8) as usize;
            has_fields(found, fields)
                && (key.id != 0 || size == FIXED_BYTES + text.len() + key.layout_bytes)
                // New names differ at their ends, and this spares them a call.
                && found.last() == name.last().or(found.last())
                && found[FIXED..] == *name
        };
        let at =
            |index| self.candidate(block, index, name.len()).filter(|(_, found)| is_same(found));
        let found = if is_short { None } else { at(first) };
        found.or_else(|| at(first ^ 1)).map(|(spelled, _)| spelled).ok_or(Vacancy(first))
    }

    /// Numbers the label that is being spelled at `position`.
    #[inline(always)]
    pub fn insert(&mut self, Vacancy(index): Vacancy, key: &Key<'_>, position: u32) -> Spelled {
        let number = self.count;
        self.count += 1;
        let length = if key.text.len() <= SHORT { key.text.len() as u64 } else { 0 };
        let is_bare = key.fields == Label::new(0, Name::Text(&[])).fixed_fields();
        let entry = u64::from(self.base.wrapping_add(position))
            | u64::from(number) << 32
            | length << (8 * LENGTH)
            | if is_bare { length << (8 * BARE_LENGTH) } else { 0 };
        let is_taken = self.position(index) < MAX_BUFFER as u32;
        self.entries[(index ^ usize::from(is_taken)) % ENTRIES] = entry.to_le_bytes();
        Spelled { position, number }
    }

    /// `fields` is `None` for a text alone, in the default domain.
    #[inline(always)]
    fn find_text(
        &self,
        block: &[u8],
        text: &[u8],
        fields: Option<Fields>,
    ) -> Result<Spelled, Vacancy> {
        match text.len() {
            8..=16 => self.find_by_ends::<8, 1>(block, text, fields),
            17..=SHORT => self.find_by_ends::<8, 2>(block, text, fields),
            4..8 => self.find_by_ends::<4, 1>(block, text, fields),
            2..4 => self.find_by_ends::<2, 1>(block, text, fields),
            1 => self.find_by_ends::<1, 1>(block, text, fields),
            _ => Err(Vacancy(0)),
        }
    }

    /// A text of at most `2 * N * WORDS` bytes is the same if its two ends are.
    #[inline(always)]
    fn find_by_ends<const N: usize, const WORDS: usize>(
        &self,
        block: &[u8],
        text: &[u8],
        fields: Option<Fields>,
    ) -> Result<Spelled, Vacancy> {
        let own = ends::<N, WORDS>(text);
        let index = index(hash_ends(own), fields.unwrap_or_default());
        // The bound is that of the longest such text, which spares a check that depends on this one.
        let (spelled, found) = self.candidate(block, index, 2 * N * WORDS).ok_or(Vacancy(index))?;
        let has_rest = match fields {
            None => self.entries[index][BARE_LENGTH] == text.len() as u8,
            Some(fields) => {
                self.entries[index][LENGTH] == text.len() as u8 && has_fields(found, fields)
            }
        };
        if !has_rest {
            return Err(Vacancy(index));
        }
        let found = ends::<N, WORDS>(&found[FIXED..][..text.len()]);
        for at in 0..WORDS {
            if found[at][0] != own[at][0] || found[at][1] != own[at][1] {
                return Err(Vacancy(index));
            }
        }
        Ok(spelled)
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
type Fields = (u32, u64);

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

/// Words from both ends of a text, in loads that may overlap but never pass its end.
#[inline(always)]
fn ends<const N: usize, const WORDS: usize>(text: &[u8]) -> [[u64; 2]; WORDS] {
    let mut ends = [[0; 2]; WORDS];
    for (at, pair) in ends.iter_mut().enumerate() {
        *pair = [word::<N>(&text[at * N..]), word::<N>(&text[text.len() - (at + 1) * N..])];
    }
    ends
}

#[inline(always)]
fn hash_ends<const WORDS: usize>(ends: [[u64; 2]; WORDS]) -> u64 {
    let mix = |hash: u64, [first, last]: [u64; 2]| {
        (hash.rotate_left(29) ^ first).wrapping_mul(ODD) ^ last
    };
    ends.into_iter().fold(0, mix)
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
            (0..40).flat_map(|length| (0..=length).step_by(3).map(move |odd| one_odd(length, odd)));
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
        for ((domain, details), key) in calls.iter().zip(&keys) {
            let own = cache.insert(cache.find(&block, key).unwrap_err(), key, block.len() as u32);
            details.label(Domain(*domain)).encode_with(key.fields, &mut block);
            block.extend([0; 32]);
            assert_eq!(cache.find(&block, key).ok(), Some(own));
            let bare = cache.find_quickly(&block, Domain::DEFAULT, Simple::Text(key.text));
            quick += usize::from(bare == Some(own));
            assert!(bare != Some(own) || key.fields == keys[0].fields);
            spelled.push(own);
        }
        // Of the texts with equal ends, only the first has the likeliest place.
        assert!(quick > 70, "{quick}");
        let found = keys.iter().map(|key| cache.find(&block, key).ok());
        assert!(found.zip(spelled).all(|(found, own)| found.is_none_or(|found| found == own)));
        cache.begin_block(0);
        assert!(keys.iter().all(|key| cache.find(&block, key).is_err()));
    }
}
