//! The host's stderr.

use super::{file, signals};

/// Tells the file that is in stderr's place from others. Never 0.
pub fn identity() -> u64 {
    let (device, inode) = file::identify(libc::STDERR_FILENO).unwrap_or_default().0;
    (inode ^ device.rotate_left(32)) << 1 | 1
}

pub fn write(bytes: &[u8]) {
    signals::write_harmlessly(libc::STDERR_FILENO, bytes);
}
