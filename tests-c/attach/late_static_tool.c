/* A program that is its own tool. A library has called NVTX, and found none, before it does. */

#include <nvtx3/nvToolsExt.h>

void plugin_work(void);

static void mark(const char* name) { printf("heard %s\n", name); }

static int attach(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
    *table[NVTX_CBID_CORE_MarkA] = (NvtxFunctionPointer)mark;
    return 1;
}

#ifdef NVTX_STATIC_INJECTION_IMPL
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = NULL;
#endif

int main(void) {
    plugin_work();
    InitializeInjectionNvtx2_fnptr = attach;
    nvtxMarkA("program");
    return 0;
}
