//! `nvToolsExtCounters.h`

use super::*;

/// What a tool finds in `nvtxExtModuleInfo_t` for this extension.
pub const NVTX_EXT_COUNTERS_COMPATID: u16 = 0x0102;
pub const NVTX_EXT_COUNTERS_MODULEID: u16 = 4;

pub const NVTX_COUNTER_ID_NONE: u64 = 0;
/// Counter ids that a program chooses lie from the first of these up to the second.
pub const NVTX_COUNTER_ID_STATIC_START: u64 = 1 << 24;
pub const NVTX_COUNTER_ID_DYNAMIC_START: u64 = (1 as u64) << 32;

/// Why a sample carries no value.
pub const NVTX_COUNTER_SAMPLE_ZERO: u8 = 0;
pub const NVTX_COUNTER_SAMPLE_UNCHANGED: u8 = 1;
pub const NVTX_COUNTER_SAMPLE_UNAVAILABLE: u8 = 2;

/// A batch whose `timestamps` are only the first or the last time, and the step between samples.
pub const NVTX_COUNTER_BATCH_FLAG_BEGINTIME_INTERVAL_PAIR: u64 = (1 as u64) << 32;
pub const NVTX_COUNTER_BATCH_FLAG_ENDTIME_INTERVAL_PAIR: u64 = (2 as u64) << 32;

/// A counter, or a group of counters that are sampled together.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxCounterAttr_v1 {
    pub structSize: size_t,
    /// The layout of a sample: a schema, or a numeric entry type.
    pub schemaId: u64,
    pub name: *const c_char,
    pub description: *const c_char,
    pub scopeId: u64,
    /// Counter or time semantics for the whole group, or NULL.
    pub semantics: *const nvtxSemanticsHeader_t,
    /// An id of the program's choice, or `NVTX_COUNTER_ID_NONE` to get one from the tool.
    pub counterId: u64,
}
pub type nvtxCounterAttr_t = nvtxCounterAttr_v1;

/// Past samples of one counter or group.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxCounterBatch_v1 {
    pub counterId: u64,
    pub counters: *const c_void,
    /// In bytes.
    pub countersSize: size_t,
    /// `NVTX_BATCH_FLAG_*` and `NVTX_COUNTER_BATCH_FLAG_*`.
    pub flags: u64,
    /// One per sample. NULL if the samples hold their own times.
    pub timestamps: *const i64,
    /// In bytes.
    pub timestampsSize: size_t,
}
pub type nvtxCounterBatch_t = nvtxCounterBatch_v1;
