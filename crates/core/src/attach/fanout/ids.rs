//! The ids and handles that the fan-out gives to clients. Each stands for one value per tool.
//!
//! An id is `TAG | generation << 32 | entry`. Any other number, such as NULL or an id that the
//! program chose, means the same to every tool. Nothing here locks, so a fork or a signal handler
//! may come at any moment.
//!
//! Header-only clients call the tool in `NVTX_INJECTION64_PATH` directly, and may be handed our
//! domain and string handles. So the program gets that tool's own, and an alias leads to the id.

use super::PerTool;
use crate::attach::tool::Origin;
use crate::os::memory;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    /// Equal values share an entry, so registering again costs nothing.
    Forever,
    UntilReleased,
}

/// The handles that have aliases. The number is the generation of those aliases, which no id has.
#[derive(Clone, Copy)]
pub enum Handle {
    Domain = GENERATIONS as isize,
    String,
}

/// No address has these top bits, and the id stays positive as an `int64_t`.
const TAG: u64 = 0x4e << 56;
const GENERATIONS: u64 = 1 << 24;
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
    2 + super::tools().len()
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
    let new = (top >> 32).wrapping_add(1) << 32 | u64::from(number);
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

/// A new id for the tools' values. 0 if all are 0, or if memory has run out.
pub fn issue(values: &PerTool, life: Life) -> u64 {
    let values = &values[..super::tools().len()];
    if values.iter().all(|value| *value == 0) {
        return 0;
    }
    let id = match life {
        Life::Forever => issue_eternal(values),
        Life::UntilReleased => issue_mortal(values),
    };
    id.map_or(0, |id| TAG | id)
}

fn fill(number: u32, values: &[u64]) -> Option<Entry> {
    let entry = entry(number)?;
    entry.values.iter().zip(values).for_each(|(word, value)| word.store(*value, Relaxed));
    Some(entry)
}

fn issue_mortal(values: &[u64]) -> Option<u64> {
    let number = recycled_entry().or_else(new_entry)?;
    let entry = fill(number, values)?;
    let generation = entry.generation.load(Relaxed).max(1);
    entry.generation.store(generation, Release);
    Some(generation << 32 | u64::from(number))
}

fn issue_eternal(values: &[u64]) -> Option<u64> {
    find_or_add(ETERNAL, values, values).map(|(number, _)| number.into())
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

fn has_aliases() -> bool {
    super::tools().first().is_some_and(|tool| tool.origin == Origin::Injected)
}

/// A handle for the tools' values: the injected tool's own, unless that stands for others already.
pub fn issue_handle(values: &PerTool, kind: Handle) -> u64 {
    let (id, own) = (issue(values, Life::Forever), values[0]);
    if !has_aliases() || own == 0 || generation_of(own).is_some() {
        return id;
    }
    let alias = find_or_add(kind as u64, &[own], &[own, id]);
    if alias.is_some_and(|(_, alias)| alias.values[1].load(Relaxed) == id) { own } else { id }
}

/// What a handle means to one tool. One that the injected tool gave to a header-only client means
/// NULL to the others.
pub fn handle_for(handle: u64, kind: Handle, tool: usize) -> u64 {
    if handle == 0 || tool == 0 || generation_of(handle).is_some() || !has_aliases() {
        return value_for(handle, tool);
    }
    let alias = find(bucket(&[handle]).load(Acquire), kind as u64, &[handle]);
    alias.map_or(0, |(_, alias)| value_for(alias.values[1].load(Relaxed), tool))
}

fn generation_of(id: u64) -> Option<u64> {
    (id >> 56 == TAG >> 56).then_some((id >> 32) % GENERATIONS)
}

/// What `id` means to one tool. A released id means 0.
pub fn value_for(id: u64, tool: usize) -> u64 {
    let Some(generation) = generation_of(id) else { return id };
    let live = entry(id as u32).filter(|entry| entry.generation.load(Acquire) == generation);
    live.map_or(0, |entry| entry.values[tool].load(Relaxed))
}

/// Frees an id's entry for reuse. Does nothing to an eternal, released or foreign id.
pub fn release(id: u64) {
    let Some(generation) = generation_of(id).filter(|g| *g != ETERNAL) else { return };
    let Some(entry) = entry(id as u32) else { return };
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
