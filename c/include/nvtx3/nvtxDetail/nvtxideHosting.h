/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Lets NVIDIA's payload, counters and memory headers follow ours. Under NVIDIA's guard, this stands
 * in for their loader, so that their calls reach the same tools as ours, the recorder included. */

#ifndef NVTX_EXT_IMPL_H
#define NVTX_EXT_IMPL_H

#ifndef NVTX_DISABLE

#define NVTX_EXTENSION_FRESH 0
#define NVTX_EXTENSION_DISABLED 1
#define NVTX_EXTENSION_STARTING 2
#define NVTX_EXTENSION_LOADED 3
#define NVTX_EXTENSION_INIT_FN_FAILED 4

#ifndef NVTX_INFO
#define NVTX_INFO(format, argument)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* They look here to choose a default for nvtxDomainIsEnabled. Our slots hold that already. */
static const struct nvtxideHostedGlobals {
    const void* injectionFnPtr;
} nvtxideHostedGlobals NVTXIDE_UNUSED = {NVTX_NULLPTR};
#define nvtxExtGlobals1_v3 nvtxideHostedGlobals

/* Threads that race here store the same values. */
NVTX_INLINE_STATIC void nvtxideHostExtension(const nvtxExtModuleInfo_t* info, intptr_t* state) {
    const unsigned group = info->moduleId == 1   ? NVTXIDE_MODULE_MEM
                           : info->moduleId == 2 ? NVTXIDE_MODULE_PAYLOAD
                                                 : NVTXIDE_MODULE_COUNTERS;
    unsigned id;
    for (id = 0; id < info->segments->slotCount; ++id) {
        const uintptr_t callback = id < NVTXIDE_SLOTS ? nvtxideCallback(group, id) : 0;
        const intptr_t slot = callback ? NVTX_STATIC_CAST(intptr_t, callback) : NVTX_EXTENSION_DISABLED;
        NVTXIDE_STORE(intptr_t, &info->segments->functionSlots[id], slot);
    }
    NVTXIDE_STORE(intptr_t, state, NVTX_EXTENSION_LOADED);
}
#define nvtxExtInitOnce_v3 nvtxideHostExtension

#ifdef __cplusplus
}
#endif

#endif
#endif
