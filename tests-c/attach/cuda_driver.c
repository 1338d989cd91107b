/* With -DDRIVER, a stand-in for libcuda.so.1 that supplies a tool. Otherwise a program that shows
 * NVTX a made-up user and file system, so that the test needs no rights and changes no file.
 *
 *   USER_ID      what geteuid returns
 *   ONLY_FILE    the one path that exists
 *   ANSWERS      the kinds of entry point that the driver has, as digits; "e" makes it fail */
#ifdef DRIVER
#define NVTX_NO_IMPL
#endif
#include <nvtx3/nvToolsExtCounters.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef DRIVER

static int on_push(const char* name) { return printf("the driver's tool hears %s\n", name); }

static int attach_core(NvtxGetExportTableFunc_t tables) {
    const NvtxExportTableCallbacks* callbacks = tables(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable slots;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &slots, NULL);
    *slots[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)on_push;
    return 1;
}

static int attach_extension(nvtxExtModuleInfo_t* info) {
    return printf("the driver's tool takes extension %d\n", info->moduleId);
}

int cuNvtxGetInjectionInitializer(NvtxInjectionInitializerKind kind,
                                  NvtxInjectionGenericFunc_t* entry) {
    printf("the driver is asked for %d\n", kind);
    if (strchr(getenv("ANSWERS"), '0' + (int)kind))
        *entry = kind == NVTX_INJECTION_INITIALIZER_CORE
                     ? (NvtxInjectionGenericFunc_t)attach_core
                     : (NvtxInjectionGenericFunc_t)attach_extension;
    return strchr(getenv("ANSWERS"), 'e') != NULL;
}

__attribute__((destructor)) static void unloaded(void) { puts("the driver is unloaded"); }

#else

#include <sys/types.h>

uid_t geteuid(void) { return (uid_t)atoi(getenv("USER_ID")); }

int access(const char* path, int mode) {
    (void)mode;
    return strcmp(path, getenv("ONLY_FILE")) ? -1 : 0;
}

int main(void) {
    printf("depth %d\n", nvtxRangePushA("range"));
    printf("enabled %d\n", nvtxDomainIsEnabled(NULL));
    nvtxCounterSampleInt64(NULL, 1, 2);
    return puts("end") < 0;
}

#endif
