//! Finding the labels that a block has spelled out, by their content: a program may rewrite its
//! buffer. The table holds only positions, and what they are compared with is the block itself.

use crate::os;
use nvtxide_format::block::MAX_BUFFER;
use nvtxide_format::label::{FIXED_BYTES, Label, Name};
use nvtxide_format::record::{HEAD, Record, head, tag};

const ENTRIES: usize = 4096;
/// The bytes of a label's record before its string's id, or its text.
const FIXED: usize = HEAD + FIXED_BYTES;
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Two halves of a position, plus the cache's `base`; the label's number; and its [`shape`].
type Entry = [u16; 4];

/// A label in the current block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelled {
    pub position: u32,
    pub number: u16,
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

    /// As [`Self::find`], with no call: for a registered name or a short text, and with no layout.
    #[inline(always)]
    pub fn find_quickly(&self, block: &[u8], label: &Label<'_>) -> Option<Spelled> {
        match label.name {
            Name::Text(text) => match text.len() {
                8..=16 => self.find_by_ends::<8, 1>(block, label, text),
                17..=32 => self.find_by_ends::<8, 2>(block, label, text),
                4..8 => self.find_by_ends::<4, 1>(block, label, text),
                2..4 => self.find_by_ends::<2, 1>(block, label, text),
                1 => self.find_by_ends::<1, 1>(block, label, text),
                _ => None,
            },
            Name::Registered { id, .. } => {
                let is_same = |fixed: &_, found: &[u8]| {
                    has_fields(fixed, label) && word::<4>(found) == id.into()
                };
                self.search(block, index(label, id.into()), 4, |_| true, is_same)
            }
            Name::None | Name::Unknown => None,
        }
    }

    #[inline(always)]
    pub fn find(&self, block: &[u8], label: &Label<'_>) -> Result<Spelled, Vacancy> {
        let (hash, id) = match label.name {
            Name::Text(text) => (hash_text(text), None),
            Name::Registered { id, .. } => (id.into(), Some(id)),
            Name::None | Name::Unknown => (0, None),
        };
        let (text, layout) = (label.name.text(), label.layout);
        let (index, id_bytes) =
            (index(label, hash ^ hash_layout(layout)), if id.is_some() { 4 } else { 0 });
        let found = self.search(
            block,
            index,
            id_bytes + text.len() + layout.len(),
            |found| found == shape(label),
            |fixed, found| {
                let (name, its_layout) = found.split_at(id_bytes + text.len());
                let has_name = match id {
                    Some(id) => word::<4>(name) == id.into(),
                    None => name == text,
                };
                has_fields(fixed, label)
                    && has_name
                    && (layout.is_empty() || its_layout == layout)
                    && (id.is_some() && layout.is_empty() || has_size(fixed, label))
            },
        );
        found.ok_or(Vacancy(index))
    }

    /// Numbers the label that is being spelled at `position`.
    #[inline(always)]
    pub fn insert(&mut self, Vacancy(index): Vacancy, label: &Label<'_>, position: u32) -> Spelled {
        let number = self.count;
        self.count += 1;
        let is_taken = self.position(index) < MAX_BUFFER as u32;
        let [low, high] = bytemuck::cast(self.base.wrapping_add(position));
        self.entries[(index ^ usize::from(is_taken)) % ENTRIES] = [low, high, number, shape(label)];
        Spelled { position, number }
    }

    /// A text of at most `2 * N * WORDS` bytes is the same if its two ends are.
    #[inline(always)]
    fn find_by_ends<const N: usize, const WORDS: usize>(
        &self,
        block: &[u8],
        label: &Label<'_>,
        text: &[u8],
    ) -> Option<Spelled> {
        let own = ends::<N, WORDS>(text);
        let has_shape = |found| found == shape(label);
        // The bound is that of the longest such text, which spares a check that depends on this one.
        self.search(
            block,
            index(label, hash_ends(own)),
            2 * N * WORDS,
            has_shape,
            |fixed, found| {
                let found = ends::<N, WORDS>(&found[..text.len()]);
                (is_bare(label) || has_fields(fixed, label))
                    && (0..WORDS).all(|at| found[at][0] == own[at][0] && found[at][1] == own[at][1])
            },
        )
    }

    /// `is_same` sees a label's fixed bytes, and the `length` bytes after them.
    #[inline(always)]
    fn search(
        &self,
        block: &[u8],
        index: usize,
        length: usize,
        has_shape: impl Fn(u16) -> bool,
        is_same: impl Fn(&[u8; FIXED], &[u8]) -> bool,
    ) -> Option<Spelled> {
        let mut at = index;
        loop {
            let (position, [_, _, number, shape]) = (self.position(at), self.entries[at % ENTRIES]);
            if has_shape(shape)
                && let Some(bytes) =
                    block.get(position as usize..position as usize + FIXED + length)
                && let Some((fixed, rest)) = bytes.split_first_chunk()
                && is_same(fixed, rest)
            {
                return Some(Spelled { position, number });
            }
            if at != index {
                return None;
            }
            at ^= 1;
        }
    }

    #[inline(always)]
    fn position(&self, index: usize) -> u32 {
        let [low, high, ..] = self.entries[index % ENTRIES];
        bytemuck::cast::<_, u32>([low, high]).wrapping_sub(self.base)
    }
}

