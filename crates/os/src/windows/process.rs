//! This process and its machine.

use super::lineage::Process;
use std::ffi::c_int;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::OnceLock;
use windows_sys::Win32::Foundation::{ERROR_INVALID_PARAMETER, FILETIME, HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::System::SystemInformation::{
    ComputerNamePhysicalDnsHostname, GetComputerNameExW,
};
use windows_sys::Win32::System::Threading::*;

/// Of this node, and not of a cluster that it belongs to.
pub fn host_name() -> String {
    let mut name = [0; 256];
    let mut length = name.len() as u32;
    // SAFETY: the buffer has the length that is given.
    match unsafe {
        GetComputerNameExW(ComputerNamePhysicalDnsHostname, name.as_mut_ptr(), &mut length)
    } {
        0 => String::new(),
        _ => String::from_utf16_lossy(&name[..length as usize]),
    }
}

/// The name of the program's file. The arguments may hold secrets, so they are left alone.
pub fn command_name() -> &'static [u8] {
    static NAME: OnceLock<String> = OnceLock::new();
    let find = || Some(std::env::current_exe().ok()?.file_name()?.to_string_lossy().into_owned());
    NAME.get_or_init(|| find().unwrap_or_default()).as_bytes()
}

/// A thread begins with no name.
pub fn first_thread_name() -> super::thread::Name {
    Default::default()
}

pub fn parent_id() -> u32 {
    Process::own().parent
}

/// Equal for processes that see each other under their pids. A birth is a date, so boots need not
/// be told apart.
pub fn pid_space() -> u64 {
    crate::stable_id(host_name().as_bytes())
}

/// When this process was created, as a file time, or 0.
pub fn birth() -> u64 {
    Process::own().birth
}

/// `None` if it cannot be told from here, as for a process of another host or user.
pub fn is_alive(pid: u32, birth: u64, space: u64) -> Option<bool> {
    if space != pid_space() {
        return None;
    }
    match open(pid) {
        Ok(process) => {
            let process = process.as_raw_handle();
            Some(birth_of(process) == birth && is_running(process))
        }
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => Some(false),
        Err(_) => None,
    }
}

/// Has `work` run when the process exits in good order. In a DLL, that is after all other threads
/// have been stopped, wherever they were.
pub fn at_exit(work: extern "C" fn()) {
    unsafe extern "C" {
        fn atexit(work: extern "C" fn()) -> c_int;
    }
    // SAFETY: the library that holds the recorder stays loaded.
    unsafe { atexit(work) };
}

pub(super) fn open(pid: u32) -> io::Result<OwnedHandle> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
    // SAFETY: it takes plain numbers, and gives a new handle or NULL.
    unsafe { super::owned(OpenProcess(access, 0, pid)) }.ok_or_else(io::Error::last_os_error)
}

pub(super) fn birth_of(process: HANDLE) -> u64 {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the times are valid for writing.
    unsafe { GetProcessTimes(process, &mut created, &mut exited, &mut kernel, &mut user) };
    super::clock::file_time(created)
}

/// Of a process or a thread.
pub(super) fn is_running(handle: HANDLE) -> bool {
    // SAFETY: it refuses a handle that is not valid.
    unsafe { WaitForSingleObject(handle, 0) == WAIT_TIMEOUT }
}
