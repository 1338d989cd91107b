// The ranges of examples/nested_ranges.c, made as PaddlePaddle makes its own: it links nothing, and
// calls through functors that bear the functions' names. With -DDIRECT, as its XPU build does.

#ifdef NVTX3_PATH
#include <nvtx3/nvToolsExt.h>
#else
#define NVTX_SUPPRESS_V2_DEPRECATION_WARNING
#include <nvToolsExt.h>
#endif

#include <dlfcn.h>
#include <mutex>

namespace dynload {

const char* library_name;

void* find(const char* symbol) {
    static std::once_flag once;
    static void* library;
    std::call_once(once, [] { library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL); });
    return dlsym(library, symbol);
}

#ifdef DIRECT
#define ADDRESS(name) ::name
#else
#define ADDRESS(name) find(#name)
#endif

#define FUNCTOR(name)                                                                              \
    struct Call_##name {                                                                           \
        template <typename... Args> int operator()(Args... args) {                                 \
            static auto function = reinterpret_cast<decltype(&::name)>(ADDRESS(name));             \
            return function(args...);                                                              \
        }                                                                                          \
    } name

FUNCTOR(nvtxRangePushA);
FUNCTOR(nvtxRangePushEx);
FUNCTOR(nvtxRangePop);

} // namespace dynload

static void stage(const char* name) {
    nvtxEventAttributes_t event{};
    event.version = NVTX_VERSION;
    event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = name;
    dynload::nvtxRangePushEx(&event);
    dynload::nvtxRangePop();
}

int main(int, char** argv) {
    dynload::library_name = argv[1];
    dynload::nvtxRangePushA("train");
    stage("load data");
    for (int step = 0; step < 2; step++) {
        dynload::nvtxRangePushA("step");
        stage("forward");
        stage("backward");
        dynload::nvtxRangePop();
    }
    dynload::nvtxRangePop();
}
