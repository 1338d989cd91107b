// Semantics, which tell a tool more about a counter or an entry of a schema.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_SEMANTICS_HPP
#define NVTXIDE_CPP_SEMANTICS_HPP

#include "../../nvToolsExtSemanticsCorrelation.h"
#include "../../nvToolsExtSemanticsCounters.h"
#include "../../nvToolsExtSemanticsScope.h"
#include "../../nvToolsExtSemanticsTime.h"
#include "scope.hpp"

#include <stdexcept>
#include <string.h>

NVTXIDE_CPP_BEGIN_VALUES
namespace detail {

/// For where a member named `scope` hides the class.
using scope_type = scope;

/// Copies of the first links of a list of semantics. The rest of the list is only pointed to.
/// `std::shared_ptr` would serve, but is slow to compile in every file that includes this.
class semantic_copies {
  public:
    NVTXIDE_CPP_INLINE semantic_copies() noexcept : first_{nullptr}, rest_{nullptr} {}

    semantic_copies(nvtxSemanticsHeader_t const* link, nvtxSemanticsHeader_t const* rest)
        : semantic_copies{} {
        first_ = rest_ = rest;
        for (nvtxSemanticsHeader_t const** last = &first_; link != rest; link = link->next) {
            void* const bytes = memcpy(::operator new(link->structSize), link, link->structSize);
            nvtxSemanticsHeader_t* const copy = static_cast<nvtxSemanticsHeader_t*>(bytes);
            copy->next = rest;
            *last = copy;
            last = &copy->next;
        }
    }

    NVTXIDE_CPP_INLINE ~semantic_copies() {
        while (first_ != rest_) {
            nvtxSemanticsHeader_t const* const link = first_;
            first_ = link->next;
            ::operator delete(const_cast<nvtxSemanticsHeader_t*>(link));
        }
    }

    semantic_copies(semantic_copies const&) = delete;
    semantic_copies& operator=(semantic_copies const&) = delete;

    void swap(semantic_copies& other) noexcept {
        nvtxSemanticsHeader_t const *const first = first_, *const rest = rest_;
        first_ = other.first_;
        rest_ = other.rest_;
        other.first_ = first;
        other.rest_ = rest;
    }

    nvtxSemanticsHeader_t const* first() const noexcept { return first_; }
    nvtxSemanticsHeader_t const* rest() const noexcept { return rest_; }

  private:
    nvtxSemanticsHeader_t const* first_;
    nvtxSemanticsHeader_t const* rest_;
};

/// One link of a list of semantics. Another such object that follows it is copied, so it may be a
/// temporary. A plain pointer that follows it must outlive it.
template <typename Data> class semantic_base {
  public:
    NVTXIDE_CPP_INLINE nvtxSemanticsHeader_t const* get() const& noexcept { return &data_.header; }

    semantic_base(semantic_base const& other) : data_(other.data_) {
        follow_with(other.next_.first(), other.next_.rest());
    }

    semantic_base& operator=(semantic_base const& other) {
        follow_with(other.next_.first(), other.next_.rest());
        data_ = other.data_;
        data_.header.next = next_.first();
        return *this;
    }

  protected:
    NVTXIDE_CPP_INLINE semantic_base(std::uint16_t id, std::uint16_t version) noexcept : data_() {
        data_.header = {sizeof(Data), id, version, nullptr};
    }

    NVTXIDE_CPP_INLINE ~semantic_base() = default;

    void set_next(nvtxSemanticsHeader_t const* next) { follow_with(next, next); }

    template <typename Other> void own_next(semantic_base<Other> const& next) {
        follow_with(next.get(), next.next_.rest());
    }

    Data data_;

  private:
    template <typename Other> friend class semantic_base;

    void follow_with(nvtxSemanticsHeader_t const* first, nvtxSemanticsHeader_t const* rest) {
        semantic_copies{first, rest}.swap(next_);
        data_.header.next = next_.first();
    }

    semantic_copies next_;
};

} // namespace detail

/// The constructors that put further semantics after this one.
#define NVTXIDE_CPP_CHAINABLE(name)                                                                \
    explicit name(nvtxSemanticsHeader_t const* next) : name{} { set_next(next); }                  \
    template <typename Other> explicit name(detail::semantic_base<Other> const& next) : name{} {   \
        own_next(next);                                                                            \
    }

