// What holds at compile time, with NVIDIA's header and with ours.
#include <nvtx3/nvtx3.hpp>

#define HOLDS(...) static_assert(__VA_ARGS__, #__VA_ARGS__)

using namespace nvtx3;

HOLDS(NVTX3_CPP_INLINED_VERSION_MAJOR == 1 && NVTX3_CPP_INLINED_VERSION_MINOR == 2);
HOLDS(std::is_same<scoped_range, v1::scoped_range_in<domain::global>>::value);

HOLDS(color{0x01020304}.get_value() == 0x01020304);
HOLDS(color{rgb{1, 2, 3}}.get_value() == 0xff010203);
HOLDS(color{argb{0xfe, 1, 2, 3}}.get_value() == 0xfe010203);
HOLDS(color{0}.get_type() == NVTX_COLOR_ARGB);
HOLDS(argb{1, 2, 3, 4}.alpha == 1 && argb{1, 2, 3, 4}.blue == 4);
HOLDS(category{5}.get_id() == 5);
HOLDS(!range_handle{} && range_handle{3} && range_handle{3}.get_value() == 3);
HOLDS(range_handle{} == nullptr && range_handle{1} != range_handle{2});
HOLDS(payload{NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, payload::value_type{7}}.get_value().ullValue == 7);
HOLDS(message{NVTX_MESSAGE_TYPE_ASCII, message::value_type{"m"}}.get_value().ascii[0] == 'm');

constexpr event_attributes empty{};
HOLDS(empty.get()->version == NVTX_VERSION && empty.get()->size == sizeof(nvtxEventAttributes_t));

#if __cplusplus >= 201402L
constexpr event_attributes filled{"text", rgb{1, 2, 3}, category{4}, payload{uint64_t{5}}};
HOLDS(filled.get()->message.ascii[0] == 't' && filled.get()->color == 0xff010203);
HOLDS(filled.get()->category == 4 && filled.get()->payload.ullValue == 5);
#endif

#if __cplusplus >= 202002L
HOLDS(message{L"w"}.get_value().unicode[0] == L'w');
HOLDS(message{nvtxStringHandle_t{}}.get_type() == NVTX_MESSAGE_TYPE_REGISTERED);
HOLDS(payload{-1}.get_value().iValue == -1 && payload{1u}.get_value().uiValue == 1);
HOLDS(payload{int64_t{-2}}.get_value().llValue == -2);
HOLDS(payload{1.5}.get_value().dValue > 1 && payload{1.5f}.get_value().fValue > 1);
#endif

template <typename T> constexpr bool is_pinned() {
    return !std::is_copy_constructible<T>::value && !std::is_move_constructible<T>::value &&
           !std::is_copy_assignable<T>::value && !std::is_move_assignable<T>::value;
}
HOLDS(is_pinned<scoped_range>() && is_pinned<domain>() && is_pinned<schema>());
HOLDS(std::is_nothrow_move_constructible<unique_range>::value);
HOLDS(std::is_nothrow_move_assignable<unique_range>::value);
HOLDS(!std::is_copy_constructible<unique_range>::value);
HOLDS(std::is_nothrow_constructible<scoped_range, char const*, color>::value);

HOLDS(!std::is_default_constructible<color>::value && !std::is_convertible<uint32_t, color>::value);
HOLDS(!std::is_default_constructible<category>::value);
HOLDS(!std::is_default_constructible<named_category>::value);
HOLDS(!std::is_default_constructible<registered_string>::value);
HOLDS(!std::is_constructible<message, std::string>::value);
HOLDS(!std::is_constructible<message, std::wstring>::value);
HOLDS(!std::is_constructible<event_attributes, payload_data>::value);

// Tools and programs read these as the C types that they wrap.
template <typename Wrapper, typename Wrapped> constexpr bool wraps() {
    return sizeof(Wrapper) == sizeof(Wrapped) && std::is_standard_layout<Wrapper>::value &&
           std::is_trivially_copyable<Wrapper>::value;
}
HOLDS(wraps<payload_data, nvtxPayloadData_t>());
HOLDS(wraps<registered_string, nvtxStringHandle_t>());
HOLDS(wraps<event_attributes, nvtxEventAttributes_t>());
HOLDS(sizeof(scoped_range) == 1 && sizeof(unique_range) == sizeof(nvtxRangeId_t));
