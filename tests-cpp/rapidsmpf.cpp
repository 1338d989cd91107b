// The way of rapidsmpf, rmm and cuDF: a domain, names registered once, and a number as payload.
#include <nvtx3/nvtx3.hpp>

struct shuffle_domain {
    static constexpr char const* name{"shuffle"};
};

template <typename T> static auto widened(T value) {
    if constexpr (std::is_integral_v<T>)
        return std::int64_t{value};
    else
        return double{value};
}

#define REGISTERED(text)                                                                           \
    [](char const* name) -> auto& {                                                                \
        static nvtx3::registered_string_in<shuffle_domain> registered{name};                       \
        return registered;                                                                         \
    }                                                                                              \
    (text)

#define ATTRIBUTES(text, value)                                                                    \
    nvtx3::event_attributes {                                                                      \
        REGISTERED(text), nvtx3::payload { widened(value) }                                        \
    }

static void insert(int rows) {
    NVTX3_FUNC_RANGE_IN(shuffle_domain);
    nvtx3::scoped_range_in<shuffle_domain> partition{ATTRIBUTES("partition", rows)};
    nvtx3::mark_in<shuffle_domain>(ATTRIBUTES("spilled share", 0.25f));
}

int main() {
    insert(100);
    insert(200);
}
