//! `nvToolsExtSemanticsCounters.h`

use super::*;

/// The `semanticId` and `version` of the struct below.
pub const NVTX_SEMANTIC_ID_COUNTERS_V1: u16 = 5;
pub const NVTX_COUNTER_SEMANTIC_VERSION: u16 = 2;

/// Whether to scale the values, and which of `min` and `max` are set.
pub const NVTX_COUNTER_FLAGS_NONE: u64 = 0;
pub const NVTX_COUNTER_FLAG_NORMALIZE: u64 = 1 << 1;
pub const NVTX_COUNTER_FLAG_LIMIT_MIN: u64 = 1 << 2;
pub const NVTX_COUNTER_FLAG_LIMIT_MAX: u64 = 1 << 3;
pub const NVTX_COUNTER_FLAG_LIMITS: u64 = NVTX_COUNTER_FLAG_LIMIT_MIN | NVTX_COUNTER_FLAG_LIMIT_MAX;
/// Whether a sample is the value itself or a change.
pub const NVTX_COUNTER_FLAG_VALUETYPE_ABSOLUTE: u64 = 1 << 4;
pub const NVTX_COUNTER_FLAG_VALUETYPE_DELTA: u64 = 2 << 4;
pub const NVTX_COUNTER_FLAG_VALUETYPE_DELTA_SINCE_START: u64 = 3 << 4;
/// What the counter is taken to be between samples.
pub const NVTX_COUNTER_FLAG_INTERPOLATION_POINT: u64 = 1 << 8;
pub const NVTX_COUNTER_FLAG_INTERPOLATION_SINCE_LAST: u64 = 2 << 8;
pub const NVTX_COUNTER_FLAG_INTERPOLATION_UNTIL_NEXT: u64 = 3 << 8;
pub const NVTX_COUNTER_FLAG_INTERPOLATION_LINEAR: u64 = 4 << 8;

/// Which member of an `nvtxCounterLimit_t` is set.
pub const NVTX_COUNTER_LIMIT_UNDEFINED: i64 = 0;
pub const NVTX_COUNTER_LIMIT_I64: i64 = 1;
pub const NVTX_COUNTER_LIMIT_U64: i64 = 2;
pub const NVTX_COUNTER_LIMIT_F64: i64 = 3;

#[repr(C)]
#[derive(Clone, Copy)]
pub union nvtxCounterLimit_t {
    pub i64: i64,
    pub u64: u64,
    pub f64: f64,
}

/// Says how to read and draw a counter.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSemanticsCounter_v1 {
    pub header: nvtxSemanticsHeader_t,
    /// `NVTX_COUNTER_FLAG_*`.
    pub flags: u64,
    pub unit: *const c_char,
    /// A value times this fraction is in `unit`.
    pub unitScaleNumerator: u64,
    pub unitScaleDenominator: u64,
    /// `NVTX_COUNTER_LIMIT_*`.
    pub limitType: i64,
    pub min: nvtxCounterLimit_t,
    pub max: nvtxCounterLimit_t,
}
pub type nvtxSemanticsCounter_t = nvtxSemanticsCounter_v1;
