/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* For tool authors: how a tool attaches to an extension. Each extension's header includes this. */

#ifndef NVTXEXTTYPES_H
#define NVTXEXTTYPES_H

#ifdef __cplusplus
extern "C" {
#endif

typedef intptr_t (NVTX_API *NvtxExtGetExportFunction_t)(uint32_t exportFunctionId);

/**
 * The slots of an extension.
 */
typedef struct nvtxExtModuleSegment_t {
    size_t segmentId;
    size_t slotCount;
    /**
     * Indexed by `NVTX3EXT_CBID_*`. A tool stores the addresses of its callbacks here.
     */
    intptr_t *functionSlots;
} nvtxExtModuleSegment_t;

/**
 * Introduces one extension to the tool. It is valid only during that call; the slots live on.
 */
typedef struct nvtxExtModuleInfo_t {
    uint16_t nvtxVer;
    uint16_t structSize;
    /**
     * Which extension this is.
     */
    uint16_t moduleId;
    /**
     * Changes when the extension's ABI does.
     */
    uint16_t compatId;
    size_t segmentsCount;
    struct nvtxExtModuleSegment_t *segments;
    /**
     * Always NULL.
     */
    NvtxExtGetExportFunction_t getExportFunction;
    /**
     * For the payload extension, an array of `nvtxPayloadEntryTypeInfo_t`. Else NULL.
     */
    const void *extInfo;
} nvtxExtModuleInfo_t;

/**
 * A tool's `InitializeInjectionNvtxExtension`. It returns 0 to refuse the extension.
 */
typedef int (NVTX_API *NvtxExtInitializeInjectionFunc_t)(struct nvtxExtModuleInfo_t *moduleInfo);

#ifdef __cplusplus
}
#endif

#endif
