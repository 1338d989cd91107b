// One part of a program whose parts are built with different NVTXs. PART names this one.
#include <nvtx3/nvtx3.hpp>

#define TEXT(name) TEXT_OF_EXPANDED(name)
#define TEXT_OF_EXPANDED(name) #name

struct common {
    static constexpr char const* name{"common"};
};

#ifndef NVTX_DISABLE
// As in a header that all parts include. The linker keeps any one copy of it and of its lambda.
inline void inlined_everywhere() {
    NVTX3_FUNC_RANGE_IN(common);
    [] { nvtx3::mark("in a lambda"); }();
}
#endif

namespace {
struct part {
    part() {
        nvtx3::scoped_range scoped{"scoped in " TEXT(PART)};
        nvtx3::scoped_range_in<common> registered{
            nvtx3::registered_string_in<common>{"registered in " TEXT(PART)}};
        nvtx3::unique_range unique{"unique in " TEXT(PART)};
#ifndef NVTX_DISABLE
        inlined_everywhere();
#endif
    }
} const run_at_start;
} // namespace

// Plain values cross between parts that are built with our header, however each is bound.
void forward(nvtx3::event_attributes const& attributes, nvtx3::color color);

#ifdef HAS_MAIN
void forward(nvtx3::event_attributes const& attributes, nvtx3::color color) {
    nvtx3::mark(color, attributes);
}

int main() {}
#elif defined(NVTXIDE_CPP_BINDING)
static bool const forwarded =
    (forward(nvtx3::event_attributes{"from " TEXT(PART)}, nvtx3::rgb{1, 2, 3}), true);
#endif
