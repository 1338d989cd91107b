//! The layout of trace files, for the recorder and the reader. `docs/trace-format.md` is the overview.
//!
//! A [`file`] holds [`block`]s, and a block holds [`record`]s. [`v1`] is the first version.

#[cfg(target_endian = "big")]
compile_error!("traces are little-endian, and their headers are used in place");

pub mod block;
mod bytes;
pub mod counter;
pub mod deferred;
pub mod definition;
pub mod file;
pub mod label;
pub mod layout;
pub mod record;
pub mod token;
pub mod v1;

pub use bytes::{ByteCount, Output, Put, take, take_counted};

/// XXH3, of 64 bits.
#[inline(never)]
pub fn hash(bytes: &[u8], seed: u64) -> u64 {
    twox_hash::XxHash3_64::oneshot_with_seed(seed, bytes)
}
