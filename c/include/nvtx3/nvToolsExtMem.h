/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Describes the program's own allocators to memory checkers. */

#include "nvToolsExt.h"
#include "nvtxDetail/nvtxExtTypes.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTX_MEM_CONTENTS_V1
#define NVTX_MEM_CONTENTS_V1
#define NVTX_MEM_CALLBACK_ID_V1
#define NVTX_EXT_IMPL_MEM_V1

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/**
 * What a tool finds in `nvtxExtModuleInfo_t` for this extension.
 */
#define NVTX_EXT_MODULEID_MEM 1

#define NVTX_EXT_COMPATID_MEM 258

/**
 * What a heap is for: handing out regions, or describing a fixed layout.
 */
#define NVTX_MEM_HEAP_USAGE_UNKNOWN 0

#define NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR 1

#define NVTX_MEM_HEAP_USAGE_TYPE_LAYOUT 2

/**
 * How memory is described. A virtual address takes an `nvtxMemVirtualRangeDesc_t`.
 */
#define NVTX_MEM_TYPE_UNKNOWN 0

#define NVTX_MEM_TYPE_VIRTUAL_ADDRESS 1

/**
 * Which member of an `nvtxMemRegionRef_t` is set.
 */
#define NVTX_MEM_REGION_REF_TYPE_UNKNOWN 0

#define NVTX_MEM_REGION_REF_TYPE_POINTER 1

#define NVTX_MEM_REGION_REF_TYPE_HANDLE 2

/**
 * The process-wide rights that a new permission set does not inherit.
 */
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_NONE 0

#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_READ 1

#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_WRITE 2

#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_ATOMIC 4

/**
 * The rights on a region.
 */
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_NONE 0

#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_READ 1

#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_WRITE 2

#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_ATOMIC 4

#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_RESET 8

/**
 * The kinds of access that only the bound set can allow.
 */
#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_NONE 0

#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_WRITE 2

#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_READ 1

#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_ATOMIC 4

/**
 * What a permission set is bound to.
 */
#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_UNKNOWN 0

#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_CPU_THREAD 1

#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_CUDA_STREAM 2

typedef struct nvtxMemHeap_v1 nvtxMemHeap_v1;

typedef struct nvtxMemPermissions_v1 nvtxMemPermissions_v1;

typedef struct nvtxMemRegion_v1 nvtxMemRegion_v1;

typedef struct nvtxMemHeap_v1 nvtxMemHeap_t;

/**
 * A block of memory that the program divides itself.
 */
typedef nvtxMemHeap_t *nvtxMemHeapHandle_t;

typedef struct nvtxMemRegion_v1 nvtxMemRegion_t;

/**
 * One allocation in a heap.
 */
typedef nvtxMemRegion_t *nvtxMemRegionHandle_t;

typedef struct nvtxMemPermissions_v1 nvtxMemPermissions_t;

/**
 * A set of access rights on regions.
 */
typedef nvtxMemPermissions_t *nvtxMemPermissionsHandle_t;

/**
 * A region, by address or by handle.
 */
typedef union nvtxMemRegionRef_t {
    const void *pointer;
    nvtxMemRegionHandle_t handle;
} nvtxMemRegionRef_t;

/**
 * A span of addresses.
 */
typedef struct nvtxMemVirtualRangeDesc_v1 {
    size_t size;
    const void *ptr;
} nvtxMemVirtualRangeDesc_v1;

typedef struct nvtxMemVirtualRangeDesc_v1 nvtxMemVirtualRangeDesc_t;

/**
 * A heap to register.
 */
typedef struct nvtxMemHeapDesc_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    uint32_t reserved0;
    /**
     * `NVTX_MEM_HEAP_USAGE_*`.
     */
    uint32_t usage;
    uint32_t type;
    size_t typeSpecificDescSize;
    /**
     * The descriptor that `type` calls for.
     */
    const void *typeSpecificDesc;
    uint32_t category;
    /**
     * An `nvtxMessageType_t`.
     */
    uint32_t messageType;
    nvtxMessageValue_t message;
} nvtxMemHeapDesc_v1;

typedef struct nvtxMemHeapDesc_v1 nvtxMemHeapDesc_t;

/**
 * New allocations in a heap.
 */
typedef struct nvtxMemRegionsRegisterBatch_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    /**
     * `NVTX_MEM_TYPE_*`.
     */
    uint32_t regionType;
    nvtxMemHeapHandle_t heap;
    size_t regionCount;
    size_t regionDescElementSize;
    const void *regionDescElements;
    /**
     * Receives a handle per region. May be NULL.
     */
    nvtxMemRegionHandle_t *regionHandleElementsOut;
} nvtxMemRegionsRegisterBatch_v1;

