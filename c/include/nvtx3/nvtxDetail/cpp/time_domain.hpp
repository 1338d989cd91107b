// Clocks that a program takes its own timestamps from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_TIME_DOMAIN_HPP
#define NVTXIDE_CPP_TIME_DOMAIN_HPP

#include "scope.hpp"

NVTXIDE_CPP_BEGIN_CALLS

/// Reads the tool's clock, for events and samples that are submitted later.
NVTXIDE_CPP_INLINE std::int64_t timestamp() noexcept {
    return NVTXIDE_CPP_ENABLED ? nvtxTimestampGet() : 0;
}

/// Registers a clock in the domain `D`. The arguments are those of `nvtxTimeDomainAttr_t`.
template <typename D = domain::global> class NVTXIDE_CPP_MAYBE_UNUSED time_domain_in {
  public:
    NVTXIDE_CPP_REGISTERS explicit time_domain_in(std::uint64_t timestamp_type,
                                                  scope where = scope::none(),
                                                  std::uint64_t flags = NVTX_TIMER_FLAG_NONE,
                                                  std::int64_t ticks_per_second = 0,
                                                  std::uint64_t start = NVTX_TIMER_START_UNKNOWN,
                                                  std::uint64_t static_id = 0) noexcept
        : id_{NVTXIDE_CPP_ENABLED ? announce({where.get(), timestamp_type, static_id, flags,
                                              ticks_per_second, start})
                                  : 0} {}

    NVTXIDE_CPP_INLINE std::uint64_t id() const noexcept { return id_; }

    /// Gives the tool a function that reads the clock.
    NVTXIDE_CPP_INLINE void set_timer_source(std::uint64_t flags,
                                             std::int64_t (*source)()) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtxTimerSource(domain::get<D>(), id_, flags, source);
    }

    NVTXIDE_CPP_INLINE void set_timer_source(std::uint64_t flags, std::int64_t (*source)(void*),
                                             void* data) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtxTimerSourceWithData(domain::get<D>(), id_, flags, source, data);
    }

    /// Tells what this clock and another read at one moment.
    NVTXIDE_CPP_INLINE void sync_point(std::uint64_t other, std::int64_t here,
                                       std::int64_t there) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtxTimeSyncPoint(domain::get<D>(), id_, other, here, there);
    }

    NVTXIDE_CPP_INLINE void sync_point_table(std::uint64_t other, nvtxSyncPoint_t const* points,
                                             std::size_t count) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtxTimeSyncPointTable(domain::get<D>(), id_, other, points, count);
    }

    /// `slope` is the other clock's ticks for each of this one's.
    NVTXIDE_CPP_INLINE void conversion_factor(std::uint64_t other, double slope, std::int64_t here,
                                              std::int64_t there) noexcept {
        if (NVTXIDE_CPP_ENABLED)
            nvtxTimestampConversionFactor(domain::get<D>(), id_, other, slope, here, there);
    }

  private:
    static std::uint64_t announce(nvtxTimeDomainAttr_t const& attributes) noexcept {
        return nvtxTimeDomainRegister(domain::get<D>(), &attributes);
    }

    std::uint64_t id_;
};

NVTXIDE_CPP_END_CALLS

#endif