/// Whether it has a name alone, in the default domain.
#[inline(always)]
fn is_bare(label: &Label<'_>) -> bool {
    label.domain == 0 && label.category == 0 && label.color.is_none() && label.layout.is_empty()
}

/// The length of a text, as far as 15 bits tell it, and whether the label has anything else.
#[inline(always)]
fn shape(label: &Label<'_>) -> u16 {
    match label.name {
        Name::Text(text) => text.len().min(0x7fff) as u16 | u16::from(!is_bare(label)) << 15,
        _ => 0,
    }
}

#[inline(always)]
fn has_fields(fixed: &[u8; FIXED], label: &Label<'_>) -> bool {
    let (domain_and_flags, category_and_color) = label.fixed_fields();
    word::<4>(&fixed[HEAD..]) == domain_and_flags.into()
        && word::<8>(&fixed[HEAD + 4..]) == category_and_color
}

#[inline(always)]
fn has_size(fixed: &[u8; FIXED], label: &Label<'_>) -> bool {
    word::<4>(fixed) == head(tag::LABEL, (Record::Label(*label).size() - HEAD) as u32).into()
}

#[inline(always)]
fn index(label: &Label<'_>, hash: u64) -> usize {
    let fields = label.fixed_fields().1 ^ u64::from(label.domain) << 20;
    ((hash ^ fields).wrapping_mul(ODD) >> (64 - ENTRIES.ilog2())) as usize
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

/// Agrees with [`LabelCache::find_quickly`].
#[inline(always)]
fn hash_text(text: &[u8]) -> u64 {
    match text.len() {
        8..=16 => hash_ends(ends::<8, 1>(text)),
        17..=32 => hash_ends(ends::<8, 2>(text)),
        4..8 => hash_ends(ends::<4, 1>(text)),
        2..4 => hash_ends(ends::<2, 1>(text)),
        1 => hash_ends(ends::<1, 1>(text)),
        _ => hash_long(text),
    }
}

#[inline(never)]
fn hash_long(text: &[u8]) -> u64 {
    nvtxide_format::hash(text, 0)
}

/// Each layout has its own place in memory, for good.
#[inline(always)]
fn hash_layout(layout: &[u8]) -> u64 {
    if layout.is_empty() { 0 } else { (layout.as_ptr().addr() as u64) << 8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_found_only_by_an_equal_one_and_only_in_its_block() {
        let texts = Vec::from_iter((0..40).flat_map(|length| {
            (0..=length)
                .step_by(3)
                .map(move |odd| Vec::from_iter((0..length).map(|at| u8::from(at == odd))))
        }));
        let plain = Label::new(0, Name::Text(b"step"));
        let mut labels = Vec::from_iter(texts.iter().map(|text| Label::new(0, Name::Text(text))));
        labels.extend([
            plain,
            Label { domain: 2, ..plain },
            Label { category: 1, ..plain },
            Label { color: Some(0), ..plain },
            Label { layout: b"a", ..plain },
            Label { layout: b"b", ..plain },
            Label { name: Name::Registered { id: 1, text: b"step" }, ..plain },
            Label { name: Name::None, ..plain },
        ]);
        let (mut cache, mut block) = (LabelCache::new().unwrap(), Vec::new());
        let mut spelled = Vec::new();
        for label in &labels {
            let own =
                cache.insert(cache.find(&block, label).unwrap_err(), label, block.len() as u32);
            Record::Label(*label).encode(&mut block);
            block.extend([0; 32]);
            assert_eq!(cache.find(&block, label).ok(), Some(own));
            if label.layout.is_empty() && (1..=32).contains(&label.name.text().len()) {
                assert_eq!(cache.find_quickly(&block, label), Some(own));
            }
            spelled.push(own);
        }
        let found = labels.iter().map(|label| cache.find(&block, label).ok());
        assert!(found.zip(spelled).all(|(found, own)| found.is_none_or(|found| found == own)));
        cache.begin_block(0);
        assert!(labels.iter().all(|label| cache.find(&block, label).is_err()));
    }
}
