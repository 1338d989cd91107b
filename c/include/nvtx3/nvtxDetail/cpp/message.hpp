// The text of an event.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_MESSAGE_HPP
#define NVTXIDE_CPP_MESSAGE_HPP

#include "config.hpp"

#include <string>

NVTXIDE_CPP_BEGIN_VALUES
namespace detail {

/// The part of a registered string that is the same under every binding.
class string_handle {
  public:
    NVTXIDE_CPP_INLINE constexpr nvtxStringHandle_t get_handle() const noexcept { return handle_; }

  protected:
    NVTXIDE_CPP_INLINE constexpr explicit string_handle(nvtxStringHandle_t handle) noexcept
        : handle_{handle} {}

  private:
    nvtxStringHandle_t handle_;
};

} // namespace detail

/// Points at text that must outlive it.
class message {
  public:
    using value_type = nvtxMessageValue_t;

    NVTXIDE_CPP_INLINE constexpr message(nvtxMessageType_t const& type,
                                         value_type const& value) noexcept
        : type_{type}, value_(value) {}

    NVTXIDE_CPP_INLINE constexpr message(char const* text) noexcept
        : type_{NVTX_MESSAGE_TYPE_ASCII}, value_{text} {}

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 message(wchar_t const* text) noexcept
        : type_{NVTX_MESSAGE_TYPE_UNICODE} {
        value_.unicode = text;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14 message(nvtxStringHandle_t handle) noexcept
        : type_{NVTX_MESSAGE_TYPE_REGISTERED} {
        value_.registered = handle;
    }

    NVTXIDE_CPP_INLINE NVTXIDE_CPP_CONSTEXPR14
    message(detail::string_handle const& registered) noexcept
        : message{registered.get_handle()} {}

    NVTXIDE_CPP_INLINE message(std::string const& text) noexcept : message{text.c_str()} {}
    NVTXIDE_CPP_INLINE message(std::wstring const& text) noexcept : message{text.c_str()} {}

#ifndef NVTX3_ALLOW_RVALUE_CONSTRUCTORS
    message(std::string&&) NVTXIDE_CPP_REFUSE("a message would outlive this temporary string");
    message(std::wstring&&) NVTXIDE_CPP_REFUSE("a message would outlive this temporary string");
#endif

    NVTXIDE_CPP_INLINE constexpr value_type get_value() const noexcept { return value_; }
    NVTXIDE_CPP_INLINE constexpr nvtxMessageType_t get_type() const noexcept { return type_; }

  private:
    nvtxMessageType_t type_;
    value_type value_{};
};

NVTXIDE_CPP_END_VALUES

#endif