/// How to read and draw a counter. Texts are not copied.
class counter_semantic : public detail::semantic_base<nvtxSemanticsCounter_t> {
  public:
    NVTXIDE_CPP_INLINE counter_semantic() noexcept
        : semantic_base{NVTX_SEMANTIC_ID_COUNTERS_V1, NVTX_COUNTER_SEMANTIC_VERSION} {
        unit_scale(1);
    }

    NVTXIDE_CPP_CHAINABLE(counter_semantic)

    NVTXIDE_CPP_INLINE counter_semantic& unit(char const* name) noexcept {
        data_.unit = name;
        return *this;
    }

    NVTXIDE_CPP_INLINE counter_semantic& unit(std::string const& name) noexcept {
        return unit(name.c_str());
    }
    counter_semantic& unit(std::string&&) NVTXIDE_CPP_REFUSE("it would outlive this temporary");

    /// A value times this fraction is in the unit.
    NVTXIDE_CPP_INLINE counter_semantic& unit_scale(std::uint64_t numerator,
                                                    std::uint64_t denominator = 1) noexcept {
        data_.unitScaleNumerator = numerator;
        data_.unitScaleDenominator = denominator;
        return *this;
    }

    /// The largest value of the counter's integer type stands for 1.
    NVTXIDE_CPP_INLINE counter_semantic& normalize() noexcept {
        return add(NVTX_COUNTER_FLAG_NORMALIZE);
    }

    /// A second value type, or a second interpolation, throws `std::logic_error`.
    NVTXIDE_CPP_INLINE counter_semantic& valuetype_absolute() {
        return choose(NVTX_COUNTER_FLAG_VALUETYPES, NVTX_COUNTER_FLAG_VALUETYPE_ABSOLUTE);
    }
    NVTXIDE_CPP_INLINE counter_semantic& valuetype_delta() {
        return choose(NVTX_COUNTER_FLAG_VALUETYPES, NVTX_COUNTER_FLAG_VALUETYPE_DELTA);
    }
    NVTXIDE_CPP_INLINE counter_semantic& valuetype_delta_since_start() {
        return choose(NVTX_COUNTER_FLAG_VALUETYPES, NVTX_COUNTER_FLAG_VALUETYPE_DELTA_SINCE_START);
    }
    NVTXIDE_CPP_INLINE counter_semantic& interpolation_point() {
        return choose(NVTX_COUNTER_FLAG_INTERPOLATIONS, NVTX_COUNTER_FLAG_INTERPOLATION_POINT);
    }
    NVTXIDE_CPP_INLINE counter_semantic& interpolation_since_last() {
        return choose(NVTX_COUNTER_FLAG_INTERPOLATIONS, NVTX_COUNTER_FLAG_INTERPOLATION_SINCE_LAST);
    }
    NVTXIDE_CPP_INLINE counter_semantic& interpolation_until_next() {
        return choose(NVTX_COUNTER_FLAG_INTERPOLATIONS, NVTX_COUNTER_FLAG_INTERPOLATION_UNTIL_NEXT);
    }
    NVTXIDE_CPP_INLINE counter_semantic& interpolation_linear() {
        return choose(NVTX_COUNTER_FLAG_INTERPOLATIONS, NVTX_COUNTER_FLAG_INTERPOLATION_LINEAR);
    }

    /// `T` is `int64_t`, `uint64_t` or `double`.
    template <typename T>
    NVTXIDE_CPP_INLINE counter_semantic& limits(T lowest, T highest) noexcept {
        return limit_min(lowest).limit_max(highest);
    }

    template <typename T> NVTXIDE_CPP_INLINE counter_semantic& limit_min(T lowest) noexcept {
        data_.limitType = store(data_.min, &lowest);
        return add(NVTX_COUNTER_FLAG_LIMIT_MIN);
    }

    template <typename T> NVTXIDE_CPP_INLINE counter_semantic& limit_max(T highest) noexcept {
        data_.limitType = store(data_.max, &highest);
        return add(NVTX_COUNTER_FLAG_LIMIT_MAX);
    }

  private:
    NVTXIDE_CPP_INLINE counter_semantic& add(std::uint64_t flag) noexcept {
        data_.flags |= flag;
        return *this;
    }

