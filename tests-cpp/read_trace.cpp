// usage: read_trace own | read_trace events|stats FOLDER [DOMAIN]
#include <nvtx3/nvtx3.hpp>
#include <nvtxide/trace.hpp>

#include <iostream>

struct io {
    static constexpr char const* name{"io"};
};
struct transfer {
    int64_t bytes;
    float shape[2];
    char peer[8];
};
NVTX3_DEFINE_SCHEMA_GET(io, transfer, "transfer",
                        NVTX_PAYLOAD_ENTRIES((bytes, TYPE_INT64, "bytes"),
                                             (shape, TYPE_FLOAT, "shape", nullptr, 2,
                                              ARRAY_FIXED_SIZE),
                                             (peer, TYPE_CSTRING, "peer", nullptr, 8)))

template <typename Call> static void print_error(Call call) {
    try {
        call();
        std::cout << "no error\n";
    } catch (nvtxide::error const& error) {
        std::cout << error.what() << '\n';
    }
}

static void check_own_recording() {
    nvtx3::scoped_range running{"running"};
    for (int step = 0; step < 50000; ++step)
        nvtx3::scoped_range range{"step", nvtx3::payload{step}, nvtx3::rgb{1, 2, 3}};
    transfer const sent{-5, {1.5f, 2.5f}, "node7"};
    {
        nvtx3::scoped_range_in<io> range{"send", nvtx3::payload_data{sent},
                                         nvtx3::named_category_in<io>{3, "net"}};
    }

    nvtxide::trace const before = nvtxide::trace::own_recording();
    { nvtx3::scoped_range range{"step"}; }
    nvtx3::mark("done");
    nvtxide::statistics const stats = before.stats();
    std::cout << "steps " << stats.at("step").count << " then "
              << nvtxide::trace::own_recording().stats().at("step").count << ", unclosed "
              << stats.unclosed << '\n';

    nvtxide::event_stream stream = nvtxide::trace{before}.events();
    std::vector<nvtxide::event> const kept(stream.begin(), stream.end());
    nvtxide::nanoseconds total{};
    long sum = 0;
    for (nvtxide::event const& event : kept) {
        if (event.name == "step") {
            total += event.duration();
            sum += static_cast<long>(event.number());
        } else if (event.name == "send") {
            std::cout << event.category_name << ' ' << event.number("bytes") << ' '
                      << event.number("shape[1]") << ' ' << event.text("peer") << '\n';
            print_error([&] { event.number("peer"); });
        } else {
            print_error([&] { event.duration(); });
        }
    }
    std::cout << "sum " << sum << ", totals agree " << (total == stats.at("step").total) << '\n';
    print_error([&] { stats.at("send"); });
}

static void count_long_names() {
    std::string const name(1 << 20, 'x');
    nvtxEventAttributes_t mark{};
    mark.version = NVTX_VERSION;
    mark.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    mark.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    mark.message.registered = nvtxDomainRegisterStringA(nullptr, name.c_str());
    for (int count = 0; count < 400; ++count)
        nvtxMarkEx(&mark);
    int whole = 0;
    for (nvtxide::event const& event : nvtxide::trace::own_recording().events())
        whole += event.name == name;
    std::cout << whole << '\n';
}

static void print_events(nvtxide::trace const& trace) {
    for (nvtxide::event const& event : trace.events()) {
        std::cout << (event.kind == nvtxide::event_kind::range ? "range " : "mark ") << event.name
                  << ' ' << event.domain << ' ' << event.start.count() << ' '
                  << (event.end ? event.end->count() : -1) << ' ' << event.depth << ' '
                  << event.color.value_or(0) << ' ' << event.pid << ' ' << event.tid << ' '
                  << event.host << '\n';
    }
}

static void print_stats(nvtxide::trace const& trace) {
    for (nvtxide::range_stats const& range : trace.stats().ranges) {
        std::cout << range.name << ' ' << range.count;
        for (auto time : {range.total, range.self, range.median, range.p99, range.min, range.max})
            std::cout << ' ' << time.count();
        std::cout << '\n';
    }
}

int main(int argc, char** argv) try {
    std::string const verb{argv[1]};
    if (verb == "own") {
        check_own_recording();
        return 0;
    }
    if (verb == "long") {
        count_long_names();
        return 0;
    }
    if (verb == "runs") {
        std::cout << nvtxide::trace{argv[2]}.run_count();
        for (int run : {nvtxide::trace::latest_run, 1, nvtxide::trace::all_runs})
            std::cout << ' ' << nvtxide::trace{argv[2], {}, run}.stats().at("running").count;
        return 0;
    }
    nvtxide::filter selection;
    selection.domains.assign(argv + 3, argv + argc);
    (verb == "events" ? print_events : print_stats)(nvtxide::trace{argv[2], selection});
} catch (nvtxide::error const& error) {
    std::cerr << error.what() << '\n';
    return 3;
}
