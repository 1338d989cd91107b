//! `nvtxw3/nvtxw3.h`

use super::*;

pub type nvtxwResultCode_t = i32;

pub const NVTXW_RESULT_SUCCESS: i32 = 0;
pub const NVTXW_RESULT_FAILED: i32 = 1;
pub const NVTXW_RESULT_INVALID_ARGUMENT: i32 = 2;
/// The steps of loading a backend that can fail, in order.
pub const NVTXW_RESULT_LIBRARY_NOT_FOUND: i32 = 3;
pub const NVTXW_RESULT_LIBRARY_LOAD_FAILED: i32 = 4;
pub const NVTXW_RESULT_LIBRARY_SYMBOL_MISSING: i32 = 5;
pub const NVTXW_RESULT_INTERFACE_VERSION_NOT_SUPPORTED: i32 = 6;
/// The call was right, but this backend does not do that.
pub const NVTXW_RESULT_NOT_SUPPORTED: i32 = 7;

pub type nvtxwInterfaceVersion_t = i32;

/// The version to ask for in order to get an `nvtxwInterface_t`.
pub const NVTXW_INTERFACE_VERSION: i32 = 2;

/// A backend's `nvtxwGetInterface`, which gives the table of functions of one version.
pub type nvtxwGetInterface_t = Option<
    unsafe extern "C" fn(
        version: nvtxwInterfaceVersion_t,
        ifaceOut: *mut *const c_void,
    ) -> nvtxwResultCode_t,
>;

/// A backend's optional `nvtxwFinalize`, which is called before each unloading.
pub type nvtxwFinalize_t = Option<unsafe extern "C" fn()>;

pub struct nvtxwSession_st;
/// One set of trace data. It owns its domains and streams.
pub type nvtxwSessionHandle_t = *mut nvtxwSession_st;

pub struct nvtxwStream_st;
/// What events and samples are written to.
pub type nvtxwStreamHandle_t = *mut nvtxwStream_st;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxwSessionAttributes_v1 {
    pub structSize: size_t,
    pub name: *const c_char,
    /// The backend's options, as `key=value` with line breaks or `|` between them. May be NULL.
    pub configString: *const c_char,
}
pub type nvtxwSessionAttributes_t = nvtxwSessionAttributes_v1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxwDomainAttributes_v1 {
    pub structSize: size_t,
    /// NULL or empty for the default domain.
    pub name: *const c_char,
}
pub type nvtxwDomainAttributes_t = nvtxwDomainAttributes_v1;

/// Whether a stream's order holds for all its events, or only among those of one scope.
pub const NVTXW_STREAM_ORDER_INTERLEAVING_NONE: i16 = 0 as i16;
pub const NVTXW_STREAM_ORDER_INTERLEAVING_SCOPE: i16 = 1 as i16;

/// What a stream is sorted by: nothing, its instants, or also its ranges' starts or ends.
pub const NVTXW_STREAM_ORDERING_TYPE_UNKNOWN: i16 = 0 as i16;
pub const NVTXW_STREAM_ORDERING_TYPE_STRICT: i16 = 1 as i16;
pub const NVTXW_STREAM_ORDERING_TYPE_PACKED_RANGE_START: i16 = 2 as i16;
pub const NVTXW_STREAM_ORDERING_TYPE_PACKED_RANGE_END: i16 = 3 as i16;

/// The unit in which a stream says how far an event may be out of order.
pub const NVTXW_STREAM_ORDERING_SKID_NONE: i32 = 0;
pub const NVTXW_STREAM_ORDERING_SKID_TIME_NS: i32 = 1;
pub const NVTXW_STREAM_ORDERING_SKID_EVENT_COUNT: i32 = 2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxwStreamAttributes_v1 {
    pub structSize: size_t,
    /// Unique in the session.
    pub name: *const c_char,
    /// Where the ids that the stream uses are registered. NULL is the default domain.
    pub domain: nvtxDomainHandle_t,
    /// The scope and the clock of all that names none of its own.
    pub scopeId: u64,
    pub timeDomainId: u64,
    /// `NVTXW_STREAM_ORDER_INTERLEAVING_*`.
    pub orderInterleaving: i16,
    /// `NVTXW_STREAM_ORDERING_TYPE_*`.
    pub orderingType: i16,
    /// `NVTXW_STREAM_ORDERING_SKID_*`, the unit of the amount.
    pub orderingSkid: i32,
    pub orderingSkidAmount: i64,
}
pub type nvtxwStreamAttributes_t = nvtxwStreamAttributes_v1;

