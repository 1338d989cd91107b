/* The functions that nvtxw3_loader.h declares, so that a program needs no further source file.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXIDE_WRITER_LOADER_H
#define NVTXIDE_WRITER_LOADER_H

#include "nvtxw3_loader.h"

#ifdef _WIN32
#include <stdlib.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

/* These leave no symbol, and the same file may define them again. So a program that brings a
 * loader of its own still compiles and links. */
#define NVTXIDE_REPLACEABLE extern __inline__ __attribute__((gnu_inline, always_inline))

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32

NVTXIDE_REPLACEABLE const char* nvtxideWriterVariable(void) {
    return getenv(NVTXW_LIBRARY_ENV_VAR);
}

NVTXIDE_REPLACEABLE void* nvtxideWriterOpen(const char* path) { return LoadLibraryA(path); }

NVTXIDE_REPLACEABLE void nvtxideWriterClose(void* library) {
    FreeLibrary(NVTX_STATIC_CAST(HMODULE, library));
}

NVTXIDE_REPLACEABLE void nvtxideWriterFind(void* library, const char* name, void* functionOut) {
    const FARPROC address = GetProcAddress(NVTX_STATIC_CAST(HMODULE, library), name);
    memcpy(functionOut, &address, sizeof address);
}

/* The system's own search covers the program's folder and the working one. */
NVTXIDE_REPLACEABLE void* nvtxideWriterSearch(void) {
    return nvtxideWriterOpen(NVTXW_LIB_FILENAME_DEFAULT);
}

NVTXIDE_REPLACEABLE const char* nvtxideWriterReason(void) { return NVTX_NULLPTR; }

#else

/* Under names of our own, because strict C hides these two. */
extern char* nvtxideWriterGetenv(const char* name) __asm__("secure_getenv");
extern long nvtxideWriterReadlink(const char* path, char* target, size_t size) __asm__("readlink");

NVTXIDE_REPLACEABLE const char* nvtxideWriterVariable(void) {
    return nvtxideWriterGetenv(NVTXW_LIBRARY_ENV_VAR);
}

NVTXIDE_REPLACEABLE void* nvtxideWriterOpen(const char* path) { return dlopen(path, RTLD_LAZY); }

NVTXIDE_REPLACEABLE void nvtxideWriterClose(void* library) { dlclose(library); }

NVTXIDE_REPLACEABLE void nvtxideWriterFind(void* library, const char* name, void* functionOut) {
    void* const address = dlsym(library, name);
    memcpy(functionOut, &address, sizeof address);
}

/* A setuid or setgid program looks only where the system does. */
NVTXIDE_REPLACEABLE void* nvtxideWriterSearch(void) {
    const int isOrdinary = getuid() == geteuid() && getgid() == getegid();
    char path[4096 + sizeof NVTXW_LIB_FILENAME_DEFAULT];
    long length = isOrdinary ? nvtxideWriterReadlink("/proc/self/exe", path, 4096) : 0;
    void* library = NVTX_NULLPTR;
    while (length > 0 && path[length - 1] != '/')
        --length;
    if (length > 0) {
        memcpy(path + length, NVTXW_LIB_FILENAME_DEFAULT, sizeof NVTXW_LIB_FILENAME_DEFAULT);
        library = nvtxideWriterOpen(path);
    }
    if (!library)
        library = nvtxideWriterOpen(NVTXW_LIB_FILENAME_DEFAULT);
    if (!library && isOrdinary)
        library = nvtxideWriterOpen("./" NVTXW_LIB_FILENAME_DEFAULT);
    return library;
}

NVTXIDE_REPLACEABLE const char* nvtxideWriterReason(void) { return dlerror(); }

#endif

NVTXIDE_REPLACEABLE nvtxwResultCode_t nvtxwLoad(const char* library,
                                                nvtxwGetInterface_t* getInterfaceFuncOut,
                                                nvtxwModuleHandle_t* moduleHandleOut) {
    const char* const variable = nvtxideWriterVariable();
    const char* const named = variable && *variable ? variable : library;
    void* backend;
    if (!getInterfaceFuncOut)
        return NVTXW_RESULT_INVALID_ARGUMENT;
    *getInterfaceFuncOut = NVTX_NULLPTR;
    if (moduleHandleOut)
        *moduleHandleOut = NVTX_NULLPTR;
    backend = named ? nvtxideWriterOpen(named) : nvtxideWriterSearch();
    if (!backend)
        return named ? NVTXW_RESULT_LIBRARY_LOAD_FAILED : NVTXW_RESULT_LIBRARY_NOT_FOUND;
    nvtxideWriterFind(backend, NVTXW_GET_INTERFACE_SYMBOL_NAME, getInterfaceFuncOut);
    if (!*getInterfaceFuncOut) {
        nvtxideWriterClose(backend);
        return NVTXW_RESULT_LIBRARY_SYMBOL_MISSING;
    }
    if (moduleHandleOut)
        *moduleHandleOut = backend;
    return NVTXW_RESULT_SUCCESS;
}

NVTXIDE_REPLACEABLE void nvtxwUnload(nvtxwModuleHandle_t moduleHandle) {
    nvtxwFinalize_t finalize;
    if (!moduleHandle)
        return;
    nvtxideWriterFind(moduleHandle, NVTXW_FINALIZE_SYMBOL_NAME, &finalize);
    if (finalize)
        finalize();
    nvtxideWriterClose(moduleHandle);
}

NVTXIDE_REPLACEABLE const char* nvtxideWriterMeaning(nvtxwResultCode_t code) {
    switch (code) {
    case NVTXW_RESULT_SUCCESS:
        return "success";
    case NVTXW_RESULT_FAILED:
        return "the backend failed";
    case NVTXW_RESULT_INVALID_ARGUMENT:
        return "an argument is not valid";
    case NVTXW_RESULT_LIBRARY_NOT_FOUND:
        return "no backend was found; set " NVTXW_LIBRARY_ENV_VAR;
    case NVTXW_RESULT_LIBRARY_LOAD_FAILED:
        return "the backend could not be loaded";
    case NVTXW_RESULT_LIBRARY_SYMBOL_MISSING:
        return "the library has no " NVTXW_GET_INTERFACE_SYMBOL_NAME;
    case NVTXW_RESULT_INTERFACE_VERSION_NOT_SUPPORTED:
        return "the backend lacks this version of the interface";
    case NVTXW_RESULT_NOT_SUPPORTED:
        return "the backend does not support this";
    default:
        return "an unknown result";
    }
}

NVTXIDE_REPLACEABLE size_t nvtxwGetError(nvtxwResultCode_t code, char* messageOut,
                                         size_t messageOutLen) {
    const char* parts[3];
    size_t length = 0, index;
    if (!messageOut || !messageOutLen)
        return 0;
    parts[0] = nvtxideWriterMeaning(code);
    parts[2] = code == NVTXW_RESULT_LIBRARY_LOAD_FAILED ? nvtxideWriterReason() : NVTX_NULLPTR;
    parts[1] = parts[2] ? ": " : NVTX_NULLPTR;
    for (index = 0; index < 3 && parts[index]; ++index) {
        while (*parts[index] && length + 1 < messageOutLen)
            messageOut[length++] = *parts[index]++;
    }
    messageOut[length] = '\0';
    return length;
}

#ifdef __cplusplus
}
#endif

#endif
