// Programs to make HTML reports of. usage: report_scenes small|hostile|flood|names|threads
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvtx3.hpp>

#include <chrono>
#include <string>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

struct io {
    static constexpr char const* name{"io"};
};

static void wait_ms(int ms) { std::this_thread::sleep_for(std::chrono::milliseconds{ms}); }

static void name_thread(char const* name) {
    nvtxNameOsThreadA(static_cast<uint32_t>(syscall(SYS_gettid)), name);
}

static void sample_counter(char const* name, int64_t value) {
    nvtxCounterAttr_t counter{};
    counter.structSize = sizeof counter;
    counter.name = name;
    nvtxCounterSampleInt64(nullptr, nvtxCounterRegister(nullptr, &counter), value);
}

static void small() {
    name_thread("trainer");
    sample_counter("queue", 17);
    nvtx3::scoped_range all{"all", nvtx3::color{0xff2040c0}};
    for (int step = 0; step < 3; ++step) {
        nvtx3::scoped_range range{"step", nvtx3::color{0x0000a050}, nvtx3::payload{step},
                                  nvtx3::named_category{1, "compute"}};
        wait_ms(5);
    }
    nvtx3::mark("checkpoint");
    nvtx3::unique_range_in<io> upload{"upload"};
    nvtx3::unique_range_in<io> download{"download"};
    nvtxDomainRangePushEx(nvtx3::domain::get<io>(), nvtx3::event_attributes{"left open"}.get());
    wait_ms(5);
}

struct markup {
    static constexpr char const* name{"<img src=x onerror=alert(1)>"};
};

static void hostile() {
    name_thread("</script><script>alert(2)</script>");
    sample_counter("<b>counter", 1);
    for (char const* name : {"</script><script>alert(3)</script>", "<!--<script>",
                             "\"'`${alert(4)}\\", "=1+1", "\x1b[31mred", "bad \xff utf-8",
                             "\xe2\x80\xae"
                             "reversed",
                             "/*DATA*/", ""}) {
        nvtx3::scoped_range_in<markup> range{name,
                                             nvtx3::named_category_in<markup>{1, "<i>category"}};
        wait_ms(1);
    }
}

static void flood() {
    nvtx3::registered_string const outer{"outer"}, inner{"inner"};
    for (int step = 0; step < 1000000; ++step) {
        nvtx3::scoped_range range{outer, nvtx3::payload{step}, nvtx3::color{0xff2040c0}};
        for (int part = 0; part < 9; ++part)
            nvtx3::scoped_range nested{inner};
        if (step == 654321) {
            nvtx3::scoped_range stall{"stall", nvtx3::payload{step}};
            wait_ms(20);
        }
    }
}

// Each of these characters takes six bytes in the page.
static std::string costly_name(int number) {
    return std::to_string(number) + std::string(300, '<');
}

static void names() {
    for (int number = 0; number < 40000; ++number)
        nvtx3::scoped_range range{costly_name(number)};
}

static void threads() {
    for (int thread = 0; thread < 100; ++thread) {
        std::thread{[=] {
            for (int depth = 0; depth < 210; ++depth)
                nvtxRangePushA(costly_name(thread * 1000 + depth).c_str());
        }}.join();
    }
}

int main(int, char** argv) {
    std::string const scene{argv[1]};
    (scene == "small"     ? small
     : scene == "hostile" ? hostile
     : scene == "flood"   ? flood
     : scene == "names"   ? names
                          : threads)();
}
