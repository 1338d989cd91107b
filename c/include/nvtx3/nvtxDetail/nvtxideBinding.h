/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* How an inline NVTX function reaches the tool: it tests its module's gate, then calls its slot.
 * A module's number is called `group`, since some compilers take `module` for a keyword. */

#ifndef NVTXIDE_BINDING
#define NVTXIDE_BINDING

#include "nvtxidePlatform.h"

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
 * Where else a client takes a tool from. With the last, a request for the CUDA driver may also lie
 * where a variable says.
 */
#define NVTXIDE_USES_PREINJECTED 1

#define NVTXIDE_USES_CUDA_DRIVER 2

#define NVTXIDE_USES_RUNTIME_FOLDER 4

/**
 * Beside those: `long double` is wider than `double`, on which the compilers for Windows differ.
 */
#define NVTXIDE_USES_WIDE_LONG_DOUBLE 8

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
    /**
     * `NVTXIDE_USES_*`.
     */
    uint8_t otherSources;
    NvtxInitializeInjectionNvtxFunc_t staticCore;
    NvtxExtInitializeInjectionFunc_t staticExtension;
} nvtxideClient;

#ifdef __cplusplus
}
#endif

#include "nvtxideClient.h"

#ifdef NVTX_DISABLE

#define NVTXIDE_CALLBACK(group, id) 0
#define NVTXIDE_CALL(group, id, type, arguments)
#define NVTXIDE_RETURN(group, id, type, arguments, otherwise) return otherwise;

#else

/* gcc warns about NVTXIDE_COLD's `inline` and `noinline`, and MSVC about getenv. */
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
#elif defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4996)
#endif

#include "nvtxideLoader.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __ELF__
/* In the library. Offers the module to the tools if need be, and returns the process's table. */
NVTX_DYNAMIC_EXPORT __attribute__((weak)) const void* nvtxideResolve(unsigned group, const nvtxideClient* client);
#endif

/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

/* Gates, followed by slots if any gate is live. It starts at gates that are all unknown. */
static const uint8_t nvtxideUnbound[NVTXIDE_MODULES] = {NVTXIDE_GATE_UNKNOWN};
#if !defined(_WIN32) && !defined(__CYGWIN__) /* There gcc's C ignores selectany after a declaration. */
extern NVTXIDE_PER_BINARY_DECLARED const void* nvtxideBound;
#endif
NVTXIDE_PER_BINARY const void* nvtxideBound = nvtxideUnbound;

NVTX_INLINE_STATIC const nvtxideTable* nvtxideBoundTable(void) {
    return NVTX_STATIC_CAST(const nvtxideTable*, NVTXIDE_LOAD(const void*, &nvtxideBound, ACQUIRE));
}

NVTX_INLINE_STATIC uint8_t nvtxideGate(unsigned group) {
    const void* gates = NVTXIDE_LOAD(const void*, &nvtxideBound, ACQUIRE);
    return NVTXIDE_LOAD(uint8_t, NVTX_STATIC_CAST(const uint8_t*, gates) + group, ACQUIRE);
}

NVTXIDE_COLD int nvtxideBind(unsigned group) {
    nvtxideResolver resolve = nvtxideResolveUnlinked;
    nvtxideClient client;
    const void* table;
#ifdef __ELF__
    /* The loader must fill this in. Code that is not position-independent would else get the address
     * of a stub, even if the linker drops the library, or NVIDIA's is loaded in its place. */
#if defined(__x86_64__) && defined(__LP64__) && !defined(__NVCOMPILER)
    nvtxideResolver linked;
    __asm__(".weak nvtxideResolve\n\t"
            "mov{q nvtxideResolve@GOTPCREL(%%rip), %0| %0, qword ptr [rip + nvtxideResolve@GOTPCREL]}"
            : "=r"(linked));
#else
    static nvtxideResolver volatile linked = nvtxideResolve;
#endif
    if (linked)
        resolve = linked;
#ifndef NVTXIDE_HEADER_ONLY
    /* A linker takes nothing from libnvtxide.a for a weak reference, but does for a common symbol. */
    __asm__(".comm nvtxideArchive, 1, 1\n\t.hidden nvtxideArchive");
#endif
#endif
    client.useEnvironment = NVTXIDE_USES_ENVIRONMENT;
    client.otherSources = (NVTX_SUPPORT_ALREADY_INJECTED_LIBRARY ? NVTXIDE_USES_PREINJECTED : 0) |
                          (NVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY ? NVTXIDE_USES_CUDA_DRIVER : 0) |
                          (NVTX_SUPPORT_ENV_VARS ? NVTXIDE_USES_RUNTIME_FOLDER : 0) |
                          (sizeof(long double) > sizeof(double) ? NVTXIDE_USES_WIDE_LONG_DOUBLE : 0);
    client.staticCore = NVTXIDE_STATIC_CORE;
    client.staticExtension = NVTXIDE_STATIC_EXTENSION;
    table = resolve(group, &client);
    if (!table)
        return 0;
    NVTXIDE_STORE(const void*, &nvtxideBound, table);
    return NVTXIDE_LOAD(uint8_t, NVTX_STATIC_CAST(const uint8_t*, table) + group, ACQUIRE) != NVTXIDE_GATE_IDLE;
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#elif defined(_MSC_VER)
#pragma warning(pop)
#endif

NVTX_INLINE_STATIC int nvtxideIsLive(unsigned group) {
    const uint8_t gate = nvtxideGate(group);
    if (NVTXIDE_LIKELY(gate == NVTXIDE_GATE_IDLE))
        return 0;
    return gate == NVTXIDE_GATE_LIVE || nvtxideBind(group);
}

/* The address of the function's callback, or 0. */
NVTX_INLINE_STATIC uintptr_t nvtxideCallback(unsigned group, unsigned id) {
    uintptr_t slot;
    if (NVTXIDE_LIKELY(!nvtxideIsLive(group)))
        return 0;
    slot = NVTXIDE_LOAD(uintptr_t, &nvtxideBoundTable()->slots[group][id], RELAXED);
    return slot > NVTXIDE_SLOT_EMPTY ? slot : 0;
}

#ifdef __cplusplus
}
#endif

#define NVTXIDE_CALLBACK(group, id) nvtxideCallback(group, id)

#define NVTXIDE_CALL(group, id, type, arguments) \
    { \
        const uintptr_t callback = nvtxideCallback(group, id); \
        if (callback) \
            NVTX_REINTERPRET_CAST(type, callback) arguments; \
    }

#define NVTXIDE_RETURN(group, id, type, arguments, otherwise) \
    { \
        const uintptr_t callback = nvtxideCallback(group, id); \
        if (callback) \
            return NVTX_REINTERPRET_CAST(type, callback) arguments; \
        return otherwise; \
    }

#endif

#include "nvtxideHosting.h"

#endif
