//! Another Rust static library, with its own copy of the standard library and of unwinding.

use std::ffi::{c_char, c_int};

unsafe extern "C" {
    fn nvtxRangePushA(name: *const c_char) -> c_int;
    fn nvtxRangePop() -> c_int;
}

#[unsafe(no_mangle)]
pub extern "C" fn step() {
    unsafe { nvtxRangePushA(c"step".as_ptr()) };
    assert!(std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err());
    unsafe { nvtxRangePop() };
}
