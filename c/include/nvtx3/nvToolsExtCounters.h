/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Values that change over time. */

#include "nvToolsExtPayload.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTX_COUNTER_API_FUNCTIONS_V1
#define NVTX_COUNTER_API_FUNCTIONS_V1
#define NVTX_COUNTER_CALLBACK_ID_V1
#define NVTX_COUNTER_TYPEDEFS_V1
#define NVTX_COUNTER_IDS_V1
#define NVTX_COUNTER_SAMPLES_V1
#define NVTX_COUNTER_BATCH_FLAGS_V1
#define NVTX_EXT_IMPL_COUNTERS_V1

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/**
 * What a tool finds in `nvtxExtModuleInfo_t` for this extension.
 */
#define NVTX_EXT_COUNTERS_COMPATID 258

#define NVTX_EXT_COUNTERS_MODULEID 4

#define NVTX_COUNTER_ID_NONE 0

/**
 * Counter ids that a program chooses lie from the first of these up to the second.
 */
#define NVTX_COUNTER_ID_STATIC_START (1 << 24)

#define NVTX_COUNTER_ID_DYNAMIC_START (NVTX_STATIC_CAST(uint64_t, 1) << 32)

/**
 * Why a sample carries no value.
 */
#define NVTX_COUNTER_SAMPLE_ZERO 0

#define NVTX_COUNTER_SAMPLE_UNCHANGED 1

#define NVTX_COUNTER_SAMPLE_UNAVAILABLE 2

/**
 * A batch whose `timestamps` are only the first or the last time, and the step between samples.
 */
#define NVTX_COUNTER_BATCH_FLAG_BEGINTIME_INTERVAL_PAIR (NVTX_STATIC_CAST(uint64_t, 1) << 32)

#define NVTX_COUNTER_BATCH_FLAG_ENDTIME_INTERVAL_PAIR (NVTX_STATIC_CAST(uint64_t, 2) << 32)

/**
 * A counter, or a group of counters that are sampled together.
 */
typedef struct nvtxCounterAttr_v1 {
    size_t structSize;
    /**
     * The layout of a sample: a schema, or a numeric entry type.
     */
    uint64_t schemaId;
    const char *name;
    const char *description;
    uint64_t scopeId;
    /**
     * Counter or time semantics for the whole group, or NULL.
     */
    const nvtxSemanticsHeader_t *semantics;
    /**
     * An id of the program's choice, or `NVTX_COUNTER_ID_NONE` to get one from the tool.
     */
    uint64_t counterId;
} nvtxCounterAttr_v1;

typedef struct nvtxCounterAttr_v1 nvtxCounterAttr_t;

/**
 * Past samples of one counter or group.
 */
typedef struct nvtxCounterBatch_v1 {
    uint64_t counterId;
    const void *counters;
    /**
     * In bytes.
     */
    size_t countersSize;
    /**
     * `NVTX_BATCH_FLAG_*` and `NVTX_COUNTER_BATCH_FLAG_*`.
     */
    uint64_t flags;
    /**
     * One per sample. NULL if the samples hold their own times.
     */
    const int64_t *timestamps;
    /**
     * In bytes.
     */
    size_t timestampsSize;
} nvtxCounterBatch_v1;

typedef struct nvtxCounterBatch_v1 nvtxCounterBatch_t;

/**
 * Describes a counter or a group. Returns its id, or 0.
 */
NVTX_DECLSPEC uint64_t NVTX_API nvtxCounterRegister(nvtxDomainHandle_t domain, const nvtxCounterAttr_t *attr);

/**
 * Notes an integer counter's value now.
 */
NVTX_DECLSPEC void NVTX_API nvtxCounterSampleInt64(nvtxDomainHandle_t domain, uint64_t counterId, int64_t value);

/**
 * Notes a floating-point counter's value now.
 */
NVTX_DECLSPEC void NVTX_API nvtxCounterSampleFloat64(nvtxDomainHandle_t domain, uint64_t counterId, double value);

/**
 * Notes a sample, laid out as the counter's schema says.
 */
NVTX_DECLSPEC void NVTX_API nvtxCounterSample(nvtxDomainHandle_t domain, uint64_t counterId, const void *value, size_t size);

