//! The library files: NVTX's exported functions, and what only a final artifact may define.

mod api;
mod no_backtrace;

#[global_allocator]
static ALLOCATOR: nvtxide_os::allocator::HeapAndReserve = nvtxide_os::allocator::HeapAndReserve;
