// Macros that make a range of the enclosing function, under that function's name.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_FUNCTION_RANGE_HPP
#define NVTXIDE_CPP_FUNCTION_RANGE_HPP

#include "calls.hpp"
#include "registered_string.hpp"

NVTXIDE_CPP_BEGIN_CALLS
namespace nvtx_calls {

// `Site` is a type local to the annotated function, which gives each function its own static. A
// lambda would do that too, but would renumber the user's lambdas, and their symbols would then
// clash with those of an object that was built with another NVTX.
template <typename D, typename Site>
inline event_attributes const& function_attributes(char const* name) noexcept {
    static event_attributes const attributes{registered_string_in<D>{name}};
    return attributes;
}

template <typename D, typename Site>
NVTXIDE_CPP_TOOL_PATH void push_function(char const* name) noexcept {
    nvtxDomainRangePushEx(domain::get<D>(), function_attributes<D, Site>(name).get());
}

template <typename D, typename Site> class function_range {
  public:
    function_range(char const* name, bool wanted) noexcept
        : entry_(wanted && NVTXIDE_CPP_MAY_HAVE_TOOL()) {
        if (entry_.pushes())
            push_function<D, Site>(name);
    }

  private:
    stack_entry<D> entry_;
};

} // namespace nvtx_calls
NVTXIDE_CPP_END_CALLS

// Each macro ends in a semicolon, because code written for CUDA 12 may leave it out.
#ifdef NVTX_DISABLE
#define NVTX3_V1_FUNC_RANGE_IN(D) (void)0;
#define NVTX3_V1_FUNC_RANGE_IF_IN(D, condition) (void)(condition);
#else
/// A range in the domain `D`, to the end of the scope.
#define NVTX3_V1_FUNC_RANGE_IN(D)                                                                  \
    NVTXIDE_CPP_FUNCTION_RANGE(NVTXIDE_PASTE(nvtx3_range_, __LINE__), D, true)
/// The same, if `condition` holds.
#define NVTX3_V1_FUNC_RANGE_IF_IN(D, condition)                                                    \
    NVTXIDE_CPP_FUNCTION_RANGE(NVTXIDE_PASTE(nvtx3_range_if_, __LINE__), D,                        \
                               (condition) ? true : false)
#endif

#define NVTX3_V1_FUNC_RANGE() NVTX3_V1_FUNC_RANGE_IN(::nvtx3::v1::domain::global)
#define NVTX3_V1_FUNC_RANGE_IF(condition)                                                          \
    NVTX3_V1_FUNC_RANGE_IF_IN(::nvtx3::v1::domain::global, condition)

#define NVTXIDE_CPP_FUNCTION_RANGE(name, D, wanted)                                                \
    struct NVTXIDE_PASTE(name, _site);                                                             \
    ::nvtx3::v1::nvtx_calls::function_range<D, NVTXIDE_PASTE(name, _site)> const name(__func__,    \
                                                                                      wanted);

#endif
