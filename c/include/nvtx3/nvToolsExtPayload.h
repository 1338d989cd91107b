/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Structured data on events, and events that carry their own timestamps. */

#include "nvToolsExt.h"
#include "nvtxDetail/nvtxExtTypes.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTX_PAYLOAD_API_FUNCTIONS_V1
#define NVTX_PAYLOAD_API_FUNCTIONS_V1
#define NVTX_PAYLOAD_API_FUNCTIONS_DEFERRED_V1
#define NVTX_PAYLOAD_CALLBACK_ID_V1
#define NVTX_PAYLOAD_CALLBACK_ID_DEFERRED_V1
#define NVTX_PAYLOAD_TYPEDEFS_V1
#define NVTX_PAYLOAD_TYPEDEFS_DEFERRED_V1
#define NVTX_PAYLOAD_ENTRY_FLAGS_V1
#define NVTX_PAYLOAD_ENTRY_TYPES_V1
#define NVTX_PAYLOAD_SCHEMA_TYPES_V1
#define NVTX_PAYLOAD_SCHEMA_FLAGS_V1
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELDS_V1
#define NVTX_PAYLOAD_ENUM_ATTR_FIELDS_V1
#define NVTX_SCOPES_V1
#define NVTX_TIME_V1
#define NVTX_BATCH_FLAGS_V1
#define NVTX_EXT_IMPL_PAYLOAD_V1

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/**
 * What a tool finds in `nvtxExtModuleInfo_t` for this extension.
 */
#define NVTX_EXT_PAYLOAD_COMPATID 260

#define NVTX_EXT_PAYLOAD_MODULEID 2

/**
 * As an event's `payloadType`: `payload.ullValue` points to `reserved0` `nvtxPayloadData_t`.
 */
#define NVTX_PAYLOAD_TYPE_EXT NVTX_STATIC_CAST(int32_t, 3753705481u)

/**
 * An entry that holds its value in place.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_UNUSED 0

/**
 * An entry that says where its value is: an address, or a distance from the payload's start or
 * from the entry's end.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_POINTER (1 << 1)

#define NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_BASE (1 << 2)

#define NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_HERE (1 << 3)

/**
 * An array. `arrayOrUnionDetail` is its length, or the index of the entry or payload that holds
 * the length.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE (1 << 4)

#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED (2 << 4)

#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_INDEX (3 << 4)

#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_PAYLOAD_INDEX (4 << 4)

/**
 * Asks the tool to copy what the entry points to.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY (1 << 8)

/**
 * Asks the tool not to show the entry.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_HIDE (1 << 9)

/**
 * An entry that is the event's name, or one of its times.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE (1 << 10)

#define NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP (2 << 10)

/**
 * The moment or kind of event that the entry belongs to.
 */
#define NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN (1 << 12)

#define NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END (2 << 12)

#define NVTX_PAYLOAD_ENTRY_FLAG_MARK (3 << 12)

#define NVTX_PAYLOAD_ENTRY_FLAG_COUNTER (4 << 12)

/**
 * Entry types that stand for the C type of the same name.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_INVALID 0

#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR 1

#define NVTX_PAYLOAD_ENTRY_TYPE_UCHAR 2

#define NVTX_PAYLOAD_ENTRY_TYPE_SHORT 3

#define NVTX_PAYLOAD_ENTRY_TYPE_USHORT 4

#define NVTX_PAYLOAD_ENTRY_TYPE_INT 5

#define NVTX_PAYLOAD_ENTRY_TYPE_UINT 6

#define NVTX_PAYLOAD_ENTRY_TYPE_LONG 7

#define NVTX_PAYLOAD_ENTRY_TYPE_ULONG 8

#define NVTX_PAYLOAD_ENTRY_TYPE_LONGLONG 9

#define NVTX_PAYLOAD_ENTRY_TYPE_ULONGLONG 10

#define NVTX_PAYLOAD_ENTRY_TYPE_INT8 11

#define NVTX_PAYLOAD_ENTRY_TYPE_UINT8 12

#define NVTX_PAYLOAD_ENTRY_TYPE_INT16 13

#define NVTX_PAYLOAD_ENTRY_TYPE_UINT16 14

#define NVTX_PAYLOAD_ENTRY_TYPE_INT32 15

#define NVTX_PAYLOAD_ENTRY_TYPE_UINT32 16

#define NVTX_PAYLOAD_ENTRY_TYPE_INT64 17

#define NVTX_PAYLOAD_ENTRY_TYPE_UINT64 18

#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT 19

#define NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE 20

#define NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE 21

#define NVTX_PAYLOAD_ENTRY_TYPE_SIZE 22

#define NVTX_PAYLOAD_ENTRY_TYPE_ADDRESS 23

#define NVTX_PAYLOAD_ENTRY_TYPE_WCHAR 24

#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR8 25

#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR16 26

#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR32 27

/**
 * The length of the table that tells a tool the size and alignment of the types above.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_INFO_ARRAY_SIZE (NVTX_PAYLOAD_ENTRY_TYPE_CHAR32 + 1)

/**
 * Raw bytes, and numbers that C has no standard type for.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_BYTE 32

#define NVTX_PAYLOAD_ENTRY_TYPE_INT128 33

#define NVTX_PAYLOAD_ENTRY_TYPE_UINT128 34

#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT16 42

#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32 43

#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64 44

#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT128 45

#define NVTX_PAYLOAD_ENTRY_TYPE_BF16 50

#define NVTX_PAYLOAD_ENTRY_TYPE_TF32 52

/**
 * Entries that set the event's category or colour (32 bits), scope (64 bits), process or thread.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY 68

#define NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB 69

#define NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID 70

#define NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32 71

#define NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT64 72

#define NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32 73

#define NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT64 74

/**
 * Text. With a length in `arrayOrUnionDetail` or an array flag it lies in the payload itself.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING 75

#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8 76

#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF16 77

#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32 78

/**
 * An `nvtxStringHandle_t`.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE 80

/**
 * The entry that tells which member of its union is set.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_UNION_SELECTOR 100

/**
 * Schema ids for a payload that other payloads point into, and for one of plain bytes.
 */
