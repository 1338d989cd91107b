/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS)
#pragma GCC system_header
#endif

/* How an inline NVTX function reaches the tool: it tests its module's gate, then calls its slot. */

#ifndef NVTXIDE_BINDING
#define NVTXIDE_BINDING

/* NVIDIA's header includes these, and programs rely on it. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>
#include <wchar.h>

#include "nvtxExtTypes.h"

#ifdef __cplusplus
extern "C" {
#endif

#define NVTXIDE_MODULE_CORE 1
#define NVTXIDE_MODULE_CUDA 2
#define NVTXIDE_MODULE_OPENCL 3
#define NVTXIDE_MODULE_CUDART 4
#define NVTXIDE_MODULE_CORE2 5
#define NVTXIDE_MODULE_SYNC 6
#define NVTXIDE_MODULE_MEM 7
#define NVTXIDE_MODULE_PAYLOAD 8
#define NVTXIDE_MODULE_COUNTERS 9

/* Module id, compatibility id and segment id of each extension. */
#define NVTXIDE_EXTENSIONS {{1, 0x0102, 1}, {2, 0x0104, 0}, {4, 0x0102, 0}}
#define NVTXIDE_ID_IS_ENABLED 7

/**
 * One more than the highest module number.
 */
#define NVTXIDE_MODULES 10

/**
 * The slots of one module.
 */
#define NVTXIDE_SLOTS 63

/**
 * A gate whose module has not been offered to a tool yet.
 */
#define NVTXIDE_GATE_UNKNOWN 0

/**
 * A gate whose module has no tool.
 */
#define NVTXIDE_GATE_IDLE 1

/**
 * A gate whose module's slots are ready to be called.
 */
#define NVTXIDE_GATE_LIVE 2

/**
 * A slot up to this value holds no callback. Tools switch a core function off with 0, and an
 * extension's with 1.
 */
#define NVTXIDE_SLOT_EMPTY 1

/**
 * Where calls go, by module number and callback id.
 */
typedef struct nvtxideTable {
    uint8_t gates[NVTXIDE_MODULES];
    uintptr_t slots[NVTXIDE_MODULES][NVTXIDE_SLOTS];
} nvtxideTable;

/**
 * A program's `NVTX_SUPPORT_*` switches, and the tool that is linked into it.
 */
typedef struct nvtxideClient {
    uint8_t useEnvironment;
    uint8_t usePreinjected;
    NvtxInitializeInjectionNvtxFunc_t staticCore;
    NvtxExtInitializeInjectionFunc_t staticExtension;
} nvtxideClient;

#ifdef __cplusplus
}
#endif

#include "nvtxideClient.h"

#ifdef NVTX_DISABLE

#define NVTXIDE_CALLBACK(module, id) 0
#define NVTXIDE_CALL(module, id, type, arguments)
#define NVTXIDE_RETURN(module, id, type, arguments, otherwise) return otherwise;

#else

/* Objects of both kinds may meet in one binary, and must not share a binding. */
#ifdef NVTXIDE_HEADER_ONLY
#define nvtxideBound nvtxideBoundHeaderOnly
#include "nvtxideLoader.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifndef NVTXIDE_HEADER_ONLY
/* In the library. Offers the module to the tools if need be, and returns the process's table. */
NVTX_DYNAMIC_EXPORT const void* nvtxideResolve(unsigned module, const nvtxideClient* client);
#endif

/* Gates, followed by slots if any gate is live. It starts at gates that are all unknown. */
static const uint8_t nvtxideUnbound[NVTXIDE_MODULES] = {NVTXIDE_GATE_UNKNOWN};
extern NVTXIDE_PER_BINARY const void* nvtxideBound;
NVTXIDE_PER_BINARY const void* nvtxideBound = nvtxideUnbound;

NVTX_INLINE_STATIC const nvtxideTable* nvtxideBoundTable(void) {
    return NVTX_STATIC_CAST(const nvtxideTable*, __atomic_load_n(&nvtxideBound, __ATOMIC_ACQUIRE));
}

NVTX_INLINE_STATIC uint8_t nvtxideGate(unsigned module) {
    const void* gates = __atomic_load_n(&nvtxideBound, __ATOMIC_ACQUIRE);
    return __atomic_load_n(NVTX_STATIC_CAST(const uint8_t*, gates) + module, __ATOMIC_ACQUIRE);
}

/* `inline` keeps this out of files that call nothing, even at -O0; `noinline` keeps it out of
 * their functions. gcc warns about the pair. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
NVTX_INLINE_STATIC __attribute__((cold, noinline)) int nvtxideBind(unsigned module) {
    const nvtxideClient client = nvtxideDescribeClient();
    const void* table = nvtxideResolve(module, &client);
    if (table)
        __atomic_store_n(&nvtxideBound, table, __ATOMIC_RELEASE);
    return table && nvtxideGate(module) != NVTXIDE_GATE_IDLE;
}
#pragma GCC diagnostic pop

NVTX_INLINE_STATIC int nvtxideIsLive(unsigned module) {
    const uint8_t gate = nvtxideGate(module);
    if (__builtin_expect(gate == NVTXIDE_GATE_IDLE, 1))
        return 0;
    return gate == NVTXIDE_GATE_LIVE || nvtxideBind(module);
}

/* The address of the function's callback, or 0. */
NVTX_INLINE_STATIC uintptr_t nvtxideCallback(unsigned module, unsigned id) {
    uintptr_t slot;
    if (__builtin_expect(!nvtxideIsLive(module), 1))
        return 0;
    slot = __atomic_load_n(&nvtxideBoundTable()->slots[module][id], __ATOMIC_RELAXED);
    return slot > NVTXIDE_SLOT_EMPTY ? slot : 0;
}

#ifdef __cplusplus
}
#endif

#define NVTXIDE_CALLBACK(module, id) nvtxideCallback(module, id)

#define NVTXIDE_CALL(module, id, type, arguments) \
    { \
        const uintptr_t callback = nvtxideCallback(module, id); \
        if (callback) \
            NVTX_REINTERPRET_CAST(type, callback) arguments; \
    }

#define NVTXIDE_RETURN(module, id, type, arguments, otherwise) \
    { \
        const uintptr_t callback = nvtxideCallback(module, id); \
        if (callback) \
            return NVTX_REINTERPRET_CAST(type, callback) arguments; \
        return otherwise; \
    }

#endif

#include "nvtxideHosting.h"

#endif
