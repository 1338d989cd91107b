/* Attaches itself through nvtxGetExportTable after the headers have found no tool. */

#include <nvToolsExt.h>

const void* nvtxGetExportTable(uint32_t id);

static int pop(void) { return 42; }

int main(void) {
    printf("%d ", nvtxRangePop());
    const NvtxExportTableCallbacks* callbacks = nvtxGetExportTable(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    printf("%d ", nvtxRangePop());
    *table[NVTX_CBID_CORE_RangePop] = NULL;
    printf("%d", nvtxRangePop());
    return 0;
}