#define NVTX_TYPE_PAYLOAD_SCHEMA_REFERENCED 1022

#define NVTX_TYPE_PAYLOAD_SCHEMA_RAW 1023

/**
 * Schema ids that a program chooses lie from the first of these up to the second.
 */
#define NVTX_PAYLOAD_SCHEMA_ID_STATIC_START (1 << 24)

#define NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START (NVTX_STATIC_CAST(uint64_t, 1) << 32)

/**
 * A static schema has one size and fixed offsets; in a dynamic one they depend on the data.
 */
#define NVTX_PAYLOAD_SCHEMA_TYPE_INVALID 0

#define NVTX_PAYLOAD_SCHEMA_TYPE_STATIC 1

#define NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC 2

#define NVTX_PAYLOAD_SCHEMA_TYPE_UNION 3

#define NVTX_PAYLOAD_SCHEMA_TYPE_UNION_WITH_INTERNAL_SELECTOR 4

/**
 * Values for the `flags` of a schema.
 */
#define NVTX_PAYLOAD_SCHEMA_FLAG_NONE 0

#define NVTX_PAYLOAD_SCHEMA_FLAG_DEEP_COPY (1 << 1)

#define NVTX_PAYLOAD_SCHEMA_FLAG_REFERENCED (1 << 2)

#define NVTX_PAYLOAD_SCHEMA_FLAG_COUNTER_GROUP (1 << 3)

#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP (2 << 3)

#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND (3 << 3)

#define NVTX_PAYLOAD_SCHEMA_FLAG_MARK (4 << 3)

/**
 * Bits that say which fields of an `nvtxPayloadSchemaAttr_t` are set.
 */
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NAME (1 << 1)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE (1 << 2)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS (1 << 3)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES (1 << 4)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES (1 << 5)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE (1 << 6)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT (1 << 7)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID (1 << 8)

#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_EXTENSION (1 << 9)

/**
 * Bits that say which fields of an `nvtxPayloadEnumAttr_t` are set.
 */
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_NAME (1 << 1)

#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_ENTRIES (1 << 2)

#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_NUM_ENTRIES (1 << 3)

#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_SIZE (1 << 4)

#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID (1 << 5)

#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_EXTENSION (1 << 6)

/**
 * Scopes that need no registration. A scope says where an event or a sample comes from.
 */
#define NVTX_SCOPE_NONE 0

#define NVTX_SCOPE_ROOT 1

#define NVTX_SCOPE_CURRENT_HW_MACHINE 2

#define NVTX_SCOPE_CURRENT_HW_SOCKET 3

#define NVTX_SCOPE_CURRENT_HW_CPU_PHYSICAL 4

#define NVTX_SCOPE_CURRENT_HW_CPU_LOGICAL 5

#define NVTX_SCOPE_CURRENT_HW_INNERMOST 15

#define NVTX_SCOPE_CURRENT_HYPERVISOR 16

#define NVTX_SCOPE_CURRENT_VM 17

#define NVTX_SCOPE_CURRENT_KERNEL 18

#define NVTX_SCOPE_CURRENT_CONTAINER 19

#define NVTX_SCOPE_CURRENT_OS 20

