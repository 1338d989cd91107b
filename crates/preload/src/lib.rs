//! nsys preloads a library that sets `NVTX_INJECTION64_PATH` to nsys in every new process.
//! `nvtxide record` puts this one ahead of it in `LD_PRELOAD`, so that its constructor runs later
//! and sets the variable back. nsys then attaches through `NVTXIDE_TOOLS`.

// Without std it is a few kilobytes. Only the `preload` profile can build that.
#![cfg_attr(panic = "abort", no_std)]

#[cfg(panic = "abort")]
#[panic_handler]
fn nothing_here_panics(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: abort has no preconditions.
    unsafe { libc::abort() }
}

#[link(name = "c")]
unsafe extern "C" {}

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = inject_nvtxide;

extern "C" fn inject_nvtxide() {
    // SAFETY: the names are C strings, and `main` has not begun to use the environment.
    unsafe {
        let library = libc::getenv(c"NVTXIDE_LIBRARY".as_ptr());
        if !library.is_null() {
            libc::setenv(c"NVTX_INJECTION64_PATH".as_ptr(), library, 1);
        }
    }
}
