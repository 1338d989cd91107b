//! Items that threads take and give back with no lock. None is ever freed.

use crate::os::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::os::atomic::{AtomicBool, AtomicPtr};
use crate::os::{self, race_checker};
use std::cell::UnsafeCell;
use std::mem::offset_of;
use std::ptr::NonNull;

#[repr(C)]
struct Member<T> {
    /// Fixed once the member is listed.
    next: *mut Member<T>,
    is_taken: AtomicBool,
    item: CacheAligned<T>,
}

/// Others look at `is_taken` while the item is in use.
#[repr(C, align(64))]
struct CacheAligned<T>(UnsafeCell<T>);

pub struct Pool<T>(AtomicPtr<Member<T>>);

impl<T: 'static> Pool<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// A free item, or else one that `make` makes. `None` for want of memory.
    pub fn take(&self, make: impl FnOnce() -> Option<T>) -> Option<NonNull<T>> {
        let mut member = self.0.load(Acquire);
        // SAFETY: listed members are never freed, and a new one is ours alone until it is listed.
        unsafe {
            while !member.is_null() {
                let is_taken = &(*member).is_taken;
                if !is_taken.load(Relaxed) && !is_taken.swap(true, Acquire) {
                    race_checker::acquired(is_taken);
                    return NonNull::new((&raw mut (*member).item).cast());
                }
                member = (*member).next;
            }
            let item = CacheAligned(UnsafeCell::new(make()?));
            let member: *mut _ = os::leak(Member {
                next: std::ptr::null_mut(),
                is_taken: AtomicBool::new(true),
                item,
            })?;
            let _ = self.0.fetch_update(Release, Relaxed, |first| {
                (*member).next = first;
                Some(member)
            });
            NonNull::new((&raw mut (*member).item).cast())
        }
    }

    /// # Safety
    /// `item` came from [`Self::take`], and its taker is done with it.
    pub unsafe fn give_back(item: NonNull<T>) {
        let member =
            item.as_ptr().wrapping_byte_sub(offset_of!(Member<T>, item)).cast::<Member<T>>();
        // SAFETY: the item lies in a member.
        let is_taken = unsafe { &(*member).is_taken };
        race_checker::released(is_taken);
        is_taken.store(false, Release);
    }
}
