//! `nvToolsExtMem.h`

use super::*;

/// What a tool finds in `nvtxExtModuleInfo_t` for this extension.
pub const NVTX_EXT_MODULEID_MEM: u16 = 1;
pub const NVTX_EXT_COMPATID_MEM: u16 = 0x0102;

/// What a heap is for: handing out regions, or describing a fixed layout.
pub const NVTX_MEM_HEAP_USAGE_UNKNOWN: u32 = 0x0;
pub const NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR: u32 = 0x1;
pub const NVTX_MEM_HEAP_USAGE_TYPE_LAYOUT: u32 = 0x2;

/// How memory is described. A virtual address takes an `nvtxMemVirtualRangeDesc_t`.
pub const NVTX_MEM_TYPE_UNKNOWN: u32 = 0x0;
pub const NVTX_MEM_TYPE_VIRTUAL_ADDRESS: u32 = 0x1;

/// Which member of an `nvtxMemRegionRef_t` is set.
pub const NVTX_MEM_REGION_REF_TYPE_UNKNOWN: u32 = 0x0;
pub const NVTX_MEM_REGION_REF_TYPE_POINTER: u32 = 0x1;
pub const NVTX_MEM_REGION_REF_TYPE_HANDLE: u32 = 0x2;

/// The process-wide rights that a new permission set does not inherit.
pub const NVTX_MEM_PERMISSIONS_CREATE_FLAGS_NONE: i32 = 0x0;
pub const NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_READ: i32 = 0x1;
pub const NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_WRITE: i32 = 0x2;
pub const NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_ATOMIC: i32 = 0x4;

/// The rights on a region.
pub const NVTX_MEM_PERMISSIONS_REGION_FLAGS_NONE: u32 = 0x0;
pub const NVTX_MEM_PERMISSIONS_REGION_FLAGS_READ: u32 = 0x1;
pub const NVTX_MEM_PERMISSIONS_REGION_FLAGS_WRITE: u32 = 0x2;
pub const NVTX_MEM_PERMISSIONS_REGION_FLAGS_ATOMIC: u32 = 0x4;
pub const NVTX_MEM_PERMISSIONS_REGION_FLAGS_RESET: u32 = 0x8;

/// The kinds of access that only the bound set can allow.
pub const NVTX_MEM_PERMISSIONS_BIND_FLAGS_NONE: u32 = 0x0;
pub const NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_WRITE: u32 = 0x2;
pub const NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_READ: u32 = 0x1;
pub const NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_ATOMIC: u32 = 0x4;

/// What a permission set is bound to.
pub const NVTX_MEM_PERMISSIONS_BIND_SCOPE_UNKNOWN: u32 = 0x0;
pub const NVTX_MEM_PERMISSIONS_BIND_SCOPE_CPU_THREAD: u32 = 0x1;
pub const NVTX_MEM_PERMISSIONS_BIND_SCOPE_CUDA_STREAM: u32 = 0x2;

pub struct nvtxMemHeap_v1;
pub type nvtxMemHeap_t = nvtxMemHeap_v1;
/// A block of memory that the program divides itself.
pub type nvtxMemHeapHandle_t = *mut nvtxMemHeap_t;

pub struct nvtxMemRegion_v1;
pub type nvtxMemRegion_t = nvtxMemRegion_v1;
/// One allocation in a heap.
pub type nvtxMemRegionHandle_t = *mut nvtxMemRegion_t;

pub struct nvtxMemPermissions_v1;
pub type nvtxMemPermissions_t = nvtxMemPermissions_v1;
/// A set of access rights on regions.
pub type nvtxMemPermissionsHandle_t = *mut nvtxMemPermissions_t;

/// A region, by address or by handle.
#[repr(C)]
#[derive(Clone, Copy)]
pub union nvtxMemRegionRef_t {
    pub pointer: *const c_void,
    pub handle: nvtxMemRegionHandle_t,
}

