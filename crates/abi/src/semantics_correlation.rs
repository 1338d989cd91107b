//! `nvToolsExtSemanticsCorrelation.h`

use super::*;

/// The `semanticId` and `version` of the struct below.
pub const NVTX_SEMANTIC_ID_CORRELATION_V1: u16 = 3;
pub const NVTX_CORRELATION_SEMANTIC_VERSION: u16 = 1;

pub const NVTX_CORRELATION_ROLE_NONE: u64 = 0;
pub const NVTX_CORRELATION_VALUE_NONE: u64 = 0;

/// Says that events with equal values in an entry belong together.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSemanticsCorrelation_v1 {
    pub header: nvtxSemanticsHeader_t,
    /// Values are compared only under the same UUID.
    pub correlationDomainUuid: [c_uchar; 16],
    pub displayName: *const c_char,
    pub role: u64,
}
pub type nvtxSemanticsCorrelation_t = nvtxSemanticsCorrelation_v1;
