//! `nvToolsExtPayload.h`

use super::*;

/// What a tool finds in `nvtxExtModuleInfo_t` for this extension.
pub const NVTX_EXT_PAYLOAD_COMPATID: u16 = 0x0104;
pub const NVTX_EXT_PAYLOAD_MODULEID: u16 = 2;

/// As an event's `payloadType`: `payload.ullValue` points to `reserved0` `nvtxPayloadData_t`.
pub const NVTX_PAYLOAD_TYPE_EXT: i32 = 0xDFBD_0009u32 as i32;

/// An entry that holds its value in place.
pub const NVTX_PAYLOAD_ENTRY_FLAG_UNUSED: u64 = 0;
/// An entry that says where its value is: an address, or a distance from the payload's start or
/// from the entry's end.
pub const NVTX_PAYLOAD_ENTRY_FLAG_POINTER: u64 = 1 << 1;
pub const NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_BASE: u64 = 1 << 2;
pub const NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_HERE: u64 = 1 << 3;
/// An array. `arrayOrUnionDetail` is its length, or the index of the entry or payload that holds
/// the length.
pub const NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE: u64 = 1 << 4;
pub const NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED: u64 = 2 << 4;
pub const NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_INDEX: u64 = 3 << 4;
pub const NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_PAYLOAD_INDEX: u64 = 4 << 4;
/// Asks the tool to copy what the entry points to.
pub const NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY: u64 = 1 << 8;
/// Asks the tool not to show the entry.
pub const NVTX_PAYLOAD_ENTRY_FLAG_HIDE: u64 = 1 << 9;
/// An entry that is the event's name, or one of its times.
pub const NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE: u64 = 1 << 10;
pub const NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP: u64 = 2 << 10;
/// The moment or kind of event that the entry belongs to.
pub const NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN: u64 = 1 << 12;
pub const NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END: u64 = 2 << 12;
pub const NVTX_PAYLOAD_ENTRY_FLAG_MARK: u64 = 3 << 12;
pub const NVTX_PAYLOAD_ENTRY_FLAG_COUNTER: u64 = 4 << 12;

