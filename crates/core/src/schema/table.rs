//! A map from a domain and an id to something registered, which is read without a lock.

use crate::os::allocator::Heap;
use crate::os::atomic::{AtomicPtr, Ordering};
use std::alloc::{GlobalAlloc, Layout};

const BUCKETS: usize = 1024;

struct Node<T> {
    key: (u64, u64),
    value: T,
    next: *mut Node<T>,
}

/// Nothing is ever removed: a newer value hides the older one.
pub struct Table<T>([AtomicPtr<Node<T>>; BUCKETS]);

impl<T: PartialEq + Send + Sync> Table<T> {
    pub const fn new() -> Self {
        Self([const { AtomicPtr::new(std::ptr::null_mut()) }; BUCKETS])
    }

    #[inline(always)]
    pub fn get(&self, domain: u64, id: u64) -> Option<&T> {
        let mut next = self.bucket(domain, id).load(Ordering::Acquire);
        // SAFETY: listed nodes are never changed or freed.
        while let Some(node) = unsafe { next.as_ref() } {
            if node.key == (domain, id) {
                return Some(&node.value);
            }
            next = node.next;
        }
        None
    }

    /// `None` for want of memory.
    pub fn insert(&self, domain: u64, id: u64, value: T) -> Option<()> {
        if self.get(domain, id) == Some(&value) {
            return Some(());
        }
        // SAFETY: a node is not empty, and this one is ours until it is listed.
        unsafe {
            let node =
                std::ptr::NonNull::new(Heap.alloc(Layout::new::<Node<T>>()))?.cast().as_ptr();
            std::ptr::write(node, Node { key: (domain, id), value, next: std::ptr::null_mut() });
            let _ = self.bucket(domain, id).fetch_update(
                Ordering::AcqRel,
                Ordering::Acquire,
                |first| {
                    (*node).next = first;
                    Some(node)
                },
            );
        }
        Some(())
    }

    #[inline(always)]
    fn bucket(&self, domain: u64, id: u64) -> &AtomicPtr<Node<T>> {
        &self.0[id.wrapping_add(domain.wrapping_mul(61)) as usize % BUCKETS]
    }
}
