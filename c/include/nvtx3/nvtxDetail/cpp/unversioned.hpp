// Makes version 1 of the API the one that names without a version mean.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_UNVERSIONED_HPP
#define NVTXIDE_CPP_UNVERSIONED_HPP

#if !defined(NVTX3_CPP_INLINED_VERSION_MAJOR)
#define NVTX3_CPP_INLINED_VERSION_MAJOR 1
#define NVTX3_CPP_INLINED_VERSION_MINOR 2
#elif NVTX3_CPP_INLINED_VERSION_MAJOR != 1
#error "Another major version of nvtx3.hpp owns the unversioned names in this file. \
Define NVTX3_CPP_REQUIRE_EXPLICIT_VERSION before this include, and use nvtx3::v1."
#elif NVTX3_CPP_INLINED_VERSION_MINOR < 2
#undef NVTX3_CPP_INLINED_VERSION_MINOR
#define NVTX3_CPP_INLINED_VERSION_MINOR 2
#endif

#ifndef NVTX3_FUNC_RANGE
// An earlier inclusion may have asked for explicit versions, and v1 cannot become inline later.
namespace nvtx3 {
using namespace v1;
}

#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN
#define NVTX3_DEFINE_SCHEMA_GET NVTX3_V1_DEFINE_SCHEMA_GET
#endif

#if !defined(NVTX3_SEMANTIC) && defined(NVTX3_V1_SEMANTIC)
#define NVTX3_SEMANTIC NVTX3_V1_SEMANTIC
#endif

#endif