typedef struct nvtxMemRegionsRegisterBatch_v1 nvtxMemRegionsRegisterBatch_t;

/**
 * Regions with their new sizes.
 */
typedef struct nvtxMemRegionsResizeBatch_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    /**
     * `NVTX_MEM_TYPE_*`.
     */
    uint32_t regionType;
    size_t regionDescCount;
    size_t regionDescElementSize;
    const void *regionDescElements;
} nvtxMemRegionsResizeBatch_v1;

typedef struct nvtxMemRegionsResizeBatch_v1 nvtxMemRegionsResizeBatch_t;

/**
 * Regions that were freed.
 */
typedef struct nvtxMemRegionsUnregisterBatch_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    /**
     * `NVTX_MEM_REGION_REF_TYPE_*`.
     */
    uint32_t refType;
    size_t refCount;
    size_t refElementSize;
    const union nvtxMemRegionRef_t *refElements;
} nvtxMemRegionsUnregisterBatch_v1;

typedef struct nvtxMemRegionsUnregisterBatch_v1 nvtxMemRegionsUnregisterBatch_t;

/**
 * The name of one region.
 */
typedef struct nvtxMemRegionNameDesc_v1 {
    /**
     * `NVTX_MEM_REGION_REF_TYPE_*`.
     */
    uint32_t regionRefType;
    /**
     * An `nvtxMessageType_t`.
     */
    uint32_t nameType;
    union nvtxMemRegionRef_t region;
    nvtxMessageValue_t name;
    uint32_t category;
    uint32_t reserved0;
} nvtxMemRegionNameDesc_v1;

typedef struct nvtxMemRegionNameDesc_v1 nvtxMemRegionNameDesc_t;

/**
 * Regions to name.
 */
typedef struct nvtxMemRegionsNameBatch_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    uint32_t reserved0;
    size_t regionCount;
    size_t regionElementSize;
    const nvtxMemRegionNameDesc_t *regionElements;
    size_t reserved1;
} nvtxMemRegionsNameBatch_v1;

typedef struct nvtxMemRegionsNameBatch_v1 nvtxMemRegionsNameBatch_t;

/**
 * The rights on one region.
 */
typedef struct nvtxMemPermissionsAssignRegionDesc_v1 {
    /**
     * `NVTX_MEM_PERMISSIONS_REGION_FLAGS_*`.
     */
    uint32_t flags;
    /**
     * `NVTX_MEM_REGION_REF_TYPE_*`.
     */
    uint32_t regionRefType;
    union nvtxMemRegionRef_t region;
} nvtxMemPermissionsAssignRegionDesc_v1;

typedef struct nvtxMemPermissionsAssignRegionDesc_v1 nvtxMemPermissionsAssignRegionDesc_t;

/**
 * Rights to put into a permission set.
 */
typedef struct nvtxMemPermissionsAssignBatch_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    uint32_t reserved0;
    nvtxMemPermissionsHandle_t permissions;
    size_t regionCount;
    size_t regionElementSize;
    const nvtxMemPermissionsAssignRegionDesc_t *regionElements;
    size_t reserved1;
} nvtxMemPermissionsAssignBatch_v1;

typedef struct nvtxMemPermissionsAssignBatch_v1 nvtxMemPermissionsAssignBatch_t;

#define NVTXIDE_HANDLE(type, value) NVTX_REINTERPRET_CAST(type, NVTX_STATIC_CAST(intptr_t, value))
#define NVTX_MEM_HEAP_HANDLE_NO_TOOL NVTXIDE_HANDLE(nvtxMemHeapHandle_t, -1)
#define NVTX_MEM_REGION_HANDLE_NO_TOOL NVTXIDE_HANDLE(nvtxMemRegionHandle_t, -1)
#define NVTX_MEM_PERMISSIONS_HANDLE_NO_TOOL NVTXIDE_HANDLE(nvtxMemPermissionsHandle_t, -1)

/** The heap and the permission set that exist without being registered. */
#define NVTX_MEM_HEAP_HANDLE_PROCESS_WIDE NVTXIDE_HANDLE(nvtxMemHeapHandle_t, 0)
#define NVTX_MEM_PERMISSIONS_HANDLE_PROCESS_WIDE NVTXIDE_HANDLE(nvtxMemPermissionsHandle_t, 0)

/**
 * Introduces a block of memory that the program divides itself.
 */
NVTX_DECLSPEC nvtxMemHeapHandle_t NVTX_API nvtxMemHeapRegister(nvtxDomainHandle_t domain, const nvtxMemHeapDesc_t *desc);