#define NVTX_SCOPE_CURRENT_SW_PROCESS 21

#define NVTX_SCOPE_CURRENT_SW_THREAD 22

#define NVTX_SCOPE_CURRENT_SW_INNERMOST 31

/**
 * Scope ids that a program chooses lie from the first of these up to the second.
 */
#define NVTX_SCOPE_ID_STATIC_START (1 << 24)

#define NVTX_SCOPE_ID_DYNAMIC_START (NVTX_STATIC_CAST(uint64_t, 1) << 32)

/**
 * Clocks that a timestamp can come from. `TOOL_PROVIDED` is `nvtxTimestampGet`.
 */
#define NVTX_TIMESTAMP_TYPE_NONE 0

#define NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED 1

#define NVTX_TIMESTAMP_TYPE_CPU_TSC 10

#define NVTX_TIMESTAMP_TYPE_CPU_TSC_NONVIRTUALIZED 11

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME 12

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME_COARSE 13

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC 14

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_RAW 15

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_COARSE 16

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_BOOTTIME 17

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_PROCESS_CPUTIME_ID 18

#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_THREAD_CPUTIME_ID 19

#define NVTX_TIMESTAMP_TYPE_WIN_QPC 30

#define NVTX_TIMESTAMP_TYPE_WIN_GSTAFT 31

#define NVTX_TIMESTAMP_TYPE_WIN_GSTAFTP 32

#define NVTX_TIMESTAMP_TYPE_C_TIME 40

#define NVTX_TIMESTAMP_TYPE_C_CLOCK 41

#define NVTX_TIMESTAMP_TYPE_C_TIMESPEC_GET 42

#define NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK 50

#define NVTX_TIMESTAMP_TYPE_CPP_HIGH_RESOLUTION_CLOCK 51

#define NVTX_TIMESTAMP_TYPE_CPP_SYSTEM_CLOCK 52

#define NVTX_TIMESTAMP_TYPE_CPP_UTC_CLOCK 53

#define NVTX_TIMESTAMP_TYPE_CPP_TAI_CLOCK 54

#define NVTX_TIMESTAMP_TYPE_CPP_GPS_CLOCK 55

#define NVTX_TIMESTAMP_TYPE_CPP_FILE_CLOCK 56

#define NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER 80

#define NVTX_TIME_DOMAIN_ID_NONE 0

/**
 * Time domain ids that a program chooses lie from the first of these up to the second.
 */
#define NVTX_TIME_DOMAIN_ID_STATIC_START (1 << 24)

#define NVTX_TIME_DOMAIN_ID_DYNAMIC_START (NVTX_STATIC_CAST(uint64_t, 1) << 32)

/**
 * What a clock guarantees.
 */
#define NVTX_TIMER_FLAG_NONE 0

#define NVTX_TIMER_FLAG_CLOCK_MONOTONIC (1 << 1)

#define NVTX_TIMER_FLAG_CLOCK_STEADY (1 << 2)

/**
 * When a clock read zero.
 */
#define NVTX_TIMER_START_UNKNOWN 0

#define NVTX_TIMER_START_SYSTEM_BOOT 1

#define NVTX_TIMER_START_VM_BOOT 2

#define NVTX_TIMER_START_UNIX_EPOCH 3

#define NVTX_TIMER_START_WIN_FILETIME 4

/**
 * Whether the tool may still call a timer source while the process ends.
 */
#define NVTX_TIMER_SOURCE_SAFE_CALL_AFTER_PROCESS_TEARDOWN 0

#define NVTX_TIMER_SOURCE_UNSAFE_CALL_AFTER_PROCESS_TEARDOWN 1

/**
 * How the items of a batch are ordered.
 */
#define NVTX_BATCH_FLAG_TIME_SORTED 0

#define NVTX_BATCH_FLAG_TIME_SORTED_PARTIALLY (1 << 1)

#define NVTX_BATCH_FLAG_TIME_SORTED_PER_SCOPE (2 << 1)

#define NVTX_BATCH_FLAG_UNSORTED (3 << 1)

/**
 * Size and alignment of one entry type. Element 0 of the table describes the table itself.
 */
typedef struct nvtxPayloadEntryTypeInfo_v1 {
    uint16_t size;
    uint16_t align;
} nvtxPayloadEntryTypeInfo_v1;

typedef struct nvtxPayloadEntryTypeInfo_v1 nvtxPayloadEntryTypeInfo_t;

/**
 * Some bytes, and the schema that explains them.
 */
typedef struct nvtxPayloadData_v1 {
    /**
     * A registered schema, or an entry type.
     */
    uint64_t schemaId;
    /**
     * In bytes. `SIZE_MAX` leaves it to the tool to find out.
     */
    size_t size;
    const void *payload;
} nvtxPayloadData_v1;

