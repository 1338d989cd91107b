/* A second tool that says nothing, and has its own ids and clock, so that the fan-out has work. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExtPayload.h>
#include <time.h>

static int is_ready;

static uint64_t new_id(void) {
    static uint64_t last = 7ull << 32;
    return __atomic_add_fetch(&last, is_ready, __ATOMIC_RELAXED);
}

static uint64_t register_schema(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t* schema) {
    (void)domain;
    if (!schema)
        return 0;
    return schema->schemaId ? schema->schemaId : new_id();
}

static uint64_t same_handle(void) { return 0x7700; }

static void listen(void) {}

static int64_t read_clock(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (time.tv_sec + 1000) * 1000000000 + time.tv_nsec;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    is_ready = 1;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, NULL);
    *table[NVTX_CBID_CORE_MarkEx] = listen;
    *table[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)new_id;
    *table[NVTX_CBID_CORE_RangeStartW] = (NvtxFunctionPointer)new_id;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, NULL);
    *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)same_handle;
    *table[NVTX_CBID_CORE2_DomainRegisterStringA] = (NvtxFunctionPointer)same_handle;
    *table[NVTX_CBID_CORE2_DomainCreateW] = (NvtxFunctionPointer)same_handle;
    *table[NVTX_CBID_CORE2_DomainRegisterStringW] = (NvtxFunctionPointer)same_handle;
    return 1;
}

int InitializeInjectionNvtxExtension(nvtxExtModuleInfo_t* info) {
    intptr_t* slots = info->segments->functionSlots;
    if (info->moduleId == NVTX_EXT_PAYLOAD_MODULEID) {
        slots[NVTX3EXT_CBID_nvtxPayloadSchemaRegister] = (intptr_t)register_schema;
        slots[NVTX3EXT_CBID_nvtxTimestampGet] = (intptr_t)read_clock;
        slots[NVTX3EXT_CBID_nvtxMarkPayload] = (intptr_t)listen;
    }
    return 1;
}
