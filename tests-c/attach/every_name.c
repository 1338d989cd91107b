/* Attaches itself to the first library named, then calls through each of them. */

#define NVTX_NO_IMPL
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int count_push(const char* name) {
    static int count;
    return name ? ++count : 0;
}

int main(int argc, char** argv) {
    for (int i = 1; i < argc; i++) {
        void* library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        nvtxRangePushA_impl_fntype push = dlsym(library, "nvtxRangePushA");
        if (i == 1) {
            NvtxGetExportTableFunc_t get_export_table = dlsym(library, "nvtxGetExportTable");
            const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
            NvtxFunctionTable table;
            callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
            *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)count_push;
        }
        printf("%d ", push("range"));
        dlclose(library);
    }
    return 0;
}