/// Entry types that stand for the C type of the same name.
pub const NVTX_PAYLOAD_ENTRY_TYPE_INVALID: u64 = 0;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CHAR: u64 = 1;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UCHAR: u64 = 2;
pub const NVTX_PAYLOAD_ENTRY_TYPE_SHORT: u64 = 3;
pub const NVTX_PAYLOAD_ENTRY_TYPE_USHORT: u64 = 4;
pub const NVTX_PAYLOAD_ENTRY_TYPE_INT: u64 = 5;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UINT: u64 = 6;
pub const NVTX_PAYLOAD_ENTRY_TYPE_LONG: u64 = 7;
pub const NVTX_PAYLOAD_ENTRY_TYPE_ULONG: u64 = 8;
pub const NVTX_PAYLOAD_ENTRY_TYPE_LONGLONG: u64 = 9;
pub const NVTX_PAYLOAD_ENTRY_TYPE_ULONGLONG: u64 = 10;
pub const NVTX_PAYLOAD_ENTRY_TYPE_INT8: u64 = 11;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UINT8: u64 = 12;
pub const NVTX_PAYLOAD_ENTRY_TYPE_INT16: u64 = 13;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UINT16: u64 = 14;
pub const NVTX_PAYLOAD_ENTRY_TYPE_INT32: u64 = 15;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UINT32: u64 = 16;
pub const NVTX_PAYLOAD_ENTRY_TYPE_INT64: u64 = 17;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UINT64: u64 = 18;
pub const NVTX_PAYLOAD_ENTRY_TYPE_FLOAT: u64 = 19;
pub const NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE: u64 = 20;
pub const NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE: u64 = 21;
pub const NVTX_PAYLOAD_ENTRY_TYPE_SIZE: u64 = 22;
pub const NVTX_PAYLOAD_ENTRY_TYPE_ADDRESS: u64 = 23;
pub const NVTX_PAYLOAD_ENTRY_TYPE_WCHAR: u64 = 24;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CHAR8: u64 = 25;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CHAR16: u64 = 26;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CHAR32: u64 = 27;
/// The length of the table that tells a tool the size and alignment of the types above.
pub const NVTX_PAYLOAD_ENTRY_TYPE_INFO_ARRAY_SIZE: u64 = NVTX_PAYLOAD_ENTRY_TYPE_CHAR32 + 1;
/// Raw bytes, and numbers that C has no standard type for.
pub const NVTX_PAYLOAD_ENTRY_TYPE_BYTE: u64 = 32;
pub const NVTX_PAYLOAD_ENTRY_TYPE_INT128: u64 = 33;
pub const NVTX_PAYLOAD_ENTRY_TYPE_UINT128: u64 = 34;
pub const NVTX_PAYLOAD_ENTRY_TYPE_FLOAT16: u64 = 42;
pub const NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32: u64 = 43;
pub const NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64: u64 = 44;
pub const NVTX_PAYLOAD_ENTRY_TYPE_FLOAT128: u64 = 45;
pub const NVTX_PAYLOAD_ENTRY_TYPE_BF16: u64 = 50;
pub const NVTX_PAYLOAD_ENTRY_TYPE_TF32: u64 = 52;
/// Entries that set the event's category or colour (32 bits), scope (64 bits), process or thread.
pub const NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY: u64 = 68;
pub const NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB: u64 = 69;
pub const NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID: u64 = 70;
pub const NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32: u64 = 71;
pub const NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT64: u64 = 72;
pub const NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32: u64 = 73;
pub const NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT64: u64 = 74;
/// Text. With a length in `arrayOrUnionDetail` or an array flag it lies in the payload itself.
pub const NVTX_PAYLOAD_ENTRY_TYPE_CSTRING: u64 = 75;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8: u64 = 76;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF16: u64 = 77;
pub const NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32: u64 = 78;
/// An `nvtxStringHandle_t`.
pub const NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE: u64 = 80;
/// The entry that tells which member of its union is set.
pub const NVTX_PAYLOAD_ENTRY_TYPE_UNION_SELECTOR: u64 = 100;

/// Schema ids for a payload that other payloads point into, and for one of plain bytes.
pub const NVTX_TYPE_PAYLOAD_SCHEMA_REFERENCED: u64 = 1022;
pub const NVTX_TYPE_PAYLOAD_SCHEMA_RAW: u64 = 1023;
/// Schema ids that a program chooses lie from the first of these up to the second.
pub const NVTX_PAYLOAD_SCHEMA_ID_STATIC_START: u64 = 1 << 24;
pub const NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START: u64 = (1 as u64) << 32;

/// A static schema has one size and fixed offsets; in a dynamic one they depend on the data.
pub const NVTX_PAYLOAD_SCHEMA_TYPE_INVALID: u64 = 0;
pub const NVTX_PAYLOAD_SCHEMA_TYPE_STATIC: u64 = 1;
pub const NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC: u64 = 2;
pub const NVTX_PAYLOAD_SCHEMA_TYPE_UNION: u64 = 3;
pub const NVTX_PAYLOAD_SCHEMA_TYPE_UNION_WITH_INTERNAL_SELECTOR: u64 = 4;

/// Values for the `flags` of a schema.
pub const NVTX_PAYLOAD_SCHEMA_FLAG_NONE: u64 = 0;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_DEEP_COPY: u64 = 1 << 1;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_REFERENCED: u64 = 1 << 2;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_COUNTER_GROUP: u64 = 1 << 3;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP: u64 = 2 << 3;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND: u64 = 3 << 3;
pub const NVTX_PAYLOAD_SCHEMA_FLAG_MARK: u64 = 4 << 3;

/// Bits that say which fields of an `nvtxPayloadSchemaAttr_t` are set.
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NAME: u64 = 1 << 1;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE: u64 = 1 << 2;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS: u64 = 1 << 3;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES: u64 = 1 << 4;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES: u64 = 1 << 5;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE: u64 = 1 << 6;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT: u64 = 1 << 7;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID: u64 = 1 << 8;
pub const NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_EXTENSION: u64 = 1 << 9;

