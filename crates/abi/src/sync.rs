//! `nvToolsExtSync.h`

use super::*;

pub const NVTX_RESOURCE_CLASS_SYNC_OS: isize = 2;
pub const NVTX_RESOURCE_CLASS_SYNC_PTHREAD: isize = 3;

/// POSIX thread primitives, as resource types.
#[repr(C)]
pub enum nvtxResourceSyncPosixThreadType_t {
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_MUTEX = 0x3_0001,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_CONDITION = 0x3_0002,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_RWLOCK = 0x3_0003,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_BARRIER = 0x3_0004,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_SPINLOCK = 0x3_0005,
    NVTX_RESOURCE_TYPE_SYNC_PTHREAD_ONCE = 0x3_0006,
}

/// Windows primitives, as resource types.
#[repr(C)]
pub enum nvtxResourceSyncWindowsType_t {
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_MUTEX = 0x2_0001,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_SEMAPHORE = 0x2_0002,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_EVENT = 0x2_0003,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_CRITICAL_SECTION = 0x2_0004,
    NVTX_RESOURCE_TYPE_SYNC_WINDOWS_SRWLOCK = 0x2_0005,
}

/// Linux primitives, as resource types.
#[repr(C)]
pub enum nvtxResourceSyncLinuxType_t {
    NVTX_RESOURCE_TYPE_SYNC_LINUX_MUTEX = 0x2_0001,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_FUTEX = 0x2_0002,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_SEMAPHORE = 0x2_0003,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_COMPLETION = 0x2_0004,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_SPINLOCK = 0x2_0005,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_SEQLOCK = 0x2_0006,
    NVTX_RESOURCE_TYPE_SYNC_LINUX_RCU = 0x2_0007,
}
pub type nvtxResourceSyncAndroidType_t = nvtxResourceSyncLinuxType_t;

pub struct nvtxSyncUser;
/// A lock or other primitive that the program implements itself.
pub type nvtxSyncUser_t = *mut nvtxSyncUser;

/// Names such a primitive.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSyncUserAttributes_v0 {
    /// `NVTX_VERSION`.
    pub version: u16,
    /// `NVTX_SYNCUSER_ATTRIB_STRUCT_SIZE`.
    pub size: u16,
    /// An `nvtxMessageType_t`.
    pub messageType: i32,
    pub message: nvtxMessageValue_t,
}
pub type nvtxSyncUserAttributes_t = nvtxSyncUserAttributes_v0;
