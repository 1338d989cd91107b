//! The calling thread.

use super::thread_word;
use std::io::Write;
use std::ptr::{null, null_mut};
use std::time::Duration;
use windows_sys::Wdk::System::Threading::*;
use windows_sys::Win32::Foundation::{HANDLE, UNICODE_STRING};
use windows_sys::Win32::System::Kernel::PROCESSOR_NUMBER;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcessorNumberEx, GetCurrentThread, GetCurrentThreadId, Sleep,
};

pub use thread_word::{call_at_exit, set_exit_handler};

/// The kernel's id of this thread.
pub fn id() -> u32 {
    // SAFETY: it has no preconditions.
    unsafe { GetCurrentThreadId() }
}

/// The logical core that this thread runs on. Windows numbers them in groups of 64.
pub fn cpu() -> u32 {
    let mut core = PROCESSOR_NUMBER::default();
    // SAFETY: `core` is valid for writing.
    unsafe { GetCurrentProcessorNumberEx(&mut core) };
    u32::from(core.Group) * 64 + u32::from(core.Number)
}

/// Always `None`: Windows numbers neither its sockets nor its physical cores.
pub fn socket_and_core(_cpu: u32) -> Option<[u32; 2]> {
    None
}

/// Unique among the threads that are running, and never 0.
pub fn handle() -> usize {
    id() as usize
}

/// Waits for another thread: by spinning at first, then by yielding, and last by sleeping, which
/// takes a whole tick of the timer.
pub fn back_off(tries: &mut u32) {
    *tries = tries.saturating_add(1);
    match *tries {
        ..200 => std::hint::spin_loop(),
        200..1000 => nap(Duration::ZERO),
        _ => nap(Duration::from_millis(1)),
    }
}

pub fn nap(duration: Duration) {
    // SAFETY: it takes a plain number.
    unsafe { Sleep(duration.as_micros().div_ceil(1000) as u32) };
}

/// Whether the process is exiting, and has stopped its other threads with whatever locks they held.
pub fn are_others_gone() -> bool {
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        safe fn RtlDllShutdownInProgress() -> u8;
    }
    RtlDllShutdownInProgress() != 0
}

/// Whether this thread, which has this [`id`], is the process's first.
pub fn is_main(_id: u32) -> bool {
    // SAFETY: it has no preconditions, and its handle needs no closing.
    began_at_entry_point(unsafe { GetCurrentThread() })
}

fn began_at_entry_point(thread: HANDLE) -> bool {
    let mut start = 0usize;
    let (place, size) = ((&raw mut start).cast(), size_of_val(&start) as u32);
    // SAFETY: this class gives an address, and the program is loaded as an image.
    unsafe {
        NtQueryInformationThread(thread, ThreadQuerySetWin32StartAddress, place, size, null_mut());
        let program = GetModuleHandleW(null());
        let entry = super::copies::headers(program).OptionalHeader.AddressOfEntryPoint;
        start == program as usize + entry as usize
    }
}

/// As much as fits of what `SetThreadDescription` has given a thread, padded with zeros.
pub type Name = [u8; 32];

/// The first thread has none, since its name would be taken for that of the process.
pub fn name() -> Name {
    #[repr(C)]
    struct Answer(UNICODE_STRING, [u16; 256]);

    let (thread, mut name) = (thread_word::served_thread(), Name::default());
    if began_at_entry_point(thread) {
        return name;
    }
    // `GetThreadDescription` allocates, and importing it keeps a DLL from loading on Server 2016.
    let mut answer = Answer(UNICODE_STRING::default(), [0; 256]);
    let (place, size) = ((&raw mut answer).cast(), size_of_val(&answer) as u32);
    // SAFETY: this class gives a string, with its text right after it.
    if unsafe { NtQueryInformationThread(thread, ThreadNameInformation, place, size, null_mut()) }
        < 0
    {
        return name;
    }
    let units = answer.1.into_iter().take(usize::from(answer.0.Length) / 2);
    let mut rest = &mut name[..size_of::<Name>() - 1];
    for letter in char::decode_utf16(units).map_while(Result::ok) {
        if letter.len_utf8() > rest.len() || write!(rest, "{letter}").is_err() {
            break;
        }
    }
    name
}

/// A process cannot change its name.
pub fn main_name() -> Name {
    Name::default()
}
