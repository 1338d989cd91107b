//! The library's lock-free modules, with stand-ins for all that they import.
#![cfg(test)]
#![allow(dead_code)]

mod atomic;
mod models;

#[path = "../../../os/src/arena.rs"]
mod arena;
#[path = "../../../core/src/attach/fanout/ids/mod.rs"]
mod ids;
#[path = "../../../core/src/record/interner.rs"]
mod interner;
#[path = "../../../os/src/lock.rs"]
mod lock;
#[path = "../../../core/src/attach/once.rs"]
mod once;
#[path = "../../../core/src/record/thread/pool.rs"]
mod pool;
#[path = "../../../os/src/reserve.rs"]
mod reserve;
#[path = "../../../core/src/schema/table.rs"]
mod table;

extern crate self as nvtxide_format;
use os::{self as platform, HeldSignals, HeldSignals as KeepErrno, race_checker, thread};

/// Makes all names collide.
fn hash(_: &[u8], _: u64) -> u64 {
    0
}

fn tools() -> &'static [attach::tool::Tool] {
    use attach::tool::{Origin, Tool};
    &[Tool { origin: Origin::Injected }, Tool { origin: Origin::BuiltIn }]
}

mod attach {
    pub mod fanout {
        pub fn tool_count() -> usize {
            2
        }
    }

    pub mod tool {
        #[derive(PartialEq)]
        pub enum Origin {
            Injected,
            BuiltIn,
        }

        pub struct Tool {
            pub origin: Origin,
        }
    }
}

mod os {
    pub use crate::arena::{Arena, Published};
    pub(crate) use crate::atomic;

    pub fn log(_: &str) {}

    pub fn leak<T>(value: T) -> Option<&'static mut T> {
        let mut place = memory::map_private(size_of::<T>())?.cast();
        // SAFETY: the memory is new, and aligned for any of the library's types.
        unsafe {
            place.write(value);
            Some(place.as_mut())
        }
    }

    pub struct HeldSignals;

    impl HeldSignals {
        pub fn new() -> Self {
            Self
        }
    }

    pub mod allocator {
        pub use std::alloc::System as Heap;
    }

    pub mod race_checker {
        pub fn acquired<T>(_: &T) {}
        pub fn released<T>(_: &T) {}
    }

    pub mod thread {
        loom::thread_local!(static MINE: Box<u8> = Box::new(0));

        pub fn handle() -> usize {
            MINE.with(|mine| std::ptr::from_ref(&**mine).addr())
        }

        pub fn id() -> u32 {
            handle() as u32
        }

        pub fn back_off(_: &mut u32) {
            loom::thread::yield_now();
        }

        pub fn nap(_: std::time::Duration) {
            loom::thread::yield_now();
        }
    }

    pub mod memory {
        use std::cell::RefCell;
        use std::ptr::NonNull;

        #[derive(Clone)]
        #[repr(align(64))]
        pub struct Line([u8; 64]);

        thread_local!(pub static MAPPED: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) });

        /// Lasts until the next execution begins.
        pub fn map_private(length: usize) -> Option<NonNull<u8>> {
            let mut lines = vec![Line([0; 64]); length.div_ceil(64)];
            let start = NonNull::new(lines.as_mut_ptr().cast());
            MAPPED.with_borrow_mut(|mapped| mapped.push(lines));
            start
        }

        pub unsafe fn unmap(_: NonNull<u8>, _: usize) {}
    }
}
