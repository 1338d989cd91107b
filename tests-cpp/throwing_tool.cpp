// With -DTOOL, a tool whose callback throws. Otherwise a program that catches that.
#include <cstdio>
#include <nvtx3/nvToolsExt.h>

#ifdef TOOL
static void mark(const char*) {
    static int calls;
    throw ++calls;
}

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    auto callbacks =
        static_cast<const NvtxExportTableCallbacks*>(get_export_table(NVTX_ETID_CALLBACKS));
    NvtxFunctionTable table;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, nullptr);
    *table[NVTX_CBID_CORE_MarkA] = reinterpret_cast<NvtxFunctionPointer>(mark);
    return 1;
}
#else
int main() {
    for (int call = 0; call < 2; call++) {
        try {
            nvtxMarkA("mark");
        } catch (int number) {
            std::printf("caught %d\n", number);
        }
    }
}
#endif
