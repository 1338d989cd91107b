//! Settings from the environment. The C libraries' `_putenv` changes this one too.

use std::ffi::{CStr, OsString};

/// The variable that names the user's own folder.
pub const HOME: &str = "USERPROFILE";

/// A variable that is set and not empty.
pub fn setting(name: &str) -> Option<OsString> {
    variable(name).filter(|value| !value.is_empty())
}

/// Shows `read` a variable that is set.
pub fn with<T>(name: &CStr, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    Some(read(variable(name.to_str().ok()?)?.as_encoded_bytes()))
}

fn variable(name: &str) -> Option<OsString> {
    let _errno = crate::KeepErrno::new();
    std::env::var_os(name)
}
