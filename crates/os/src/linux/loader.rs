//! Shared libraries and their symbols.

use libloading::os::unix::{self, RTLD_LAZY};
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

/// Runs `work`, which calls the loader. `None` in a child that was forked while its parent was in
/// such a call: glibc would find its state half changed, and abort or hang.
pub(super) fn enter<T>(work: impl FnOnce() -> T) -> Option<T> {
    /// The pid, above the number of its threads that are inside.
    static INSIDE: AtomicU64 = AtomicU64::new(0);
    let pid = u64::from(std::process::id());
    let one_more = |inside: u64| {
        let count = inside & u64::from(u32::MAX);
        (count == 0 || inside >> 32 == pid).then_some(pid << 32 | (count + 1))
    };
    INSIDE.fetch_update(SeqCst, SeqCst, one_more).ok()?;
    let result = work();
    INSIDE.fetch_sub(1, SeqCst);
    Some(result)
}

/// It stays loaded for good, unless it is closed.
pub struct Library(ManuallyDrop<unix::Library>);

impl Library {
    /// Loads a library, which runs its constructors.
    pub fn open(path: &OsStr) -> Result<Self, String> {
        match Self::with_flags(Some(path), 0) {
            Some(opened) => opened.map_err(|error| error.to_string()),
            None => Err("this process was forked while a tool was being loaded".into()),
        }
    }

    /// The program and all its global libraries.
    pub fn program() -> Option<Self> {
        Self::with_flags(None, 0)?.ok()
    }

    fn with_flags(path: Option<&OsStr>, flags: c_int) -> Option<Result<Self, libloading::Error>> {
        // SAFETY: running the library's code is what the user asked for by naming it.
        let opened = enter(|| unsafe { unix::Library::open(path, RTLD_LAZY | flags) })?;
        Some(opened.map(|library| Self(ManuallyDrop::new(library))))
    }

    pub fn close(self) {
        enter(|| drop(ManuallyDrop::into_inner(self.0)));
    }

    /// The address of a symbol in the library or in what it depends on.
    pub fn symbol(&self, name: &CStr) -> Option<usize> {
        // SAFETY: the symbol is only read as an address.
        let symbol = unsafe { self.0.get::<*mut c_void>(name.to_bytes_with_nul()) };
        symbol.ok().map(|symbol| symbol.into_raw() as usize).filter(|address| *address != 0)
    }
}

fn object_info(address: usize) -> Option<libc::Dl_info> {
    // SAFETY: `Dl_info` is plain pointers, and dladdr does not read through `address`.
    unsafe {
        let mut info = std::mem::zeroed();
        (libc::dladdr(address as *const c_void, &mut info) != 0).then_some(info)
    }
}

/// Whether two addresses lie in one executable or library.
pub fn in_same_object(first: usize, second: usize) -> bool {
    let base = |address| object_info(address).map(|info| info.dli_fbase);
    base(first).is_some_and(|first| Some(first) == base(second))
}

/// Keeps the library that holds `address` loaded for good, whoever closes it.
pub fn pin(address: usize) {
    let Some(info) = object_info(address).filter(|info| !info.dli_fname.is_null()) else { return };
    // SAFETY: the loader's name for a loaded object is a C string.
    let name = unsafe { CStr::from_ptr(info.dli_fname) };
    // This fails for the executable, which needs no pinning.
    Library::with_flags(Some(OsStr::from_bytes(name.to_bytes())), libc::RTLD_NOLOAD);
}

/// Defines the array `$name`, with the address of each symbol or NULL if the process lacks it.
/// Stable Rust has no weak references.
macro_rules! weak_references {
    ($name:ident = $($symbol:literal),*) => {
        std::arch::global_asm!(
            concat!(".pushsection .data.rel.ro.", stringify!($name), ", \"aw\""),
            ".balign 8",
            concat!(".globl ", stringify!($name)),
            concat!(".hidden ", stringify!($name)),
            concat!(stringify!($name), ":"),
            $(concat!(".weak ", $symbol), concat!(".8byte ", $symbol),)*
            ".popsection",
        );
    };
}
pub(super) use weak_references;

weak_references!(
    nvtxide_static_tool = "InitializeInjectionNvtx2_fnptr",
    "InitializeInjectionNvtxExtension_fnptr"
);

/// The values of `InitializeInjectionNvtx2_fnptr` and `InitializeInjectionNvtxExtension_fnptr`.
pub fn static_tool() -> [Option<usize>; 2] {
    unsafe extern "C" {
        static nvtxide_static_tool: [*const usize; 2];
    }
    // SAFETY: the loader has set each word to NULL or to the address of a pointer variable.
    unsafe { nvtxide_static_tool.map(|variable| variable.as_ref().copied().filter(|v| *v != 0)) }
}

weak_references!(nvtxide_loader_state = "_r_debug");

/// Whether a fully static program has loaded this shared library. glibc then loads its loader as a
/// mere dependency, which never starts, and so never sets the version in its `_r_debug`.
pub fn is_loaded_by_static_program() -> bool {
    unsafe extern "C" {
        static nvtxide_loader_state: *const c_int;
    }
    // SAFETY: the loader has set the word to NULL or to that struct, which begins with the version.
    !super::copies::is_from_archive() && unsafe { nvtxide_loader_state.as_ref() } == Some(&0)
}

/// All compilers agree on this.
pub fn caller_has_wide_long_double() -> bool {
    true
}
