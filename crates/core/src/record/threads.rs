//! Finding the calling thread's lane. A thread that ends leaves its lane to the next one, so the
//! file grows with the threads that run at once, and not with all that ever ran.

use super::contain;
use super::lane::Lane;
use super::pool::Pool;
use super::process;
use super::unkept::Unkept;
use crate::os::{self, KeepErrno};
use nvtxide_format::v1::file::Stop;
use nvtxide_format::v1::record::Note;
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, compiler_fence};

/// How many calls of one thread may be interrupted, by signals or timer sources, at once.
const MAX_NESTING: usize = 8;

/// All zeros is a free seat.
#[repr(C)]
struct Seat {
    /// Set during a call, so that a signal handler's call takes `nested` instead.
    is_busy: AtomicBool,
    exit_delays: u8,
    nested: AtomicPtr<Seat>,
    lane: Lane,
}

thread_local! {
    // No destructor: calls may come from other thread-local destructors, and from `atexit`.
    static OWNER: Cell<u32> = const { Cell::new(0) };
}

static SEATS: Pool<Seat> = Pool::new();
static EXIT_KEY: AtomicU32 = AtomicU32::new(u32::MAX);

/// Runs `work` on the calling thread's lane, unless `shortcut` gives the result. A shortcut is for
/// a call that is not kept: it writes nothing, so it needs no stack frame and may be interrupted.
#[inline(always)]
pub fn with_lane<T>(
    shortcut: impl FnOnce(&mut Lane) -> Option<T>,
    work: impl FnOnce(&mut Lane) -> T,
    failure: T,
) -> T {
    // SAFETY: seats are never freed. This one is the thread's own, and no call is using it.
    unsafe {
        let seat = (*first_seat()).load(Relaxed);
        if seat.is_null() || (*seat).is_busy.load(Relaxed) || !(*seat).lane.is_current() {
            return prepare_and_work(work, failure);
        }
        shortcut(&mut (*seat).lane).unwrap_or_else(|| work_at(seat, work, failure))
    }
}

/// # Safety
/// The seat is the thread's own, and idle. `is_busy` keeps its signal handlers off the lane.
#[inline(never)]
unsafe fn work_at<T>(seat: *mut Seat, work: impl FnOnce(&mut Lane) -> T, failure: T) -> T {
    // SAFETY: the caller's promise.
    unsafe {
        (*seat).is_busy.store(true, Relaxed);
        compiler_fence(SeqCst);
        let result = contain(|| work(&mut (*seat).lane));
        compiler_fence(SeqCst);
        (*seat).is_busy.store(false, Relaxed);
        result.unwrap_or(failure)
    }
}

#[cold]
#[inline(never)]
fn prepare_and_work<T>(work: impl FnOnce(&mut Lane) -> T, failure: T) -> T {
    match current_seat() {
        // SAFETY: the seat is the thread's own, and idle.
        Some(seat) => unsafe { work_at(seat, work, failure) },
        None => failure,
    }
}

#[inline(never)]
fn current_seat() -> Option<*mut Seat> {
    let seat = idle_seat()?;
    // SAFETY: the seat is the thread's own, and idle.
    unsafe { work_at(seat, |lane| lane.is_current() || lane.catch_up(), false) }.then_some(seat)
}

#[inline(always)]
fn first_seat() -> *const AtomicPtr<Seat> {
    os::thread_word().cast()
}

/// The number by which this thread's own name finds its events.
pub fn owner() -> u32 {
    if OWNER.get() == 0 {
        OWNER.set(next_serial());
    }
    OWNER.get()
}

pub fn pthread_id() -> u32 {
    os::thread::handle() as u32
}

/// Introduces the calling thread to a stream.
pub fn introduction() -> Note {
    let (owner, serial) = (owner(), next_serial());
    Note::Thread { serial, owner, tid: os::thread::id(), pthread: pthread_id() }
}

/// Without a key, lanes are not reused, and all else works.
pub fn watch_exits() {
    let mut key = 0;
    // SAFETY: `key` is valid for writing, and the destructor stays loaded.
    if unsafe { libc::pthread_key_create(&mut key, Some(leave)) } == 0 {
        EXIT_KEY.store(key, Relaxed);
    }
}

fn next_serial() -> u32 {
    static SERIAL: AtomicU32 = AtomicU32::new(1);
    SERIAL.fetch_add(1, Relaxed)
}

/// The thread's first seat that no interrupted call is using.
fn idle_seat() -> Option<*mut Seat> {
    let _errno = KeepErrno::new();
    let mut link = first_seat();
    for nesting in 0..MAX_NESTING {
        // SAFETY: `link` is the thread's own variable, or a field of one of its seats.
        unsafe {
            if (*link).load(Relaxed).is_null() {
                let seat = take_seat()?;
                if (*link).compare_exchange(null_mut(), seat, Relaxed, Relaxed).is_err() {
                    // A signal handler has been here in the meantime.
                    Pool::give_back(seat);
                } else if nesting == 0 {
                    libc::pthread_setspecific(EXIT_KEY.load(Relaxed), seat.cast());
                }
            }
            let seat = (*link).load(Relaxed);
            if !(*seat).is_busy.load(Relaxed) {
                return Some(seat);
            }
            link = &raw const (*seat).nested;
        }
    }
    Unkept::Reentered.count();
    None
}

fn take_seat() -> Option<*mut Seat> {
    // SAFETY: a new seat is zeroed.
    let seat = SEATS.take(|seat| unsafe { Lane::prepare(&raw mut (*seat).lane) });
    if seat.is_none() {
        process::file()?.stop(Stop::NoMemory, &std::io::Error::last_os_error());
    }
    seat
}

unsafe extern "C" fn leave(seat: *mut c_void) {
    let mut seat = seat.cast::<Seat>();
    // SAFETY: the key's value is the exiting thread's first seat.
    unsafe {
        // Another key's destructor may yet pop: setting the key again earns a further round.
        if (*seat).exit_delays < 2 && (*seat).lane.has_open_ranges() {
            (*seat).exit_delays += 1;
            libc::pthread_setspecific(EXIT_KEY.load(Relaxed), seat.cast());
            return;
        }
        (*first_seat()).store(null_mut(), Relaxed);
        compiler_fence(SeqCst);
        while !seat.is_null() {
            let nested = (*seat).nested.swap(null_mut(), Relaxed);
            // A call that never came back, by `longjmp` or `pthread_exit`, may have left it torn.
            if !(*seat).is_busy.load(Relaxed) {
                (*seat).exit_delays = 0;
                (*seat).lane.vacate();
                Pool::give_back(seat);
            }
            seat = nested;
        }
    }
}
