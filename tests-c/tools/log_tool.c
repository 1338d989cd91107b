/* A tool that handles every function and prints each call on stdout.
 *
 *   -DTAG=n       starts each line with "n: ", and gives out ids that no other tag does
 *   -DSTATIC      for linking into the program
 *   -DPREINJECT   for LD_PRELOAD
 *   -DCORE_ONLY   knows no extensions
 *   -DREFUSE      fills the slots, then refuses */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvToolsExtMemCudaRt.h>
#include <nvtx3/nvToolsExtOpenCL.h>
#include <nvtx3/nvToolsExtSemanticsScope.h>
#include <nvtx3/nvToolsExtSemanticsTime.h>
#include <nvtx3/nvToolsExtSync.h>

#ifdef _WIN32
#define flockfile _lock_file
#define funlockfile _unlock_file
#endif

#ifndef TAG
#define TAG 0
#endif
#ifndef REFUSE
#define REFUSE 0
#endif

static uint64_t new_id(void) {
    static uint64_t count;
    return ((TAG + 1ull) << 32) + __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
}

#include "show.h"
#include <string.h>

typedef nvtxDomainHandle_t Domain;
typedef int64_t (*Clock)(void);
typedef int64_t (*ClockWithData)(void*);

static void begin_line(const char* name) {
    flockfile(stdout);
    if (TAG)
        printf("%d: ", TAG);
    printf("%s", name);
}

static uint64_t end_line(const char* name, const char* result) {
    static __thread int depth;
    uint64_t answer = 0;
    if (strcmp(result, "int") == 0)
        answer = (uint64_t)(strstr(name, "Push") ? depth++ : --depth);
    else if (strcmp(result, "uint8_t") == 0)
        answer = 7;
    else if (strcmp(result, "void") != 0)
        answer = new_id();
    printf("\n");
    fflush(stdout);
    funlockfile(stdout);
    return answer;
}

#define RETURN_void (void)
#define RETURN_int return (int)
#define RETURN_uint8_t return (uint8_t)
#define RETURN_int64_t return (int64_t)
#define RETURN_uint64_t return
#define RETURN_nvtxRangeId_t return
#define RETURN_nvtxDomainHandle_t return (void*)
#define RETURN_nvtxStringHandle_t return (void*)
#define RETURN_nvtxResourceHandle_t return (void*)
#define RETURN_nvtxSyncUser_t return (void*)
#define RETURN_nvtxMemHeapHandle_t return (void*)
#define RETURN_nvtxMemPermissionsHandle_t return (void*)

#define CORE(module, name, result, parameters, ...)                                                \
    __attribute__((unused)) static result on_##name parameters {                                   \
        begin_line("nvtx" #name);                                                                  \
        __VA_ARGS__                                                                                \
        RETURN_##result end_line(#name, #result);                                                  \
    }
#define EXTENSION CORE
#include "functions.inc"
#undef CORE
#undef EXTENSION

static int attach_core(NvtxGetExportTableFunc_t get_export_table) {
    const NvtxExportTableCallbacks* callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    unsigned size;
#define EXTENSION(...)
#define CORE(module, name, ...)                                                                    \
    if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_##module, &table, &size) &&               \
        size > NVTX_CBID_##module##_##name)                                                        \
        *table[NVTX_CBID_##module##_##name] = (NvtxFunctionPointer)on_##name;
#include "functions.inc"
#undef CORE
#undef EXTENSION
    return !REFUSE;
}

__attribute__((unused)) static int attach_extension(nvtxExtModuleInfo_t* info) {
    enum {
        MEM = NVTX_EXT_MODULEID_MEM,
        PAYLOAD = NVTX_EXT_PAYLOAD_MODULEID,
        COUNTERS = NVTX_EXT_COUNTERS_MODULEID
    };
#define CORE(...)
#define EXTENSION(module, name, ...)                                                               \
    if (info->moduleId == module)                                                                  \
        info->segments->functionSlots[NVTX3EXT_CBID_nvtx##name] = (intptr_t)on_##name;
#include "functions.inc"
    return !REFUSE;
}

#if defined(STATIC)
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = attach_core;
NvtxExtInitializeInjectionFunc_t InitializeInjectionNvtxExtension_fnptr = attach_extension;
#elif defined(PREINJECT)
int InitializeInjectionNvtx2Preinject(NvtxGetExportTableFunc_t get) { return attach_core(get); }
int InitializeInjectionNvtxExtensionPreinject(nvtxExtModuleInfo_t* info) {
    return attach_extension(info);
}
#else
int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get) { return attach_core(get); }
#ifndef CORE_ONLY
int InitializeInjectionNvtxExtension(nvtxExtModuleInfo_t* info) { return attach_extension(info); }
#endif
#endif
