//! Finding the calling thread's state. A thread that ends leaves its state to the next one, so the
//! file grows with the threads that run at once, and not with all that ever ran.
//!
//! A call takes the state out of the thread's word, and puts it back when it is done. A signal
//! handler that interrupts it finds the word empty, and uses a further state of its own.

pub mod events;
mod pool;
mod state;

use super::file::{self, Unkept};
use crate::abi::Unhandled;
use crate::edge::guard;
use crate::os::{self, KeepErrno};
use events::Event;
use nvtxide_format::file::Stop;
use pool::Pool;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU8, compiler_fence};

pub use state::ThreadState;

/// How many calls of one thread may be interrupted, by signals or timer sources, at once.
const MAX_NESTING: usize = 8;

/// One level of a thread's calls.
struct Level {
    state: ThreadState,
    /// Where it waits while no call is using it: the thread's word, or the outer level's `idle_inner`.
    home: *const AtomicPtr<Level>,
    inner: AtomicPtr<Level>,
    idle_inner: AtomicPtr<Level>,
}

thread_local! {
    // No destructors: calls may come from other thread-local destructors, and from `atexit`.
    static OUTERMOST: AtomicPtr<Level> = const { AtomicPtr::new(null_mut()) };
    static EXIT_DELAYS: AtomicU8 = const { AtomicU8::new(0) };
}

static LEVELS: Pool<Level> = Pool::new();

/// A level that one call has to itself, until it is [`Self::run`].
struct Taken(NonNull<Level>);

impl Taken {
    /// # Safety
    /// `home` is the calling thread's word, or the `idle_inner` of one of its levels.
    #[inline(always)]
    unsafe fn from(home: *const AtomicPtr<Level>) -> Option<Self> {
        // SAFETY: the word lives as long as the thread, and levels are never freed.
        let home = unsafe { &*home };
        // A handler that runs between these two has put the level back before it returns.
        let level = NonNull::new(home.load(Relaxed))?;
        home.store(null_mut(), Relaxed);
        compiler_fence(SeqCst);
        Some(Self(level))
    }

    #[inline(always)]
    fn state(&mut self) -> &mut ThreadState {
        // SAFETY: no other call can find the level's state while it is taken.
        unsafe { &mut (*self.0.as_ptr()).state }
    }

    #[inline(always)]
    fn put_back(self) {
        compiler_fence(SeqCst);
        // SAFETY: `home` is this thread's own, and outlives its hold on the level.
        unsafe { (*(*self.0.as_ptr()).home).store(self.0.as_ptr(), Relaxed) };
    }

    #[inline(always)]
    fn run<T: Unhandled>(mut self, work: impl FnOnce(&mut ThreadState) -> T) -> T {
        let result = guard(T::RESULT, || work(self.state()));
        self.put_back();
        result
    }
}

/// The way of every event: this much is inlined into its callback.
#[inline(always)]
pub fn dispatch<E: Event>(event: E) -> E::Result {
    // SAFETY: it is the thread's word.
    let Some(mut taken) = (unsafe { Taken::from(os::thread_word().cast()) }) else {
        return handle(None, event);
    };
    let thread = taken.state();
    let shortcut = guard(
        None,
        #[inline(always)]
        || {
            let changes = thread.changes();
            if thread.is_plain(changes) {
                if let Some(result) = event.record(&mut thread.encoder) {
                    return Some(result);
                }
            } else if !thread.is_current(changes) {
                return None;
            }
            event.skip(thread)
        },
    );
    let Some(result) = shortcut else { return handle(Some(taken), event) };
    taken.put_back();
    result
}

#[inline(never)]
fn handle<E: Event>(taken: Option<Taken>, event: E) -> E::Result {
    let Some(taken) = prepare(taken) else { return Unhandled::RESULT };
    taken.run(
        #[inline(always)]
        |thread| event.handle(thread),
    )
}

