/* A tool that prints what it is handed, and handles nothing. */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExtPayload.h>
#include <stdio.h>

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    const NvtxExportTableVersionInfo* version = get_export_table(NVTX_ETID_VERSIONINFO);
    for (uint32_t id = 0; id < 6; id++)
        printf("table %u: %d\n", id, get_export_table(id) != NULL);
    printf("sizes %zu %zu, version %u\n", callbacks->struct_size, version->struct_size,
           version->version);
    version->SetInjectionNvtxVersion(NVTX_VERSION);

    for (int module = 0; module < 12; module++) {
        NvtxFunctionTable table = NULL;
        unsigned size = 0;
        printf("module %d: %d", module, callbacks->GetModuleFunctionTable(module, NULL, NULL));
        callbacks->GetModuleFunctionTable(module, &table, NULL);
        callbacks->GetModuleFunctionTable(module, NULL, &size);
        printf(" size %u ", size);
        for (unsigned id = 0; table && id <= size; id++)
            putchar(table[id] ? '*' : '-');
        putchar('\n');
    }
    return 1;
}

int InitializeInjectionNvtxExtension(nvtxExtModuleInfo_t* info) {
    const nvtxPayloadEntryTypeInfo_t* types = info->extInfo;
    printf("extension %d: version %d, size %d, compat %#x, segments %zu, export %d\n",
           info->moduleId, info->nvtxVer, info->structSize, info->compatId, info->segmentsCount,
           info->getExportFunction != NULL);
    printf("segment %zu:", info->segments->segmentId);
    for (size_t slot = 0; slot < info->segments->slotCount; slot++)
        printf(" %ld", (long)info->segments->functionSlots[slot]);
    for (int type = 0; types && type < types[0].size; type++)
        printf(" %d/%d", types[type].size, types[type].align);
    putchar('\n');
    return 1;
}
