//! `nvToolsExtCudaRt.h`

pub const NVTX_RESOURCE_CLASS_CUDART: isize = 5;

/// Objects of the CUDA runtime API, as resource types.
#[repr(C)]
pub enum nvtxResourceCUDARTType_t {
    NVTX_RESOURCE_TYPE_CUDART_DEVICE = 0x5_0000,
    NVTX_RESOURCE_TYPE_CUDART_STREAM = 0x5_0001,
    NVTX_RESOURCE_TYPE_CUDART_EVENT = 0x5_0002,
}
