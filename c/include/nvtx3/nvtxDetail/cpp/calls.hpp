// The NVTX calls behind marks and ranges: one copy for each domain, off the path without a tool.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_CALLS_HPP
#define NVTXIDE_CPP_CALLS_HPP

#include "domain.hpp"
#include "event_attributes.hpp"

NVTXIDE_CPP_BEGIN_CALLS
namespace nvtx_calls {

/// Callers take this copy behind their test for a tool. As only single fields of the original are
/// read, and its address goes nowhere, the compiler never builds it.
inline nvtxEventAttributes_t copy(event_attributes const& attributes) noexcept {
    nvtxEventAttributes_t const& from = *attributes.get();
    return {from.version,     from.size,           from.category,  from.colorType,
            from.color,       from.payloadType,    from.reserved0, {from.payload.ullValue},
            from.messageType, {from.message.ascii}};
}

/// What a push or a pop returns that is not made.
enum : int { no_depth = NVTXIDE_CPP_ENABLED ? NVTX_NO_PUSH_POP_TRACKING : 0 };

template <typename D>
NVTXIDE_CPP_TOOL_PATH void mark(nvtxEventAttributes_t const& attributes) noexcept {
    nvtxDomainMarkEx(domain::get<D>(), &attributes);
}

template <typename D>
NVTXIDE_CPP_TOOL_PATH int push(nvtxEventAttributes_t const& attributes) noexcept {
    return nvtxDomainRangePushEx(domain::get<D>(), &attributes);
}

template <typename D> NVTXIDE_CPP_TOOL_PATH int pop() noexcept {
    return nvtxDomainRangePop(domain::get<D>());
}

template <typename D>
NVTXIDE_CPP_TOOL_PATH nvtxRangeId_t start(nvtxEventAttributes_t const& attributes) noexcept {
    return nvtxDomainRangeStartEx(domain::get<D>(), &attributes);
}

template <typename D> NVTXIDE_CPP_TOOL_PATH void end(nvtxRangeId_t id) noexcept {
    nvtxDomainRangeEnd(domain::get<D>(), id);
}

/// Pops on leaving its scope, if it pushed. A tool that attaches in between sees no stray pop.
template <typename D> class stack_entry {
  public:
    NVTXIDE_CPP_INLINE explicit stack_entry(bool pushes) noexcept : pushes_{pushes} {}

    NVTXIDE_CPP_INLINE ~stack_entry() {
        if (NVTXIDE_CPP_ENABLED && pushes_)
            pop<D>();
    }

    NVTXIDE_CPP_INLINE bool pushes() const noexcept { return pushes_; }
    NVTXIDE_CPP_INLINE void note_push() noexcept { pushes_ = true; }

    stack_entry(stack_entry const&) = delete;
    stack_entry& operator=(stack_entry const&) = delete;

  private:
    // Mutable, or GCC keeps it in memory when the range is declared const.
    mutable bool pushes_;
};

} // namespace nvtx_calls
NVTXIDE_CPP_END_CALLS

#endif
