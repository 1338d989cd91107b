//! What CUDA 13.5 added to `nvToolsExtSemanticsCounters.h`.

/// The bits of a counter's flags that hold its value type, and those that hold its interpolation.
pub const NVTX_COUNTER_FLAG_VALUETYPES: u64 = 3 << 4;
pub const NVTX_COUNTER_FLAG_INTERPOLATIONS: u64 = 7 << 8;
