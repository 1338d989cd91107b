//! The exported functions. They only forward.

// The names are C's, and the rules for pointers are those of NVTX's headers.
#![allow(non_snake_case, clippy::missing_safety_doc)]

mod annotations;
mod injection;
mod writer;
