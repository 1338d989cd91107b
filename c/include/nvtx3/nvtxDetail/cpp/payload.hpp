// Data that travels with an event.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_PAYLOAD_HPP
#define NVTXIDE_CPP_PAYLOAD_HPP

#include "../../nvToolsExtPayload.h"
#include "config.hpp"

#include <cstdint>

NVTXIDE_CPP_BEGIN_VALUES

/// One number.
class payload {
  public:
    using value_type = nvtxEventAttributes_t::payload_t;

    NVTXIDE_CPP_INLINE constexpr payload(nvtxPayloadType_t const& type,
                                         value_type const& value) noexcept
        : type_{type}, value_(value) {}

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 explicit payload(std::uint64_t number) noexcept
        : type_{NVTX_PAYLOAD_TYPE_UNSIGNED_INT64} {
        value_.ullValue = number;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 explicit payload(std::int64_t number) noexcept
        : type_{NVTX_PAYLOAD_TYPE_INT64} {
        value_.llValue = number;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 explicit payload(std::uint32_t number) noexcept
        : type_{NVTX_PAYLOAD_TYPE_UNSIGNED_INT32} {
        value_.uiValue = number;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 explicit payload(std::int32_t number) noexcept
        : type_{NVTX_PAYLOAD_TYPE_INT32} {
        value_.iValue = number;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 explicit payload(double number) noexcept
        : type_{NVTX_PAYLOAD_TYPE_DOUBLE} {
        value_.dValue = number;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 explicit payload(float number) noexcept
        : type_{NVTX_PAYLOAD_TYPE_FLOAT} {
        value_.fValue = number;
    }

    NVTXIDE_CPP_INLINE constexpr value_type get_value() const noexcept { return value_; }
    NVTXIDE_CPP_INLINE constexpr nvtxPayloadType_t get_type() const noexcept { return type_; }

  private:
    nvtxPayloadType_t type_;
    value_type value_{};
};

namespace detail {

/// The part of `payload_data` that is the same under every binding. A tool reads an array of
/// these as an array of `nvtxPayloadData_t`.
class struct_payload {
  public:
    /// This object's address, as event attributes carry it.
    NVTXIDE_CPP_INLINE std::uint64_t as_ull_value() const noexcept {
        return NVTX_POINTER_AS_PAYLOAD_ULLVALUE(&data_);
    }

  protected:
    NVTXIDE_CPP_INLINE explicit struct_payload(nvtxPayloadData_t const& data) noexcept
        : data_(data) {}

  private:
    nvtxPayloadData_t data_;
};

} // namespace detail
NVTXIDE_CPP_END_VALUES

#endif
