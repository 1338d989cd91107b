// Programs whose traces the viewer is tested on. usage: report_scenes SCENE [COUNT]
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtSemanticsCounters.h>
#include <nvtx3/nvtx3.hpp>

#include <chrono>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

static int count;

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
    // No scene calls this for a second counter.
    static uint64_t const id = nvtxCounterRegister(nullptr, &counter);
    nvtxCounterSampleInt64(nullptr, id, value);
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

// Counters that go from 0 to 100, each in its own way, and that have room for 400.
static void interpolated() {
    int64_t const values[] = {0, 100}, now = nvtxTimestampGet(), times[] = {now, now + 1000000000};
    std::map<char const*, uint64_t> const ways{
        {"linear", NVTX_COUNTER_FLAG_INTERPOLATION_LINEAR},
        {"since last", NVTX_COUNTER_FLAG_INTERPOLATION_SINCE_LAST}};
    for (auto const& way : ways) {
        nvtxSemanticsCounter_t semantics{};
        semantics.header = {sizeof semantics, NVTX_SEMANTIC_ID_COUNTERS_V1,
                            NVTX_COUNTER_SEMANTIC_VERSION, nullptr};
        semantics.flags = way.second | NVTX_COUNTER_FLAG_LIMIT_MAX;
        semantics.limitType = NVTX_COUNTER_LIMIT_I64;
        semantics.max.i64 = 400;
        nvtxCounterAttr_t counter{};
        counter.structSize = sizeof counter;
        counter.schemaId = NVTX_PAYLOAD_ENTRY_TYPE_INT64;
        counter.name = way.first;
        counter.semantics = &semantics.header;
        nvtxCounterBatch_t const batch{
            nvtxCounterRegister(nullptr, &counter), values, sizeof values, 0, times, sizeof times};
        nvtxCounterBatchSubmit(nullptr, &batch);
    }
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
                             "{tile}", ""}) {
        nvtx3::scoped_range_in<markup> range{name,
                                             nvtx3::named_category_in<markup>{1, "<i>category"}};
        wait_ms(1);
    }
}

// Some of everything that a page once got wrong.
static void faults() {
    name_thread("a data loader's worker, with a name that is far too long for its column");
    nvtx3::scoped_range all{"all"};
    {
        nvtx3::scoped_range white{"white", nvtx3::color{0xffffffff}};
        wait_ms(10);
    }
    for (uint32_t color : {0xffe01010, 0xff1010e0}) {
        nvtx3::scoped_range range{"two colours", nvtx3::color{color}};
        wait_ms(3);
    }
    for (int step = 0; step < 40; ++step) {
        nvtx3::scoped_range range{"step " + std::to_string(step)};
        nvtx3::scoped_range decode{"decode", nvtx3::payload{1000 + step}};
        wait_ms(step == 17 ? 200 : 1);
    }
    {
        nvtx3::scoped_range range{"load", nvtx3::payload{2.5}};
        wait_ms(2);
    }
    std::thread{[] { nvtxRangePushA("load"); }}.join();
    wait_ms(5);
    nvtx3::mark("checkpoint");
}

static void flood() {
    nvtx3::registered_string const outer{"outer"}, inner{"inner"}, rare{"rare"};
    for (int step = 0; step < count / 10; ++step) {
        nvtx3::scoped_range range{outer, nvtx3::payload{step}, nvtx3::color{0xff2040c0}};
        for (int part = 0; part < 9; ++part)
            nvtx3::scoped_range nested{step == 123456 && part == 4 ? rare : inner};
        if (step == 254321) {
            nvtx3::scoped_range stall{"stall", nvtx3::payload{step}};
            wait_ms(20);
        }
    }
}

// Bursts and pauses, recursion, two domains, overlapping ranges, marks, payloads and a counter.
static void branch(std::mt19937& random, int depth, int& events_left) {
    static char const* const names[] = {"alpha", "beta", "gamma", "delta", "rare one"};
    auto const kind = random() % 1000;
    --events_left;
    if (kind < 30) {
        nvtx3::mark("tick", nvtx3::payload{static_cast<double>(kind) / 4});
    } else if (kind < 60) {
        nvtx3::unique_range_in<io> transfer{"transfer"};
        branch(random, depth, events_left);
    } else if (kind < 70) {
        sample_counter("level", static_cast<int64_t>(random() % 100));
    } else {
        nvtx3::scoped_range range{names[kind == 999 ? 4 : kind % 4], nvtx3::payload{events_left}};
        if (random() % 20000 == 0)
            wait_ms(3);
        for (auto children = depth < 5 ? random() % 4 : 0; children > 0; --children)
            branch(random, depth + 1, events_left);
    }
}

static void mixed() {
    auto const work = [](unsigned seed) {
        std::mt19937 random{seed};
        nvtxRangePushA("left open");
        for (int events_left = count / 2; events_left > 0;)
            branch(random, 0, events_left);
    };
    std::thread other{work, 1};
    work(2);
    other.join();
}

// Makes a step for each line of its input, and hangs in between.
static void live() {
    for (int step = 0;; ++step) {
        for (int part = 0; part < 10; ++part)
            nvtx3::scoped_range range{"work", nvtx3::payload{step}};
        nvtx3::scoped_range waiting{"all-reduce"};
        std::puts("waiting");
        std::fflush(stdout);
        if (std::getchar() == EOF)
            return;
    }
}

// It neither compresses nor groups with others.
static std::string costly_name(unsigned number) {
    std::mt19937 random{number};
    std::string name(300, ' ');
    for (char& character : name)
        character = static_cast<char>('g' + random() % 20);
    return name;
}

static void names() {
    for (int number = 0; number < count; ++number)
        nvtx3::scoped_range range{costly_name(static_cast<unsigned>(number))};
}

static void threads() {
    for (unsigned thread = 0; thread < 100; ++thread) {
        std::thread{[=] {
            for (unsigned depth = 0; depth < 210; ++depth)
                nvtxRangePushA(costly_name(thread * 1000 + depth).c_str());
        }}.join();
    }
}

int main(int argc, char** argv) {
    std::map<std::string, void (*)()> const scenes{
        {"small", small}, {"hostile", hostile}, {"faults", faults},
        {"flood", flood}, {"mixed", mixed},     {"live", live},
        {"names", names}, {"threads", threads}, {"interpolated", interpolated}};
    count = argc > 2 ? std::stoi(argv[2]) : 0;
    scenes.at(argv[1])();
}