typedef struct nvtxPayloadData_v1 nvtxPayloadData_t;

/**
 * The start of every `nvtxSemantics*` struct. They form a list.
 */
typedef struct nvtxSemanticsHeader_v1 {
    /**
     * The size of the whole struct that this begins.
     */
    uint32_t structSize;
    /**
     * One of `NVTX_SEMANTIC_ID_*`.
     */
    uint16_t semanticId;
    uint16_t version;
    const struct nvtxSemanticsHeader_v1 *next;
} nvtxSemanticsHeader_v1;

typedef struct nvtxSemanticsHeader_v1 nvtxSemanticsHeader_t;

/**
 * One field of a payload. All but `type` may be zero.
 */
typedef struct nvtxPayloadSchemaEntry_v1 {
    /**
     * `NVTX_PAYLOAD_ENTRY_FLAG_*`.
     */
    uint64_t flags;
    /**
     * `NVTX_PAYLOAD_ENTRY_TYPE_*`, or the id of a schema or enum.
     */
    uint64_t type;
    const char *name;
    const char *description;
    /**
     * A length, or the index of the entry that holds a length or a union's selector.
     */
    uint64_t arrayOrUnionDetail;
    /**
     * Bytes from the payload's start. With 0 the field follows the one before, aligned as in C.
     */
    uint64_t offset;
    const nvtxSemanticsHeader_t *semantics;
    const void *reserved;
} nvtxPayloadSchemaEntry_v1;

typedef struct nvtxPayloadSchemaEntry_v1 nvtxPayloadSchemaEntry_t;

/**
 * The layout of a payload. `type`, `entries` and `numEntries` are required.
 */
typedef struct nvtxPayloadSchemaAttr_v1 {
    /**
     * `NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_*`.
     */
    uint64_t fieldMask;
    const char *name;
    /**
     * `NVTX_PAYLOAD_SCHEMA_TYPE_*`.
     */
    uint64_t type;
    /**
     * `NVTX_PAYLOAD_SCHEMA_FLAG_*`.
     */
    uint64_t flags;
    const nvtxPayloadSchemaEntry_t *entries;
    size_t numEntries;
    /**
     * `sizeof` the struct, for a static schema.
     */
    size_t payloadStaticSize;
    /**
     * The alignment of a packed struct, else 0.
     */
    size_t packAlign;
    /**
     * An id of the program's choice, unique in the domain.
     */
    uint64_t schemaId;
    void *extension;
} nvtxPayloadSchemaAttr_v1;

typedef struct nvtxPayloadSchemaAttr_v1 nvtxPayloadSchemaAttr_t;

/**
 * One named value of an enum.
 */
typedef struct nvtxPayloadEnum_v1 {
    const char *name;
    uint64_t value;
    /**
     * Nonzero if `value` is bits that combine with others.
     */
    int8_t isFlag;
} nvtxPayloadEnum_v1;

typedef struct nvtxPayloadEnum_v1 nvtxPayloadEnum_t;

/**
 * An enum, for use as an entry type.
 */
typedef struct nvtxPayloadEnumAttr_v1 {
    /**
     * `NVTX_PAYLOAD_ENUM_ATTR_FIELD_*`.
     */
    uint64_t fieldMask;
    const char *name;
    const nvtxPayloadEnum_t *entries;
    size_t numEntries;
    size_t sizeOfEnum;
    /**
     * An id of the program's choice, unique among the domain's schemas and enums.
     */
    uint64_t schemaId;
    void *extension;
} nvtxPayloadEnumAttr_v1;

typedef struct nvtxPayloadEnumAttr_v1 nvtxPayloadEnumAttr_t;

/**
 * A place that events or samples come from, such as one GPU.
 */
typedef struct nvtxScopeAttr_v1 {
    size_t structSize;
    /**
     * Names separated by `/`, below `parentScope`.
     */
    const char *path;
    uint64_t parentScope;
    /**
     * An id of the program's choice, or `NVTX_SCOPE_NONE` to get one from the tool.
     */
    uint64_t scopeId;
} nvtxScopeAttr_v1;

typedef struct nvtxScopeAttr_v1 nvtxScopeAttr_t;

/**
 * A clock that the program takes its own timestamps from.
 */
typedef struct nvtxTimeDomainAttr_v1 {
    /**
     * The scope whose events use this clock.
     */
    uint64_t scopeId;
    /**
     * `NVTX_TIMESTAMP_TYPE_*`.
     */
    uint64_t timestampTypeId;
    /**
     * An id of the program's choice, or 0 to get one from the tool.
     */
    uint64_t timeDomainId;
    /**
     * `NVTX_TIMER_FLAG_*`.
     */
    uint64_t timerFlags;
    /**
     * The clock's rate in Hz, if known.
     */
    int64_t timerResolution;
    /**
     * `NVTX_TIMER_START_*`.
     */
    uint64_t timerStart;
} nvtxTimeDomainAttr_v1;