/// A span of addresses.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemVirtualRangeDesc_v1 {
    pub size: size_t,
    pub ptr: *const c_void,
}
pub type nvtxMemVirtualRangeDesc_t = nvtxMemVirtualRangeDesc_v1;

/// A heap to register.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemHeapDesc_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    pub reserved0: u32,
    /// `NVTX_MEM_HEAP_USAGE_*`.
    pub usage: u32,
    pub r#type: u32,
    pub typeSpecificDescSize: size_t,
    /// The descriptor that `type` calls for.
    pub typeSpecificDesc: *const c_void,
    pub category: u32,
    /// An `nvtxMessageType_t`.
    pub messageType: u32,
    pub message: nvtxMessageValue_t,
}
pub type nvtxMemHeapDesc_t = nvtxMemHeapDesc_v1;

/// New allocations in a heap.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemRegionsRegisterBatch_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    /// `NVTX_MEM_TYPE_*`.
    pub regionType: u32,
    pub heap: nvtxMemHeapHandle_t,
    pub regionCount: size_t,
    pub regionDescElementSize: size_t,
    pub regionDescElements: *const c_void,
    /// Receives a handle per region. May be NULL.
    pub regionHandleElementsOut: *mut nvtxMemRegionHandle_t,
}
pub type nvtxMemRegionsRegisterBatch_t = nvtxMemRegionsRegisterBatch_v1;

/// Regions with their new sizes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemRegionsResizeBatch_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    /// `NVTX_MEM_TYPE_*`.
    pub regionType: u32,
    pub regionDescCount: size_t,
    pub regionDescElementSize: size_t,
    pub regionDescElements: *const c_void,
}
pub type nvtxMemRegionsResizeBatch_t = nvtxMemRegionsResizeBatch_v1;

/// Regions that were freed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemRegionsUnregisterBatch_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    /// `NVTX_MEM_REGION_REF_TYPE_*`.
    pub refType: u32,
    pub refCount: size_t,
    pub refElementSize: size_t,
    pub refElements: *const nvtxMemRegionRef_t,
}
pub type nvtxMemRegionsUnregisterBatch_t = nvtxMemRegionsUnregisterBatch_v1;

/// The name of one region.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemRegionNameDesc_v1 {
    /// `NVTX_MEM_REGION_REF_TYPE_*`.
    pub regionRefType: u32,
    /// An `nvtxMessageType_t`.
    pub nameType: u32,
    pub region: nvtxMemRegionRef_t,
    pub name: nvtxMessageValue_t,
    pub category: u32,
    pub reserved0: u32,
}
pub type nvtxMemRegionNameDesc_t = nvtxMemRegionNameDesc_v1;

/// Regions to name.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemRegionsNameBatch_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    pub reserved0: u32,
    pub regionCount: size_t,
    pub regionElementSize: size_t,
    pub regionElements: *const nvtxMemRegionNameDesc_t,
    pub reserved1: size_t,
}
pub type nvtxMemRegionsNameBatch_t = nvtxMemRegionsNameBatch_v1;

/// The rights on one region.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemPermissionsAssignRegionDesc_v1 {
    /// `NVTX_MEM_PERMISSIONS_REGION_FLAGS_*`.
    pub flags: u32,
    /// `NVTX_MEM_REGION_REF_TYPE_*`.
    pub regionRefType: u32,
    pub region: nvtxMemRegionRef_t,
}
pub type nvtxMemPermissionsAssignRegionDesc_t = nvtxMemPermissionsAssignRegionDesc_v1;

/// Rights to put into a permission set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxMemPermissionsAssignBatch_v1 {
    /// `NVTX_EXT_COMPATID_MEM`.
    pub extCompatID: u16,
    pub structSize: u16,
    pub reserved0: u32,
    pub permissions: nvtxMemPermissionsHandle_t,
    pub regionCount: size_t,
    pub regionElementSize: size_t,
    pub regionElements: *const nvtxMemPermissionsAssignRegionDesc_t,
    pub reserved1: size_t,
}
pub type nvtxMemPermissionsAssignBatch_t = nvtxMemPermissionsAssignBatch_v1;
