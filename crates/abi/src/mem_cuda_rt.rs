//! `nvToolsExtMemCudaRt.h`

use super::*;

/// Memory described by an `nvtxMemCudaArrayRangeDesc_t` or an `nvtxMemCuArrayRangeDesc_t`.
pub const NVTX_MEM_TYPE_CUDA_ARRAY: u32 = 0x11;
pub const NVTX_MEM_TYPE_CU_ARRAY: u32 = 0x12;

/// Stands for every peer in `nvtxMemCudaSetPeerAccess`.
pub const NVTX_MEM_CUDA_PEER_ALL_DEVICES: c_int = -1;

/// A box within an array of the CUDA runtime API.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemCudaArrayRangeDesc_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    pub reserved0: u32,
    pub src: cudaArray_t,
    pub offset: [size_t; 3],
    pub extent: [size_t; 3],
}
pub type nvtxMemCudaArrayRangeDesc_t = nvtxMemCudaArrayRangeDesc_v1;

/// A box within an array of the CUDA driver API.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemCuArrayRangeDesc_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    pub reserved0: u32,
    pub src: CUarray,
    pub offset: [size_t; 3],
    pub extent: [size_t; 3],
}
pub type nvtxMemCuArrayRangeDesc_t = nvtxMemCuArrayRangeDesc_v1;

/// Memory that holds valid data.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemMarkInitializedBatch_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    /// `NVTX_MEM_TYPE_*`.
    pub regionType: u32,
    pub regionDescCount: size_t,
    pub regionDescElementSize: size_t,
    pub regionDescElements: *const c_void,
}
pub type nvtxMemMarkInitializedBatch_t = nvtxMemMarkInitializedBatch_v1;