typedef struct nvtxTimeDomainAttr_v1 nvtxTimeDomainAttr_t;

/**
 * One moment, as two clocks read it.
 */
typedef struct nvtxSyncPoint_v1 {
    int64_t src;
    int64_t dst;
} nvtxSyncPoint_v1;

typedef struct nvtxSyncPoint_v1 nvtxSyncPoint_t;

/**
 * An array of past events that share one schema.
 */
typedef struct nvtxEventBatch_v1 {
    uint64_t eventSchemaId;
    /**
     * The size of `events` in bytes.
     */
    size_t size;
    const void *events;
    uint64_t scope;
    /**
     * `NVTX_BATCH_FLAG_*`.
     */
    uint64_t flags;
    /**
     * Data of varying size that the events refer to. Their offsets count from here.
     */
    const void *flexData;
    /**
     * The bytes that events may refer to, and how far into `flexData` those start.
     */
    size_t flexDataSize;
    size_t flexDataOffset;
} nvtxEventBatch_v1;

typedef struct nvtxEventBatch_v1 nvtxEventBatch_t;

/** The bits of an entry's flags that say which kind of array it is. */
#define NVTX_PAYLOAD_ENTRY_FLAG_IS_ARRAY (7 << 4)
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_TYPE(F) ((F) & NVTX_PAYLOAD_ENTRY_FLAG_IS_ARRAY)

/* CUDA 13.4's header gives that mask another value, outside its guards. Should it follow this one,
 * the compiler warns of the second definition, unless that lies in a system header. */
#ifndef NVTX_AS_SYSTEM_HEADER
#define NVTX_AS_SYSTEM_HEADER
#define NVTXIDE_QUIETS_NVIDIAS_HEADERS
#endif

/**
 * Describes the layout of a payload. Returns the schema id, or 0.
 */
NVTX_DECLSPEC uint64_t NVTX_API nvtxPayloadSchemaRegister(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t *attr);

/**
 * Describes an enum. Returns an id to use as an entry type, or 0.
 */
NVTX_DECLSPEC uint64_t NVTX_API nvtxPayloadEnumRegister(nvtxDomainHandle_t domain, const nvtxPayloadEnumAttr_t *attr);

/**
 * Notes an instant that takes its name and attributes from payloads.
 */
NVTX_DECLSPEC void NVTX_API nvtxMarkPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);

/**
 * Pushes a range that takes its name and attributes from payloads.
 */
NVTX_DECLSPEC int NVTX_API nvtxRangePushPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);

/**
 * Pops a range and adds payloads to it. A name or colour in them replaces the old.
 */
NVTX_DECLSPEC int NVTX_API nvtxRangePopPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);

/**
 * Starts a range that takes its name and attributes from payloads.
 */
NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);

/**
 * Ends a range and adds payloads to it. A name or colour in them replaces the old.
 */
NVTX_DECLSPEC void NVTX_API nvtxRangeEndPayload(nvtxDomainHandle_t domain, nvtxRangeId_t id, const nvtxPayloadData_t *payloadData, size_t count);

/**
 * Returns 0 if no tool listens to the domain, so that costly names can be skipped.
 */
NVTX_DECLSPEC uint8_t NVTX_API nvtxDomainIsEnabled(nvtxDomainHandle_t domain);

/**
 * Reads the tool's clock, for events that are submitted later. 0 with no tool.
 */
NVTX_DECLSPEC int64_t NVTX_API nvtxTimestampGet(void);

/**
 * Describes a clock. Returns the time domain id, or 0.
 */
NVTX_DECLSPEC uint64_t NVTX_API nvtxTimeDomainRegister(nvtxDomainHandle_t domain, const nvtxTimeDomainAttr_t *attr);

/**
 * Gives the tool a function that reads a clock.
 */
NVTX_DECLSPEC void NVTX_API nvtxTimerSource(nvtxDomainHandle_t domain, uint64_t timeDomainId, uint64_t flags, int64_t (*timestampProviderFn)(void));

/**
 * `nvtxTimerSource` for a function that takes an argument.
 */
NVTX_DECLSPEC void NVTX_API nvtxTimerSourceWithData(nvtxDomainHandle_t domain, uint64_t timeDomainId, uint64_t flags, int64_t (*timestampProviderFn)(void *data), void *data);