/// Bits that say which fields of an `nvtxPayloadEnumAttr_t` are set.
pub const NVTX_PAYLOAD_ENUM_ATTR_FIELD_NAME: u64 = 1 << 1;
pub const NVTX_PAYLOAD_ENUM_ATTR_FIELD_ENTRIES: u64 = 1 << 2;
pub const NVTX_PAYLOAD_ENUM_ATTR_FIELD_NUM_ENTRIES: u64 = 1 << 3;
pub const NVTX_PAYLOAD_ENUM_ATTR_FIELD_SIZE: u64 = 1 << 4;
pub const NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID: u64 = 1 << 5;
pub const NVTX_PAYLOAD_ENUM_ATTR_FIELD_EXTENSION: u64 = 1 << 6;

/// Scopes that need no registration. A scope says where an event or a sample comes from.
pub const NVTX_SCOPE_NONE: u64 = 0;
pub const NVTX_SCOPE_ROOT: u64 = 1;
pub const NVTX_SCOPE_CURRENT_HW_MACHINE: u64 = 2;
pub const NVTX_SCOPE_CURRENT_HW_SOCKET: u64 = 3;
pub const NVTX_SCOPE_CURRENT_HW_CPU_PHYSICAL: u64 = 4;
pub const NVTX_SCOPE_CURRENT_HW_CPU_LOGICAL: u64 = 5;
pub const NVTX_SCOPE_CURRENT_HW_INNERMOST: u64 = 15;
pub const NVTX_SCOPE_CURRENT_HYPERVISOR: u64 = 16;
pub const NVTX_SCOPE_CURRENT_VM: u64 = 17;
pub const NVTX_SCOPE_CURRENT_KERNEL: u64 = 18;
pub const NVTX_SCOPE_CURRENT_CONTAINER: u64 = 19;
pub const NVTX_SCOPE_CURRENT_OS: u64 = 20;
pub const NVTX_SCOPE_CURRENT_SW_PROCESS: u64 = 21;
pub const NVTX_SCOPE_CURRENT_SW_THREAD: u64 = 22;
pub const NVTX_SCOPE_CURRENT_SW_INNERMOST: u64 = 31;
/// Scope ids that a program chooses lie from the first of these up to the second.
pub const NVTX_SCOPE_ID_STATIC_START: u64 = 1 << 24;
pub const NVTX_SCOPE_ID_DYNAMIC_START: u64 = (1 as u64) << 32;

/// Clocks that a timestamp can come from. `TOOL_PROVIDED` is `nvtxTimestampGet`.
pub const NVTX_TIMESTAMP_TYPE_NONE: u64 = 0;
pub const NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED: u64 = 1;
pub const NVTX_TIMESTAMP_TYPE_CPU_TSC: u64 = 10;
pub const NVTX_TIMESTAMP_TYPE_CPU_TSC_NONVIRTUALIZED: u64 = 11;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME: u64 = 12;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME_COARSE: u64 = 13;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC: u64 = 14;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_RAW: u64 = 15;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_COARSE: u64 = 16;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_BOOTTIME: u64 = 17;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_PROCESS_CPUTIME_ID: u64 = 18;
pub const NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_THREAD_CPUTIME_ID: u64 = 19;
pub const NVTX_TIMESTAMP_TYPE_WIN_QPC: u64 = 30;
pub const NVTX_TIMESTAMP_TYPE_WIN_GSTAFT: u64 = 31;
pub const NVTX_TIMESTAMP_TYPE_WIN_GSTAFTP: u64 = 32;
pub const NVTX_TIMESTAMP_TYPE_C_TIME: u64 = 40;
pub const NVTX_TIMESTAMP_TYPE_C_CLOCK: u64 = 41;
pub const NVTX_TIMESTAMP_TYPE_C_TIMESPEC_GET: u64 = 42;
pub const NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK: u64 = 50;
pub const NVTX_TIMESTAMP_TYPE_CPP_HIGH_RESOLUTION_CLOCK: u64 = 51;
pub const NVTX_TIMESTAMP_TYPE_CPP_SYSTEM_CLOCK: u64 = 52;
pub const NVTX_TIMESTAMP_TYPE_CPP_UTC_CLOCK: u64 = 53;
pub const NVTX_TIMESTAMP_TYPE_CPP_TAI_CLOCK: u64 = 54;
pub const NVTX_TIMESTAMP_TYPE_CPP_GPS_CLOCK: u64 = 55;
pub const NVTX_TIMESTAMP_TYPE_CPP_FILE_CLOCK: u64 = 56;
pub const NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER: u64 = 80;

