// The types of nvtx3.hpp.
#include "harness.h"

#include <nvtx3/nvtx3.hpp>

struct library {
    static constexpr char const* name{"bench"};
};

WORKLOAD(empty) { WORK(); }

WORKLOAD(scoped_range) {
    nvtx3::scoped_range range{name};
    WORK();
}

WORKLOAD(function_range) {
    NVTX3_FUNC_RANGE();
    WORK();
}

WORKLOAD(registered_with_payload) {
    static nvtx3::registered_string_in<library> const message{"registered name"};
    nvtx3::scoped_range_in<library> range{
        nvtx3::event_attributes{message, nvtx3::payload{reinterpret_cast<int64_t>(name)}}};
    WORK();
}