/**
 * Describes a scope. Returns its id, or `NVTX_SCOPE_NONE`.
 */
NVTX_DECLSPEC uint64_t NVTX_API nvtxScopeRegister(nvtxDomainHandle_t domain, const nvtxScopeAttr_t *attr);

/**
 * Tells what two clocks read at one moment. Two such points relate the clocks.
 */
NVTX_DECLSPEC void NVTX_API nvtxTimeSyncPoint(nvtxDomainHandle_t domain, uint64_t timeDomainId1, uint64_t timeDomainId2, int64_t timestamp1, int64_t timestamp2);

/**
 * `nvtxTimeSyncPoint` for several moments.
 */
NVTX_DECLSPEC void NVTX_API nvtxTimeSyncPointTable(nvtxDomainHandle_t domain, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, const nvtxSyncPoint_t *syncPoints, size_t count);

/**
 * Relates two clocks by one moment and the ratio of their rates.
 */
NVTX_DECLSPEC void NVTX_API nvtxTimestampConversionFactor(nvtxDomainHandle_t domain, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, double slope, int64_t timestampSrc, int64_t timestampDst);

/**
 * Reports a past event, whose times are in its payloads.
 */
NVTX_DECLSPEC void NVTX_API nvtxEventSubmit(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);

/**
 * Reports many past events.
 */
NVTX_DECLSPEC void NVTX_API nvtxEventBatchSubmit(nvtxDomainHandle_t domain, const nvtxEventBatch_t *eventBatch);

#define NVTX3EXT_CBID_nvtxPayloadSchemaRegister 0
#define NVTX3EXT_CBID_nvtxPayloadEnumRegister 1
#define NVTX3EXT_CBID_nvtxMarkPayload 2
#define NVTX3EXT_CBID_nvtxRangePushPayload 3
#define NVTX3EXT_CBID_nvtxRangePopPayload 4
#define NVTX3EXT_CBID_nvtxRangeStartPayload 5
#define NVTX3EXT_CBID_nvtxRangeEndPayload 6
#define NVTX3EXT_CBID_nvtxDomainIsEnabled 7
#define NVTX3EXT_CBID_nvtxTimestampGet 8
#define NVTX3EXT_CBID_nvtxTimeDomainRegister 9
#define NVTX3EXT_CBID_nvtxTimerSource 10
#define NVTX3EXT_CBID_nvtxTimerSourceWithData 11
#define NVTX3EXT_CBID_nvtxScopeRegister 12
#define NVTX3EXT_CBID_nvtxTimeSyncPoint 13
#define NVTX3EXT_CBID_nvtxTimeSyncPointTable 14
#define NVTX3EXT_CBID_nvtxTimestampConversionFactor 15
#define NVTX3EXT_CBID_nvtxEventSubmit 16
#define NVTX3EXT_CBID_nvtxEventBatchSubmit 17

#define NVTX_POINTER_AS_PAYLOAD_ULLVALUE(pointer) \
    NVTX_STATIC_CAST(uint64_t, NVTX_REINTERPRET_CAST(uintptr_t, pointer))

/** Attaches an array of `nvtxPayloadData_t` to the attributes `event`. */
#define NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE(event, payloads) \
    NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE_N(event, payloads, sizeof(payloads) / sizeof(nvtxPayloadData_t))

/** Fills the `nvtxPayloadData_t` at `data`, and attaches it to the attributes `event`. */
#define NVTX_PAYLOAD_EVTATTR_SET_DATA(event, data, schema_id, address, bytes) \
    (data)->schemaId = schema_id; \
    (data)->size = bytes; \
    (data)->payload = address; \
    NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE_N(event, data, 1)

/** Attaches one payload to the attributes at `event`. It lasts to the end of the block. */
#define NVTX_PAYLOAD_EVTATTR_SET(event, schema_id, address, bytes) \
    nvtxPayloadData_t NVTXIDE_PASTE(nvtxidePayload, __LINE__); \
    NVTX_PAYLOAD_EVTATTR_SET_DATA(*(event), &NVTXIDE_PASTE(nvtxidePayload, __LINE__), schema_id, address, bytes)

/** `nvtxDomainRangePushEx` with one payload. */
#define nvtxPayloadRangePush(domain, event, schema_id, address, bytes) \
    do { \
        NVTX_PAYLOAD_EVTATTR_SET(event, schema_id, address, bytes) \
        nvtxDomainRangePushEx(domain, event); \
    } while (0)

/** `nvtxDomainMarkEx` with one payload. */
#define nvtxPayloadMark(domain, event, schema_id, address, bytes) \
    do { \
        NVTX_PAYLOAD_EVTATTR_SET(event, schema_id, address, bytes) \
        nvtxDomainMarkEx(domain, event); \
    } while (0)

