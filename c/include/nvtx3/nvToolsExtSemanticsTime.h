/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Semantics that give the clock of a payload entry. */

#include "nvToolsExtPayload.h"

#ifndef NVTX_SEMANTIC_ID_TIME_V1

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The `semanticId` and `version` of the struct below.
 */
#define NVTX_SEMANTIC_ID_TIME_V1 2

#define NVTX_TIME_SEMANTIC_VERSION 1

/**
 * Says which clock a timestamp comes from.
 */
typedef struct nvtxSemanticsTime_v1 {
    nvtxSemanticsHeader_t header;
    /**
     * A registered time domain, or one of `NVTX_TIMESTAMP_TYPE_*`.
     */
    uint64_t timeDomainId;
} nvtxSemanticsTime_v1;

typedef struct nvtxSemanticsTime_v1 nvtxSemanticsTime_t;

#ifdef __cplusplus
}
#endif

#endif
