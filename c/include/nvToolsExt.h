/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* The NVTX 2 path of this header. NVTX 3 has all of NVTX 2's functions, so both paths can be used
 * in one file. */

/* Programs that use this path link -lnvToolsExt, and not the -ldl that the inline functions need
 * before glibc 2.34. So there they call the library, as they do with NVIDIA's header. */
#include <limits.h>
#if defined(__GLIBC__) && !defined(NVTX_VERSION) && !defined(NVTX_NO_IMPL) && !defined(NVTXIDE_HEADER_ONLY)
#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 34 && !defined(NVTX_DISABLE) && !defined(NVTX_EXPORT_API)
#define NVTX_NO_IMPL
#endif
#endif

#include "nvtx3/nvToolsExt.h"

#ifndef NVTX_INITIALIZATION_ATTRIB_STRUCT_SIZE
#define NVTX_INITIALIZATION_ATTRIB_STRUCT_SIZE \
    NVTX_STATIC_CAST(uint16_t, sizeof(nvtxInitializationAttributes_t))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nvtxInitializationMode_t {
    NVTX_INITIALIZATION_MODE_UNKNOWN = 0,
    NVTX_INITIALIZATION_MODE_CALLBACK_V1 = 1,
    NVTX_INITIALIZATION_MODE_CALLBACK_V2 = 2,
    NVTX_INITIALIZATION_MODE_SIZE = 3
} nvtxInitializationMode_t;

typedef struct nvtxInitializationAttributes_v2 {
    uint16_t version;
    uint16_t size;
    uint32_t mode;
    void (*fnptr)(void);
} nvtxInitializationAttributes_v2;

typedef struct nvtxInitializationAttributes_v2 nvtxInitializationAttributes_t;

#ifdef __cplusplus
}
#endif

#endif