/**
 * Notes a sample with no value. `reason` is one of `NVTX_COUNTER_SAMPLE_*`.
 */
NVTX_DECLSPEC void NVTX_API nvtxCounterSampleNoValue(nvtxDomainHandle_t domain, uint64_t counterId, uint8_t reason);

/**
 * Reports many past samples.
 */
NVTX_DECLSPEC void NVTX_API nvtxCounterBatchSubmit(nvtxDomainHandle_t domain, const nvtxCounterBatch_t *counterData);

#define NVTX3EXT_CBID_nvtxCounterRegister 0
#define NVTX3EXT_CBID_nvtxCounterSampleInt64 1
#define NVTX3EXT_CBID_nvtxCounterSampleFloat64 2
#define NVTX3EXT_CBID_nvtxCounterSample 3
#define NVTX3EXT_CBID_nvtxCounterSampleNoValue 4
#define NVTX3EXT_CBID_nvtxCounterBatchSubmit 5

#ifndef NVTX_NO_IMPL
typedef uint64_t (*nvtxCounterRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxCounterAttr_t *attr);
typedef void (*nvtxCounterSampleInt64_impl_fntype)(nvtxDomainHandle_t domain, uint64_t counterId, int64_t value);
typedef void (*nvtxCounterSampleFloat64_impl_fntype)(nvtxDomainHandle_t domain, uint64_t counterId, double value);
typedef void (*nvtxCounterSample_impl_fntype)(nvtxDomainHandle_t domain, uint64_t counterId, const void *value, size_t size);
typedef void (*nvtxCounterSampleNoValue_impl_fntype)(nvtxDomainHandle_t domain, uint64_t counterId, uint8_t reason);
typedef void (*nvtxCounterBatchSubmit_impl_fntype)(nvtxDomainHandle_t domain, const nvtxCounterBatch_t *counterData);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC uint64_t NVTX_API nvtxCounterRegister(nvtxDomainHandle_t domain, const nvtxCounterAttr_t *attr) {
    (void)domain;
    (void)attr;
    NVTXIDE_RETURN(NVTXIDE_MODULE_COUNTERS, 0, nvtxCounterRegister_impl_fntype, (domain, attr), 0)
}

NVTX_DECLSPEC void NVTX_API nvtxCounterSampleInt64(nvtxDomainHandle_t domain, uint64_t counterId, int64_t value) {
    (void)domain;
    (void)counterId;
    (void)value;
    NVTXIDE_CALL(NVTXIDE_MODULE_COUNTERS, 1, nvtxCounterSampleInt64_impl_fntype, (domain, counterId, value))
}

NVTX_DECLSPEC void NVTX_API nvtxCounterSampleFloat64(nvtxDomainHandle_t domain, uint64_t counterId, double value) {
    (void)domain;
    (void)counterId;
    (void)value;
    NVTXIDE_CALL(NVTXIDE_MODULE_COUNTERS, 2, nvtxCounterSampleFloat64_impl_fntype, (domain, counterId, value))
}

NVTX_DECLSPEC void NVTX_API nvtxCounterSample(nvtxDomainHandle_t domain, uint64_t counterId, const void *value, size_t size) {
    (void)domain;
    (void)counterId;
    (void)value;
    (void)size;
    NVTXIDE_CALL(NVTXIDE_MODULE_COUNTERS, 3, nvtxCounterSample_impl_fntype, (domain, counterId, value, size))
}

NVTX_DECLSPEC void NVTX_API nvtxCounterSampleNoValue(nvtxDomainHandle_t domain, uint64_t counterId, uint8_t reason) {
    (void)domain;
    (void)counterId;
    (void)reason;
    NVTXIDE_CALL(NVTXIDE_MODULE_COUNTERS, 4, nvtxCounterSampleNoValue_impl_fntype, (domain, counterId, reason))
}

NVTX_DECLSPEC void NVTX_API nvtxCounterBatchSubmit(nvtxDomainHandle_t domain, const nvtxCounterBatch_t *counterData) {
    (void)domain;
    (void)counterData;
    NVTXIDE_CALL(NVTXIDE_MODULE_COUNTERS, 5, nvtxCounterBatchSubmit_impl_fntype, (domain, counterData))
}
#endif

#ifdef __cplusplus
}
#endif

#endif
