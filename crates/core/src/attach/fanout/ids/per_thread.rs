//! A few entries for each thread, from which it issues ids with no atomic read-modify-write. Those
//! would cost more than a cheap tool does. Any thread may use or release such an id.
//!
//! An id is `TAG | generation * ENTRIES | entry`. A group of entries belongs for good to the first
//! thread handle that asks for it, and so passes to the next thread that gets that handle.

use crate::os::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::os::atomic::{AtomicBool, AtomicU64, AtomicUsize, compiler_fence};
use crate::os::thread;

pub const TAG: u64 = 0x4f << 56;

const GROUP_BITS: u32 = 6;
const GROUP_SIZE: usize = 8;
const ENTRIES: usize = GROUP_SIZE << GROUP_BITS;
/// With more tools than this, all ids come from the shared table.
const MAX_VALUES: usize = 3;

struct Entry {
    /// The id while it lives, and afterwards the id without its tag.
    id: AtomicU64,
    values: [AtomicU64; MAX_VALUES],
}

#[repr(align(64))]
struct Owner {
    handle: AtomicUsize,
    /// Keeps a signal handler out while its thread picks an entry.
    is_busy: AtomicBool,
}

static OWNERS: [Owner; 1 << GROUP_BITS] =
    [const { Owner { handle: AtomicUsize::new(0), is_busy: AtomicBool::new(false) } };
        1 << GROUP_BITS];

static TABLE: [Entry; ENTRIES] =
    [const { Entry { id: AtomicU64::new(0), values: [const { AtomicU64::new(0) }; MAX_VALUES] } };
        ENTRIES];

/// `None` if this thread has no free entry.
#[inline(always)]
pub fn issue(values: &[u64]) -> Option<u64> {
    let me = thread::handle();
    let group = ((me as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - GROUP_BITS)) as usize;
    let owner = &OWNERS[group];
    let is_mine = match owner.handle.load(Relaxed) {
        0 => owner.handle.compare_exchange(0, me, Relaxed, Relaxed).is_ok(),
        handle => handle == me,
    };
    if !is_mine || values.len() > MAX_VALUES || owner.is_busy.load(Relaxed) {
        return None;
    }
    owner.is_busy.store(true, Relaxed);
    compiler_fence(SeqCst);
    let id = (group * GROUP_SIZE..(group + 1) * GROUP_SIZE).find_map(|number| {
        let entry = &TABLE[number];
        let previous = entry.id.load(Acquire);
        if previous & super::TAG_BITS != 0 {
            return None;
        }
        for (word, value) in entry.values.iter().zip(values) {
            word.store(*value, Relaxed);
        }
        let generation = (previous | (ENTRIES as u64 - 1)) + 1;
        let id = TAG | generation | number as u64;
        entry.id.store(id, Release);
        Some(id)
    });
    compiler_fence(SeqCst);
    owner.is_busy.store(false, Relaxed);
    id
}

#[inline(always)]
fn live_entry(id: u64) -> Option<&'static Entry> {
    let entry = &TABLE[id as usize % ENTRIES];
    (entry.id.load(Acquire) == id).then_some(entry)
}

#[inline(always)]
pub fn value_for(id: u64, tool: usize) -> u64 {
    let value = live_entry(id).and_then(|entry| entry.values.get(tool));
    value.map_or(0, |value| value.load(Relaxed))
}

#[inline(always)]
pub fn release(id: u64) {
    // If two threads release an id, its entry may be in use again before the second gets here.
    let _ = TABLE[id as usize % ENTRIES].id.compare_exchange(id, id & !TAG, Release, Relaxed);
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_reused_and_its_old_id_then_means_nothing() {
        let ids = Vec::from_iter((0..GROUP_SIZE as u64).map(|n| issue(&[n, 100 + n]).unwrap()));
        assert_eq!(issue(&[1, 2]), None);
        assert_eq!([value_for(ids[3], 0), value_for(ids[3], 1)], [3, 103]);

        std::thread::scope(|scope| _ = scope.spawn(|| release(ids[3])));
        let reuser = issue(&[7, 8]).unwrap();
        release(ids[3]);
        assert_eq!([value_for(ids[3], 1), value_for(reuser, 1)], [0, 8]);
    }
}
