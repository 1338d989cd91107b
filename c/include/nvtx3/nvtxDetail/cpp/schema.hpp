// Payloads that are whole structs, and the schemas that describe them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_SCHEMA_HPP
#define NVTXIDE_CPP_SCHEMA_HPP

#include "../../nvToolsExtPayloadHelper.h"
#include "domain.hpp"
#include "payload.hpp"

NVTXIDE_CPP_BEGIN_CALLS

/// The id under which the tool knows a struct's layout.
class schema {
  public:
    NVTXIDE_CPP_INLINE constexpr explicit schema(std::uint64_t id) noexcept : id_{id} {}

    /// The schema of `T`. `NVTX3_DEFINE_SCHEMA_GET` specialises this.
    template <typename T> NVTX3_V1_NO_DISCARD static schema const& get() noexcept {
        NVTXIDE_CPP_REQUIRE(
            sizeof(T) == 0,
            "this type has no NVTX schema: give it one with NVTX3_DEFINE_SCHEMA_GET");
        static schema const none{0};
        return none;
    }

    NVTXIDE_CPP_INLINE std::uint64_t get_handle() const noexcept { return id_; }

    schema(schema const&) = delete;
    schema& operator=(schema const&) = delete;

  private:
    std::uint64_t const id_;
};

/// Points at a struct that must outlive it.
class payload_data : public detail::struct_payload {
  public:
    NVTXIDE_CPP_INLINE explicit payload_data(nvtxPayloadData_t const& data) noexcept
        : struct_payload{data} {}

    template <typename T>
    NVTXIDE_CPP_INLINE explicit payload_data(T const& value, schema const& layout) noexcept
        : struct_payload{nvtxPayloadData_t{layout.get_handle(), sizeof(T), &value}} {
        NVTXIDE_CPP_REQUIRE(std::is_standard_layout<T>::value &&
                                std::is_trivially_copyable<T>::value,
                            "a tool reads a payload as plain bytes, so it needs a C-like struct");
    }

    template <
        typename Value,
        typename T = typename std::remove_cv<typename std::remove_reference<Value>::type>::type,
        typename = typename std::enable_if<!std::is_same<T, nvtxPayloadData_t>::value &&
                                           !std::is_same<T, payload_data>::value>::type>
    NVTXIDE_CPP_INLINE explicit payload_data(Value&& value) noexcept
        : payload_data(value, schema::get<T>()) {
#ifndef NVTX3_ALLOW_RVALUE_CONSTRUCTORS
        NVTXIDE_CPP_REQUIRE(std::is_lvalue_reference<Value>::value,
                            "payload_data would outlive this temporary struct");
#endif
    }
};

NVTXIDE_CPP_END_CALLS

/// Describes the struct `type`, so that `payload_data` accepts it. The first use registers the
/// schema in the domain `D`. Write it at global scope; `entries` is an `NVTX_PAYLOAD_ENTRIES` list.
#define NVTX3_V1_DEFINE_SCHEMA_GET(D, type, name, entries)                                         \
    template <>                                                                                    \
    NVTX3_V1_NO_DISCARD NVTXIDE_CPP_INLINE nvtx3::v1::schema const&                                \
    nvtx3::v1::schema::get<type>() noexcept {                                                      \
        using nvtx3_type = type;                                                                   \
        static_assert(std::is_standard_layout<nvtx3_type>::value &&                                \
                          std::is_trivially_copyable<nvtx3_type>::value,                           \
                      "a tool reads a payload as plain bytes, so it needs a C-like struct");       \
        NVTX_DEFINE_SCHEMA_FOR_STRUCT(nvtx3_type, name, static const, entries)                     \
        static schema const nvtx3_schema{                                                          \
            NVTXIDE_CPP_ENABLED                                                                    \
                ? NVTX_PAYLOAD_SCHEMA_REGISTER(::nvtx3::v1::domain::get<D>(), nvtx3_type)          \
                : 0};                                                                              \
        return nvtx3_schema;                                                                       \
    }

#endif
