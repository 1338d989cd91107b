/* A tool that first lets the library in $NEXT attach, then reads a slot in order to wrap it. */

#define NVTX_NO_IMPL
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <stdlib.h>

static nvtxMarkA_impl_fntype next_mark;

static void mark(const char* text) {
    printf("chained %s\n", text);
    fflush(stdout);
    if (next_mark)
        next_mark(text);
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    void* next = dlsym(dlopen(getenv("NEXT"), RTLD_LAZY), "InitializeInjectionNvtx2");
    const int has_next = ((NvtxInitializeInjectionNvtxFunc_t)next)(get_export_table);
    NvtxFunctionTable table;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
    next_mark = has_next ? (nvtxMarkA_impl_fntype)*table[NVTX_CBID_CORE_MarkA] : NULL;
    *table[NVTX_CBID_CORE_MarkA] = (NvtxFunctionPointer)mark;
    return 1;
}
