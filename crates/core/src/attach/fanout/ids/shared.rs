//! The table of ids that all threads share. An id is `TAG | generation << 32 | entry`.

use super::Handle;
use crate::attach::fanout::tool_count;
use crate::os::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::os::atomic::{AtomicPtr, AtomicU32, AtomicU64};
use crate::os::memory;

pub const TAG: u64 = 0x4e << 56;
pub const GENERATIONS: u64 = 1 << 24;
/// The generation of entries that live forever. The others count from 1.
const ETERNAL: u64 = 0;

/// Entries are numbered from here, so that segment `n` holds those from `FIRST << n`.
const FIRST: u32 = 1 << 8;
static SEGMENTS: [AtomicPtr<AtomicU64>; 24] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 24];
static NEXT_ENTRY: AtomicU64 = AtomicU64::new(FIRST as u64);

/// The top of the stack of free entries, below a count of changes that defeats ABA.
static FREE: AtomicU64 = AtomicU64::new(0);

/// Chains of eternal entries, by hash.
const BUCKET_BITS: u32 = 16;
static BUCKETS: [AtomicU32; 1 << BUCKET_BITS] = [const { AtomicU32::new(0) }; 1 << BUCKET_BITS];

struct Entry {
    generation: &'static AtomicU64,
    /// The next free entry, or the next in the bucket.
    next: &'static AtomicU64,
    values: &'static [AtomicU64],
}

fn width() -> usize {
    2 + tool_count()
}

fn segment_of(number: u32) -> Option<(&'static AtomicPtr<AtomicU64>, u32)> {
    let index = (number / FIRST).checked_ilog2()?;
    Some((&SEGMENTS[index as usize], FIRST << index))
}

fn entry(number: u32) -> Option<Entry> {
    let (segment, start) = segment_of(number)?;
    let words = Some(segment.load(Acquire)).filter(|words| !words.is_null())?;
    let width = width();
    // SAFETY: a segment holds `start` entries of `width` words and is never freed.
    let words =
        unsafe { std::slice::from_raw_parts(words.add((number - start) as usize * width), width) };
    Some(Entry { generation: &words[0], next: &words[1], values: &words[2..] })
}

fn new_entry() -> Option<u32> {
    let number = u32::try_from(NEXT_ENTRY.fetch_add(1, Relaxed)).ok()?;
    let (segment, entries) = segment_of(number)?;
    if segment.load(Acquire).is_null() {
        // Not from `malloc`, which may be the caller.
        let size = entries as usize * width() * size_of::<AtomicU64>();
        let words = memory::map_private(size)?;
        let null = std::ptr::null_mut();
        if segment.compare_exchange(null, words.as_ptr().cast(), AcqRel, Acquire).is_err() {
            // SAFETY: the loser of a race frees what only it has seen.
            unsafe { memory::unmap(words, size) };
        }
    }
    Some(number)
}

fn replace_free_top(top: u64, number: u32) -> bool {
    let new = ((top >> 32).wrapping_add(1) << 32) | u64::from(number);
    FREE.compare_exchange_weak(top, new, AcqRel, Acquire).is_ok()
}

fn recycled_entry() -> Option<u32> {
    loop {
        let top = FREE.load(Acquire);
        if replace_free_top(top, entry(top as u32)?.next.load(Relaxed) as u32) {
            return Some(top as u32);
        }
    }
}

fn fill(number: u32, values: &[u64]) -> Option<Entry> {
    let entry = entry(number)?;
    entry.values.iter().zip(values).for_each(|(word, value)| word.store(*value, Relaxed));
    Some(entry)
}

#[inline(never)]
pub fn issue_mortal(values: &[u64]) -> Option<u64> {
    let number = recycled_entry().or_else(new_entry)?;
    let entry = fill(number, values)?;
    let generation = entry.generation.load(Relaxed).max(1);
    entry.generation.store(generation, Release);
    Some(TAG | (generation << 32) | u64::from(number))
}

/// Equal values share an entry, so registering again costs nothing.
pub fn issue_eternal(values: &[u64]) -> Option<u64> {
    find_or_add(ETERNAL, values, values).map(|(number, _)| TAG | u64::from(number))
}

/// Makes `handle` an alias of `id`, unless it is one already. Returns the id that it leads to.
pub fn add_alias(kind: Handle, handle: u64, id: u64) -> Option<u64> {
    let (_, alias) = find_or_add(kind as u64, &[handle], &[handle, id])?;
    Some(alias.values[1].load(Relaxed))
}

pub fn follow_alias(kind: Handle, handle: u64) -> Option<u64> {
    let (_, alias) = find(bucket(&[handle]).load(Acquire), kind as u64, &[handle])?;
    Some(alias.values[1].load(Relaxed))
}

fn bucket(key: &[u64]) -> &'static AtomicU32 {
    let mix =
        |hash: u64, value: &u64| (hash.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    &BUCKETS[(key.iter().fold(0, mix) >> (64 - BUCKET_BITS)) as usize]
}

/// The entry of this generation whose values begin with `key`, in the chain from `number`.
fn find(mut number: u32, generation: u64, key: &[u64]) -> Option<(u32, Entry)> {
    loop {
        let known = entry(number)?;
        let has_key = known.values.iter().zip(key).all(|(word, key)| word.load(Relaxed) == *key);
        if has_key && known.generation.load(Relaxed) == generation {
            return Some((number, known));
        }
        number = known.next.load(Relaxed) as u32;
    }
}

/// Threads that race with one key all get one entry.
fn find_or_add(generation: u64, key: &[u64], values: &[u64]) -> Option<(u32, Entry)> {
    let bucket = bucket(key);
    let mut spare = None;
    loop {
        let head = bucket.load(Acquire);
        if let Some(known) = find(head, generation, key) {
            return Some(known);
        }
        let number = spare.or_else(new_entry)?;
        let entry = fill(number, values)?;
        entry.generation.store(generation, Relaxed);
        entry.next.store(head.into(), Relaxed);
        if bucket.compare_exchange(head, number, AcqRel, Relaxed).is_ok() {
            return Some((number, entry));
        }
        spare = Some(number);
    }
}

fn generation_of(id: u64) -> u64 {
    (id >> 32) % GENERATIONS
}

#[inline(never)]
pub fn value_for(id: u64, tool: usize) -> u64 {
    match entry(id as u32) {
        Some(entry) if entry.generation.load(Acquire) == generation_of(id) => {
            entry.values[tool].load(Relaxed)
        }
        _ => 0,
    }
}

/// Frees an id's entry for reuse. Does nothing to an eternal or released id.
#[inline(never)]
pub fn release(id: u64) {
    let generation = generation_of(id);
    let Some(entry) = entry(id as u32).filter(|_| generation != ETERNAL) else { return };
    let next_generation = ((generation + 1) % GENERATIONS).max(1);
    if entry.generation.compare_exchange(generation, next_generation, AcqRel, Relaxed).is_ok() {
        loop {
            let top = FREE.load(Acquire);
            entry.next.store(top & u64::from(u32::MAX), Relaxed);
            if replace_free_top(top, id as u32) {
                break;
            }
        }
    }
}
