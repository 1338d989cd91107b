//! Lines on the host's stderr.

use std::fmt::Display;

/// Says something if `NVTXIDE_LOG` asks for it.
pub fn log(message: impl Display) {
    if super::setting("NVTXIDE_LOG").is_some_and(|value| value != "0") {
        warn(message);
    }
}

/// Says something in any case. One raw write takes no lock and is no cancellation point.
pub fn warn(message: impl Display) {
    let line = format!("nvtxide: {message}\n");
    // SAFETY: the buffer is valid for its length.
    unsafe { libc::syscall(libc::SYS_write, libc::STDERR_FILENO, line.as_ptr(), line.len()) };
}
