// Marks and ranges. Each takes `event_attributes`, or the arguments to make them from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_RANGES_HPP
#define NVTXIDE_CPP_RANGES_HPP

#include "calls.hpp"

#include <cstddef>

NVTXIDE_CPP_BEGIN_VALUES

/// Identifies a started range. It is null, and false, when no tool took the range.
struct range_handle {
    using value_type = nvtxRangeId_t;

    NVTXIDE_CPP_INLINE constexpr range_handle() noexcept : id_{0} {}
    NVTXIDE_CPP_INLINE constexpr range_handle(std::nullptr_t) noexcept : id_{0} {}
    NVTXIDE_CPP_INLINE constexpr explicit range_handle(value_type id) noexcept : id_{id} {}

    NVTXIDE_CPP_INLINE constexpr explicit operator bool() const noexcept { return id_ != 0; }
    NVTXIDE_CPP_INLINE constexpr value_type get_value() const noexcept { return id_; }

  private:
    value_type id_;
};

NVTXIDE_CPP_INLINE constexpr bool operator==(range_handle left, range_handle right) noexcept {
    return left.get_value() == right.get_value();
}

NVTXIDE_CPP_INLINE constexpr bool operator!=(range_handle left, range_handle right) noexcept {
    return left.get_value() != right.get_value();
}

NVTXIDE_CPP_END_VALUES
NVTXIDE_CPP_BEGIN_CALLS

/// Marks an instant.
template <typename D = domain::global, typename... Args>
NVTXIDE_CPP_INLINE void mark_in(Args const&... args) noexcept {
    if (NVTXIDE_CPP_MAY_HAVE_TOOL())
        nvtx_calls::mark<D>(nvtx_calls::copy(event_attributes{args...}));
}

/// Starts a range that may overlap others, and may end on any thread.
template <typename D = domain::global, typename... Args>
NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE range_handle start_range_in(Args const&... args) noexcept {
    return range_handle{NVTXIDE_CPP_MAY_HAVE_TOOL()
                            ? nvtx_calls::start<D>(nvtx_calls::copy(event_attributes{args...}))
                            : 0};
}

template <typename D = domain::global>
NVTXIDE_CPP_INLINE void end_range_in(range_handle range) noexcept {
    if (NVTXIDE_CPP_MAY_HAVE_TOOL())
        nvtx_calls::end<D>(range.get_value());
}

/// Opens a range on this thread's stack. Returns its depth, as `nvtxRangePushA` does.
template <typename D = domain::global, typename... Args>
NVTXIDE_CPP_INLINE int push_range_in(Args const&... args) noexcept {
    if (NVTXIDE_CPP_MAY_HAVE_TOOL())
        return nvtx_calls::push<D>(nvtx_calls::copy(event_attributes{args...}));
    return nvtx_calls::no_depth;
}

template <typename D = domain::global> NVTXIDE_CPP_INLINE int pop_range_in() noexcept {
    if (NVTXIDE_CPP_MAY_HAVE_TOOL())
        return nvtx_calls::pop<D>();
    return nvtx_calls::no_depth;
}

// The overloads for `event_attributes` accept `{}`, and let a program take their addresses.

template <typename D = domain::global>
NVTXIDE_CPP_INLINE int push_range_in(event_attributes const& attributes) noexcept {
    return push_range_in<D, event_attributes>(attributes);
}

template <typename... Args> NVTXIDE_CPP_INLINE int push_range(Args const&... args) noexcept {
    return push_range_in<domain::global>(args...);
}

NVTXIDE_CPP_INLINE int push_range(event_attributes const& attributes) noexcept {
    return push_range_in<domain::global>(attributes);
}

NVTXIDE_CPP_INLINE int pop_range() noexcept { return pop_range_in<domain::global>(); }

template <typename D = domain::global>
NVTXIDE_CPP_INLINE void mark_in(event_attributes const& attributes) noexcept {
    mark_in<D, event_attributes>(attributes);
}

template <typename D = domain::global>
NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE range_handle
start_range_in(event_attributes const& attributes) noexcept {
    return start_range_in<D, event_attributes>(attributes);
}

template <typename... Args> NVTXIDE_CPP_INLINE void mark(Args const&... args) noexcept {
    mark_in<domain::global>(args...);
}

NVTXIDE_CPP_INLINE void mark(event_attributes const& attributes) noexcept {
    mark_in<domain::global>(attributes);
}

template <typename... Args>
NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE range_handle start_range(Args const&... args) noexcept {
    return start_range_in<domain::global>(args...);
}

NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE range_handle
start_range(event_attributes const& attributes) noexcept {
    return start_range_in<domain::global>(attributes);
}

