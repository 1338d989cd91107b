//! Settings from the environment.

use std::ffi::{CStr, OsString};
use std::ptr::NonNull;

/// The variable that names the user's own folder.
pub const HOME: &str = "HOME";

/// A variable that is set and not empty.
pub fn setting(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !is_privileged() && !value.is_empty())
}

/// Shows `read` a variable that is set. It takes no lock and no memory.
pub fn with<T>(name: &CStr, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    // SAFETY: the name is a C string, and so is a result that is not NULL.
    let value = unsafe { CStr::from_ptr(NonNull::new(libc::getenv(name.as_ptr()))?.as_ptr()) };
    Some(read(value.to_bytes()))
}

/// A setuid program has no settings: they name code to run and files to write.
pub(crate) fn is_privileged() -> bool {
    // SAFETY: getauxval has no preconditions.
    #[cfg(target_os = "linux")]
    return unsafe { libc::getauxval(libc::AT_SECURE) != 0 };
    // SAFETY: nor has issetugid.
    #[cfg(target_os = "macos")]
    return unsafe { libc::issetugid() != 0 };
}
