// A tool attaches inside ranges that began without one. usage: late_tool TOOL
#include <nvtx3/nvtx3.hpp>

extern "C" void const* nvtxGetExportTable(uint32_t id);

struct late {
    static constexpr char const* name{"late"};
};

static void annotated() { NVTX3_FUNC_RANGE_IN(late); }

int main(int, char** argv) {
    nvtx3::mark("the first call finds no tool");
    annotated();
    NVTX3_FUNC_RANGE();
    nvtx3::scoped_range scoped{"before"};
    nvtx3::unique_range unique{"before"};

    void* const attach = dlsym(dlopen(argv[1], RTLD_NOW), "InitializeInjectionNvtx2");
    reinterpret_cast<NvtxInitializeInjectionNvtxFunc_t>(attach)(nvtxGetExportTable);
    annotated();
}
