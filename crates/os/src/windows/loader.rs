//! DLLs and their symbols.

use libloading::os::windows;
use std::error::Error;
use std::ffi::{CStr, OsStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::HMODULE;
use windows_sys::Win32::System::Diagnostics::Debug::RtlCaptureStackBackTrace;
use windows_sys::Win32::System::LibraryLoader::*;

/// It stays loaded for good, unless it is closed.
pub struct Library(ManuallyDrop<windows::Library>);

impl Library {
    /// Loads a library as `LoadLibraryW` does, but with no dialog if that fails.
    pub fn open(path: &OsStr) -> Result<Self, String> {
        Self::with_flags(path, 0)
    }

    pub(super) fn with_flags(path: &OsStr, flags: LOAD_LIBRARY_FLAGS) -> Result<Self, String> {
        // SAFETY: running the library's code is what the user asked for by naming it.
        match unsafe { windows::Library::load_with_flags(path, flags) } {
            Ok(library) => Ok(Self(ManuallyDrop::new(library))),
            Err(error) => Err(error.source().unwrap_or(&error).to_string()),
        }
    }

    /// The program, without its libraries.
    pub fn program() -> Option<Self> {
        windows::Library::this().ok().map(|program| Self(ManuallyDrop::new(program)))
    }

    pub fn close(self) {
        drop(ManuallyDrop::into_inner(self.0));
    }

    /// The address of an export.
    pub fn symbol(&self, name: &CStr) -> Option<usize> {
        // SAFETY: the symbol is only read as an address.
        let symbol = unsafe { self.0.get::<*mut c_void>(name.to_bytes_with_nul()) };
        symbol.ok()?.into_raw().map(|address| address as usize)
    }
}

/// The executable or DLL that holds `address`. With no flags, it must be given to `FreeLibrary`.
pub(super) fn module_at(address: usize, flags: u32) -> Option<HMODULE> {
    let _errno = crate::KeepErrno::new();
    let (mut module, flags) = (null_mut(), flags | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS);
    // SAFETY: with this flag nothing is read through the address.
    let is_found = unsafe { GetModuleHandleExW(flags, address as *const u16, &mut module) } != 0;
    is_found.then_some(module)
}

/// Whether two addresses lie in one executable or library.
pub fn in_same_object(first: usize, second: usize) -> bool {
    let module = |address| module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    module(first).is_some_and(|first| Some(first) == module(second))
}

/// Keeps the library that holds `address` loaded for good, whoever closes it.
pub fn pin(address: usize) {
    module_at(address, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

/// NVTX has no static tools on Windows.
pub fn static_tool() -> [Option<usize>; 2] {
    [None; 2]
}

/// Any program can load a DLL.
pub fn is_loaded_by_static_program() -> bool {
    false
}

/// Whether the code that has called into this library is from mingw, whose `long double` has 16
/// bytes where MSVC's has 8. The mark of GNU ld in its file tells.
pub fn caller_has_wide_long_double() -> bool {
    const GNU_LD_VERSION: u8 = 2;
    if super::copies::is_from_archive() {
        return cfg!(target_env = "gnu");
    }
    let mut frames = [null_mut(); 32];
    // SAFETY: the buffer has the length that is given.
    let count = unsafe {
        RtlCaptureStackBackTrace(0, frames.len() as u32, frames.as_mut_ptr(), null_mut())
    };
    let module = |address| module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    let own = module(pin as *const () as usize);
    let mut modules = frames[..count.into()].iter().map(|frame| module(frame.addr()));
    let Some(Some(caller)) = modules.find(|module| *module != own) else { return false };
    // SAFETY: the module is loaded, since its code is on the stack.
    unsafe { super::copies::headers(caller) }.OptionalHeader.MajorLinkerVersion == GNU_LD_VERSION
}
