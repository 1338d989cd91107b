/* A quiet tool that checks the range ids and string handles it gets back. -DBASE starts its ids. */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExtMem.h>
#include <stdio.h>

static uint64_t started, ended, balance, strangers;

static nvtxRangeId_t start(const char* name) {
    const uint64_t id = BASE + __atomic_add_fetch(&started, name != NULL, __ATOMIC_RELAXED);
    __atomic_add_fetch(&balance, id * id, __ATOMIC_RELAXED);
    return id;
}

static void end(nvtxRangeId_t id) {
    __atomic_add_fetch(id > BASE && id < 2 * BASE ? &ended : &strangers, 1, __ATOMIC_RELAXED);
    __atomic_sub_fetch(&balance, id * id, __ATOMIC_RELAXED);
}

static nvtxStringHandle_t register_string(nvtxDomainHandle_t domain, const char* text) {
    return (nvtxStringHandle_t)(BASE + (uintptr_t)domain + (uintptr_t)text[0]);
}

static void register_regions(nvtxDomainHandle_t domain,
                             const nvtxMemRegionsRegisterBatch_t* batch) {
    batch->regionHandleElementsOut[0] = (nvtxMemRegionHandle_t)(BASE + (uintptr_t)domain);
}

int InitializeInjectionNvtxExtension(nvtxExtModuleInfo_t* info) {
    if (info->moduleId != NVTX_EXT_MODULEID_MEM)
        return 0;
    info->segments->functionSlots[NVTX3EXT_CBID_nvtxMemRegionsRegister] =
        (intptr_t)register_regions;
    return 1;
}

__attribute__((destructor)) static void report(void) {
    printf("started %lu, ended %lu, balance %lu, strangers %lu\n", started, ended, balance,
           strangers);
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
    *table[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)start;
    *table[NVTX_CBID_CORE_RangeEnd] = (NvtxFunctionPointer)end;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, NULL);
    *table[NVTX_CBID_CORE2_DomainRegisterStringA] = (NvtxFunctionPointer)register_string;
    return 1;
}
