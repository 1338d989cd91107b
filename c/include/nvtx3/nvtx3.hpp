// The NVTX C++ API: ranges and marks as objects, for C++11 and later.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//     void step() {
//         NVTX3_FUNC_RANGE();
//         nvtx3::scoped_range solving{"solve", nvtx3::rgb{0, 160, 80}};
//     }
//
// This file has no guard of its own, because each inclusion may ask for the unversioned names.

#if defined(NVTXIDE_AS_SYSTEM_HEADER) ||                                                           \
    (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef __GNUC__
#pragma GCC system_header
#endif
#endif

#include "nvToolsExt.h"
#include "nvToolsExtPayload.h"
#include "nvToolsExtPayloadHelper.h"

// Every copy of this header uses this guard, NVIDIA's too, so the first one supplies the API.
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0
#include "nvtxDetail/cpp/counter.hpp"
#include "nvtxDetail/cpp/function_range.hpp"
#include "nvtxDetail/cpp/ranges.hpp"
#include "nvtxDetail/cpp/schema.hpp"
#include "nvtxDetail/cpp/time_domain.hpp"

// Programs rely on getting these from here.
#include <memory>
#include <utility>
#endif

#ifndef NVTX3_CPP_REQUIRE_EXPLICIT_VERSION
#include "nvtxDetail/cpp/unversioned.hpp"
#endif
