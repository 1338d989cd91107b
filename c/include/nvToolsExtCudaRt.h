/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#ifdef NVTX_AS_SYSTEM_HEADER
#pragma GCC system_header
#endif

/* The NVTX 2 path of this header. */

#include "nvToolsExt.h"
#include "nvtx3/nvToolsExtCudaRt.h"
