// Everything that describes one event.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NVTXIDE_CPP_EVENT_ATTRIBUTES_HPP
#define NVTXIDE_CPP_EVENT_ATTRIBUTES_HPP

#include "category.hpp"
#include "color.hpp"
#include "message.hpp"
#include "payload.hpp"

#include <utility>

NVTXIDE_CPP_BEGIN_VALUES
namespace detail {

template <typename List>
using element_of = typename std::remove_pointer<decltype(std::declval<List&>().data())>::type;

/// Exists only for a contiguous container of `payload_data`.
template <typename List>
using if_payload_list =
    typename std::enable_if<std::is_base_of<struct_payload, element_of<List>>::value &&
                                sizeof(element_of<List>) == sizeof(nvtxPayloadData_t),
                            decltype(std::declval<List&>().size())>::type;

} // namespace detail

/// Made from a message, a colour, a category and a payload, each optional and in any order. Of two
/// arguments of one kind, the first counts.
class event_attributes {
  public:
    using value_type = nvtxEventAttributes_t;

    NVTXIDE_CPP_INLINE constexpr event_attributes() noexcept
        : fields_{NVTX_VERSION, sizeof(value_type), 0, 0, 0, 0, 0, {}, 0, {}} {}

    template <typename... Rest>
    NVTXIDE_CPP_INLINE
        NVTXIDE_CPP_CONSTEXPR14 explicit event_attributes(message const& text,
                                                          Rest const&... rest) noexcept
        : event_attributes(rest...) {
        fields_.messageType = text.get_type();
        fields_.message = text.get_value();
    }

    template <typename... Rest>
    NVTXIDE_CPP_INLINE
        NVTXIDE_CPP_CONSTEXPR14 explicit event_attributes(color const& shade,
                                                          Rest const&... rest) noexcept
        : event_attributes(rest...) {
        fields_.colorType = shade.get_type();
        fields_.color = shade.get_value();
    }

    template <typename... Rest>
    NVTXIDE_CPP_INLINE
        NVTXIDE_CPP_CONSTEXPR14 explicit event_attributes(category const& group,
                                                          Rest const&... rest) noexcept
        : event_attributes(rest...) {
        fields_.category = group.get_id();
    }

    template <typename... Rest>
    NVTXIDE_CPP_INLINE
        NVTXIDE_CPP_CONSTEXPR14 explicit event_attributes(payload const& number,
                                                          Rest const&... rest) noexcept
        : event_attributes(rest...) {
        fields_.payloadType = number.get_type();
        fields_.payload = number.get_value();
    }

    template <typename... Rest>
    NVTXIDE_CPP_INLINE
        NVTXIDE_CPP_CONSTEXPR14 explicit event_attributes(detail::struct_payload const& data,
                                                          Rest const&... rest) noexcept
        : event_attributes(rest...) {
        point_at(&data, 1);
    }

#ifndef NVTX3_ALLOW_RVALUE_CONSTRUCTORS
    // clang-format off
    template <typename... Rest> explicit
    event_attributes(detail::struct_payload&&, Rest const&...) NVTXIDE_CPP_REFUSE("attributes would outlive this temporary payload_data");
    // clang-format on
#endif

    template <typename List, typename... Rest, typename = detail::if_payload_list<List>>
    NVTXIDE_CPP_INLINE
        NVTX3_CONSTEXPR_IF_CPP20 explicit event_attributes(List&& list,
                                                           Rest const&... rest) noexcept
        : event_attributes(rest...) {
        NVTXIDE_CPP_REQUIRE(std::is_lvalue_reference<List>::value,
                            "attributes would outlive this temporary list of payload_data");
        point_at(list.data(), static_cast<std::int32_t>(list.size()));
    }

    NVTXIDE_CPP_INLINE constexpr value_type const* get() const noexcept { return &fields_; }

  private:
    NVTXIDE_CPP_INLINE void point_at(detail::struct_payload const* first,
                                     std::int32_t count) noexcept {
        fields_.payloadType = NVTX_PAYLOAD_TYPE_EXT;
        fields_.reserved0 = count;
        fields_.payload.ullValue = NVTX_POINTER_AS_PAYLOAD_ULLVALUE(first);
    }

    value_type fields_;
};

NVTXIDE_CPP_END_VALUES

#endif
