//! What only NVTX 2's `nvToolsExt.h` declares. No library ever acted on these.

#[repr(C)]
pub enum nvtxInitializationMode_t {
    NVTX_INITIALIZATION_MODE_UNKNOWN = 0,
    NVTX_INITIALIZATION_MODE_CALLBACK_V1 = 1,
    NVTX_INITIALIZATION_MODE_CALLBACK_V2 = 2,
    NVTX_INITIALIZATION_MODE_SIZE = 3,
}

#[repr(C)]
pub struct nvtxInitializationAttributes_v2 {
    pub version: u16,
    pub size: u16,
    pub mode: u32,
    pub fnptr: Option<unsafe extern "C" fn()>,
}
pub type nvtxInitializationAttributes_t = nvtxInitializationAttributes_v2;
