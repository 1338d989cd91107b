//! Memory straight from the kernel. Unlike `malloc`, this works inside an annotated allocator, and
//! running out is an ordinary result.

use std::os::windows::io::{AsRawHandle, RawHandle};
use std::ptr::{NonNull, null};
use windows_sys::Win32::System::Memory::*;
use windows_sys::Win32::System::SystemInformation::{GetSystemInfo, SYSTEM_INFO};

pub(crate) type RawFile = RawHandle;

/// A mapping of a file starts at a multiple of this.
pub fn granularity() -> usize {
    let mut system = SYSTEM_INFO::default();
    // SAFETY: `system` is valid for writing.
    unsafe { GetSystemInfo(&mut system) };
    system.dwAllocationGranularity as usize
}

/// Zeroed, and in memory only where it is touched.
pub fn map_private(length: usize) -> Option<NonNull<u8>> {
    // SAFETY: new pages at an address of the kernel's choice touch nothing that exists.
    let pages = unsafe { VirtualAlloc(null(), length, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) };
    NonNull::new(pages.cast())
}

/// The bytes must be within the file.
pub(crate) fn map_file(file: RawFile, offset: u64, length: usize) -> Option<NonNull<u8>> {
    let (high, low) = ((offset >> 32) as u32, offset as u32);
    // SAFETY: as above. The section has the file's size of now, and the view keeps it alive.
    unsafe {
        let section = super::owned(CreateFileMappingW(file, null(), PAGE_READWRITE, 0, 0, null()))?;
        let view = MapViewOfFile(section.as_raw_handle(), FILE_MAP_WRITE, high, low, length);
        // Closing the section must not hide why this failed.
        let _errno = crate::KeepErrno::new();
        drop(section);
        NonNull::new(view.Value.cast())
    }
}

/// # Safety
/// The range is one mapping, which nothing uses any more.
pub unsafe fn unmap(start: NonNull<u8>, _length: usize) {
    let _errno = crate::KeepErrno::new();
    let (start, mut region) = (start.as_ptr().cast(), MEMORY_BASIC_INFORMATION::default());
    // SAFETY: `region` is valid for writing, and nothing refers to the pages.
    unsafe {
        VirtualQuery(start, &mut region, size_of_val(&region));
        if region.Type == MEM_MAPPED {
            UnmapViewOfFile(MEMORY_MAPPED_VIEW_ADDRESS { Value: start });
        } else {
            VirtualFree(start, 0, MEM_RELEASE);
        }
    }
}
