// The macros by which a program changes nvtx3.hpp.
#include <cstdio>

#define NVTX3_CPP_REQUIRE_EXPLICIT_VERSION
#define NVTX3_ALLOW_RVALUE_CONSTRUCTORS
#define NVTX3_STATIC_ASSERT(condition, reason) (failed_checks += !(condition))
static int failed_checks;

#include <nvtx3/nvtx3.hpp>

#if defined(NVTX3_FUNC_RANGE) || defined(NVTX3_CPP_INLINED_VERSION_MAJOR)
#error "unversioned macros are defined"
#endif

// With version 1 inline, this name would be ambiguous.
namespace nvtx3 {
struct mark {};
} // namespace nvtx3
static_assert(sizeof(nvtx3::mark) == 1, "");

struct empty {};

static void report(char const* what) {
    std::printf("%s: %s\n", what, failed_checks ? "refused" : "accepted");
    failed_checks = 0;
}

int main() {
    using namespace nvtx3::v1;
    NVTX3_V1_FUNC_RANGE();
    mark(event_attributes{std::string{"temporary"}});
    report("temporary string");
    static empty const value{}; // Static, so that its one byte is the same in every run.
    mark(event_attributes{payload_data{value}});
    report("struct without a schema");
    (void)domain::get<empty>();
    report("domain");
    (void)named_category::get<empty>();
    report("category");
    (void)registered_string::get<empty>();
    report("string");
}
