//! Telling a host's ThreadSanitizer how our threads are ordered. It sees our calls into the C
//! library, but not our atomics, and would report races that do not exist.

use std::ffi::c_void;

type Hook = Option<unsafe extern "C" fn(*const c_void)>;

super::loader::weak_references!(nvtxide_race_checker = "__tsan_acquire", "__tsan_release");

unsafe extern "C" {
    static nvtxide_race_checker: [Hook; 2];
}

/// This thread comes after all that have called [`released`] on `object`.
pub fn acquired<T>(object: &T) {
    tell(0, std::ptr::from_ref(object).cast());
}

pub fn released<T>(object: &T) {
    tell(1, std::ptr::from_ref(object).cast());
}

fn tell(hook: usize, object: *const c_void) {
    // SAFETY: the loader has set each hook to NULL or to a function that only notes the address.
    unsafe { nvtxide_race_checker[hook].into_iter().for_each(|hook| hook(object)) };
}
