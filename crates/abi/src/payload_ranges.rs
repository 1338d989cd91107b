//! What CUDA 13.5 added to `nvToolsExtPayload.h`.

/// An entry with the `nvtxRangeId_t` that pairs the start of a deferred range with its end.
pub const NVTX_PAYLOAD_ENTRY_TYPE_RANGE_ID: u64 = 67;

/// Flags of a schema whose deferred events are only one end of a range.
pub const NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSH: u64 = 5 << 3;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_POP: u64 = 6 << 3;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_START: u64 = 7 << 3;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_END: u64 = 8 << 3;
