//! `nvToolsExtSemanticsScope.h`

use super::*;

/// The `semanticId` and `version` of the struct below.
pub const NVTX_SEMANTIC_ID_SCOPE_V1: u16 = 1;
pub const NVTX_SCOPE_SEMANTIC_VERSION: u16 = 1;

/// Says where the value of an entry comes from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSemanticsScope_v1 {
    pub header: nvtxSemanticsHeader_t,
    pub scopeId: u64,
}
pub type nvtxSemanticsScope_t = nvtxSemanticsScope_v1;
