//! The library files: NVTX's exported functions, and what only a final artifact may define.

mod api;

#[global_allocator]
static ALLOCATOR: nvtxide_os::allocator::HeapAndReserve = nvtxide_os::allocator::HeapAndReserve;