#ifndef NVTX_NO_IMPL
typedef uint64_t (*nvtxPayloadSchemaRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t *attr);
typedef uint64_t (*nvtxPayloadEnumRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadEnumAttr_t *attr);
typedef void (*nvtxMarkPayload_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);
typedef int (*nvtxRangePushPayload_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);
typedef int (*nvtxRangePopPayload_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);
typedef nvtxRangeId_t (*nvtxRangeStartPayload_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);
typedef void (*nvtxRangeEndPayload_impl_fntype)(nvtxDomainHandle_t domain, nvtxRangeId_t id, const nvtxPayloadData_t *payloadData, size_t count);
typedef uint8_t (*nvtxDomainIsEnabled_impl_fntype)(nvtxDomainHandle_t domain);
typedef int64_t (*nvtxTimestampGet_impl_fntype)(void);
typedef uint64_t (*nvtxTimeDomainRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxTimeDomainAttr_t *attr);
typedef void (*nvtxTimerSource_impl_fntype)(nvtxDomainHandle_t domain, uint64_t timeDomainId, uint64_t flags, int64_t (*timestampProviderFn)(void));
typedef void (*nvtxTimerSourceWithData_impl_fntype)(nvtxDomainHandle_t domain, uint64_t timeDomainId, uint64_t flags, int64_t (*timestampProviderFn)(void *data), void *data);
typedef uint64_t (*nvtxScopeRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxScopeAttr_t *attr);
typedef void (*nvtxTimeSyncPoint_impl_fntype)(nvtxDomainHandle_t domain, uint64_t timeDomainId1, uint64_t timeDomainId2, int64_t timestamp1, int64_t timestamp2);
typedef void (*nvtxTimeSyncPointTable_impl_fntype)(nvtxDomainHandle_t domain, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, const nvtxSyncPoint_t *syncPoints, size_t count);
typedef void (*nvtxTimestampConversionFactor_impl_fntype)(nvtxDomainHandle_t domain, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, double slope, int64_t timestampSrc, int64_t timestampDst);
typedef void (*nvtxEventSubmit_impl_fntype)(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count);
typedef void (*nvtxEventBatchSubmit_impl_fntype)(nvtxDomainHandle_t domain, const nvtxEventBatch_t *eventBatch);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC uint64_t NVTX_API nvtxPayloadSchemaRegister(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t *attr) {
    (void)domain;
    (void)attr;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 0, nvtxPayloadSchemaRegister_impl_fntype, (domain, attr), 0)
}

NVTX_DECLSPEC uint64_t NVTX_API nvtxPayloadEnumRegister(nvtxDomainHandle_t domain, const nvtxPayloadEnumAttr_t *attr) {
    (void)domain;
    (void)attr;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 1, nvtxPayloadEnumRegister_impl_fntype, (domain, attr), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxMarkPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count) {
    (void)domain;
    (void)payloadData;
    (void)count;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 2, nvtxMarkPayload_impl_fntype, (domain, payloadData, count))
}

NVTX_DECLSPEC int NVTX_API nvtxRangePushPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count) {
    (void)domain;
    (void)payloadData;
    (void)count;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 3, nvtxRangePushPayload_impl_fntype, (domain, payloadData, count), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC int NVTX_API nvtxRangePopPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count) {
    (void)domain;
    (void)payloadData;
    (void)count;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 4, nvtxRangePopPayload_impl_fntype, (domain, payloadData, count), NVTX_NO_PUSH_POP_TRACKING)
}

NVTX_DECLSPEC nvtxRangeId_t NVTX_API nvtxRangeStartPayload(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count) {
    (void)domain;
    (void)payloadData;
    (void)count;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 5, nvtxRangeStartPayload_impl_fntype, (domain, payloadData, count), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxRangeEndPayload(nvtxDomainHandle_t domain, nvtxRangeId_t id, const nvtxPayloadData_t *payloadData, size_t count) {
    (void)domain;
    (void)id;
    (void)payloadData;
    (void)count;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 6, nvtxRangeEndPayload_impl_fntype, (domain, id, payloadData, count))
}

NVTX_DECLSPEC uint8_t NVTX_API nvtxDomainIsEnabled(nvtxDomainHandle_t domain) {
    (void)domain;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 7, nvtxDomainIsEnabled_impl_fntype, (domain), 0)
}

NVTX_DECLSPEC int64_t NVTX_API nvtxTimestampGet(void) {
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 8, nvtxTimestampGet_impl_fntype, (), 0)
}

