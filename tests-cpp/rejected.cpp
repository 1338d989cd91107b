// Every function here holds one mistake that must not compile. Its comment is part of the error.
#include <nvtx3/nvtx3.hpp>

#include <vector>

struct empty {};
struct numbers {
    static constexpr int name{1};
    static constexpr int message{1};
};
struct signed_id {
    static constexpr char const* name{"signed"};
    static constexpr int id{1};
};
struct point {
    int x;
};
NVTX3_DEFINE_SCHEMA_GET(nvtx3::domain::global, point, "point", NVTX_PAYLOAD_ENTRIES((x, TYPE_INT)))

// "domain tag needs a static member 'name'"
void unnamed_domain() { nvtx3::mark_in<empty>("mark"); }

// "category tag needs a static member 'name'"
void numeric_category_name() { (void)nvtx3::named_category::get<numbers>(); }

// "category tag needs a static member 'id' that is a uint32_t"
void signed_category_id() { (void)nvtx3::named_category::get<signed_id>(); }

// "string tag needs a static member 'message'"
void numeric_message() { (void)nvtx3::registered_string::get<numbers>(); }

// "give it one with NVTX3_DEFINE_SCHEMA_GET"
void no_schema(empty const& value) { (void)nvtx3::payload_data{value}; }

// "needs a C-like struct"
void complex_payload(std::string const& value) { (void)nvtx3::payload_data{value}; }

// "would outlive this temporary list"
void temporary_list() { (void)nvtx3::event_attributes{std::vector<nvtx3::payload_data>{}}; }

// "would outlive this temporary struct"
void temporary_struct() { (void)nvtx3::payload_data{point{1}}; }

// "would outlive this temporary string"
void temporary_string() { (void)nvtx3::message{std::string{"gone"}}; }

// "would outlive this temporary payload_data"
void temporary_data(point const& value) {
    (void)nvtx3::event_attributes{nvtx3::payload_data{value}};
}

// "only a unique_range can leave its scope"
void range_on_the_heap() { (void)new nvtx3::scoped_range{"heap"}; }

// "only a unique_range can move"
void moved_scope(nvtx3::scoped_range& range) { nvtx3::scoped_range moved{std::move(range)}; }

// "a range has one owner"
void copied_range(nvtx3::unique_range& range) { nvtx3::unique_range copy{range}; }
