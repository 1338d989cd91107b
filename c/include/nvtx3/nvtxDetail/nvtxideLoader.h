/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS)
#pragma GCC system_header
#endif

/* The header-only root's stand-in for the library: it finds one tool and attaches it to a table
 * that belongs to this executable or shared library. It behaves as crates/core/src/attach does. */

#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

/* <sys/auxv.h> would bring the thousands of macros of <elf.h> into the program. */
NVTX_DYNAMIC_EXPORT unsigned long nvtxideAuxiliaryValue(unsigned long type) __asm__("getauxval");
#define NVTXIDE_AT_SECURE 23

#define NVTXIDE_COLD NVTX_INLINE_STATIC __attribute__((cold))
#define NVTXIDE_PATIENCE_SECONDS 5

/* Made only when there is a tool, and never freed, since the tool may keep pointers into it. */
typedef struct nvtxideTool {
    nvtxideTable table;
    NvtxFunctionPointer* functionTables[NVTX_CB_MODULE_SIZE][NVTX_CBID_CORE_SIZE + 1];
    NvtxExtInitializeInjectionFunc_t extension;
    int isLoaded;
    int hasOfferedExtension;
} nvtxideTool;

typedef struct nvtxideLoaderState {
    /* The thread that is attaching the tool, or 0, and its process. */
    uintptr_t owner;
    pid_t ownerPid;
    int isOverdue;
    /* Where nvtxideBound is to point. NULL until the search for a tool has ended. */
    const void* gates;
    nvtxideTool* tool;
} nvtxideLoaderState;

extern NVTXIDE_PER_BINARY nvtxideLoaderState nvtxideLoader;
NVTXIDE_PER_BINARY nvtxideLoaderState nvtxideLoader;

NVTXIDE_COLD const char* nvtxideSetting(const char* name) {
    const char* value = nvtxideAuxiliaryValue(NVTXIDE_AT_SECURE) ? NVTX_NULLPTR : getenv(name);
    return value && *value ? value : NVTX_NULLPTR;
}

NVTXIDE_COLD void nvtxideLog(const char* what, const char* detail) {
    const char* isOn = nvtxideSetting("NVTXIDE_LOG");
    if (isOn && strcmp(isOn, "0") != 0)
        fprintf(stderr, "nvtxide: %s%s\n", what, detail);
}

NVTXIDE_COLD int nvtxideGetFunctionTable(NvtxCallbackModule which, NvtxFunctionTable* outTable,
                                         unsigned int* outSize) {
    static const uint8_t sizes[] = {0, NVTX_CBID_CORE_SIZE, NVTX_CBID_CUDA_SIZE, NVTX_CBID_OPENCL_SIZE,
                                    NVTX_CBID_CUDART_SIZE, NVTX_CBID_CORE2_SIZE, NVTX_CBID_SYNC_SIZE};
    const unsigned module = NVTX_STATIC_CAST(unsigned, which);
    nvtxideTool* tool = nvtxideLoader.tool;
    unsigned id;
    if (module == 0 || module >= sizeof sizes)
        return 0;
    for (id = 1; id < sizes[module]; id++)
        tool->functionTables[module][id] =
            NVTX_REINTERPRET_CAST(NvtxFunctionPointer*, &tool->table.slots[module][id]);
    if (outTable)
        *outTable = tool->functionTables[module];
    if (outSize)
        *outSize = sizes[module];
    return 1;
}

NVTXIDE_COLD void nvtxideIgnoreVersion(uint32_t version) {
    (void)version;
}

NVTXIDE_COLD const void* nvtxideGetExportTable(uint32_t id) {
    static const NvtxExportTableCallbacks callbacks = {sizeof callbacks, nvtxideGetFunctionTable};
    static const NvtxExportTableVersionInfo version = {sizeof version, 3, 0, nvtxideIgnoreVersion};
    if (id == NVTX_ETID_CALLBACKS)
        return &callbacks;
    return id == NVTX_ETID_VERSIONINFO ? &version : NVTX_NULLPTR;
}

NVTXIDE_COLD void nvtxideSetGates(unsigned first, unsigned last, int isLive) {
    nvtxideTable* table = &nvtxideLoader.tool->table;
    for (; first <= last; first++) {
        if (!isLive)
            memset(table->slots[first], 0, sizeof table->slots[first]);
        __atomic_store_n(&table->gates[first], isLive ? NVTXIDE_GATE_LIVE : NVTXIDE_GATE_IDLE,
                         __ATOMIC_RELEASE);
    }
}