NVTXIDE_CPP_INLINE void end_range(range_handle range) noexcept {
    end_range_in<domain::global>(range);
}

/// A range on this thread's stack, from construction to the end of the scope.
template <typename D = domain::global> class NVTXIDE_CPP_MAYBE_UNUSED scoped_range_in {
  public:
    template <typename... Args>
    NVTXIDE_CPP_INLINE explicit scoped_range_in(Args const&... args) noexcept
        : entry_(NVTXIDE_CPP_MAY_HAVE_TOOL()) {
        if (NVTXIDE_CPP_ENABLED && entry_.pushes())
            nvtx_calls::push<D>(nvtx_calls::copy(event_attributes{args...}));
    }

    NVTXIDE_CPP_INLINE explicit scoped_range_in(event_attributes const& attributes) noexcept
        : entry_(NVTXIDE_CPP_MAY_HAVE_TOOL()) {
        if (NVTXIDE_CPP_ENABLED && entry_.pushes())
            nvtx_calls::push<D>(nvtx_calls::copy(attributes));
    }

    NVTXIDE_CPP_INLINE scoped_range_in() noexcept : scoped_range_in{event_attributes{}} {}
    NVTXIDE_CPP_INLINE ~scoped_range_in() = default;

    scoped_range_in(scoped_range_in const&) NVTXIDE_CPP_REFUSE("only a unique_range can move");
    scoped_range_in& operator=(scoped_range_in const&) = delete;
    void* operator new(std::size_t) NVTXIDE_CPP_REFUSE("only a unique_range can leave its scope");

  private:
    nvtx_calls::stack_entry<D> entry_;
};

using scoped_range = scoped_range_in<domain::global>;

/// A started range that ends with its owner. It can be moved, also to another thread.
template <typename D = domain::global> class NVTXIDE_CPP_MAYBE_UNUSED unique_range_in {
  public:
    template <typename... Args>
    NVTXIDE_CPP_INLINE explicit unique_range_in(Args const&... args) noexcept
        : range_{start_range_in<D>(args...)} {}

    NVTXIDE_CPP_INLINE explicit unique_range_in(event_attributes const& attributes) noexcept
        : range_{start_range_in<D>(attributes)} {}

    NVTXIDE_CPP_INLINE unique_range_in() noexcept : range_{start_range_in<D>()} {}
    NVTXIDE_CPP_INLINE unique_range_in(unique_range_in&& other) noexcept
        : range_{other.release()} {}
    NVTXIDE_CPP_INLINE ~unique_range_in() { end(); }

    NVTXIDE_CPP_INLINE unique_range_in& operator=(unique_range_in&& other) noexcept {
        range_handle const taken = other.release();
        end();
        range_ = taken;
        return *this;
    }

    unique_range_in(unique_range_in const&) NVTXIDE_CPP_REFUSE("a range has one owner: move it");
    unique_range_in& operator=(unique_range_in const&) = delete;

  private:
    NVTXIDE_CPP_INLINE range_handle release() noexcept {
        range_handle const released = range_;
        range_ = nullptr;
        return released;
    }

    NVTXIDE_CPP_INLINE void end() const noexcept {
        if (NVTXIDE_CPP_ENABLED && range_)
            nvtx_calls::end<D>(range_.get_value());
    }

    range_handle range_;
};

using unique_range = unique_range_in<domain::global>;

NVTXIDE_CPP_END_CALLS
NVTXIDE_CPP_BEGIN_VALUES
namespace detail {
inline namespace NVTXIDE_CPP_BINDING {

/// A scoped range that exists only once `begin` is called. Programs build their own macros on it.
template <typename D = domain::global> class NVTXIDE_CPP_MAYBE_UNUSED optional_scoped_range_in {
  public:
    NVTXIDE_CPP_INLINE optional_scoped_range_in() noexcept : entry_(false) {}
    NVTXIDE_CPP_INLINE ~optional_scoped_range_in() = default;

    /// Only the first call counts.
    NVTXIDE_CPP_INLINE void begin(event_attributes const& attributes) noexcept {
        if (NVTXIDE_CPP_MAY_HAVE_TOOL() && !entry_.pushes()) {
            entry_.note_push();
            nvtx_calls::push<D>(nvtx_calls::copy(attributes));
        }
    }

    void* operator new(std::size_t) NVTXIDE_CPP_REFUSE("only a unique_range can leave its scope");

  private:
    nvtx_calls::stack_entry<D> entry_;
};

} // namespace NVTXIDE_CPP_BINDING
} // namespace detail
NVTXIDE_CPP_END_VALUES

#endif
