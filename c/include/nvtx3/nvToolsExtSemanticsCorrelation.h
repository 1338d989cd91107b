/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Semantics that give the correlation of a payload entry. */

#include "nvToolsExtPayload.h"

#ifndef NVTX_SEMANTIC_ID_CORRELATION_V1

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The `semanticId` and `version` of the struct below.
 */
#define NVTX_SEMANTIC_ID_CORRELATION_V1 3

#define NVTX_CORRELATION_SEMANTIC_VERSION 1

#define NVTX_CORRELATION_ROLE_NONE 0

#define NVTX_CORRELATION_VALUE_NONE 0

/**
 * Says that events with equal values in an entry belong together.
 */
typedef struct nvtxSemanticsCorrelation_v1 {
    nvtxSemanticsHeader_t header;
    /**
     * Values are compared only under the same UUID.
     */
    unsigned char correlationDomainUuid[16];
    const char *displayName;
    uint64_t role;
} nvtxSemanticsCorrelation_v1;

typedef struct nvtxSemanticsCorrelation_v1 nvtxSemanticsCorrelation_t;

#ifdef __cplusplus
}
#endif

#endif
