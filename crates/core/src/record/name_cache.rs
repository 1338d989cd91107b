//! Remembers which names a stream has spelled out, by content: a program may rewrite its buffer.
#![forbid(unsafe_code)]

use nvtxide_format::v1::record::NAME_SLOTS;

/// A key holds the whole of a name up to this long.
const WHOLE: usize = 32;
const ARENA: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Entry {
    key: [u64; 4],
    length: u32,
    /// Where in the arena a longer name is.
    at: u32,
}

/// All zeros is an empty cache.
#[repr(C)]
pub struct NameCache {
    arena_used: usize,
    /// The bytes of names, and the blocks, written since the cache was last empty.
    spelled: usize,
    blocks: usize,
    /// Some bits of each entry's hash, or 0 for no entry. Unlike the entries these stay in the
    /// first-level cache, so a new name is soon known to be new.
    tags: [u16; NAME_SLOTS],
    entries: [Entry; NAME_SLOTS],
    arena: [u8; ARENA],
}

/// Where to put a name that was not found.
pub struct Vacancy {
    pub slot: u16,
    tag: u16,
}

impl NameCache {
    #[inline(always)]
    pub fn find(&self, name: &[u8]) -> Result<u16, Vacancy> {
        let key = key_of(name);
        let hash = hash_of(&key, name);
        let (first, tag) = ((hash >> (64 - NAME_SLOTS.ilog2())) as usize, (hash >> 32) as u16 | 1);
        for slot in [first, first ^ 1] {
            let entry = &self.entries[slot];
            let differs = |bits, index: usize| bits | (entry.key[index] ^ key[index]);
            if self.tags[slot] == tag
                && (0..4).fold(u64::from(entry.length) ^ name.len() as u64, differs) == 0
                && (name.len() <= WHOLE || self.holds(entry.at as usize, name))
            {
                return Ok(slot as u16);
            }
        }
        Err(Vacancy { slot: (first ^ usize::from(self.tags[first] != 0)) as u16, tag })
    }

    #[inline(always)]
    pub fn insert(&mut self, Vacancy { slot, tag }: Vacancy, name: &[u8]) {
        let slot = usize::from(slot) % NAME_SLOTS;
        self.spelled += name.len() + 8;
        let at = if name.len() > WHOLE { self.store(name) } else { Some(0) };
        self.tags[slot] = at.map_or(0, |_| tag);
        self.entries[slot] =
            Entry { key: key_of(name), length: name.len() as u32, at: at.unwrap_or(0) as u32 };
    }

    pub fn forget(&mut self) {
        self.tags.fill(0);
        (self.arena_used, self.spelled, self.blocks) = (0, 0, 0);
    }

    /// A block that spells out its own names can be read when earlier ones are damaged. That is
    /// worth a few percent of the file.
    pub fn begin_block(&mut self) {
        self.blocks += 1;
        if self.spelled <= self.blocks * 8192 {
            self.forget();
        }
    }

    fn holds(&self, at: usize, name: &[u8]) -> bool {
        self.arena.get(at..at + name.len()) == Some(name)
    }

    fn store(&mut self, name: &[u8]) -> Option<usize> {
        if name.len() > ARENA / 16 {
            return None;
        }
        if self.arena_used + name.len() > ARENA {
            self.forget();
        }
        let at = self.arena_used;
        self.arena_used += name.len();
        self.arena[at..self.arena_used].copy_from_slice(name);
        Some(at)
    }
}

/// Both ends of the name, in loads that may overlap but never pass its end.
#[inline(always)]
fn key_of(name: &[u8]) -> [u64; 4] {
    if let (Some(head), Some(tail)) = (name.first_chunk::<16>(), name.last_chunk::<16>()) {
        bytemuck::cast([*head, *tail])
    } else if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
        [u64::from_le_bytes(*head), u64::from_le_bytes(*tail), 0, 0]
    } else if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
        [u32::from_le_bytes(*head).into(), u32::from_le_bytes(*tail).into(), 0, 0]
    } else {
        [name.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), 0, 0, 0]
    }
}

#[inline(always)]
fn hash_of(key: &[u64; 4], name: &[u8]) -> u64 {
    const ODD: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];
    if name.len() > WHOLE {
        long_hash(name)
    } else {
        let mix = |left: u64, right: u64| {
            let product = u128::from(left) * u128::from(right);
            product as u64 ^ (product >> 64) as u64
        };
        let ends = mix(key[0] ^ ODD[0], key[1] ^ ODD[1]) ^ mix(key[2] ^ ODD[1], key[3] ^ ODD[2]);
        (ends ^ name.len() as u64).wrapping_mul(ODD[0])
    }
}

#[inline(never)]
fn long_hash(name: &[u8]) -> u64 {
    nvtxide_format::hash(name, 0)
}
