//! The library's thread-local variables, in the slots that each thread has for them.

use super::thread_word::{SLOTS, slot};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// A variable of [`thread_local!`]. It is at most a word, and has no destructor.
pub struct PerThread<T>(pub fn() -> T);

/// Which variable has each slot.
static OWNERS: [AtomicPtr<()>; SLOTS] = [const { AtomicPtr::new(null_mut()) }; SLOTS];

impl<T> PerThread<T> {
    pub fn with<R>(&'static self, read: impl FnOnce(&T) -> R) -> R {
        const { assert!(size_of::<T>() <= 8 && !std::mem::needs_drop::<T>()) };
        let own = std::ptr::from_ref(self).cast::<()>().cast_mut();
        let is_own = |owner: &AtomicPtr<()>| {
            if owner.load(Relaxed).is_null() {
                let _ = owner.compare_exchange(null_mut(), own, Relaxed, Relaxed);
            }
            owner.load(Relaxed) == own
        };
        let index = OWNERS.iter().position(is_own).expect("there is a slot for each variable");
        let (is_set, place) = slot(index);
        let place = place.as_ptr().cast::<T>();
        // SAFETY: the slot fits a `T`, and only this variable and this thread use it.
        unsafe {
            if !is_set.replace(true) {
                place.write(self.0());
            }
            read(&*place)
        }
    }
}

impl<T: Copy> PerThread<Cell<T>> {
    pub fn get(&'static self) -> T {
        self.with(Cell::get)
    }

    pub fn set(&'static self, value: T) {
        self.with(|cell| cell.set(value));
    }

    pub fn replace(&'static self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }
}

/// Takes the place of the standard macro, whose variables are freed before a thread's last calls
/// and change its last error.
#[macro_export]
macro_rules! thread_local {
    ($($(#[$attribute:meta])* static $name:ident: $type:ty = const $first:block);* $(;)?) => {
        $($(#[$attribute])* static $name: $crate::PerThread<$type> = $crate::PerThread(|| $first);)*
    };
}