/// For calls that are not in a hurry. `work` is left out if the thread can have no state.
pub fn with(work: impl FnOnce(&mut ThreadState)) {
    if let Some(taken) = prepare(None) {
        taken.run(work);
    }
}

/// As [`with`], but only if the thread has a state of this process already.
pub fn with_existing(work: impl FnOnce(&mut ThreadState)) {
    if file::current().is_some() && !OUTERMOST.with(|level| level.load(Relaxed).is_null()) {
        with(work);
    }
}

/// Without this, states are not reused, and all else works.
pub fn watch_exits() {
    os::thread::set_exit_handler(on_thread_exit);
}

/// A level that knows of all that has happened to the process.
#[inline(always)]
fn prepare(taken: Option<Taken>) -> Option<Taken> {
    let mut taken = taken.or_else(take_idle_level)?;
    let thread = taken.state();
    if thread.is_current(thread.changes()) || guard(false, || thread.catch_up()) {
        return Some(taken);
    }
    taken.put_back();
    None
}

/// The thread's outermost level that no interrupted call is using.
#[inline(never)]
fn take_idle_level() -> Option<Taken> {
    let mut home = os::thread_word().cast::<AtomicPtr<Level>>();
    let mut link = OUTERMOST.with(std::ptr::from_ref);
    for _ in 0..MAX_NESTING {
        // SAFETY: `home` and `link` are the thread's own variables, or fields of one of its levels.
        unsafe {
            if (*link).load(Relaxed).is_null() {
                let new = new_level(home)?;
                if (*link).compare_exchange(null_mut(), new.as_ptr(), Relaxed, Relaxed).is_ok() {
                    os::thread::call_at_exit();
                    return Some(Taken(new));
                }
                // A signal handler has been here in the meantime.
                Pool::give_back(new);
            }
            if let Some(taken) = Taken::from(home) {
                return Some(taken);
            }
            let level = (*link).load(Relaxed);
            (home, link) = (&raw const (*level).idle_inner, &raw const (*level).inner);
        }
    }
    Unkept::Reentered.count();
    None
}

#[cold]
#[inline(never)]
fn new_level(home: *const AtomicPtr<Level>) -> Option<NonNull<Level>> {
    let _errno = KeepErrno::new();
    let (inner, idle_inner) = Default::default();
    let Some(level) =
        LEVELS.take(|| Some(Level { state: ThreadState::new()?, home, inner, idle_inner }))
    else {
        file::current()?.stop(Stop::NoMemory);
        return None;
    };
    // SAFETY: the pool has given it to this thread alone.
    unsafe { (*level.as_ptr()).home = home };
    Some(level)
}

extern "C" fn on_thread_exit(_: *mut c_void) {
    let _signals = os::HeldSignals::new();
    let word = os::thread_word().cast::<AtomicPtr<Level>>();
    // SAFETY: it is the thread's word.
    let mut taken = unsafe { Taken::from(word) };
    // Another destructor may yet pop.
    if let Some(outermost) = taken.take_if(|it| it.state().has_open_ranges()) {
        if EXIT_DELAYS.with(|delays| delays.fetch_add(1, Relaxed)) < 2 {
            os::thread::call_at_exit();
            return outermost.put_back();
        }
        taken = Some(outermost);
    }
    let mut level = OUTERMOST.with(|level| level.swap(null_mut(), Relaxed));
    while !level.is_null() {
        // SAFETY: these are the thread's levels, and it has just ceased to find them.
        unsafe {
            let inner = (*level).inner.swap(null_mut(), Relaxed);
            let idle_inner = Taken::from(&raw const (*level).idle_inner);
            // One that is still taken, by a call that was jumped out of, may be torn.
            if let Some(mut idle) = taken {
                guard((), || idle.state().release());
                Pool::give_back(idle.0);
            }
            (level, taken) = (inner, idle_inner);
        }
    }
}
