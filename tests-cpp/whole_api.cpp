// Uses every part of nvtx3.hpp. A tool must hear the same from it whichever header it is built
// with.
#include <nvtx3/nvtx3.hpp>

#include "counters_and_clocks.hpp"

#include <array>
#include <cstdio>
#include <vector>

struct solver {
    static constexpr char const* name{"solver"};
};
struct wide_domain {
    static constexpr wchar_t const* name{L"wide"};
};
struct io_category {
    static constexpr char const* name{"io"};
    static constexpr uint32_t id{7};
};
struct wide_category {
    static constexpr wchar_t const* name{L"wide io"};
    static constexpr uint32_t id{8};
};
struct hello {
    static constexpr char const* message{"hello"};
};
struct wide_hello {
    static constexpr wchar_t const* message{L"wide hello"};
};

struct point {
    int32_t x;
    float y;
};
NVTX3_DEFINE_SCHEMA_GET(solver, point, "point",
                        NVTX_PAYLOAD_ENTRIES((x, TYPE_INT32, "x"), (y, TYPE_FLOAT, "y", "height")))

namespace geometry {
struct size {
    uint64_t bytes;
};
} // namespace geometry
NVTX3_V1_DEFINE_SCHEMA_GET(nvtx3::domain::global, geometry::size, "size",
                           NVTX_PAYLOAD_ENTRIES((bytes, TYPE_UINT64)))

static void messages() {
    std::string const text{"string"};
    std::wstring const wide_text{L"wide string"};
    nvtx3::mark("literal");
    nvtx3::mark(L"wide literal");
    nvtx3::mark(text);
    nvtx3::mark(wide_text);
    nvtx3::mark(text + " temporary");
    nvtx3::mark(nvtx3::message{text});
    nvtx3::mark_in<solver>(nvtx3::registered_string_in<solver>{"registered"});
    nvtx3::mark_in<wide_domain>(nvtx3::registered_string_in<wide_domain>{L"wide registered"});
    nvtx3::mark(nvtx3::registered_string{text});
    nvtx3::mark(nvtx3::registered_string{wide_text}.get_handle());
    for (int twice = 0; twice < 2; ++twice) {
        nvtx3::mark(nvtx3::registered_string::get<hello>());
        nvtx3::mark_in<solver>(nvtx3::registered_string_in<solver>::get<wide_hello>());
    }
    nvtx3::message const original{"rebuilt"};
    nvtx3::mark(nvtx3::message{original.get_type(), original.get_value()});
}

static void colors_and_categories() {
    nvtx3::mark(nvtx3::color{0x12345678});
    nvtx3::mark(nvtx3::rgb{1, 2, 3});
    nvtx3::mark(nvtx3::argb{4, 5, 6, 7});
    nvtx3::mark(nvtx3::category{3});
    nvtx3::mark(nvtx3::named_category{4, "four"});
    nvtx3::mark_in<solver>(nvtx3::named_category_in<solver>{5, L"five"});
    for (int twice = 0; twice < 2; ++twice) {
        nvtx3::mark(nvtx3::named_category::get<io_category>());
        nvtx3::mark_in<solver>(nvtx3::named_category_in<solver>::get<wide_category>());
    }
}

static void numbers() {
    nvtx3::mark(nvtx3::payload{int32_t{-1}});
    nvtx3::mark(nvtx3::payload{uint32_t{4000000000u}});
    nvtx3::mark(nvtx3::payload{int64_t{-5000000000}});
    nvtx3::mark(nvtx3::payload{UINT64_MAX});
    nvtx3::mark(nvtx3::payload{1.5f});
    nvtx3::mark(nvtx3::payload{-2.25});
    nvtx3::payload const original{42};
    nvtx3::mark(nvtx3::payload{original.get_type(), original.get_value()});
}

static void structs() {
    point const corner{3, 4.5f};
    geometry::size extent{4096};
    nvtx3::payload_data const first{corner};
    nvtx3::payload_data second{extent};
    nvtx3::mark_in<solver>("one struct", first);
    nvtx3::mark(nvtx3::event_attributes{second, "changeable struct"});
    nvtx3::mark(nvtx3::payload_data{corner}, "temporary wrapper");

    nvtx3::payload_data const raw{
        nvtxPayloadData_t{nvtx3::schema::get<point>().get_handle(), sizeof corner, &corner}};
    std::vector<nvtx3::payload_data> list{first, raw};
    std::array<nvtx3::payload_data, 2> const fixed{{raw, first}};
    nvtx3::mark_in<solver>(nvtx3::event_attributes{list, "vector"});
    nvtx3::mark_in<solver>("array", fixed);
#if __cplusplus >= 201703L
    nvtx3::mark("chosen schema", nvtx3::payload_data{corner, nvtx3::schema{99}});
#endif
}

