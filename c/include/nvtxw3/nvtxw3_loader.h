/* Finding and loading a backend of NVTXW, and reading a session's options.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef NVTXW_LOADER_API
#define NVTXW_LOADER_API

#include "nvtxw3.h"

#include <string.h>

#define NVTXW_DECLSPEC extern

#if defined(_WIN32)
#define NVTXW_LIB_PREFIX ""
#define NVTXW_LIB_SUFFIX ".dll"
#elif defined(__APPLE__)
#define NVTXW_LIB_PREFIX "lib"
#define NVTXW_LIB_SUFFIX ".dylib"
#else
#define NVTXW_LIB_PREFIX "lib"
#define NVTXW_LIB_SUFFIX ".so"
#endif

#define NVTXW_LIB_FILENAME_DEFAULT NVTXW_LIB_PREFIX "nvtxw3" NVTXW_LIB_SUFFIX
#define NVTXW_LIBRARY_ENV_VAR "NVTXW3_LIBRARY"

#ifdef __cplusplus
extern "C" {
#endif

/** Gets one option, as two spans of the config string. Returns nonzero to stop. */
typedef int (*nvtxwKeyValuePairConsumer_t)(void* state, const char* keyBegin, const char* keyEnd,
                                           const char* valBegin, const char* valEnd);

NVTX_INLINE_STATIC void nvtxideTrimSpan(const char** begin, const char** end) {
    while (*begin < *end && strchr(" \t\v", **begin))
        ++*begin;
    while (*begin < *end && strchr(" \t\v", (*end)[-1]))
        --*end;
}

/** Shows each `key=value` of `config`, without the blanks around either. Line breaks and `|` divide
 * the options. One that starts with `#`, or lacks a key or a value, is skipped. Where a key comes
 * twice, the first is meant to hold. */
NVTX_INLINE_STATIC void
nvtxwConsumeConfigString(const char* config, nvtxwKeyValuePairConsumer_t consumer, void* state) {
    while (config && consumer && *config) {
        const char* key = config;
        const char* keyEnd = key + strcspn(key, "=|\n\r");
        const char* value = *keyEnd == '=' ? keyEnd + 1 : keyEnd;
        const char* valueEnd = value + strcspn(value, "|\n\r");
        config = *valueEnd ? valueEnd + 1 : valueEnd;
        nvtxideTrimSpan(&key, &keyEnd);
        nvtxideTrimSpan(&value, &valueEnd);
        if (key < keyEnd && *key != '#' && value < valueEnd &&
            consumer(state, key, keyEnd, value, valueEnd))
            return;
    }
}

typedef void* nvtxwModuleHandle_t;

/** Loads a backend, and finds its `nvtxwGetInterface`. The backend is the one that `NVTXW3_LIBRARY`
 * names, or else `library`. If neither names one, it is the first `NVTXW_LIB_FILENAME_DEFAULT`
 * beside the program, on the system's search path, or in the working folder. `moduleHandleOut` may
 * be NULL. */
NVTXW_DECLSPEC nvtxwResultCode_t nvtxwLoad(const char* library,
                                           nvtxwGetInterface_t* getInterfaceFuncOut,
                                           nvtxwModuleHandle_t* moduleHandleOut);

/** Calls the backend's `nvtxwFinalize`, if it has one, and unloads it. End its sessions first. */
NVTXW_DECLSPEC void nvtxwUnload(nvtxwModuleHandle_t moduleHandle);

/** Puts a result into words, cut to fit the buffer. Returns their length. */
NVTXW_DECLSPEC size_t nvtxwGetError(nvtxwResultCode_t code, char* messageOut, size_t messageOutLen);

#ifdef __cplusplus
}
#endif

#if defined(__GNUC__) && (defined(__linux__) || defined(_WIN32))
#include "nvtxideWriterLoader.h"
#endif

#endif
