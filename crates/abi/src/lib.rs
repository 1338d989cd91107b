//! The NVTX ABI: one file of types and constants per header, and the list of functions.
//!
//! The header generator reads these files, so their doc comments are what C users see.

// The names are C's.
#![allow(non_camel_case_types, non_snake_case)]
#![allow(clippy::enum_variant_names, clippy::upper_case_acronyms)]
// A cast is how a constant gets a type other than `int` in C.
#![allow(clippy::unnecessary_cast)]

mod base;
mod binding;
mod callbacks;
mod counter_masks;
mod counters;
mod cuda;
mod cuda_rt;
mod entry_types;
mod extension;
mod foreign;
mod function;
mod function_list;
mod injection;
mod mem;
mod mem_cuda_rt;
mod opencl;
mod payload;
mod payload_ranges;
mod semantics_correlation;
mod semantics_counters;
mod semantics_scope;
mod semantics_time;
mod sync;
mod v2;
mod writer;

pub use self::{
    base::*, binding::*, callbacks::*, counter_masks::*, counters::*, cuda::*, cuda_rt::*,
    entry_types::*, extension::*, foreign::*, function::*, injection::*, mem::*, mem_cuda_rt::*,
    opencl::*, payload::*, payload_ranges::*, semantics_correlation::*, semantics_counters::*,
    semantics_scope::*, semantics_time::*, sync::*, v2::*, writer::*,
};
pub use libc::{c_char, c_int, c_uchar, c_uint, c_void, size_t, wchar_t};
