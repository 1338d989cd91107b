//! `nvtxDetail/nvtxExtTypes.h`: how a tool attaches to an extension.

use super::*;

pub type NvtxExtGetExportFunction_t = Option<unsafe extern "C" fn(exportFunctionId: u32) -> isize>;

/// The slots of an extension.
#[repr(C)]
pub struct nvtxExtModuleSegment_t {
    pub segmentId: size_t,
    pub slotCount: size_t,
    /// Indexed by `NVTX3EXT_CBID_*`. A tool stores the addresses of its callbacks here.
    pub functionSlots: *mut isize,
}

/// Introduces one extension to the tool. It is valid only during that call; the slots live on.
#[repr(C)]
pub struct nvtxExtModuleInfo_t {
    pub nvtxVer: u16,
    pub structSize: u16,
    /// Which extension this is.
    pub moduleId: u16,
    /// Changes when the extension's ABI does.
    pub compatId: u16,
    pub segmentsCount: size_t,
    pub segments: *mut nvtxExtModuleSegment_t,
    /// Always NULL.
    pub getExportFunction: NvtxExtGetExportFunction_t,
    /// For the payload extension, an array of `nvtxPayloadEntryTypeInfo_t`. Else NULL.
    pub extInfo: *const c_void,
}

/// A tool's `InitializeInjectionNvtxExtension`. It returns 0 to refuse the extension.
pub type NvtxExtInitializeInjectionFunc_t =
    Option<unsafe extern "C" fn(moduleInfo: *mut nvtxExtModuleInfo_t) -> c_int>;