static void argument_orders() {
    nvtx3::color const red{0xffff0000};
    nvtx3::category const group{2};
    nvtx3::payload const number{9};
    nvtx3::mark();
    nvtx3::mark({});
    nvtx3::mark("all", red, group, number);
    nvtx3::mark(number, group, red, "reversed");
    nvtx3::mark("first", "second", red, nvtx3::rgb{0, 0, 255}, number, nvtx3::payload{1.0});
    nvtx3::event_attributes base{"base", group};
    nvtx3::mark(red, "on top", base);
    base = nvtx3::event_attributes{"assigned"};
    nvtxMarkEx(base.get());
    nvtxDomainMarkEx(nvtx3::domain::get<solver>(), base.get());
    nvtxDomainMarkEx(nvtx3::domain::get(), base.get());
}

static void scoped_ranges() {
    nvtx3::event_attributes const attributes{"from attributes"};
    nvtx3::scoped_range unnamed;
    nvtx3::scoped_range const named{"named", nvtx3::rgb{9, 9, 9}};
    nvtx3::v1::scoped_range_in<solver> in_domain{attributes};
    try {
        nvtx3::scoped_range_in<wide_domain> unwound{std::string{"unwound"}};
        throw 1;
    } catch (int) {
        nvtx3::mark("caught");
    }
}

static void started_ranges() {
    nvtx3::event_attributes const attributes{"from attributes"};
    nvtx3::range_handle const first = nvtx3::start_range("first");
    nvtx3::range_handle const second = nvtx3::start_range(attributes);
    nvtx3::range_handle const third = nvtx3::start_range_in<solver>(attributes);
    nvtx3::range_handle const fourth = nvtx3::start_range_in<solver>("fourth", nvtx3::category{1});
    std::printf("handles: %d %d %d\n", bool(first), first == second, first != nullptr);
    nvtx3::end_range(first);
    nvtx3::end_range_in<solver>(third);
    nvtx3::end_range_in(second);
    nvtx3::end_range_in<solver>(fourth);
    nvtx3::end_range(nullptr);
}

static void unique_ranges() {
    nvtx3::unique_range unnamed;
    nvtx3::unique_range kept{"kept"};
    nvtx3::unique_range replaced{nvtx3::event_attributes{"replaced"}};
    nvtx3::unique_range moved{std::move(kept)};
    replaced = std::move(moved);
    nvtx3::unique_range& itself = replaced;
    replaced = std::move(itself);
    std::unique_ptr<nvtx3::unique_range_in<solver>> owned{
        new nvtx3::unique_range_in<solver>{"heap"}};
    nvtx3::mark("before the ends");
}

static int conditions_evaluated;

static bool condition(bool result) {
    ++conditions_evaluated;
    return result;
}

template <typename T> static void templated() { NVTX3_FUNC_RANGE(); }

static void function_ranges(bool wanted) {
    NVTX3_FUNC_RANGE_IN(solver);
    NVTX3_FUNC_RANGE_IF(condition(wanted));
    [] { NVTX3_FUNC_RANGE(); }();
    [&] { NVTX3_FUNC_RANGE_IF_IN(wide_domain, condition(!wanted)); }();
    [] { NVTX3_V1_FUNC_RANGE(); }();
    [] { NVTX3_V1_FUNC_RANGE_IN(solver); }();
    [] { NVTX3_V1_FUNC_RANGE_IF(std::unique_ptr<int>{}); }();
    [] { NVTX3_V1_FUNC_RANGE_IF_IN(solver, 1); }();
    nvtx3::detail::optional_scoped_range_in<solver> optional;
    for (int attempt = 0; wanted && attempt < 2; attempt++)
        optional.begin(nvtx3::event_attributes{"optional"});
    templated<int>();
    templated<char>();
}

int main() {
    messages();
    colors_and_categories();
    numbers();
    structs();
    argument_orders();
    scoped_ranges();
    started_ranges();
    unique_ranges();
    function_ranges(false);
    function_ranges(true);
    added::use_all();
    std::printf("conditions evaluated: %d\n", conditions_evaluated);
    std::printf("category: %u\n", nvtx3::named_category::get<io_category>().get_id());
}
