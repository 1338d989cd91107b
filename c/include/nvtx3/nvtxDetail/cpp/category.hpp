// Categories, which group events inside a domain.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_CATEGORY_HPP
#define NVTXIDE_CPP_CATEGORY_HPP

#include "domain.hpp"

NVTXIDE_CPP_BEGIN_VALUES

class category {
  public:
    using id_type = std::uint32_t;

    NVTXIDE_CPP_INLINE constexpr explicit category(id_type id) noexcept : id_{id} {}

    NVTXIDE_CPP_INLINE constexpr id_type get_id() const noexcept { return id_; }

  private:
    id_type id_;
};

NVTXIDE_CPP_END_VALUES
NVTXIDE_CPP_BEGIN_CALLS

/// A category whose constructor tells the tool its name.
template <typename D = domain::global>
class NVTXIDE_CPP_MAYBE_UNUSED named_category_in final : public category {
  public:
    NVTXIDE_CPP_REGISTERS
    named_category_in(id_type id, char const* name) noexcept
        : category{NVTXIDE_CPP_MAY_HAVE_TOOL() ? announce(id, name) : id} {}

    NVTXIDE_CPP_REGISTERS
    named_category_in(id_type id, wchar_t const* name) noexcept
        : category{NVTXIDE_CPP_MAY_HAVE_TOOL() ? announce(id, name) : id} {}

    NVTXIDE_CPP_INLINE named_category_in(id_type id, std::string const& name) noexcept
        : named_category_in{id, name.c_str()} {}

    NVTXIDE_CPP_INLINE named_category_in(id_type id, std::wstring const& name) noexcept
        : named_category_in{id, name.c_str()} {}

    /// The category that the tag `C` describes by `id` and `name`. The first call names it.
    template <typename C> NVTXIDE_CPP_INLINE static named_category_in const& get() noexcept {
        using is_named = detail::has_name<C>;
        using is_numbered = detail::has_id<C>;
        NVTXIDE_CPP_REQUIRE(is_named::value,
                            "an NVTX category tag needs a static member 'name' that is a "
                            "char const* or a wchar_t const*");
        NVTXIDE_CPP_REQUIRE(is_numbered::value,
                            "an NVTX category tag needs a static member 'id' that is a uint32_t");
        using is_valid = std::integral_constant<bool, is_named::value && is_numbered::value>;
        return instance<C>(is_valid{});
    }

  private:
    constexpr named_category_in() noexcept : category{0} {}

    template <typename C>
    NVTXIDE_CPP_INLINE static named_category_in const& instance(std::true_type) noexcept {
        static named_category_in const named(C::id, C::name);
        return named;
    }

    template <typename C> static named_category_in const& instance(std::false_type) noexcept {
        static named_category_in const none{};
        return none;
    }

    NVTXIDE_CPP_TOOL_PATH static id_type announce(id_type id, char const* name) noexcept {
        nvtxDomainNameCategoryA(domain::get<D>(), id, name);
        return id;
    }

    NVTXIDE_CPP_TOOL_PATH static id_type announce(id_type id, wchar_t const* name) noexcept {
        nvtxDomainNameCategoryW(domain::get<D>(), id, name);
        return id;
    }
};

using named_category = named_category_in<domain::global>;

NVTXIDE_CPP_END_CALLS

#endif
