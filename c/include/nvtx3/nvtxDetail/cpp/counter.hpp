// Counters: values that change over time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_COUNTER_HPP
#define NVTXIDE_CPP_COUNTER_HPP

#include "../../nvToolsExtCounters.h"
#include "event_attributes.hpp"
#include "schema.hpp"
#include "semantics.hpp"

NVTXIDE_CPP_BEGIN_VALUES

enum class no_value_reason : std::uint8_t {
    zero = NVTX_COUNTER_SAMPLE_ZERO,
    unchanged = NVTX_COUNTER_SAMPLE_UNCHANGED,
    unavailable = NVTX_COUNTER_SAMPLE_UNAVAILABLE
};

namespace detail {

/// Exists only for a contiguous container of `T`.
template <typename List, typename T>
using if_list_of =
    typename std::enable_if<std::is_same<element_of<List const> const, T const>::value,
                            decltype(std::declval<List const&>().size())>::type;

} // namespace detail

NVTXIDE_CPP_END_VALUES
NVTXIDE_CPP_BEGIN_CALLS
namespace nvtx_calls {

template <typename T> inline std::uint64_t counter_schema(T const*) noexcept {
    return schema::get<T>().get_handle();
}
inline std::uint64_t counter_schema(std::int64_t const*) noexcept {
    return NVTX_PAYLOAD_ENTRY_TYPE_INT64;
}
inline std::uint64_t counter_schema(std::uint64_t const*) noexcept {
    return NVTX_PAYLOAD_ENTRY_TYPE_UINT64;
}
inline std::uint64_t counter_schema(std::int32_t const*) noexcept {
    return NVTX_PAYLOAD_ENTRY_TYPE_INT32;
}
inline std::uint64_t counter_schema(std::uint32_t const*) noexcept {
    return NVTX_PAYLOAD_ENTRY_TYPE_UINT32;
}
inline std::uint64_t counter_schema(double const*) noexcept {
    return NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64;
}
inline std::uint64_t counter_schema(float const*) noexcept { return NVTX_PAYLOAD_ENTRY_TYPE_FLOAT; }

template <typename T>
inline void sample(nvtxDomainHandle_t owner, std::uint64_t counter, T const& value) noexcept {
    nvtxCounterSample(owner, counter, &value, sizeof value);
}

inline void sample(nvtxDomainHandle_t owner, std::uint64_t counter, std::int64_t value) noexcept {
    nvtxCounterSampleInt64(owner, counter, value);
}

inline void sample(nvtxDomainHandle_t owner, std::uint64_t counter, double value) noexcept {
    nvtxCounterSampleFloat64(owner, counter, value);
}

} // namespace nvtx_calls

/// Registers a counter in the domain `D`. `T` is `float`, `double`, an integer of 32 or 64 bits, or
/// a struct with a schema, which makes a group of counters.
template <typename T, typename D = domain::global> class NVTXIDE_CPP_MAYBE_UNUSED counter_in {
  public:
    using value_type = T;

    NVTXIDE_CPP_REGISTERS counter_in(char const* name, char const* description = nullptr,
                                     scope where = scope::none()) noexcept
        : id_{NVTXIDE_CPP_ENABLED ? announce(name, description, where, nullptr) : 0} {}

    NVTXIDE_CPP_INLINE counter_in(char const* name, char const* description, scope where,
                                  counter_semantic const& semantic) noexcept
        : id_{NVTXIDE_CPP_ENABLED ? announce(name, description, where, semantic.get()) : 0} {}

    NVTXIDE_CPP_INLINE counter_in(std::string const& name, scope where = scope::none()) noexcept
        : counter_in{name.c_str(), nullptr, where} {}

    NVTXIDE_CPP_INLINE counter_in(std::string const& name, std::string const& description,
                                  scope where = scope::none()) noexcept
        : counter_in{name.c_str(), description.c_str(), where} {}

    NVTXIDE_CPP_INLINE counter_in(std::string const& name, std::string const& description,
                                  scope where, counter_semantic const& semantic) noexcept
        : counter_in{name.c_str(), description.c_str(), where, semantic} {}

    NVTXIDE_CPP_INLINE std::uint64_t id() const noexcept { return id_; }

    NVTXIDE_CPP_INLINE void sample(T const& value) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtx_calls::sample(domain::get<D>(), id_, value);
    }

    NVTXIDE_CPP_INLINE void sample_no_value(no_value_reason reason) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtxCounterSampleNoValue(domain::get<D>(), id_, static_cast<std::uint8_t>(reason));
    }

    /// Reports past samples. Without `times`, the samples hold their own.
    NVTXIDE_CPP_INLINE void
    submit_batch(T const* values, std::size_t count, std::int64_t const* times,
                 std::size_t time_count,
                 std::uint64_t flags = NVTX_BATCH_FLAG_TIME_SORTED) noexcept {
        nvtxCounterBatch_t const batch{id_,   values, count * sizeof(T),
                                       flags, times,  time_count * sizeof *times};
        if (NVTXIDE_CPP_ENABLED)
            nvtxCounterBatchSubmit(domain::get<D>(), &batch);
    }

    NVTXIDE_CPP_INLINE void
    submit_batch(T const* values, std::size_t count,
                 std::uint64_t flags = NVTX_BATCH_FLAG_TIME_SORTED) noexcept {
        submit_batch(values, count, nullptr, 0, flags);
    }

    template <typename Values, typename = detail::if_list_of<Values, T>>
    NVTXIDE_CPP_INLINE void
    submit_batch(Values const& values, std::uint64_t flags = NVTX_BATCH_FLAG_TIME_SORTED) noexcept {
        submit_batch(values.data(), values.size(), nullptr, 0, flags);
    }

    template <typename Values, typename Times, typename = detail::if_list_of<Values, T>,
              typename = detail::if_list_of<Times, std::int64_t>>
    NVTXIDE_CPP_INLINE void
    submit_batch(Values const& values, Times const& times,
                 std::uint64_t flags = NVTX_BATCH_FLAG_TIME_SORTED) noexcept {
        submit_batch(values.data(), values.size(), times.data(), times.size(), flags);
    }

  private:
    static std::uint64_t announce(char const* name, char const* description, scope where,
                                  nvtxSemanticsHeader_t const* semantics) noexcept {
#ifdef NVTX_DISABLE
        std::uint64_t const layout = 0; // `T` need not have a schema.
#else
        std::uint64_t const layout = nvtx_calls::counter_schema(static_cast<T const*>(nullptr));
#endif
        nvtxCounterAttr_t const attributes{sizeof attributes,   layout,      name,
                                           description,         where.get(), semantics,
                                           NVTX_COUNTER_ID_NONE};
        return nvtxCounterRegister(domain::get<D>(), &attributes);
    }

    std::uint64_t id_;
};

template <typename T> using counter = counter_in<T, domain::global>;

NVTXIDE_CPP_END_CALLS

#endif