NVTXIDE_COLD const void* nvtxideIdleGates(void) {
    static const uint8_t idle[NVTXIDE_MODULES] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    return idle;
}

NVTXIDE_COLD void nvtxideAttachCore(const nvtxideClient* client) {
    const char* variable = sizeof(void*) == 4 ? "NVTX_INJECTION32_PATH" : "NVTX_INJECTION64_PATH";
    const char* path = client->useEnvironment ? nvtxideSetting(variable) : NVTX_NULLPTR;
    NvtxInitializeInjectionNvtxFunc_t core = NVTX_NULLPTR;
    NvtxExtInitializeInjectionFunc_t extension = NVTX_NULLPTR;
    nvtxideTool* tool = NVTX_NULLPTR;
    void* library = path ? dlopen(path, RTLD_LAZY) : NVTX_NULLPTR;
    int isAccepted;

    if (library || (!path && client->usePreinjected)) {
        void* entry = dlsym(library, path ? "InitializeInjectionNvtx2" : "InitializeInjectionNvtx2Preinject");
        memcpy(&core, &entry, sizeof core);
        entry = dlsym(library, path ? "InitializeInjectionNvtxExtension"
                                    : "InitializeInjectionNvtxExtensionPreinject");
        memcpy(&extension, &entry, sizeof extension);
    }
    if (!path) {
        core = core ? core : client->staticCore;
        extension = extension ? extension : client->staticExtension;
    }
    if (core || extension)
        tool = NVTX_STATIC_CAST(nvtxideTool*, calloc(1, sizeof *tool));
    if (!tool) {
        const char* error = path ? dlerror() : NVTX_NULLPTR;
        nvtxideLog(error ? "cannot use the tool: " : "no tool is attached", error ? error : "");
        __atomic_store_n(&nvtxideLoader.gates, nvtxideIdleGates(), __ATOMIC_RELEASE);
        return;
    }

    tool->extension = extension;
    tool->isLoaded = path != NVTX_NULLPTR;
    nvtxideLoader.tool = tool;
    __atomic_store_n(&nvtxideLoader.gates, &tool->table, __ATOMIC_RELEASE);
    isAccepted = core && core(nvtxideGetExportTable);
    nvtxideLog(isAccepted ? "attached " : "refused to attach: ", path ? path : "the linked tool");
    nvtxideSetGates(NVTXIDE_MODULE_CORE, NVTXIDE_MODULE_SYNC, isAccepted);
}

NVTXIDE_COLD uint8_t nvtxideAlwaysEnabled(nvtxDomainHandle_t domain) {
    (void)domain;
    return 1;
}

NVTXIDE_COLD void nvtxideAttachExtension(nvtxideTool* tool, unsigned module) {
#define NVTXIDE_TYPE(type) {sizeof(type), __alignof__(type)}
#define NVTXIDE_PAIR(type) NVTXIDE_TYPE(type), NVTXIDE_TYPE(type)
    /* nvtxPayloadEntryTypeInfo_t, by NVTX_PAYLOAD_ENTRY_TYPE_*. */
    static const uint16_t types[28][2] = {
        {28, 4}, NVTXIDE_PAIR(char), NVTXIDE_PAIR(short), NVTXIDE_PAIR(int), NVTXIDE_PAIR(long),
        NVTXIDE_PAIR(int64_t), NVTXIDE_PAIR(int8_t), NVTXIDE_PAIR(int16_t), NVTXIDE_PAIR(int32_t),
        NVTXIDE_PAIR(int64_t), NVTXIDE_TYPE(float), NVTXIDE_TYPE(double), NVTXIDE_TYPE(long double),
        NVTXIDE_TYPE(size_t), NVTXIDE_TYPE(void*), NVTXIDE_TYPE(wchar_t), NVTXIDE_TYPE(uint8_t),
        NVTXIDE_TYPE(uint16_t), NVTXIDE_TYPE(uint32_t)};
    static const uint16_t extensions[][3] = NVTXIDE_EXTENSIONS;
    const uint16_t* ids = extensions[module - NVTXIDE_MODULE_MEM];
    const uintptr_t initialize = tool->table.slots[NVTXIDE_MODULE_CORE2][NVTX_CBID_CORE2_Initialize];
    uintptr_t* slots = tool->table.slots[module];
    nvtxExtModuleSegment_t segment;
    nvtxExtModuleInfo_t info;
    int isAccepted;

    if (initialize && !(tool->hasOfferedExtension && tool->extension))
        NVTX_REINTERPRET_CAST(nvtxInitialize_impl_fntype, initialize)(NVTX_NULLPTR);
    tool->hasOfferedExtension = 1;

    segment.segmentId = ids[2];
    segment.slotCount = NVTXIDE_SLOTS;
    segment.functionSlots = NVTX_REINTERPRET_CAST(intptr_t*, slots);
    info.nvtxVer = 3;
    info.structSize = sizeof info;
    info.moduleId = ids[0];
    info.compatId = ids[1];
    info.segmentsCount = 1;
    info.segments = &segment;
    info.getExportFunction = NVTX_NULLPTR;
    info.extInfo = module == NVTXIDE_MODULE_PAYLOAD ? types : NVTX_NULLPTR;
    isAccepted = tool->extension ? tool->extension(&info) : tool->isLoaded;
    if (module == NVTXIDE_MODULE_PAYLOAD && slots[NVTXIDE_ID_IS_ENABLED] <= NVTXIDE_SLOT_EMPTY)
        slots[NVTXIDE_ID_IS_ENABLED] = NVTX_REINTERPRET_CAST(uintptr_t, nvtxideAlwaysEnabled);
    nvtxideSetGates(module, module, isAccepted);
}

