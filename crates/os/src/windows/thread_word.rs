//! What each thread has for itself, and the end of a thread.
//!
//! Windows tells a DLL of a thread's end only once, and before the destructors of the program's
//! `thread_local` objects, which may still close ranges. So a thread's variables are on the heap,
//! and outlive it. The next thread to end finds that it is gone, runs the exit handler in its place
//! if that is still asked for, and frees them.

use super::process::is_running;
use crate::allocator::Heap;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use windows_sys::Win32::Foundation::{CloseHandle, HANDLE};
use windows_sys::Win32::System::SystemServices::DLL_THREAD_DETACH;
use windows_sys::Win32::System::Threading::*;

/// The most thread-local variables that one binary can have.
pub(super) const SLOTS: usize = 16;

/// Whether the variable has its first value, and its value.
type Slot = (Cell<bool>, Cell<MaybeUninit<u64>>);

/// All zeros is how they begin.
struct Variables {
    word: AtomicPtr<()>,
    wants_handler: Cell<bool>,
    slots: [Slot; SLOTS],
    /// Once the thread has begun to end: the thread, and the next in [`ENDING`].
    thread: Cell<HANDLE>,
    next: Cell<*mut Variables>,
}

/// Every call writes to the word, so no two threads' variables share a cache line.
const ON_HEAP: Layout = Layout::new::<CacheAligned>();

#[repr(C, align(64))]
struct CacheAligned(Variables);

/// What lies in the thread's own storage.
struct Anchor {
    variables: Cell<*const Variables>,
    is_ending: Cell<bool>,
    /// For want of memory. The exit handler is then called only once.
    spare: Variables,
}

/// Stable Rust has no native thread-locals for mingw. The loader copies this section for each thread.
#[unsafe(link_section = ".tls$")]
static mut ANCHOR: MaybeUninit<Anchor> = MaybeUninit::zeroed();

#[unsafe(link_section = ".CRT$XLD")]
#[used]
static CALLBACK: extern "system" fn(*mut c_void, u32, *mut c_void) = on_loader_event;

static HANDLER: OnceLock<extern "C" fn(*mut c_void)> = OnceLock::new();

/// A stack of the variables of threads that are ending or have ended.
static ENDING: AtomicPtr<Variables> = AtomicPtr::new(null_mut());

/// The reference must not leave the thread.
#[inline(always)]
fn anchor() -> &'static Anchor {
    let address: *const Anchor;
    // SAFETY: the thread's block lists its copy of each binary's section, and `_tls_used` begins
    // with the address of the original. Compilers use a section-relative offset, which GNU ld 2.40
    // wrongly has the loader relocate.
    unsafe {
        std::arch::asm!(
            "movl _tls_index(%rip), {index:e}",
            "movq %gs:0x58, {copies}",
            "leaq {anchor}(%rip), {address}",
            "subq _tls_used(%rip), {address}",
            "addq ({copies}, {index}, 8), {address}",
            index = out(reg) _,
            copies = out(reg) _,
            address = out(reg) address,
            anchor = sym ANCHOR,
            options(att_syntax, nostack, pure, readonly),
        );
        &*address
    }
}

/// As for [`anchor`].
#[inline(always)]
fn variables() -> &'static Variables {
    // SAFETY: they are freed only once the thread is gone.
    unsafe { anchor().variables.get().as_ref().unwrap_or_else(|| &*make_variables()) }
}

#[cold]
#[inline(never)]
fn make_variables() -> *const Variables {
    // Linkers drop what no code refers to.
    std::hint::black_box(&CALLBACK);

    let anchor = anchor();
    // SAFETY: the layout is not empty.
    let mut made: *const Variables = unsafe { Heap.alloc_zeroed(ON_HEAP).cast() };
    if made.is_null() {
        made = &anchor.spare;
    }
    anchor.variables.set(made);
    if anchor.is_ending.get() {
        list_as_ending();
    }
    made
}

/// Valid while the calling thread lives, and NULL at first.
#[inline(always)]
pub fn thread_word() -> *const AtomicPtr<()> {
    &variables().word
}

/// As for [`anchor`].
pub(super) fn slot(index: usize) -> &'static Slot {
    &variables().slots[index]
}

/// Sets what [`call_at_exit`] asks for.
pub fn set_exit_handler(handler: extern "C" fn(*mut c_void)) {
    let _ = HANDLER.set(handler);
}

/// Has the exit handler called once when this thread ends. From within the handler, this asks for
/// a further call, after the thread's other destructors.
pub fn call_at_exit() {
    variables().wants_handler.set(true);
}

/// The thread whose variables are in use: this one, or one that it is clearing up after.
pub(super) fn served_thread() -> HANDLE {
    match variables().thread.get() {
        // SAFETY: it has no preconditions, and its handle needs no closing.
        thread if thread.is_null() => unsafe { GetCurrentThread() },
        thread => thread,
    }
}

extern "system" fn on_loader_event(_: *mut c_void, reason: u32, _: *mut c_void) {
    let anchor = anchor();
    if reason != DLL_THREAD_DETACH || anchor.is_ending.replace(true) {
        return;
    }
    let _errno = crate::KeepErrno::new();
    clear_up_ended();
    if !anchor.variables.get().is_null() {
        run_handler();
        list_as_ending();
    }
}

/// Returns whether it was asked for.
fn run_handler() -> bool {
    let is_wanted = variables().wants_handler.replace(false);
    if is_wanted && let Some(handler) = HANDLER.get() {
        handler(null_mut());
    }
    is_wanted
}

fn list_as_ending() {
    let _errno = crate::KeepErrno::new();
    let own = anchor().variables.get();
    if std::ptr::eq(own, &anchor().spare) {
        return;
    }
    let access = THREAD_SYNCHRONIZE | THREAD_QUERY_INFORMATION;
    // SAFETY: it takes plain numbers.
    let thread = unsafe { OpenThread(access, 0, super::thread::id()) };
    if !thread.is_null() {
        variables().thread.set(thread);
        // SAFETY: they are on the heap, have their thread, and are listed only this once.
        unsafe { push(own.cast_mut()) };
    }
}

/// # Safety
/// `listed` is on the heap, has its thread, and is not in the stack.
unsafe fn push(listed: *mut Variables) {
    let _ = ENDING.fetch_update(Release, Relaxed, |first| {
        // SAFETY: only whoever lists them uses this field.
        unsafe { (*listed).next.set(first) };
        Some(listed)
    });
}

fn clear_up_ended() {
    let mut listed = ENDING.swap(null_mut(), Acquire);
    while !listed.is_null() {
        // SAFETY: taking the stack has made these two fields ours. All else is ours once the
        // thread is gone.
        unsafe {
            let (thread, next) = ((*listed).thread.get(), (*listed).next.get());
            if is_running(thread) {
                push(listed);
            } else {
                let own = anchor().variables.replace(listed);
                while run_handler() {}
                anchor().variables.set(own);
                CloseHandle(thread);
                Heap.dealloc(listed.cast(), ON_HEAP);
            }
            listed = next;
        }
    }
}
