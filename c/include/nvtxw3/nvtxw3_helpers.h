/* All helpers of NVTXW. Each checks its arguments, and passes on the backend's result.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXW_HELPERS_API
#define NVTXW_HELPERS_API

#include "nvtxw3_counter_helpers.h"
#include "nvtxw3_event_helpers.h"
#include "nvtxw3_setup_helpers.h"

#endif
