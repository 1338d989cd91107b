/* The cheapest tool that can show that it was called. It prints its count at exit. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static size_t ranges;

static int push(const char* name) {
    ranges += name != NULL;
    return 0;
}

static int pop(void) { return 0; }

static nvtxRangeId_t start(const char* name) { return ranges += name != NULL; }

static void end(nvtxRangeId_t range) { (void)range; }

__attribute__((destructor)) static void report(void) { fprintf(stderr, "%zu\n", ranges); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
    const NvtxExportTableCallbacks* callbacks = export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable slots;
    unsigned size;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &slots, &size);
    *slots[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
    *slots[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    *slots[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)start;
    *slots[NVTX_CBID_CORE_RangeEnd] = (NvtxFunctionPointer)end;
    return 1;
}