pub const NVTX_TIME_DOMAIN_ID_NONE: u64 = 0;
/// Time domain ids that a program chooses lie from the first of these up to the second.
pub const NVTX_TIME_DOMAIN_ID_STATIC_START: u64 = 1 << 24;
pub const NVTX_TIME_DOMAIN_ID_DYNAMIC_START: u64 = (1 as u64) << 32;

/// What a clock guarantees.
pub const NVTX_TIMER_FLAG_NONE: u64 = 0;
pub const NVTX_TIMER_FLAG_CLOCK_MONOTONIC: u64 = 1 << 1;
pub const NVTX_TIMER_FLAG_CLOCK_STEADY: u64 = 1 << 2;

/// When a clock read zero.
pub const NVTX_TIMER_START_UNKNOWN: u64 = 0;
pub const NVTX_TIMER_START_SYSTEM_BOOT: u64 = 1;
pub const NVTX_TIMER_START_VM_BOOT: u64 = 2;
pub const NVTX_TIMER_START_UNIX_EPOCH: u64 = 3;
pub const NVTX_TIMER_START_WIN_FILETIME: u64 = 4;

/// Whether the tool may still call a timer source while the process ends.
pub const NVTX_TIMER_SOURCE_SAFE_CALL_AFTER_PROCESS_TEARDOWN: u64 = 0;
pub const NVTX_TIMER_SOURCE_UNSAFE_CALL_AFTER_PROCESS_TEARDOWN: u64 = 1;

/// How the items of a batch are ordered.
pub const NVTX_BATCH_FLAG_TIME_SORTED: u64 = 0;
pub const NVTX_BATCH_FLAG_TIME_SORTED_PARTIALLY: u64 = 1 << 1;
pub const NVTX_BATCH_FLAG_TIME_SORTED_PER_SCOPE: u64 = 2 << 1;
pub const NVTX_BATCH_FLAG_UNSORTED: u64 = 3 << 1;

/// Size and alignment of one entry type. Element 0 of the table describes the table itself.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxPayloadEntryTypeInfo_v1 {
    pub size: u16,
    pub align: u16,
}
pub type nvtxPayloadEntryTypeInfo_t = nvtxPayloadEntryTypeInfo_v1;

/// Some bytes, and the schema that explains them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxPayloadData_v1 {
    /// A registered schema, or an entry type.
    pub schemaId: u64,
    /// In bytes. `SIZE_MAX` leaves it to the tool to find out.
    pub size: size_t,
    pub payload: *const c_void,
}
pub type nvtxPayloadData_t = nvtxPayloadData_v1;

/// The start of every `nvtxSemantics*` struct. They form a list.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSemanticsHeader_v1 {
    /// The size of the whole struct that this begins.
    pub structSize: u32,
    /// One of `NVTX_SEMANTIC_ID_*`.
    pub semanticId: u16,
    pub version: u16,
    pub next: *const nvtxSemanticsHeader_v1,
}
pub type nvtxSemanticsHeader_t = nvtxSemanticsHeader_v1;

/// One field of a payload. All but `type` may be zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxPayloadSchemaEntry_v1 {
    /// `NVTX_PAYLOAD_ENTRY_FLAG_*`.
    pub flags: u64,
    /// `NVTX_PAYLOAD_ENTRY_TYPE_*`, or the id of a schema or enum.
    pub r#type: u64,
    pub name: *const c_char,
    pub description: *const c_char,
    /// A length, or the index of the entry that holds a length or a union's selector.
    pub arrayOrUnionDetail: u64,
    /// Bytes from the payload's start. With 0 the field follows the one before, aligned as in C.
    pub offset: u64,
    pub semantics: *const nvtxSemanticsHeader_t,
    pub reserved: *const c_void,
}
pub type nvtxPayloadSchemaEntry_t = nvtxPayloadSchemaEntry_v1;

