/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* What a first call does unless the library is linked: it looks for the library, or else attaches
 * one tool to a table of this executable's or shared library's own, as crates/core/src/attach would. */

#ifdef __cplusplus
extern "C" {
#endif

#define NVTXIDE_PATIENCE_SECONDS 5
#define NVTXIDE_INJECTION_PATH \
    (sizeof(void*) == 4 ? NVTXIDE_TEXT("NVTX_INJECTION32_PATH") : NVTXIDE_TEXT("NVTX_INJECTION64_PATH"))

typedef const void* (*nvtxideResolver)(unsigned group, const nvtxideClient* client);

/* Made only when there is a tool, and never freed, since the tool may keep pointers into it. */
typedef struct nvtxideTool {
    nvtxideTable table;
    NvtxFunctionPointer* functionTables[NVTX_CB_MODULE_SIZE][NVTX_CBID_CORE_SIZE + 1];
    NvtxExtInitializeInjectionFunc_t extension;
    int isLoaded;
    int hasOfferedExtension;
} nvtxideTool;

/* Files of several releases may meet in one binary, so a change here or above needs a new name. */
typedef struct nvtxideLoaderState {
    /* The thread that is attaching the tool, or NULL, and its process. */
    void* owner;
    unsigned long ownerProcess;
    int isOverdue;
    /* The search ends in one of these two: the library, or where nvtxideBound is to point. */
    nvtxideResolver library;
    const void* gates;
    nvtxideTool* tool;
} nvtxideLoaderState;

#if !defined(_WIN32) && !defined(__CYGWIN__) /* There gcc's C ignores selectany after a declaration. */
extern NVTXIDE_PER_BINARY_DECLARED nvtxideLoaderState nvtxideLoader2;
#endif
NVTXIDE_PER_BINARY nvtxideLoaderState nvtxideLoader2 = {NVTX_NULLPTR, 0, 0, NVTX_NULLPTR, NVTX_NULLPTR, NVTX_NULLPTR};
#define nvtxideLoader nvtxideLoader2

NVTXIDE_COLD const nvtxideChar* nvtxideSetting(const nvtxideChar* name) {
#if NVTX_SUPPORT_ENV_VARS
    const nvtxideChar* value = NVTXIDE_GETENV(name);
    if (value && *value)
        return value;
#endif
    (void)name;
    return NVTX_NULLPTR;
}

NVTXIDE_COLD void nvtxideLog(const char* what, const char* detail, const nvtxideChar* path) {
    const nvtxideChar* isOn = nvtxideSetting(NVTXIDE_TEXT("NVTXIDE_LOG"));
    if (isOn && (isOn[0] != '0' || isOn[1]))
        fprintf(stderr, "nvtxide: %s%s" NVTXIDE_TEXT_FORMAT "\n", what, detail, path ? path : NVTXIDE_TEXT(""));
}

#if NVTXIDE_USES_ENVIRONMENT || NVTX_SUPPORT_ALREADY_INJECTED_LIBRARY || NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY
/* Sets the function pointer at `function`, if the library has that name. */
NVTXIDE_COLD void nvtxideLookUp(void* function, nvtxideLibrary library, const char* name) {
    const nvtxideSymbol symbol = NVTXIDE_LOOK_UP(library, name);
    /* As POSIX advises for dlsym. With memcpy, gcc 12's -fanalyzer gives a false warning. */
    if (symbol)
        *NVTX_STATIC_CAST(nvtxideSymbol*, function) = symbol;
}
#endif

#if NVTXIDE_USES_ENVIRONMENT && defined(_WIN32)
/* As LoadLibraryW would, but never from the working folder, where anyone may have put a file. */
NVTXIDE_COLD nvtxideLibrary nvtxideOpenByName(const wchar_t* name) {
    const size_t nameSize = wcslen(name) + 1;
    const wchar_t* folders = nvtxideSetting(L"PATH");
    nvtxideLibrary library = LoadLibraryExW(name, NVTX_NULLPTR, NVTXIDE_SEARCH_DEFAULT_DIRS);
    wchar_t path[1024];
    while (!library && folders && *folders) {
        const size_t length = wcscspn(folders, L";");
        if (length && length + 1 + nameSize <= sizeof path / sizeof *path) {
            memcpy(path, folders, length * sizeof *path);
            path[length] = L'\\';
            memcpy(path + length + 1, name, nameSize * sizeof *path);
            /* With the second flag, Windows refuses a relative path. */
            library = LoadLibraryExW(path, NVTX_NULLPTR, NVTXIDE_SEARCH_DEFAULT_DIRS | NVTXIDE_SEARCH_DLL_LOAD_DIR);
        }
        folders += folders[length] ? length + 1 : length;
    }
    return library;
}
#else
#define nvtxideOpenByName NVTXIDE_OPEN
#endif

#if NVTXIDE_USES_ENVIRONMENT
/* The library may be the injected tool, or be loaded already. Only our own variables load it. */
NVTXIDE_COLD nvtxideResolver nvtxideFindLibrary(nvtxideLibrary injected) {
    static const nvtxideChar* const names[] = NVTXIDE_LIBRARY_NAMES;
    const char* wantedBy = nvtxideSetting(NVTXIDE_TEXT("NVTXIDE_OUTPUT"))  ? "NVTXIDE_OUTPUT"
                           : nvtxideSetting(NVTXIDE_TEXT("NVTXIDE_TOOLS")) ? "NVTXIDE_TOOLS"
                                                                           : NVTX_NULLPTR;
    nvtxideResolver resolve = NVTX_NULLPTR;
    size_t index;
    if (!injected && !wantedBy)
        return NVTX_NULLPTR;

    nvtxideLookUp(&resolve, NVTXIDE_WHOLE_PROCESS, "nvtxideResolve");
    if (injected)
        nvtxideLookUp(&resolve, injected, "nvtxideResolve");
    for (index = 0; wantedBy && !resolve && index < sizeof names / sizeof *names; index++) {
        nvtxideLibrary library = nvtxideOpenByName(names[index]);
        if (library)
            nvtxideLookUp(&resolve, library, "nvtxideResolve");
    }
    if (wantedBy && !resolve)
        fprintf(stderr, "nvtxide: %s has no effect, since " NVTXIDE_TEXT_FORMAT " was not found. Use `nvtxide record`.\n",
                wantedBy, names[0]);
    (void)NVTXIDE_TAKE_ERROR();
    return resolve;
}
#endif

#if NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY
/* Whether a file exists below the folder that a variable names. */
NVTXIDE_COLD int nvtxideExistsBelow(const nvtxideChar* variable, const nvtxideChar* file) {
    const nvtxideChar* folder = nvtxideSetting(variable);
    const size_t length = folder ? NVTXIDE_LENGTH(folder) : 0, rest = NVTXIDE_LENGTH(file) + 1;
    nvtxideChar path[4096];
    if (!folder || length + rest > sizeof path / sizeof *path)
        return 0;
    memcpy(path, folder, length * sizeof *path);
    memcpy(path + length, file, rest * sizeof *path);
    return NVTXIDE_EXISTS(path);
}

/* A tool asks NVTX to turn to the CUDA driver by making one of these files. */
NVTXIDE_COLD int nvtxideWantsCudaDriver(void) {
#if NVTXIDE_USES_ENVIRONMENT
    if (NVTXIDE_GETENV(NVTXIDE_INJECTION_PATH) != NVTX_NULLPTR)
        return 0;
#endif
#ifdef _WIN32
    return nvtxideExistsBelow(L"ProgramFiles", L"\\NVIDIA Corporation\\NVTX\\runtime\\nvtx-cuda.yaml") ||
           nvtxideExistsBelow(L"LOCALAPPDATA", L"\\NVIDIA Corporation\\NVTX\\nvtx-cuda.yaml");
#else
    return NVTXIDE_EXISTS("/run/nvidia/nvtx/nvtx-cuda.yaml") ||
           (geteuid() == 0 ? NVTXIDE_EXISTS("/run/nvidia/nvtx/user.0/nvtx-cuda.yaml")
                           : nvtxideExistsBelow("XDG_RUNTIME_DIR", "/nvidia/nvtx/nvtx-cuda.yaml"));
#endif
}

/* Sets the function pointer at `entry`, if the driver has an entry point of that kind. The types are
 * spelled out, since an older header of NVIDIA's may have come first. */
NVTXIDE_COLD void nvtxideAskCudaDriver(void* entry, int kind) {
    int(NVTX_API * getInitializer)(int, NvtxFunctionPointer*) = NVTX_NULLPTR;
    NvtxFunctionPointer answer = NVTX_NULLPTR;
    nvtxideLibrary driver = NVTXIDE_OPEN_CUDA_DRIVER();
    if (driver)
        nvtxideLookUp(&getInitializer, driver, "cuNvtxGetInjectionInitializer");
    if (getInitializer && getInitializer(kind, &answer) == 0 && answer)
        memcpy(entry, &answer, sizeof answer);
    else if (driver)
        NVTXIDE_CLOSE(driver);
    (void)NVTXIDE_TAKE_ERROR();
}

/* As in NVTX, the driver is asked for this entry point only when an extension is used. */
NVTXIDE_COLD int NVTX_API nvtxideAttachThroughCudaDriver(nvtxExtModuleInfo_t* info) {
    static NvtxExtInitializeInjectionFunc_t extension;
    if (!extension)
        nvtxideAskCudaDriver(&extension, 2);
    return extension && extension(info);
}
#endif

NVTXIDE_COLD int NVTX_API nvtxideGetFunctionTable(NvtxCallbackModule which, NvtxFunctionTable* outTable,
                                                  unsigned int* outSize) {
    static const uint8_t sizes[] = {0, NVTX_CBID_CORE_SIZE, NVTX_CBID_CUDA_SIZE, NVTX_CBID_OPENCL_SIZE,
                                    NVTX_CBID_CUDART_SIZE, NVTX_CBID_CORE2_SIZE, NVTX_CBID_SYNC_SIZE};
    const unsigned group = NVTX_STATIC_CAST(unsigned, which);
    nvtxideTool* tool = nvtxideLoader.tool;
    unsigned id;
    if (group == 0 || group >= sizeof sizes)
        return 0;
    for (id = 1; id < sizes[group]; id++)
        tool->functionTables[group][id] =
            NVTX_REINTERPRET_CAST(NvtxFunctionPointer*, &tool->table.slots[group][id]);
    if (outTable)
        *outTable = tool->functionTables[group];
    if (outSize)
        *outSize = sizes[group];
    return 1;
}

NVTXIDE_COLD void NVTX_API nvtxideIgnoreVersion(uint32_t version) {
    (void)version;
}

NVTXIDE_COLD const void* NVTX_API nvtxideGetExportTable(uint32_t id) {
    static const NvtxExportTableCallbacks callbacks = {sizeof callbacks, nvtxideGetFunctionTable};
    static const NvtxExportTableVersionInfo version = {sizeof version, 3, 0, nvtxideIgnoreVersion};
    if (id == NVTX_ETID_CALLBACKS)
        return &callbacks;
    return id == NVTX_ETID_VERSIONINFO ? &version : NVTX_NULLPTR;
}

/* Sets those of the gates that are still unknown. */
NVTXIDE_COLD void nvtxideSetGates(unsigned first, unsigned last, int isLive) {
    const uint8_t gate = isLive ? NVTXIDE_GATE_LIVE : NVTXIDE_GATE_IDLE;
    nvtxideTable* table = &nvtxideLoader.tool->table;
    for (; first <= last; first++) {
        if (table->gates[first] != NVTXIDE_GATE_UNKNOWN)
            continue;
        if (!isLive)
            memset(table->slots[first], 0, sizeof table->slots[first]);
        NVTXIDE_STORE(uint8_t, &table->gates[first], gate);
    }
}

static const uint8_t nvtxideIdleGates[NVTXIDE_MODULES] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

NVTXIDE_COLD void nvtxideAttachCore(const nvtxideClient* client) {
    NvtxInitializeInjectionNvtxFunc_t core = client->staticCore;
    NvtxExtInitializeInjectionFunc_t extension = client->staticExtension;
    const nvtxideChar* path = NVTX_NULLPTR;
    const char* error = NVTX_NULLPTR;
    nvtxideTool* tool = NVTX_NULLPTR;
    nvtxideLibrary injected = NVTX_NULLPTR;
    int isAccepted;

#if NVTXIDE_USES_ENVIRONMENT
    nvtxideResolver library;
    /* As in NVTX, an empty path counts: dlopen takes it for the program. */
    path = NVTXIDE_GETENV(NVTXIDE_INJECTION_PATH);
    injected = path ? NVTXIDE_OPEN(path) : NVTX_NULLPTR;
    if (path) {
        /* As in NVTX, the variable overrides a linked tool even if it names nothing that loads. */
        core = NVTX_NULLPTR;
        extension = NVTX_NULLPTR;
        if (injected) {
            nvtxideLookUp(&extension, injected, "InitializeInjectionNvtxExtension");
            nvtxideLookUp(&core, injected, "InitializeInjectionNvtx2");
        }
        error = NVTXIDE_TAKE_ERROR();
        if (error && !core && !extension)
            nvtxideLog("cannot use the tool: ", error, NVTX_NULLPTR);
    }
    library = nvtxideFindLibrary(injected);
    if (library) {
        NVTXIDE_STORE(nvtxideResolver, &nvtxideLoader.library, library);
        return;
    }
#endif
#if NVTX_SUPPORT_ALREADY_INJECTED_LIBRARY
    if (!path) {
        nvtxideLookUp(&core, NVTXIDE_WHOLE_PROCESS, "InitializeInjectionNvtx2Preinject");
        nvtxideLookUp(&extension, NVTXIDE_WHOLE_PROCESS, "InitializeInjectionNvtxExtensionPreinject");
    }
#endif
#if NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY
    if (nvtxideWantsCudaDriver()) {
        if (!core)
            nvtxideAskCudaDriver(&core, 1);
        if (!extension)
            extension = nvtxideAttachThroughCudaDriver;
    }
#endif
    (void)error;

    /* As in NVTX, a library that loads enables the domains even if it has no entry point. */
    if (core || extension || injected)
        tool = NVTX_STATIC_CAST(nvtxideTool*, calloc(1, sizeof *tool));
    if (!tool) {
        nvtxideLog("no tool is attached", "", NVTX_NULLPTR);
        NVTXIDE_STORE(const void*, &nvtxideLoader.gates, &nvtxideIdleGates[0]);
        return;
    }
    tool->extension = extension;
    tool->isLoaded = path != NVTX_NULLPTR;
    nvtxideLoader.tool = tool;
    NVTXIDE_STORE(const void*, &nvtxideLoader.gates, &tool->table);
    isAccepted = core && core(nvtxideGetExportTable);
    nvtxideLog(isAccepted ? "attached " : "refused to attach: ", path ? "" : "the linked tool", path);
    nvtxideSetGates(NVTXIDE_MODULE_CORE, NVTXIDE_MODULE_SYNC, isAccepted);
}

NVTXIDE_COLD uint8_t nvtxideAlwaysEnabled(nvtxDomainHandle_t domain) {
    (void)domain;
    return 1;
}

NVTXIDE_COLD void nvtxideAttachExtension(nvtxideTool* tool, unsigned group) {
#define NVTXIDE_TYPE(type) {sizeof(type), __alignof(type)}
#define NVTXIDE_PAIR(type) NVTXIDE_TYPE(type), NVTXIDE_TYPE(type)
    /* nvtxPayloadEntryTypeInfo_t, by NVTX_PAYLOAD_ENTRY_TYPE_*. */
    static const uint16_t types[28][2] = {
        {28, 4}, NVTXIDE_PAIR(char), NVTXIDE_PAIR(short), NVTXIDE_PAIR(int), NVTXIDE_PAIR(long),
        NVTXIDE_PAIR(int64_t), NVTXIDE_PAIR(int8_t), NVTXIDE_PAIR(int16_t), NVTXIDE_PAIR(int32_t),
        NVTXIDE_PAIR(int64_t), NVTXIDE_TYPE(float), NVTXIDE_TYPE(double), NVTXIDE_TYPE(long double),
        NVTXIDE_TYPE(size_t), NVTXIDE_TYPE(void*), NVTXIDE_TYPE(wchar_t), NVTXIDE_TYPE(uint8_t),
        NVTXIDE_TYPE(uint16_t), NVTXIDE_TYPE(uint32_t)};
    static const uint16_t extensions[][3] = NVTXIDE_EXTENSIONS;
    const uint16_t* ids = extensions[group - NVTXIDE_MODULE_MEM];
    const uintptr_t initialize = tool->table.slots[NVTXIDE_MODULE_CORE2][NVTX_CBID_CORE2_Initialize];
    uintptr_t* slots = tool->table.slots[group];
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
    info.extInfo = group == NVTXIDE_MODULE_PAYLOAD ? types : NVTX_NULLPTR;
    isAccepted = tool->extension ? tool->extension(&info) : tool->isLoaded;
    if (group == NVTXIDE_MODULE_PAYLOAD && slots[NVTXIDE_ID_IS_ENABLED] <= NVTXIDE_SLOT_EMPTY)
        slots[NVTXIDE_ID_IS_ENABLED] = NVTX_REINTERPRET_CAST(uintptr_t, nvtxideAlwaysEnabled);
    nvtxideSetGates(group, group, isAccepted);
}

/* Fails if the owner is this thread, is lost in a fork, or may be waiting for this thread. */
NVTXIDE_COLD int nvtxideLock(void* thread) {
    const unsigned long process = NVTXIDE_PROCESS_ID(), started = NVTXIDE_SECONDS();
    for (;;) {
        const void* owner = NVTXIDE_LOAD(void*, &nvtxideLoader.owner, ACQUIRE);
        if (!owner) {
            NVTXIDE_STORE(unsigned long, &nvtxideLoader.ownerProcess, process);
            if (NVTXIDE_CLAIM(&nvtxideLoader.owner, thread))
                return 1;
        }
        if (NVTXIDE_LOAD(unsigned long, &nvtxideLoader.ownerProcess, RELAXED) != process) {
            /* A tool that a fork caught while it initialised may hold locks that nobody will release. */
            if (nvtxideLoader.tool)
                nvtxideSetGates(0, NVTXIDE_MODULES - 1, 0);
            if (!nvtxideLoader.gates)
                NVTXIDE_STORE(const void*, &nvtxideLoader.gates, &nvtxideIdleGates[0]);
            return 0;
        }
        if (owner == thread || NVTXIDE_LOAD(int, &nvtxideLoader.isOverdue, RELAXED))
            return 0;
        if (NVTXIDE_SECONDS() - started > NVTXIDE_PATIENCE_SECONDS)
            NVTXIDE_STORE(int, &nvtxideLoader.isOverdue, 1);
        NVTXIDE_YIELD();
    }
}

/* As the library's nvtxideResolve. Returns the gates, or NULL if there are none yet. */
NVTXIDE_COLD const void* nvtxideResolveUnlinked(unsigned group, const nvtxideClient* client) {
    /* Its address also tells the threads apart. */
    int* const error = &errno;
    const int hostErrno = *error;
    nvtxideResolver library;
#ifdef _WIN32
    const DWORD hostLastError = GetLastError();
#endif
    if (nvtxideLock(error)) {
#if defined(PTHREAD_CANCEL_DISABLE) && !defined(_WIN32)
        int cancelState;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState);
#endif
        if (!nvtxideLoader.gates && !nvtxideLoader.library)
            nvtxideAttachCore(client);
        if (nvtxideLoader.tool && group >= NVTXIDE_MODULE_MEM &&
            nvtxideLoader.tool->table.gates[group] == NVTXIDE_GATE_UNKNOWN)
            nvtxideAttachExtension(nvtxideLoader.tool, group);
        NVTXIDE_STORE(void*, &nvtxideLoader.owner, NVTX_NULLPTR);
#if defined(PTHREAD_CANCEL_DISABLE) && !defined(_WIN32)
        pthread_setcancelstate(cancelState, &cancelState);
#endif
    }
#ifdef _WIN32
    SetLastError(hostLastError);
#endif
    *error = hostErrno;
    library = NVTXIDE_LOAD(nvtxideResolver, &nvtxideLoader.library, ACQUIRE);
    return library ? library(group, client) : NVTXIDE_LOAD(const void*, &nvtxideLoader.gates, ACQUIRE);
}

#ifdef __cplusplus
}
#endif