    /// Without exceptions, the first choice stays.
    NVTXIDE_CPP_INLINE counter_semantic& choose(std::uint64_t choices, std::uint64_t choice) {
        if ((data_.flags & choices) == 0)
            return add(choice);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        throw std::logic_error{choices == NVTX_COUNTER_FLAG_VALUETYPES
                                   ? "a counter_semantic has only one valuetype"
                                   : "a counter_semantic has only one interpolation"};
#else
        return *this;
#endif
    }

    // These take pointers, so that no other type converts. They return the type of the limit.
    NVTXIDE_CPP_INLINE static std::int64_t store(nvtxCounterLimit_t& limit,
                                                 std::int64_t const* value) noexcept {
        limit.i64 = *value;
        return NVTX_COUNTER_LIMIT_I64;
    }
    NVTXIDE_CPP_INLINE static std::int64_t store(nvtxCounterLimit_t& limit,
                                                 std::uint64_t const* value) noexcept {
        limit.u64 = *value;
        return NVTX_COUNTER_LIMIT_U64;
    }
    NVTXIDE_CPP_INLINE static std::int64_t store(nvtxCounterLimit_t& limit,
                                                 double const* value) noexcept {
        limit.f64 = *value;
        return NVTX_COUNTER_LIMIT_F64;
    }
};

/// Where the value of an entry comes from.
class scope_semantic : public detail::semantic_base<nvtxSemanticsScope_t> {
  public:
    NVTXIDE_CPP_INLINE scope_semantic() noexcept
        : semantic_base{NVTX_SEMANTIC_ID_SCOPE_V1, NVTX_SCOPE_SEMANTIC_VERSION} {}

    NVTXIDE_CPP_CHAINABLE(scope_semantic)

    NVTXIDE_CPP_INLINE scope_semantic& scope(std::uint64_t id) noexcept {
        data_.scopeId = id;
        return *this;
    }

    NVTXIDE_CPP_INLINE scope_semantic& scope(detail::scope_type where) noexcept {
        return scope(where.get());
    }
};

/// Which clock a timestamp comes from.
class time_semantic : public detail::semantic_base<nvtxSemanticsTime_t> {
  public:
    NVTXIDE_CPP_INLINE time_semantic() noexcept
        : semantic_base{NVTX_SEMANTIC_ID_TIME_V1, NVTX_TIME_SEMANTIC_VERSION} {}

    NVTXIDE_CPP_CHAINABLE(time_semantic)

    /// A registered time domain, or one of `NVTX_TIMESTAMP_TYPE_*`.
    NVTXIDE_CPP_INLINE time_semantic& time_domain(std::uint64_t id) noexcept {
        data_.timeDomainId = id;
        return *this;
    }
};

/// Says that events with equal values in an entry belong together. The name is not copied.
class correlation_semantic : public detail::semantic_base<nvtxSemanticsCorrelation_t> {
  public:
    NVTXIDE_CPP_INLINE correlation_semantic() noexcept
        : semantic_base{NVTX_SEMANTIC_ID_CORRELATION_V1, NVTX_CORRELATION_SEMANTIC_VERSION} {}

    NVTXIDE_CPP_CHAINABLE(correlation_semantic)

    NVTXIDE_CPP_INLINE correlation_semantic& domain_uuid(unsigned char const uuid[16]) noexcept {
        memcpy(data_.correlationDomainUuid, uuid, sizeof data_.correlationDomainUuid);
        return *this;
    }

    NVTXIDE_CPP_INLINE correlation_semantic& display_name(char const* name) noexcept {
        data_.displayName = name;
        return *this;
    }

    NVTXIDE_CPP_INLINE correlation_semantic& display_name(std::string const& name) noexcept {
        return display_name(name.c_str());
    }
    correlation_semantic& display_name(std::string&&)
        NVTXIDE_CPP_REFUSE("it would outlive this temporary");

    NVTXIDE_CPP_INLINE correlation_semantic& role(std::uint64_t id) noexcept {
        data_.role = id;
        return *this;
    }
};

#undef NVTXIDE_CPP_CHAINABLE

NVTXIDE_CPP_END_VALUES

/// Keeps a semantic for the rest of the program, and gives the pointer that a schema's entry takes.
#define NVTX3_V1_SEMANTIC(expression)                                                              \
    ([]() -> nvtxSemanticsHeader_t const* {                                                        \
        static auto const nvtx3_semantic = (expression);                                           \
        return nvtx3_semantic.get();                                                               \
    }())

#endif
