//! What the recorder, the reader and the command agree on. `docs/trace-format.md` is the overview.

#[cfg(target_endian = "big")]
compile_error!("traces are little-endian, and their headers are used in place");

mod bytes;
pub mod definition;
pub mod file;
pub mod folder;
pub mod launcher;
pub mod record;
pub mod run;
pub mod settings;
pub mod token;

pub use xxhash_rust::xxh3::xxh3_64_with_seed as hash;