/**
 * The heap is gone.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemHeapUnregister(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap);

/**
 * Every region of the heap is free again.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemHeapReset(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap);

/**
 * Reports allocations in a heap.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemRegionsRegister(nvtxDomainHandle_t domain, const nvtxMemRegionsRegisterBatch_t *desc);

/**
 * Reports regions that changed size in place.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemRegionsResize(nvtxDomainHandle_t domain, const nvtxMemRegionsResizeBatch_t *desc);

/**
 * Reports freed regions.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemRegionsUnregister(nvtxDomainHandle_t domain, const nvtxMemRegionsUnregisterBatch_t *desc);

/**
 * Names regions.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemRegionsName(nvtxDomainHandle_t domain, const nvtxMemRegionsNameBatch_t *desc);

/**
 * Sets the rights on regions.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsAssign(nvtxDomainHandle_t domain, const nvtxMemPermissionsAssignBatch_t *desc);

/**
 * Makes a permission set.
 */
NVTX_DECLSPEC nvtxMemPermissionsHandle_t NVTX_API nvtxMemPermissionsCreate(nvtxDomainHandle_t domain, int32_t creationflags);

/**
 * The permission set is gone.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsDestroy(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions);

/**
 * Empties a permission set.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsReset(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions);

/**
 * Applies a permission set to this thread's accesses or CUDA launches.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsBind(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions, uint32_t bindScope, uint32_t bindFlags);

/**
 * Undoes `nvtxMemPermissionsBind`.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsUnbind(nvtxDomainHandle_t domain, uint32_t bindScope);

#define NVTX3EXT_CBID_nvtxMemHeapRegister 0
#define NVTX3EXT_CBID_nvtxMemHeapUnregister 1
#define NVTX3EXT_CBID_nvtxMemHeapReset 2
#define NVTX3EXT_CBID_nvtxMemRegionsRegister 3
#define NVTX3EXT_CBID_nvtxMemRegionsResize 4
#define NVTX3EXT_CBID_nvtxMemRegionsUnregister 5
#define NVTX3EXT_CBID_nvtxMemRegionsName 6
#define NVTX3EXT_CBID_nvtxMemPermissionsAssign 7
#define NVTX3EXT_CBID_nvtxMemPermissionsCreate 8
#define NVTX3EXT_CBID_nvtxMemPermissionsDestroy 9
#define NVTX3EXT_CBID_nvtxMemPermissionsReset 10
#define NVTX3EXT_CBID_nvtxMemPermissionsBind 11
#define NVTX3EXT_CBID_nvtxMemPermissionsUnbind 12
#define NVTX3EXT_CBID_nvtxMemCudaGetProcessWidePermissions 13
#define NVTX3EXT_CBID_nvtxMemCudaGetDeviceWidePermissions 14
#define NVTX3EXT_CBID_nvtxMemCudaSetPeerAccess 15
#define NVTX3EXT_CBID_nvtxMemCudaMarkInitialized 16

#ifndef NVTX_NO_IMPL
typedef nvtxMemHeapHandle_t (*nvtxMemHeapRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxMemHeapDesc_t *desc);
typedef void (*nvtxMemHeapUnregister_impl_fntype)(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap);
typedef void (*nvtxMemHeapReset_impl_fntype)(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap);
typedef void (*nvtxMemRegionsRegister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxMemRegionsRegisterBatch_t *desc);
typedef void (*nvtxMemRegionsResize_impl_fntype)(nvtxDomainHandle_t domain, const nvtxMemRegionsResizeBatch_t *desc);
typedef void (*nvtxMemRegionsUnregister_impl_fntype)(nvtxDomainHandle_t domain, const nvtxMemRegionsUnregisterBatch_t *desc);
typedef void (*nvtxMemRegionsName_impl_fntype)(nvtxDomainHandle_t domain, const nvtxMemRegionsNameBatch_t *desc);
typedef void (*nvtxMemPermissionsAssign_impl_fntype)(nvtxDomainHandle_t domain, const nvtxMemPermissionsAssignBatch_t *desc);
typedef nvtxMemPermissionsHandle_t (*nvtxMemPermissionsCreate_impl_fntype)(nvtxDomainHandle_t domain, int32_t creationflags);
typedef void (*nvtxMemPermissionsDestroy_impl_fntype)(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions);
typedef void (*nvtxMemPermissionsReset_impl_fntype)(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions);
typedef void (*nvtxMemPermissionsBind_impl_fntype)(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions, uint32_t bindScope, uint32_t bindFlags);
typedef void (*nvtxMemPermissionsUnbind_impl_fntype)(nvtxDomainHandle_t domain, uint32_t bindScope);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC nvtxMemHeapHandle_t NVTX_API nvtxMemHeapRegister(nvtxDomainHandle_t domain, const nvtxMemHeapDesc_t *desc) {
    (void)domain;
    (void)desc;
    NVTXIDE_RETURN(NVTXIDE_MODULE_MEM, 0, nvtxMemHeapRegister_impl_fntype, (domain, desc), NVTX_NULLPTR)
}

NVTX_DECLSPEC void NVTX_API nvtxMemHeapUnregister(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap) {
    (void)domain;
    (void)heap;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 1, nvtxMemHeapUnregister_impl_fntype, (domain, heap))
}

NVTX_DECLSPEC void NVTX_API nvtxMemHeapReset(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap) {
    (void)domain;
    (void)heap;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 2, nvtxMemHeapReset_impl_fntype, (domain, heap))
}

NVTX_DECLSPEC void NVTX_API nvtxMemRegionsRegister(nvtxDomainHandle_t domain, const nvtxMemRegionsRegisterBatch_t *desc) {
    (void)domain;
    (void)desc;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 3, nvtxMemRegionsRegister_impl_fntype, (domain, desc))
}

NVTX_DECLSPEC void NVTX_API nvtxMemRegionsResize(nvtxDomainHandle_t domain, const nvtxMemRegionsResizeBatch_t *desc) {
    (void)domain;
    (void)desc;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 4, nvtxMemRegionsResize_impl_fntype, (domain, desc))
}

NVTX_DECLSPEC void NVTX_API nvtxMemRegionsUnregister(nvtxDomainHandle_t domain, const nvtxMemRegionsUnregisterBatch_t *desc) {
    (void)domain;
    (void)desc;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 5, nvtxMemRegionsUnregister_impl_fntype, (domain, desc))
}

NVTX_DECLSPEC void NVTX_API nvtxMemRegionsName(nvtxDomainHandle_t domain, const nvtxMemRegionsNameBatch_t *desc) {
    (void)domain;
    (void)desc;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 6, nvtxMemRegionsName_impl_fntype, (domain, desc))
}

NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsAssign(nvtxDomainHandle_t domain, const nvtxMemPermissionsAssignBatch_t *desc) {
    (void)domain;
    (void)desc;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 7, nvtxMemPermissionsAssign_impl_fntype, (domain, desc))
}

NVTX_DECLSPEC nvtxMemPermissionsHandle_t NVTX_API nvtxMemPermissionsCreate(nvtxDomainHandle_t domain, int32_t creationflags) {
    (void)domain;
    (void)creationflags;
    NVTXIDE_RETURN(NVTXIDE_MODULE_MEM, 8, nvtxMemPermissionsCreate_impl_fntype, (domain, creationflags), NVTX_NULLPTR)
}

NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsDestroy(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions) {
    (void)domain;
    (void)permissions;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 9, nvtxMemPermissionsDestroy_impl_fntype, (domain, permissions))
}

NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsReset(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions) {
    (void)domain;
    (void)permissions;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 10, nvtxMemPermissionsReset_impl_fntype, (domain, permissions))
}

NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsBind(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions, uint32_t bindScope, uint32_t bindFlags) {
    (void)domain;
    (void)permissions;
    (void)bindScope;
    (void)bindFlags;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 11, nvtxMemPermissionsBind_impl_fntype, (domain, permissions, bindScope, bindFlags))
}

NVTX_DECLSPEC void NVTX_API nvtxMemPermissionsUnbind(nvtxDomainHandle_t domain, uint32_t bindScope) {
    (void)domain;
    (void)bindScope;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 12, nvtxMemPermissionsUnbind_impl_fntype, (domain, bindScope))
}

/* NVIDIA's nvToolsExtMemCudaRt.h defines its functions through this, should it follow. */
#define NVTX_EXT_MEM_IMPL_FN_V1(result, name, parameters, arguments) \
    NVTX_DECLSPEC result name parameters { \
        typedef result(*Callback) parameters; \
        const uintptr_t callback = NVTXIDE_CALLBACK(NVTXIDE_MODULE_MEM, NVTX3EXT_CBID_##name); \
        if (callback) \
            NVTX_EXT_FN_RETURN NVTX_REINTERPRET_CAST(Callback, callback) arguments; \
        NVTX_EXT_FN_RETURN_INVALID(result) \
    }
#endif

#ifdef __cplusplus
}
#endif

#endif
