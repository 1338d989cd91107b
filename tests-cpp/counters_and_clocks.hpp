// The part of whole_api.cpp that uses what version 1.2 of nvtx3.hpp added.
#include <nvtx3/nvtx3.hpp>

#include <array>
#include <cstdio>
#include <vector>

namespace added {

struct machine {
    static constexpr char const* name{"machine"};
};

struct traffic {
    int64_t time;
    uint32_t bytes;
};

} // namespace added

NVTX3_DEFINE_SCHEMA_GET(
    added::machine, added::traffic, "traffic",
    NVTX_PAYLOAD_ENTRIES(
        (time, TYPE_INT64, "time", nullptr, 0, TIMESTAMP,
         NVTX3_SEMANTIC(nvtx3::time_semantic{}.time_domain(NVTX_TIMESTAMP_TYPE_CPU_TSC))),
        (bytes, TYPE_UINT32, "bytes", nullptr, 0, COUNTER,
         NVTX3_V1_SEMANTIC(nvtx3::counter_semantic{
             nvtx3::scope_semantic{}.scope(nvtx3::scope::root())}
                               .unit("B")))))

namespace added {

/// Every byte of each link, but for its pointers.
inline void show(nvtxSemanticsHeader_t const* link) {
    for (; link; link = link->next) {
        std::printf("semantic %d v%d:", link->semanticId, link->version);
        size_t const text = link->semanticId == NVTX_SEMANTIC_ID_COUNTERS_V1
                                ? offsetof(nvtxSemanticsCounter_t, unit)
                                : offsetof(nvtxSemanticsCorrelation_t, displayName);
        for (size_t offset = sizeof *link; offset < link->structSize; offset += 8) {
            union {
                unsigned long long number;
                char const* text;
            } field;
            memcpy(&field, reinterpret_cast<char const*>(link) + offset, 8);
            if (offset == text && field.text)
                std::printf(" %s", field.text);
            else
                std::printf(" %llx", field.number);
        }
        std::puts("");
    }
}

inline void semantics() {
    using nvtx3::counter_semantic;
    std::string const unit{"W"};
    unsigned char const uuid[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    show(counter_semantic{}.get());
    show(counter_semantic{}.unit(unit).unit_scale(1, 1000).limits(-0.5, 2.0).normalize().get());
    show(
        counter_semantic{}.valuetype_absolute().interpolation_point().limit_min(int64_t{-3}).get());
    show(counter_semantic{}.valuetype_delta().interpolation_linear().limit_max(uint64_t{9}).get());
    show(counter_semantic{}.valuetype_delta_since_start().interpolation_since_last().get());
    show(counter_semantic{}.interpolation_until_next().unit_scale(8).get());
    show(nvtx3::correlation_semantic{}.domain_uuid(uuid).display_name(unit).role(2).get());

    // A chain outlives the objects that it was made from, but only points to a plain struct.
    nvtxSemanticsScope_t plain{{sizeof plain, NVTX_SEMANTIC_ID_SCOPE_V1, 1, nullptr}, 4};
    counter_semantic assigned;
    {
        counter_semantic const chain{
            nvtx3::time_semantic{nvtx3::scope_semantic{&plain.header}.scope(5)}.time_domain(6)};
        counter_semantic const copied = chain;
        assigned = copied;
    }
    plain.scopeId = 7;
    show(assigned.get());
#ifdef __cpp_exceptions
    try {
        assigned.valuetype_delta().valuetype_absolute();
    } catch (std::logic_error const&) {
        std::puts("refused a second valuetype");
    }
#endif
}

template <typename T> void count(T value) {
    nvtx3::counter<T> counter{"number"};
    counter.sample(value);
}

inline void counters(nvtx3::scope where) {
    count(int64_t{-1}), count(uint64_t{2}), count(int32_t{-3}), count(uint32_t{4});
    count(0.5), count(1.5f);
    std::string const name{"queue"};
    nvtx3::counter_in<int64_t, machine> queue{name, name, where,
                                              nvtx3::counter_semantic{}.unit("jobs")};
    nvtx3::counter<double> const named{name}, described{name, name}, placed{"a", "b", where};
    std::vector<int64_t> const values{1, 2};
    std::array<int64_t, 2> const times{{10, 20}};
    queue.sample_no_value(nvtx3::no_value_reason::unavailable);
    queue.submit_batch(values, times);
    queue.submit_batch(values.data(), 1, times.data(), 2, NVTX_BATCH_FLAG_UNSORTED);

    std::array<traffic, 1> samples;
    memset(samples.data(), 1, sizeof samples);
    nvtx3::counter_in<traffic, machine> group{"network"};
    group.sample(samples[0]);
    group.submit_batch(samples);
    group.submit_batch(samples.data(), 1);
    std::printf("counters: %d\n", queue.id() + named.id() + described.id() + placed.id() != 0);
}

inline void clocks(nvtx3::scope where) {
    nvtx3::time_domain_in<> const plain{NVTX_TIMESTAMP_TYPE_NONE};
    nvtx3::time_domain_in<machine> clock{NVTX_TIMESTAMP_TYPE_CPU_TSC, where, 2, 1000, 3, 1 << 24};
    nvtxSyncPoint_t const points[] = {{1, 2}, {3, 4}};
    clock.set_timer_source(1, [] { return int64_t{8}; });
    clock.set_timer_source(
        0, [](void*) { return int64_t{9}; }, nullptr);
    clock.sync_point(plain.id(), 5, nvtx3::timestamp());
    clock.sync_point_table(plain.id(), points, 2);
    clock.conversion_factor(plain.id(), 0.25, 6, 7);
}

inline void ranges() {
    int const outer = nvtx3::push_range("outer", nvtx3::rgb{1, 2, 3});
    int const inner = nvtx3::push_range_in<machine>(nvtx3::event_attributes{"inner"});
    nvtx3::push_range(nvtx3::event_attributes{nvtx3::named_category{1, std::string{"narrow"}}});
    nvtx3::push_range_in<machine>(nvtx3::named_category{2, std::wstring{L"wide"}});
    int const closed = nvtx3::pop_range_in<machine>();
    std::printf("depths: %d %d %d %d\n", outer, inner, closed, nvtx3::pop_range());
}

inline void use_all() {
    using nvtx3::scope;
    for (scope const known :
         {scope::none(), scope::root(), scope::current_hw_machine(), scope::current_hw_socket(),
          scope::current_hw_cpu_physical(), scope::current_hw_cpu_logical(),
          scope::current_hw_innermost(), scope::current_hypervisor(), scope::current_vm(),
          scope::current_kernel(), scope::current_container(), scope::current_os(),
          scope::current_sw_process(), scope::current_sw_thread(), scope::current_sw_innermost()})
        std::printf("scope %d\n", static_cast<int>(known.get()));
    nvtx3::scope_in<machine> const node{"node"};
    nvtx3::scope_in<machine> const gpu{std::string{"GPU[CUDAID:0]"}, node, 1 << 24};
    semantics();
    counters(gpu);
    clocks(gpu);
    ranges();
}

} // namespace added
