//! `nvToolsExt.h`

use super::*;

/// The version to put into attribute structs.
pub const NVTX_VERSION: u16 = 3;

/// Outcomes of looking for a tool. No function returns them.
pub const NVTX_SUCCESS: c_int = 0;
pub const NVTX_FAIL: c_int = 1;
pub const NVTX_ERR_INIT_LOAD_PROPERTY: c_int = 2;
pub const NVTX_ERR_INIT_ACCESS_LIBRARY: c_int = 3;
pub const NVTX_ERR_INIT_LOAD_LIBRARY: c_int = 4;
pub const NVTX_ERR_INIT_MISSING_LIBRARY_ENTRY_POINT: c_int = 5;
pub const NVTX_ERR_INIT_FAILED_LIBRARY_ENTRY_POINT: c_int = 6;
pub const NVTX_ERR_NO_INJECTION_LIBRARY_AVAILABLE: c_int = 7;

/// What push and pop return when no tool counts the depth.
pub const NVTX_NO_PUSH_POP_TRACKING: c_int = -2;

/// Pairs the start of a range with its end. 0 stands for no range.
pub type nvtxRangeId_t = u64;

pub struct nvtxDomainRegistration_st;
pub type nvtxDomainRegistration = nvtxDomainRegistration_st;
/// A namespace for events, categories and strings. NULL is the default domain.
pub type nvtxDomainHandle_t = *mut nvtxDomainRegistration;

pub struct nvtxStringRegistration_st;
pub type nvtxStringRegistration = nvtxStringRegistration_st;
/// A string that the tool has already copied.
pub type nvtxStringHandle_t = *mut nvtxStringRegistration;

/// Whether an event has a colour.
#[repr(C)]
pub enum nvtxColorType_t {
    NVTX_COLOR_UNKNOWN = 0,
    NVTX_COLOR_ARGB = 1,
}

/// Which member of an `nvtxMessageValue_t` is set.
#[repr(C)]
pub enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN = 0,
    NVTX_MESSAGE_TYPE_ASCII = 1,
    NVTX_MESSAGE_TYPE_UNICODE = 2,
    NVTX_MESSAGE_TYPE_REGISTERED = 3,
}

/// A name. The text need only live until the call returns.
#[repr(C)]
#[derive(Clone, Copy)]
pub union nvtxMessageValue_t {
    pub ascii: *const c_char,
    pub unicode: *const wchar_t,
    pub registered: nvtxStringHandle_t,
}

/// Which member of an event's `payload` is set.
#[repr(C)]
pub enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN = 0,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
    NVTX_PAYLOAD_TYPE_INT64 = 2,
    NVTX_PAYLOAD_TYPE_DOUBLE = 3,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
    NVTX_PAYLOAD_TYPE_INT32 = 5,
    NVTX_PAYLOAD_TYPE_FLOAT = 6,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union payload_t {
    pub ullValue: u64,
    pub llValue: i64,
    pub dValue: f64,
    pub uiValue: u32,
    pub iValue: i32,
    pub fValue: f32,
}

/// Describes a mark or a range. Zero it, set `version` and `size`, then the fields you need.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxEventAttributes_v2 {
    /// `NVTX_VERSION`.
    pub version: u16,
    /// `NVTX_EVENT_ATTRIB_STRUCT_SIZE`.
    pub size: u16,
    /// A number of your choice that groups events. 0 is no category.
    pub category: u32,
    /// An `nvtxColorType_t`.
    pub colorType: i32,
    /// 0xAARRGGBB.
    pub color: u32,
    /// An `nvtxPayloadType_t`, or `NVTX_PAYLOAD_TYPE_EXT`.
    pub payloadType: i32,
    /// With `NVTX_PAYLOAD_TYPE_EXT`, the number of payloads.
    pub reserved0: i32,
    /// A number to keep with the event.
    pub payload: payload_t,
    /// An `nvtxMessageType_t`.
    pub messageType: i32,
    pub message: nvtxMessageValue_t,
}
pub type nvtxEventAttributes_t = nvtxEventAttributes_v2;

/// A resource type holds its class in the upper 16 bits.
pub const NVTX_RESOURCE_CLASS_GENERIC: isize = 1;

/// Resources that belong to no particular API.
#[repr(C)]
pub enum nvtxResourceGenericType_t {
    NVTX_RESOURCE_TYPE_UNKNOWN = 0,
    NVTX_RESOURCE_TYPE_GENERIC_POINTER = 0x1_0001,
    NVTX_RESOURCE_TYPE_GENERIC_HANDLE = 0x1_0002,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE = 0x1_0003,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX = 0x1_0004,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union identifier_t {
    pub pValue: *const c_void,
    pub ullValue: u64,
}

/// Gives a name to an object of the program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxResourceAttributes_v0 {
    /// `NVTX_VERSION`.
    pub version: u16,
    /// `NVTX_RESOURCE_ATTRIB_STRUCT_SIZE`.
    pub size: u16,
    /// One of `NVTX_RESOURCE_TYPE_*`.
    pub identifierType: i32,
    /// The object's address or number.
    pub identifier: identifier_t,
    /// An `nvtxMessageType_t`.
    pub messageType: i32,
    pub message: nvtxMessageValue_t,
}
pub type nvtxResourceAttributes_t = nvtxResourceAttributes_v0;

pub struct nvtxResourceHandle;
/// A named resource.
pub type nvtxResourceHandle_t = *mut nvtxResourceHandle;
