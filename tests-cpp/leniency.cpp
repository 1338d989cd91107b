// Code that was written for another copy of nvtx3.hpp, or follows a dependency that included ours.
#define NVTX3_CPP_REQUIRE_EXPLICIT_VERSION
#include <nvtx3/nvtx3.hpp>
#undef NVTX3_CPP_REQUIRE_EXPLICIT_VERSION

#include <nvtx3/nvtx3.hpp>

void with_and_without_semicolons(bool wanted) {
    // clang-format off
    { NVTX3_FUNC_RANGE() }
    { NVTX3_FUNC_RANGE(); }
    { NVTX3_FUNC_RANGE_IF(wanted) }
    { NVTX3_FUNC_RANGE_IF(wanted); }
    // clang-format on
    nvtx3::mark("unversioned, although the first inclusion was not");
}
