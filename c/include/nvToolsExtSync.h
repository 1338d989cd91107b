/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS)
#pragma GCC system_header
#endif

/* The NVTX 2 path of this header. */

#include "nvToolsExt.h"
#include "nvtx3/nvToolsExtSync.h"