/// A backend's functions. They copy what they keep. Register a thing before its id is used. The
/// pointer that receives an id may be NULL only if the attributes choose the id.
#[repr(C)]
#[rustfmt::skip]
pub struct nvtxwInterface_v2 {
    pub SessionBegin: Option<unsafe extern "C" fn(attr: *const nvtxwSessionAttributes_t, sessionOut: *mut nvtxwSessionHandle_t) -> nvtxwResultCode_t>,
    /// Says that the data is complete. The session's handles are dead afterwards.
    pub SessionEnd: Option<unsafe extern "C" fn(session: nvtxwSessionHandle_t) -> nvtxwResultCode_t>,
    /// Gives one handle for each name. The functions that follow need one that is not NULL.
    pub DomainRegister: Option<unsafe extern "C" fn(session: nvtxwSessionHandle_t, attr: *const nvtxwDomainAttributes_t, domainOut: *mut nvtxDomainHandle_t) -> nvtxwResultCode_t>,
    pub CategoryRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, category: u32, name: *const c_char) -> nvtxwResultCode_t>,
    pub StringRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, string: *const c_char, stringHandleOut: *mut nvtxStringHandle_t) -> nvtxwResultCode_t>,
    pub ResourceRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, attr: *const nvtxResourceAttributes_t) -> nvtxwResultCode_t>,
    pub ScopeRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, attr: *const nvtxScopeAttr_t, scopeIdOut: *mut u64) -> nvtxwResultCode_t>,
    pub SchemaRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, attr: *const nvtxPayloadSchemaAttr_t, schemaIdOut: *mut u64) -> nvtxwResultCode_t>,
    pub EnumRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, attr: *const nvtxPayloadEnumAttr_t, enumIdOut: *mut u64) -> nvtxwResultCode_t>,
    pub CounterRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, attr: *const nvtxCounterAttr_t, counterIdOut: *mut u64) -> nvtxwResultCode_t>,
    pub TimeDomainRegister: Option<unsafe extern "C" fn(domain: nvtxDomainHandle_t, attr: *const nvtxTimeDomainAttr_t, timeDomainIdOut: *mut u64) -> nvtxwResultCode_t>,
    pub StreamOpen: Option<unsafe extern "C" fn(session: nvtxwSessionHandle_t, attr: *const nvtxwStreamAttributes_t, streamOut: *mut nvtxwStreamHandle_t) -> nvtxwResultCode_t>,
    pub StreamClose: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t) -> nvtxwResultCode_t>,
    /// As `nvtxEventSubmit`.
    pub EventWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, payloads: *const nvtxPayloadData_t, payloadCount: size_t) -> nvtxwResultCode_t>,
    /// As `nvtxEventBatchSubmit`.
    pub EventBatchWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, eventBatch: *const nvtxEventBatch_t) -> nvtxwResultCode_t>,
    /// As `nvtxCounterSample`, at a given time.
    pub CounterWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, timestamp: i64, counterId: u64, data: *const c_void, size: size_t) -> nvtxwResultCode_t>,
    /// As `nvtxCounterSampleNoValue`, at a given time.
    pub CounterNoValueWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, timestamp: i64, counterId: u64, reason: u8) -> nvtxwResultCode_t>,
    /// As `nvtxCounterBatchSubmit`.
    pub CounterBatchWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, counterBatch: *const nvtxCounterBatch_t) -> nvtxwResultCode_t>,
    /// As `nvtxTimeSyncPoint`.
    pub TimeSyncPointWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, timeDomainId1: u64, timeDomainId2: u64, timestamp1: i64, timestamp2: i64) -> nvtxwResultCode_t>,
    /// As `nvtxTimeSyncPointTable`.
    pub TimeSyncPointTableWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, timeDomainIdSrc: u64, timeDomainIdDst: u64, syncPoints: *const nvtxSyncPoint_t, count: size_t) -> nvtxwResultCode_t>,
    /// As `nvtxTimestampConversionFactor`.
    pub TimestampConversionFactorWrite: Option<unsafe extern "C" fn(stream: nvtxwStreamHandle_t, timeDomainIdSrc: u64, timeDomainIdDst: u64, slope: f64, timestampSrc: i64, timestampDst: i64) -> nvtxwResultCode_t>,
    /// NULL, until a later release gives them a meaning.
    pub reserved: [Option<unsafe extern "C" fn()>; 43],
}
pub type nvtxwInterface_v2_t = nvtxwInterface_v2;
pub type nvtxwInterface_t = nvtxwInterface_v2_t;
