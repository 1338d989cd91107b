//! This process's ancestors.

use super::process;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;
use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, PROCESS_BASIC_INFORMATION};

pub use crate::unseen::{Environment, mapped_files};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    /// As [`birth`](super::process::birth) gives it.
    pub birth: u64,
    pub(super) parent: u32,
}

impl Process {
    pub fn own() -> Self {
        // SAFETY: it has no preconditions, and its handle needs no closing.
        Self::describe(std::process::id(), unsafe { GetCurrentProcess() })
    }

    pub fn find(pid: u32) -> Option<Self> {
        Some(Self::describe(pid, process::open(pid).ok()?.as_raw_handle()))
    }

    /// An orphan keeps its parent's pid, which a younger process may have by now.
    pub fn parent(&self) -> Option<Self> {
        Self::find(self.parent).filter(|it| it.birth <= self.birth && it.pid != self.pid)
    }

    fn describe(pid: u32, handle: HANDLE) -> Self {
        let mut basics = PROCESS_BASIC_INFORMATION::default();
        let (place, size) = ((&raw mut basics).cast(), size_of_val(&basics) as u32);
        // SAFETY: the struct is the one for this class.
        unsafe {
            NtQueryInformationProcess(handle, ProcessBasicInformation, place, size, null_mut())
        };
        let parent = basics.InheritedFromUniqueProcessId as u32;
        Self { pid, birth: process::birth_of(handle), parent }
    }
}

/// The time by the wall clock at which a process with this birth surely existed.
pub fn born_by_unix_ns(birth: u64) -> i64 {
    // A birth is by the coarse clock, which ticks 64 times a second.
    super::clock::unix_ns(birth) + 16_000_000
}
