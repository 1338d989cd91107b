//! The library files: NVTX's exported functions, and what only a final artifact may define.

mod api;
#[cfg(target_os = "linux")]
mod no_backtrace;

#[global_allocator]
static ALLOCATOR: nvtxide_os::allocator::HeapAndReserve = nvtxide_os::allocator::HeapAndReserve;
