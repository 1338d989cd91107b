// Domains, which keep one library's annotations apart from another's.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_DOMAIN_HPP
#define NVTXIDE_CPP_DOMAIN_HPP

#include "tags.hpp"

NVTXIDE_CPP_BEGIN_CALLS

/// A domain is named by a tag type, and lives from its first use to the end of the process.
///
///     struct solver { static constexpr char const* name{"solver"}; };
///     nvtx3::mark_in<solver>("converged");
class domain {
  public:
    /// The tag of the default domain.
    struct global {};

    template <typename D = global>
    NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE static domain const& get() noexcept {
        using is_named = detail::has_name<D>;
        using is_global = std::is_same<D, global>;
        NVTXIDE_CPP_REQUIRE(is_named::value || is_global::value,
                            "an NVTX domain tag needs a static member 'name' that is a "
                            "char const* or a wchar_t const*");
        using is_created = std::integral_constant<bool, NVTXIDE_CPP_ENABLED && is_named::value &&
                                                            !is_global::value>;
        return instance<D>(is_created{});
    }

    NVTXIDE_CPP_INLINE operator nvtxDomainHandle_t() const noexcept { return handle_; }

    domain(domain const&) = delete;
    domain& operator=(domain const&) = delete;

  private:
    template <typename D> static domain const& instance(std::true_type) noexcept {
        static domain const named(create(D::name));
        return named;
    }

    template <typename D>
    NVTXIDE_CPP_INLINE static domain const& instance(std::false_type) noexcept {
        static domain const unnamed(nullptr);
        return unnamed;
    }

    static nvtxDomainHandle_t create(char const* name) noexcept { return nvtxDomainCreateA(name); }
    static nvtxDomainHandle_t create(wchar_t const* name) noexcept {
        return nvtxDomainCreateW(name);
    }

    template <typename Char>
    static nvtxDomainHandle_t create(std::basic_string<Char> const& name) noexcept {
        return create(name.c_str());
    }

    constexpr explicit domain(nvtxDomainHandle_t handle) noexcept : handle_{handle} {}
    ~domain() = default;

    nvtxDomainHandle_t const handle_;
};

NVTXIDE_CPP_END_CALLS

#endif
