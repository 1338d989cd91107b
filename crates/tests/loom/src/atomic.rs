//! loom's atomics, made fit for statics and for zeroed memory, which is where the library has them.
//!
//! The memory of one of these only ever holds its first value. How far it has moved from that is in
//! a loom atomic, which it gets by its address and which is new in each execution.

use std::cell::{RefCell, UnsafeCell};
use std::rc::Rc;

pub use std::sync::atomic::{Ordering, compiler_fence};

type Shadow = Rc<loom::sync::atomic::AtomicU64>;

thread_local! {
    /// Each with its address, or 0. loom's threads all run on one real thread.
    static SHADOWS: RefCell<Vec<(usize, Shadow)>> = const { RefCell::new(Vec::new()) };
}

/// Called before any thread starts, since loom checks that an atomic's creation precedes its use.
pub fn begin_execution() {
    SHADOWS.set(Vec::from_iter((0..64).map(|_| (0, Shadow::default()))));
}

fn shadow(address: usize) -> Shadow {
    SHADOWS.with_borrow_mut(|shadows| {
        let (owner, shadow) = shadows.iter_mut().find(|(at, _)| [0, address].contains(at)).unwrap();
        *owner = address;
        shadow.clone()
    })
}

pub trait Word: Copy {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! words {
    ($($alias:ident $(<$generic:ident>)? = $type:ty, |$bits:ident| $value:expr;)*) => { $(
        pub type $alias $(<$generic>)? = Atomic<$type>;

        impl $(<$generic>)? Word for $type {
            fn to_bits(self) -> u64 {
                self as u64
            }
            fn from_bits($bits: u64) -> Self {
                $value
            }
        }
    )* };
}
words! {
    AtomicBool = bool, |bits| bits != 0;
    AtomicU8 = u8, |bits| bits as u8;
    AtomicU32 = u32, |bits| bits as u32;
    AtomicU64 = u64, |bits| bits;
    AtomicUsize = usize, |bits| bits as usize;
    AtomicPtr<T> = *mut T, |bits| bits as *mut T;
}

#[repr(transparent)]
pub struct Atomic<T>(UnsafeCell<T>);

// SAFETY: the cell is never written. It only gives each static an address of its own.
unsafe impl<T> Sync for Atomic<T> {}

impl<T: Word> Atomic<T> {
    pub const fn new(first: T) -> Self {
        Self(UnsafeCell::new(first))
    }

    fn shadow(&self) -> Shadow {
        shadow(self.0.get().addr())
    }

    fn first(&self) -> u64 {
        // SAFETY: the cell is never written.
        unsafe { *self.0.get() }.to_bits()
    }

    fn moved(&self, value: T) -> u64 {
        value.to_bits().wrapping_sub(self.first())
    }

    fn value(&self, moved: u64) -> T {
        T::from_bits(moved.wrapping_add(self.first()))
    }

    pub fn load(&self, order: Ordering) -> T {
        self.value(self.shadow().load(order))
    }

    pub fn store(&self, value: T, order: Ordering) {
        self.shadow().store(self.moved(value), order);
    }

    pub fn swap(&self, value: T, order: Ordering) -> T {
        self.value(self.shadow().swap(self.moved(value), order))
    }

    pub fn fetch_add(&self, more: T, order: Ordering) -> T {
        self.value(self.shadow().fetch_add(more.to_bits(), order))
    }

    pub fn fetch_sub(&self, less: T, order: Ordering) -> T {
        self.value(self.shadow().fetch_sub(less.to_bits(), order))
    }

    pub fn compare_exchange(&self, old: T, new: T, set: Ordering, get: Ordering) -> Result<T, T> {
        let result = self.shadow().compare_exchange(self.moved(old), self.moved(new), set, get);
        result.map(|moved| self.value(moved)).map_err(|moved| self.value(moved))
    }

    pub fn compare_exchange_weak(&self, a: T, b: T, set: Ordering, get: Ordering) -> Result<T, T> {
        self.compare_exchange(a, b, set, get)
    }

    pub fn fetch_update(
        &self,
        set: Ordering,
        get: Ordering,
        mut update: impl FnMut(T) -> Option<T>,
    ) -> Result<T, T> {
        let update = |moved| Some(self.moved(update(self.value(moved))?));
        let result = self.shadow().fetch_update(set, get, update);
        result.map(|moved| self.value(moved)).map_err(|moved| self.value(moved))
    }
}
