//! The number of an error in a trace, which may be read on another system. Linux's are as they are.

use std::io;

/// The codes of Windows are kept as `HRESULT`s, which have these bits set.
const OF_WINDOWS: u32 = 0x8007_0000;

/// 0 if the error is not the system's.
pub fn of(error: &io::Error) -> u32 {
    let system = if cfg!(windows) { OF_WINDOWS } else { 0 };
    error.raw_os_error().map_or(0, |code| code as u32 | system)
}

pub fn describe(code: u32) -> String {
    let (code, system, is_ours) = match code & OF_WINDOWS {
        OF_WINDOWS => (code & !OF_WINDOWS, "Windows", cfg!(windows)),
        _ => (code, "Linux", cfg!(target_os = "linux")),
    };
    if is_ours {
        io::Error::from_raw_os_error(code as i32).to_string()
    } else {
        format!("error {code} of {system}")
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_code_of_windows_is_not_taken_for_one_of_linux() {
        assert!(describe(of(&io::Error::from_raw_os_error(5))).starts_with("Input/output error"));
        assert_eq!(describe(0x8007_0005), "error 5 of Windows");
    }
}
