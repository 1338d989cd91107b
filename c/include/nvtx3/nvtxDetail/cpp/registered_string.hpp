// Text that is handed to the tool once, and then passed as a handle.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_REGISTERED_STRING_HPP
#define NVTXIDE_CPP_REGISTERED_STRING_HPP

#include "domain.hpp"
#include "message.hpp"

NVTXIDE_CPP_BEGIN_CALLS

/// Each construction registers the text again, so keep the object: in a static, or through `get`.
template <typename D = domain::global>
class NVTXIDE_CPP_MAYBE_UNUSED registered_string_in : public detail::string_handle {
  public:
    NVTXIDE_CPP_REGISTERS explicit registered_string_in(char const* text) noexcept
        : string_handle{NVTXIDE_CPP_MAY_HAVE_TOOL() ? announce(text) : nullptr} {}

    NVTXIDE_CPP_REGISTERS explicit registered_string_in(wchar_t const* text) noexcept
        : string_handle{NVTXIDE_CPP_MAY_HAVE_TOOL() ? announce(text) : nullptr} {}

    NVTXIDE_CPP_INLINE explicit registered_string_in(std::string const& text) noexcept
        : registered_string_in{text.c_str()} {}

    NVTXIDE_CPP_INLINE explicit registered_string_in(std::wstring const& text) noexcept
        : registered_string_in{text.c_str()} {}

    /// The string that the tag `M` holds as `message`. The first call registers it.
    template <typename M>
    NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE static registered_string_in const& get() noexcept {
        using is_valid = detail::has_message<M>;
        NVTXIDE_CPP_REQUIRE(is_valid::value,
                            "an NVTX string tag needs a static member 'message' that is a "
                            "char const* or a wchar_t const*");
        return instance<M>(is_valid{});
    }

  private:
    constexpr registered_string_in() noexcept : string_handle{nullptr} {}

    template <typename M>
    NVTXIDE_CPP_INLINE static registered_string_in const& instance(std::true_type) noexcept {
        static registered_string_in const registered(M::message);
        return registered;
    }

    template <typename M> static registered_string_in const& instance(std::false_type) noexcept {
        static registered_string_in const none{};
        return none;
    }

    NVTXIDE_CPP_TOOL_PATH static nvtxStringHandle_t announce(char const* text) noexcept {
        return nvtxDomainRegisterStringA(domain::get<D>(), text);
    }

    NVTXIDE_CPP_TOOL_PATH static nvtxStringHandle_t announce(wchar_t const* text) noexcept {
        return nvtxDomainRegisterStringW(domain::get<D>(), text);
    }
};

using registered_string = registered_string_in<domain::global>;

NVTXIDE_CPP_END_CALLS

#endif