NVTX_DECLSPEC uint64_t NVTX_API nvtxTimeDomainRegister(nvtxDomainHandle_t domain, const nvtxTimeDomainAttr_t *attr) {
    (void)domain;
    (void)attr;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 9, nvtxTimeDomainRegister_impl_fntype, (domain, attr), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxTimerSource(nvtxDomainHandle_t domain, uint64_t timeDomainId, uint64_t flags, int64_t (*timestampProviderFn)(void)) {
    (void)domain;
    (void)timeDomainId;
    (void)flags;
    (void)timestampProviderFn;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 10, nvtxTimerSource_impl_fntype, (domain, timeDomainId, flags, timestampProviderFn))
}

NVTX_DECLSPEC void NVTX_API nvtxTimerSourceWithData(nvtxDomainHandle_t domain, uint64_t timeDomainId, uint64_t flags, int64_t (*timestampProviderFn)(void *data), void *data) {
    (void)domain;
    (void)timeDomainId;
    (void)flags;
    (void)timestampProviderFn;
    (void)data;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 11, nvtxTimerSourceWithData_impl_fntype, (domain, timeDomainId, flags, timestampProviderFn, data))
}

NVTX_DECLSPEC uint64_t NVTX_API nvtxScopeRegister(nvtxDomainHandle_t domain, const nvtxScopeAttr_t *attr) {
    (void)domain;
    (void)attr;
    NVTXIDE_RETURN(NVTXIDE_MODULE_PAYLOAD, 12, nvtxScopeRegister_impl_fntype, (domain, attr), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxTimeSyncPoint(nvtxDomainHandle_t domain, uint64_t timeDomainId1, uint64_t timeDomainId2, int64_t timestamp1, int64_t timestamp2) {
    (void)domain;
    (void)timeDomainId1;
    (void)timeDomainId2;
    (void)timestamp1;
    (void)timestamp2;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 13, nvtxTimeSyncPoint_impl_fntype, (domain, timeDomainId1, timeDomainId2, timestamp1, timestamp2))
}

NVTX_DECLSPEC void NVTX_API nvtxTimeSyncPointTable(nvtxDomainHandle_t domain, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, const nvtxSyncPoint_t *syncPoints, size_t count) {
    (void)domain;
    (void)timeDomainIdSrc;
    (void)timeDomainIdDst;
    (void)syncPoints;
    (void)count;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 14, nvtxTimeSyncPointTable_impl_fntype, (domain, timeDomainIdSrc, timeDomainIdDst, syncPoints, count))
}

NVTX_DECLSPEC void NVTX_API nvtxTimestampConversionFactor(nvtxDomainHandle_t domain, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, double slope, int64_t timestampSrc, int64_t timestampDst) {
    (void)domain;
    (void)timeDomainIdSrc;
    (void)timeDomainIdDst;
    (void)slope;
    (void)timestampSrc;
    (void)timestampDst;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 15, nvtxTimestampConversionFactor_impl_fntype, (domain, timeDomainIdSrc, timeDomainIdDst, slope, timestampSrc, timestampDst))
}

NVTX_DECLSPEC void NVTX_API nvtxEventSubmit(nvtxDomainHandle_t domain, const nvtxPayloadData_t *payloadData, size_t count) {
    (void)domain;
    (void)payloadData;
    (void)count;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 16, nvtxEventSubmit_impl_fntype, (domain, payloadData, count))
}

NVTX_DECLSPEC void NVTX_API nvtxEventBatchSubmit(nvtxDomainHandle_t domain, const nvtxEventBatch_t *eventBatch) {
    (void)domain;
    (void)eventBatch;
    NVTXIDE_CALL(NVTXIDE_MODULE_PAYLOAD, 17, nvtxEventBatchSubmit_impl_fntype, (domain, eventBatch))
}
#endif

#ifdef __cplusplus
}
#endif

#endif

/* What follows is missing if CUDA 13.4's header came first. */

#ifndef NVTX_PAYLOAD_ENTRY_TYPE_RANGE_ID
/**
 * An entry with the `nvtxRangeId_t` that pairs the start of a deferred range with its end.
 */
#define NVTX_PAYLOAD_ENTRY_TYPE_RANGE_ID 67

/**
 * Flags of a schema whose deferred events are only one end of a range.
 */
#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSH (5 << 3)

#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_POP (6 << 3)

#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_START (7 << 3)

#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_END (8 << 3)
#endif

#ifndef NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE_N
/** Attaches `count` payloads to the attributes `event`. */
#define NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE_N(event, payloads, count) \
    (event).payloadType = NVTX_PAYLOAD_TYPE_EXT; \
    (event).reserved0 = NVTX_STATIC_CAST(int32_t, count); \
    (event).payload.ullValue = NVTX_POINTER_AS_PAYLOAD_ULLVALUE(payloads);
#endif