/// The layout of a payload. `type`, `entries` and `numEntries` are required.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxPayloadSchemaAttr_v1 {
    /// `NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_*`.
    pub fieldMask: u64,
    pub name: *const c_char,
    /// `NVTX_PAYLOAD_SCHEMA_TYPE_*`.
    pub r#type: u64,
    /// `NVTX_PAYLOAD_SCHEMA_FLAG_*`.
    pub flags: u64,
    pub entries: *const nvtxPayloadSchemaEntry_t,
    pub numEntries: size_t,
    /// `sizeof` the struct, for a static schema.
    pub payloadStaticSize: size_t,
    /// The alignment of a packed struct, else 0.
    pub packAlign: size_t,
    /// An id of the program's choice, unique in the domain.
    pub schemaId: u64,
    pub extension: *mut c_void,
}
pub type nvtxPayloadSchemaAttr_t = nvtxPayloadSchemaAttr_v1;

/// One named value of an enum.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxPayloadEnum_v1 {
    pub name: *const c_char,
    pub value: u64,
    /// Nonzero if `value` is bits that combine with others.
    pub isFlag: i8,
}
pub type nvtxPayloadEnum_t = nvtxPayloadEnum_v1;

/// An enum, for use as an entry type.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxPayloadEnumAttr_v1 {
    /// `NVTX_PAYLOAD_ENUM_ATTR_FIELD_*`.
    pub fieldMask: u64,
    pub name: *const c_char,
    pub entries: *const nvtxPayloadEnum_t,
    pub numEntries: size_t,
    pub sizeOfEnum: size_t,
    /// An id of the program's choice, unique among the domain's schemas and enums.
    pub schemaId: u64,
    pub extension: *mut c_void,
}
pub type nvtxPayloadEnumAttr_t = nvtxPayloadEnumAttr_v1;

/// A place that events or samples come from, such as one GPU.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxScopeAttr_v1 {
    pub structSize: size_t,
    /// Names separated by `/`, below `parentScope`.
    pub path: *const c_char,
    pub parentScope: u64,
    /// An id of the program's choice, or `NVTX_SCOPE_NONE` to get one from the tool.
    pub scopeId: u64,
}
pub type nvtxScopeAttr_t = nvtxScopeAttr_v1;

/// A clock that the program takes its own timestamps from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxTimeDomainAttr_v1 {
    /// The scope whose events use this clock.
    pub scopeId: u64,
    /// `NVTX_TIMESTAMP_TYPE_*`.
    pub timestampTypeId: u64,
    /// An id of the program's choice, or 0 to get one from the tool.
    pub timeDomainId: u64,
    /// `NVTX_TIMER_FLAG_*`.
    pub timerFlags: u64,
    /// The clock's rate in Hz, if known.
    pub timerResolution: i64,
    /// `NVTX_TIMER_START_*`.
    pub timerStart: u64,
}
pub type nvtxTimeDomainAttr_t = nvtxTimeDomainAttr_v1;

/// One moment, as two clocks read it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxSyncPoint_v1 {
    pub src: i64,
    pub dst: i64,
}
pub type nvtxSyncPoint_t = nvtxSyncPoint_v1;

/// An array of past events that share one schema.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxEventBatch_v1 {
    pub eventSchemaId: u64,
    /// The size of `events` in bytes.
    pub size: size_t,
    pub events: *const c_void,
    pub scope: u64,
    /// `NVTX_BATCH_FLAG_*`.
    pub flags: u64,
    /// Data of varying size that the events refer to. Their offsets count from here.
    pub flexData: *const c_void,
    /// The bytes that events may refer to, and how far into `flexData` those start.
    pub flexDataSize: size_t,
    pub flexDataOffset: size_t,
}
pub type nvtxEventBatch_t = nvtxEventBatch_v1;
