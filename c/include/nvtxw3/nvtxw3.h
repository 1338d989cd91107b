/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* NVTXW writes events and counter samples that were collected elsewhere, with their own times, to a
 * backend. This header is what a program and a backend share. nvtxw3_helpers.h is easier to start
 * with. */

#ifndef NVTXW_API
#define NVTXW_API

#include "../nvtx3/nvToolsExtCounters.h"

#define NVTXW_GET_INTERFACE_SYMBOL_NAME "nvtxwGetInterface"
#define NVTXW_FINALIZE_SYMBOL_NAME "nvtxwFinalize"

/** Whether a backend's table has a function. `iface` is evaluated twice. */
#define NVTXW_INTERFACE_HAS(iface, member) ((iface) != NVTX_NULLPTR && (iface)->member != NVTX_NULLPTR)

#ifdef __cplusplus
extern "C" {
#endif

#define NVTXW_RESULT_SUCCESS 0

#define NVTXW_RESULT_FAILED 1

#define NVTXW_RESULT_INVALID_ARGUMENT 2

/**
 * The steps of loading a backend that can fail, in order.
 */
#define NVTXW_RESULT_LIBRARY_NOT_FOUND 3

#define NVTXW_RESULT_LIBRARY_LOAD_FAILED 4

#define NVTXW_RESULT_LIBRARY_SYMBOL_MISSING 5

#define NVTXW_RESULT_INTERFACE_VERSION_NOT_SUPPORTED 6

/**
 * The call was right, but this backend does not do that.
 */
#define NVTXW_RESULT_NOT_SUPPORTED 7

/**
 * The version to ask for in order to get an `nvtxwInterface_t`.
 */
#define NVTXW_INTERFACE_VERSION 2

/**
 * Whether a stream's order holds for all its events, or only among those of one scope.
 */
#define NVTXW_STREAM_ORDER_INTERLEAVING_NONE NVTX_STATIC_CAST(int16_t, 0)

#define NVTXW_STREAM_ORDER_INTERLEAVING_SCOPE NVTX_STATIC_CAST(int16_t, 1)

/**
 * What a stream is sorted by: nothing, its instants, or also its ranges' starts or ends.
 */
#define NVTXW_STREAM_ORDERING_TYPE_UNKNOWN NVTX_STATIC_CAST(int16_t, 0)

#define NVTXW_STREAM_ORDERING_TYPE_STRICT NVTX_STATIC_CAST(int16_t, 1)

#define NVTXW_STREAM_ORDERING_TYPE_PACKED_RANGE_START NVTX_STATIC_CAST(int16_t, 2)

#define NVTXW_STREAM_ORDERING_TYPE_PACKED_RANGE_END NVTX_STATIC_CAST(int16_t, 3)

/**
 * The unit in which a stream says how far an event may be out of order.
 */
#define NVTXW_STREAM_ORDERING_SKID_NONE 0

#define NVTXW_STREAM_ORDERING_SKID_TIME_NS 1

#define NVTXW_STREAM_ORDERING_SKID_EVENT_COUNT 2

typedef struct nvtxwSession_st nvtxwSession_st;

typedef struct nvtxwStream_st nvtxwStream_st;

typedef int32_t nvtxwResultCode_t;

typedef int32_t nvtxwInterfaceVersion_t;

/**
 * A backend's `nvtxwGetInterface`, which gives the table of functions of one version.
 */
typedef nvtxwResultCode_t (*nvtxwGetInterface_t)(nvtxwInterfaceVersion_t version, const void **ifaceOut);

/**
 * A backend's optional `nvtxwFinalize`, which is called before each unloading.
 */
typedef void (*nvtxwFinalize_t)(void);

/**
 * One set of trace data. It owns its domains and streams.
 */
typedef struct nvtxwSession_st *nvtxwSessionHandle_t;

/**
 * What events and samples are written to.
 */
typedef struct nvtxwStream_st *nvtxwStreamHandle_t;

typedef struct nvtxwSessionAttributes_v1 {
    size_t structSize;
    const char *name;
    /**
     * The backend's options, as `key=value` with line breaks or `|` between them. May be NULL.
     */
    const char *configString;
} nvtxwSessionAttributes_v1;

typedef struct nvtxwSessionAttributes_v1 nvtxwSessionAttributes_t;

typedef struct nvtxwDomainAttributes_v1 {
    size_t structSize;
    /**
     * NULL or empty for the default domain.
     */
    const char *name;
} nvtxwDomainAttributes_v1;

typedef struct nvtxwDomainAttributes_v1 nvtxwDomainAttributes_t;

typedef struct nvtxwStreamAttributes_v1 {
    size_t structSize;
    /**
     * Unique in the session.
     */
    const char *name;
    /**
     * Where the ids that the stream uses are registered. NULL is the default domain.
     */
    nvtxDomainHandle_t domain;
    /**
     * The scope and the clock of all that names none of its own.
     */
    uint64_t scopeId;
    uint64_t timeDomainId;
    /**
     * `NVTXW_STREAM_ORDER_INTERLEAVING_*`.
     */
    int16_t orderInterleaving;
    /**
     * `NVTXW_STREAM_ORDERING_TYPE_*`.
     */
    int16_t orderingType;
    /**
     * `NVTXW_STREAM_ORDERING_SKID_*`, the unit of the amount.
     */
    int32_t orderingSkid;
    int64_t orderingSkidAmount;
} nvtxwStreamAttributes_v1;

typedef struct nvtxwStreamAttributes_v1 nvtxwStreamAttributes_t;

/**
 * A backend's functions. They copy what they keep. Register a thing before its id is used. The
 * pointer that receives an id may be NULL only if the attributes choose the id.
 */
typedef struct nvtxwInterface_v2 {
    nvtxwResultCode_t (*SessionBegin)(const nvtxwSessionAttributes_t *attr, nvtxwSessionHandle_t *sessionOut);
    /**
     * Says that the data is complete. The session's handles are dead afterwards.
     */
    nvtxwResultCode_t (*SessionEnd)(nvtxwSessionHandle_t session);
    /**
     * Gives one handle for each name. The functions that follow need one that is not NULL.
     */
    nvtxwResultCode_t (*DomainRegister)(nvtxwSessionHandle_t session, const nvtxwDomainAttributes_t *attr, nvtxDomainHandle_t *domainOut);
    nvtxwResultCode_t (*CategoryRegister)(nvtxDomainHandle_t domain, uint32_t category, const char *name);
    nvtxwResultCode_t (*StringRegister)(nvtxDomainHandle_t domain, const char *string, nvtxStringHandle_t *stringHandleOut);
    nvtxwResultCode_t (*ResourceRegister)(nvtxDomainHandle_t domain, const nvtxResourceAttributes_t *attr);
    nvtxwResultCode_t (*ScopeRegister)(nvtxDomainHandle_t domain, const nvtxScopeAttr_t *attr, uint64_t *scopeIdOut);
    nvtxwResultCode_t (*SchemaRegister)(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t *attr, uint64_t *schemaIdOut);
    nvtxwResultCode_t (*EnumRegister)(nvtxDomainHandle_t domain, const nvtxPayloadEnumAttr_t *attr, uint64_t *enumIdOut);
    nvtxwResultCode_t (*CounterRegister)(nvtxDomainHandle_t domain, const nvtxCounterAttr_t *attr, uint64_t *counterIdOut);
    nvtxwResultCode_t (*TimeDomainRegister)(nvtxDomainHandle_t domain, const nvtxTimeDomainAttr_t *attr, uint64_t *timeDomainIdOut);
    nvtxwResultCode_t (*StreamOpen)(nvtxwSessionHandle_t session, const nvtxwStreamAttributes_t *attr, nvtxwStreamHandle_t *streamOut);
    nvtxwResultCode_t (*StreamClose)(nvtxwStreamHandle_t stream);
    /**
     * As `nvtxEventSubmit`.
     */
    nvtxwResultCode_t (*EventWrite)(nvtxwStreamHandle_t stream, const nvtxPayloadData_t *payloads, size_t payloadCount);
    /**
     * As `nvtxEventBatchSubmit`.
     */
    nvtxwResultCode_t (*EventBatchWrite)(nvtxwStreamHandle_t stream, const nvtxEventBatch_t *eventBatch);
    /**
     * As `nvtxCounterSample`, at a given time.
     */
    nvtxwResultCode_t (*CounterWrite)(nvtxwStreamHandle_t stream, int64_t timestamp, uint64_t counterId, const void *data, size_t size);
    /**
     * As `nvtxCounterSampleNoValue`, at a given time.
     */
    nvtxwResultCode_t (*CounterNoValueWrite)(nvtxwStreamHandle_t stream, int64_t timestamp, uint64_t counterId, uint8_t reason);
    /**
     * As `nvtxCounterBatchSubmit`.
     */
    nvtxwResultCode_t (*CounterBatchWrite)(nvtxwStreamHandle_t stream, const nvtxCounterBatch_t *counterBatch);
    /**
     * As `nvtxTimeSyncPoint`.
     */
    nvtxwResultCode_t (*TimeSyncPointWrite)(nvtxwStreamHandle_t stream, uint64_t timeDomainId1, uint64_t timeDomainId2, int64_t timestamp1, int64_t timestamp2);
    /**
     * As `nvtxTimeSyncPointTable`.
     */
    nvtxwResultCode_t (*TimeSyncPointTableWrite)(nvtxwStreamHandle_t stream, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, const nvtxSyncPoint_t *syncPoints, size_t count);
    /**
     * As `nvtxTimestampConversionFactor`.
     */
    nvtxwResultCode_t (*TimestampConversionFactorWrite)(nvtxwStreamHandle_t stream, uint64_t timeDomainIdSrc, uint64_t timeDomainIdDst, double slope, int64_t timestampSrc, int64_t timestampDst);
    /**
     * NULL, until a later release gives them a meaning.
     */
    void (*reserved[43])(void);
} nvtxwInterface_v2;

typedef struct nvtxwInterface_v2 nvtxwInterface_v2_t;

typedef nvtxwInterface_v2_t nvtxwInterface_t;

#ifdef __cplusplus
}
#endif

#endif
