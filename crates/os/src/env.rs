//! Settings from the environment.

use std::ffi::OsString;

/// A variable that is set and not empty. A setuid program has none: they name code to run and
/// files to write.
pub fn setting(name: &str) -> Option<OsString> {
    // SAFETY: getauxval has no preconditions.
    let is_privileged = unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    std::env::var_os(name).filter(|value| !is_privileged && !value.is_empty())
}