/* A tool that a fork caught while it initialised may hold locks that nobody will release. */
NVTXIDE_COLD void nvtxideAbandonOffers(void) {
    unsigned module;
    if (!nvtxideLoader.gates)
        __atomic_store_n(&nvtxideLoader.gates, nvtxideIdleGates(), __ATOMIC_RELEASE);
    for (module = 0; nvtxideLoader.tool && module < NVTXIDE_MODULES; module++)
        if (nvtxideLoader.tool->table.gates[module] == NVTXIDE_GATE_UNKNOWN)
            nvtxideSetGates(module, module, 0);
}

/* Fails if the owner is this thread, is lost in a fork, or may be waiting for this thread. */
NVTXIDE_COLD int nvtxideLock(void) {
    const uintptr_t me = NVTX_REINTERPRET_CAST(uintptr_t, &errno);
    const time_t started = time(NVTX_NULLPTR);
    for (;;) {
        uintptr_t owner = __atomic_load_n(&nvtxideLoader.owner, __ATOMIC_ACQUIRE);
        if (owner == 0) {
            __atomic_store_n(&nvtxideLoader.ownerPid, getpid(), __ATOMIC_RELAXED);
            if (__atomic_compare_exchange_n(&nvtxideLoader.owner, &owner, me, 0, __ATOMIC_ACQ_REL,
                                            __ATOMIC_ACQUIRE))
                return 1;
        }
        if (__atomic_load_n(&nvtxideLoader.ownerPid, __ATOMIC_RELAXED) != getpid()) {
            nvtxideAbandonOffers();
            return 0;
        }
        if (owner == me || __atomic_load_n(&nvtxideLoader.isOverdue, __ATOMIC_RELAXED))
            return 0;
        if (time(NVTX_NULLPTR) - started > NVTXIDE_PATIENCE_SECONDS)
            __atomic_store_n(&nvtxideLoader.isOverdue, 1, __ATOMIC_RELAXED);
        sched_yield();
    }
}

/* Offers the module to the tool if need be. Returns the gates, or NULL if there are none yet. */
#define nvtxideResolve nvtxideResolveHeaderOnly
NVTXIDE_COLD const void* nvtxideResolve(unsigned module, const nvtxideClient* client) {
    const int hostErrno = errno;
    int cancelState;
    if (nvtxideLock()) {
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState);
        if (!nvtxideLoader.gates)
            nvtxideAttachCore(client);
        if (nvtxideLoader.tool && module >= NVTXIDE_MODULE_MEM &&
            nvtxideLoader.tool->table.gates[module] == NVTXIDE_GATE_UNKNOWN)
            nvtxideAttachExtension(nvtxideLoader.tool, module);
        __atomic_store_n(&nvtxideLoader.owner, 0, __ATOMIC_RELEASE);
        pthread_setcancelstate(cancelState, &cancelState);
    }
    errno = hostErrno;
    return __atomic_load_n(&nvtxideLoader.gates, __ATOMIC_ACQUIRE);
}

#ifdef __cplusplus
}
#endif
