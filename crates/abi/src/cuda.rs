//! `nvToolsExtCuda.h`

pub const NVTX_RESOURCE_CLASS_CUDA: isize = 4;

/// Objects of the CUDA driver API, as resource types.
#[repr(C)]
pub enum nvtxResourceCUDAType_t {
    NVTX_RESOURCE_TYPE_CUDA_DEVICE = 0x4_0001,
    NVTX_RESOURCE_TYPE_CUDA_CONTEXT = 0x4_0002,
    NVTX_RESOURCE_TYPE_CUDA_STREAM = 0x4_0003,
    NVTX_RESOURCE_TYPE_CUDA_EVENT = 0x4_0004,
}
