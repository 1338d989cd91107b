//! Leaves std's backtrace printer, a third of the library's size, out of the build.
//!
//! The panic handler reaches that code only through a callback to `_Unwind_Backtrace`. With a
//! definition here that never calls it, link-time optimisation drops it all. Unwinding is not
//! affected, and the host keeps its own `_Unwind_Backtrace`, since this one is hidden.

use std::ffi::{c_int, c_void};

std::arch::global_asm!(".hidden _Unwind_Backtrace");

#[unsafe(no_mangle)]
extern "C" fn _Unwind_Backtrace(_callback: *const c_void, _argument: *mut c_void) -> c_int {
    const END_OF_STACK: c_int = 5;
    END_OF_STACK
}
