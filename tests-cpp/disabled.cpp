// With NVTX_DISABLE, optimised, this compiles to the same code as with NO_ANNOTATIONS.
#include <nvtx3/nvtx3.hpp>

struct solver {
    static constexpr char const* name{"solver"};
    static constexpr char const* message{"solve"};
    static constexpr uint32_t id{1};
};
struct point {
    int x;
};
NVTX3_DEFINE_SCHEMA_GET(solver, point, "point", NVTX_PAYLOAD_ENTRIES((x, TYPE_INT)))

int solve(int size) {
#ifndef NO_ANNOTATIONS
    NVTX3_FUNC_RANGE_IN(solver);
    NVTX3_FUNC_RANGE_IF(size > 1);
    static nvtx3::registered_string_in<solver> const name{"step"};
    nvtx3::named_category const category{2, "two"};
    nvtx3::scoped_range_in<solver> scoped{nvtx3::event_attributes{name, nvtx3::payload{size}}};
    nvtx3::unique_range unique{"unique", nvtx3::rgb{1, 2, 3}};
    nvtx3::mark_in<solver>("mark", nvtx3::category{1});
    nvtx3::end_range(nvtx3::start_range(L"started"));
    nvtx3::push_range("pushed");
    nvtx3::pop_range_in<solver>();
    static nvtx3::scope_in<solver> const gpu{"GPU[CUDAID:0]"};
    static nvtx3::time_domain_in<solver> clock{NVTX_TIMESTAMP_TYPE_NONE};
    static nvtx3::counter<int64_t> residual{"residual"};
    clock.sync_point(NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED, 0, nvtx3::timestamp());
    residual.sample(size);
#ifdef __OPTIMIZE__
    nvtx3::counter<double>{"power", nullptr, gpu,
                           nvtx3::counter_semantic{}.unit("W").valuetype_delta()}
        .sample(1);
    // Each of these returns a reference to a constant, which only the optimiser removes.
    point const corner{size};
    nvtx3::mark(nvtx3::payload_data{corner}, nvtx3::registered_string::get<solver>(),
                nvtx3::named_category::get<solver>());
    nvtxDomainRangePop(nvtx3::domain::get<solver>());
#endif
#endif
    return size * 3;
}
