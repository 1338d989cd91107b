/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Semantics that give the scope of a payload entry. */

#include "nvToolsExtPayload.h"

#ifndef NVTX_SEMANTIC_ID_SCOPE_V1

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The `semanticId` and `version` of the struct below.
 */
#define NVTX_SEMANTIC_ID_SCOPE_V1 1

#define NVTX_SCOPE_SEMANTIC_VERSION 1

/**
 * Says where the value of an entry comes from.
 */
typedef struct nvtxSemanticsScope_v1 {
    nvtxSemanticsHeader_t header;
    uint64_t scopeId;
} nvtxSemanticsScope_v1;

typedef struct nvtxSemanticsScope_v1 nvtxSemanticsScope_t;

#ifdef __cplusplus
}
#endif

#endif
