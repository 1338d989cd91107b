//! `nvToolsExtSemanticsTime.h`

use super::*;

/// The `semanticId` and `version` of the struct below.
pub const NVTX_SEMANTIC_ID_TIME_V1: u16 = 2;
pub const NVTX_TIME_SEMANTIC_VERSION: u16 = 1;

/// Says which clock a timestamp comes from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSemanticsTime_v1 {
    pub header: nvtxSemanticsHeader_t,
    /// A registered time domain, or one of `NVTX_TIMESTAMP_TYPE_*`.
    pub timeDomainId: u64,
}
pub type nvtxSemanticsTime_t = nvtxSemanticsTime_v1;
