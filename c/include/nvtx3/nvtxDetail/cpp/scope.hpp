// Scopes, which say where an event or a sample comes from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_SCOPE_HPP
#define NVTXIDE_CPP_SCOPE_HPP

#include "../../nvToolsExtPayload.h"
#include "domain.hpp"

NVTXIDE_CPP_BEGIN_VALUES

/// The id of a scope. Those that need no registration have a function each.
class scope {
  public:
    using value_type = std::uint64_t;

    NVTXIDE_CPP_INLINE constexpr explicit scope(value_type id) noexcept : id_{id} {}
    NVTXIDE_CPP_INLINE constexpr value_type get() const noexcept { return id_; }

#define NVTXIDE_CPP_SCOPE(name, ID)                                                                \
    NVTXIDE_CPP_INLINE static constexpr scope name() noexcept { return scope{NVTX_SCOPE_##ID}; }
    NVTXIDE_CPP_SCOPE(none, NONE)
    NVTXIDE_CPP_SCOPE(root, ROOT)
    NVTXIDE_CPP_SCOPE(current_hw_machine, CURRENT_HW_MACHINE)
    NVTXIDE_CPP_SCOPE(current_hw_socket, CURRENT_HW_SOCKET)
    NVTXIDE_CPP_SCOPE(current_hw_cpu_physical, CURRENT_HW_CPU_PHYSICAL)
    NVTXIDE_CPP_SCOPE(current_hw_cpu_logical, CURRENT_HW_CPU_LOGICAL)
    NVTXIDE_CPP_SCOPE(current_hw_innermost, CURRENT_HW_INNERMOST)
    NVTXIDE_CPP_SCOPE(current_hypervisor, CURRENT_HYPERVISOR)
    NVTXIDE_CPP_SCOPE(current_vm, CURRENT_VM)
    NVTXIDE_CPP_SCOPE(current_kernel, CURRENT_KERNEL)
    NVTXIDE_CPP_SCOPE(current_container, CURRENT_CONTAINER)
    NVTXIDE_CPP_SCOPE(current_os, CURRENT_OS)
    NVTXIDE_CPP_SCOPE(current_sw_process, CURRENT_SW_PROCESS)
    NVTXIDE_CPP_SCOPE(current_sw_thread, CURRENT_SW_THREAD)
    NVTXIDE_CPP_SCOPE(current_sw_innermost, CURRENT_SW_INNERMOST)
#undef NVTXIDE_CPP_SCOPE

  private:
    value_type id_;
};

NVTXIDE_CPP_END_VALUES
NVTXIDE_CPP_BEGIN_CALLS

/// Registers a scope, such as "GPU[CUDAID:0]", in the domain `D`.
template <typename D = domain::global> class NVTXIDE_CPP_MAYBE_UNUSED scope_in {
  public:
    NVTXIDE_CPP_REGISTERS explicit scope_in(char const* path, scope parent = scope::none(),
                                            std::uint64_t static_id = NVTX_SCOPE_NONE) noexcept
        : id_{NVTXIDE_CPP_ENABLED
                  ? announce({sizeof(nvtxScopeAttr_t), path, parent.get(), static_id})
                  : 0} {}

    NVTXIDE_CPP_INLINE explicit scope_in(std::string const& path, scope parent = scope::none(),
                                         std::uint64_t static_id = NVTX_SCOPE_NONE) noexcept
        : scope_in{path.c_str(), parent, static_id} {}

    NVTXIDE_CPP_INLINE std::uint64_t id() const noexcept { return id_; }
    NVTXIDE_CPP_INLINE operator scope() const noexcept { return scope{id_}; }

  private:
    static std::uint64_t announce(nvtxScopeAttr_t const& attributes) noexcept {
        return nvtxScopeRegister(domain::get<D>(), &attributes);
    }

    std::uint64_t id_;
};

NVTXIDE_CPP_END_CALLS

#endif
