/* A tool with the habits of NVIDIA's sample: it checks every table before it attaches, and answers
 * -1 for each id and handle. -DENTRY names its entry point. */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static nvtxDomainHandle_t create_domain(const char* name) {
    printf("domain %s\n", name);
    return (nvtxDomainHandle_t)-1;
}

static nvtxRangeId_t start(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {
    const int is_text = event->messageType == NVTX_MESSAGE_TYPE_ASCII;
    printf("start %s in %ld\n", is_text ? event->message.ascii : "?", (long)domain);
    return (nvtxRangeId_t)-1;
}

static void end(nvtxDomainHandle_t domain, nvtxRangeId_t id) {
    printf("end %ld in %ld\n", (long)id, (long)domain);
}

static void initialize(const void* reserved) { printf("initialize %d\n", reserved != NULL); }

int ENTRY(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableVersionInfo* version = get_export_table(NVTX_ETID_VERSIONINFO);
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    unsigned size;
    if (!version || version->struct_size < sizeof *version || version->version < 2)
        return 0;
    version->SetInjectionNvtxVersion(NVTX_VERSION);
    if (!callbacks || callbacks->struct_size < sizeof *callbacks ||
        !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) ||
        size <= NVTX_CBID_CORE_NameOsThreadW ||
        !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) ||
        size <= NVTX_CBID_CORE2_Initialize)
        return 0;
    *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create_domain;
    *table[NVTX_CBID_CORE2_DomainRangeStartEx] = (NvtxFunctionPointer)start;
    *table[NVTX_CBID_CORE2_DomainRangeEnd] = (NvtxFunctionPointer)end;
    *table[NVTX_CBID_CORE2_Initialize] = (NvtxFunctionPointer)initialize;
    return 1;
}

#ifdef STATIC
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = ENTRY;
#endif
