/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Semantics that give the unit and range of a payload entry. */

#include "nvToolsExtPayload.h"

#ifndef NVTX_SEMANTIC_ID_COUNTERS_V1

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The `semanticId` and `version` of the struct below.
 */
#define NVTX_SEMANTIC_ID_COUNTERS_V1 5

#define NVTX_COUNTER_SEMANTIC_VERSION 2

/**
 * Whether to scale the values, and which of `min` and `max` are set.
 */
#define NVTX_COUNTER_FLAGS_NONE 0

#define NVTX_COUNTER_FLAG_NORMALIZE (1 << 1)

#define NVTX_COUNTER_FLAG_LIMIT_MIN (1 << 2)

#define NVTX_COUNTER_FLAG_LIMIT_MAX (1 << 3)

#define NVTX_COUNTER_FLAG_LIMITS (NVTX_COUNTER_FLAG_LIMIT_MIN | NVTX_COUNTER_FLAG_LIMIT_MAX)

/**
 * Whether a sample is the value itself or a change.
 */
#define NVTX_COUNTER_FLAG_VALUETYPE_ABSOLUTE (1 << 4)

#define NVTX_COUNTER_FLAG_VALUETYPE_DELTA (2 << 4)

#define NVTX_COUNTER_FLAG_VALUETYPE_DELTA_SINCE_START (3 << 4)

/**
 * What the counter is taken to be between samples.
 */
#define NVTX_COUNTER_FLAG_INTERPOLATION_POINT (1 << 8)

#define NVTX_COUNTER_FLAG_INTERPOLATION_SINCE_LAST (2 << 8)

#define NVTX_COUNTER_FLAG_INTERPOLATION_UNTIL_NEXT (3 << 8)

#define NVTX_COUNTER_FLAG_INTERPOLATION_LINEAR (4 << 8)

/**
 * Which member of an `nvtxCounterLimit_t` is set.
 */
#define NVTX_COUNTER_LIMIT_UNDEFINED 0

#define NVTX_COUNTER_LIMIT_I64 1

#define NVTX_COUNTER_LIMIT_U64 2

#define NVTX_COUNTER_LIMIT_F64 3

typedef union nvtxCounterLimit_t {
    int64_t i64;
    uint64_t u64;
    double f64;
} nvtxCounterLimit_t;

/**
 * Says how to read and draw a counter.
 */
typedef struct nvtxSemanticsCounter_v1 {
    nvtxSemanticsHeader_t header;
    /**
     * `NVTX_COUNTER_FLAG_*`.
     */
    uint64_t flags;
    const char *unit;
    /**
     * A value times this fraction is in `unit`.
     */
    uint64_t unitScaleNumerator;
    uint64_t unitScaleDenominator;
    /**
     * `NVTX_COUNTER_LIMIT_*`.
     */
    int64_t limitType;
    union nvtxCounterLimit_t min;
    union nvtxCounterLimit_t max;
} nvtxSemanticsCounter_v1;

typedef struct nvtxSemanticsCounter_v1 nvtxSemanticsCounter_t;

#ifdef __cplusplus
}
#endif

#endif

/* These are missing if CUDA 13.4's header came first. */
#ifndef NVTX_COUNTER_FLAG_VALUETYPES
/**
 * The bits of a counter's flags that hold its value type, and those that hold its interpolation.
 */
#define NVTX_COUNTER_FLAG_VALUETYPES (3 << 4)

#define NVTX_COUNTER_FLAG_INTERPOLATIONS (7 << 8)
#endif
