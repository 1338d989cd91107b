//! Finding the copies of this library in the process. A copy from the archive exports no symbol,
//! so each has a section of its own name.

use super::loader;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{FreeLibrary, HMODULE};
use windows_sys::Win32::System::Diagnostics::Debug::{IMAGE_NT_HEADERS64, IMAGE_SECTION_HEADER};
use windows_sys::Win32::System::LibraryLoader::*;
use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
use windows_sys::Win32::System::SystemServices::IMAGE_DOS_HEADER;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// Marks this copy with a section that begins with the address of the static `$landmark`.
#[macro_export]
macro_rules! mark_this_copy {
    ($landmark:path) => {
        std::arch::global_asm!(
            ".section .nvtxid2, \"dr\"",
            ".balign 8",
            ".globl nvtxide_signpost",
            "nvtxide_signpost: .quad {landmark}",
            ".text",
            landmark = sym $landmark,
        );
    };
}
pub use mark_this_copy;

/// The digit stands for the layout of the landmark.
const SECTION: [u8; 8] = *b".nvtxid2";

/// Whether this copy came from `libnvtxide.a`, and so is not in a DLL that exports our name.
pub fn is_from_archive() -> bool {
    let here = is_from_archive as *const () as usize;
    let module = loader::module_at(here, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    // SAFETY: the module is loaded, since this code runs, and the name is a C string.
    let find =
        |module| unsafe { GetProcAddress(module, c"nvtxide_shared_library".as_ptr().cast()) };
    module.and_then(find).is_none()
}

/// The landmark of the copy that was loaded first, unless that is `own`. It stays loaded, so every
/// copy gets this answer.
pub fn first_unless(own: usize) -> Option<usize> {
    unsafe extern "C" {
        static nvtxide_signpost: usize;
    }
    // Linkers drop a section that no code refers to.
    std::hint::black_box(&raw const nvtxide_signpost);
    // Tools and other copies keep pointers into a DLL that has been used, past a `FreeLibrary`.
    if !is_from_archive() {
        loader::pin(own);
    }
    for listed in loaded_modules() {
        // Another thread may have unloaded it since.
        let Some(module) = loader::module_at(listed as usize, 0) else { continue };
        // SAFETY: the module stays loaded until it is freed below.
        let landmark = unsafe { landmark_in(module) };
        let other = landmark.filter(|first| *first != own).inspect(|first| loader::pin(*first));
        // SAFETY: this gives back the reference that was taken above.
        unsafe { FreeLibrary(module) };
        if landmark.is_some() {
            return other;
        }
    }
    None
}

/// In the order of their loading. The list can be wrong if another thread loads or unloads a DLL
/// meanwhile, so it is read until two readings agree.
fn loaded_modules() -> Vec<HMODULE> {
    const MOST_READINGS: usize = 100;
    let mut agreed = Vec::new();
    for _ in 0..MOST_READINGS {
        let mut modules = vec![null_mut(); agreed.len() + 512];
        let (size, mut needed) = (size_of_val(&modules[..]) as u32, 0);
        // SAFETY: the buffer has the size that is given.
        if unsafe {
            K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), size, &mut needed)
        } == 0
        {
            continue;
        }
        modules.truncate(needed as usize / size_of::<HMODULE>());
        if modules == agreed {
            break;
        }
        agreed = modules;
    }
    agreed
}

/// # Safety
/// `module` is loaded as an image.
pub(super) unsafe fn headers<'a>(module: HMODULE) -> &'a IMAGE_NT_HEADERS64 {
    // SAFETY: an image begins with its headers, which the loader has checked.
    unsafe { &*module.byte_offset((*module.cast::<IMAGE_DOS_HEADER>()).e_lfanew as isize).cast() }
}

/// # Safety
/// As for [`headers`].
unsafe fn landmark_in(module: HMODULE) -> Option<usize> {
    // SAFETY: the table of sections follows the optional header, and ours holds an address.
    unsafe {
        let headers = headers(module);
        let optional_size = usize::from(headers.FileHeader.SizeOfOptionalHeader);
        let table = module.with_addr((&raw const headers.OptionalHeader).addr() + optional_size);
        let mut sections = (0..usize::from(headers.FileHeader.NumberOfSections))
            .map(|index| table.cast::<IMAGE_SECTION_HEADER>().add(index).read_unaligned());
        let ours = sections.find(|section| section.Name == SECTION)?;
        Some(module.byte_add(ours.VirtualAddress as usize).cast::<usize>().read())
    }
}
