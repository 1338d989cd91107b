//! Version 1, which is only read. Its definitions and payload tokens are those of today.

pub mod file;
pub mod record;
