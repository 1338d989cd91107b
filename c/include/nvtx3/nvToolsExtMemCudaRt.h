/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* The CUDA part of the memory extension. */

#include "nvToolsExtMem.h"
#include "cuda.h"
#include "cuda_runtime.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTX_MEM_CUDART_CONTENTS_V1
#define NVTX_MEM_CUDART_CONTENTS_V1
#define NVTX_EXT_IMPL_MEM_CUDART_V1

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Memory described by an `nvtxMemCudaArrayRangeDesc_t` or an `nvtxMemCuArrayRangeDesc_t`.
 */
#define NVTX_MEM_TYPE_CUDA_ARRAY 17

#define NVTX_MEM_TYPE_CU_ARRAY 18

/**
 * Stands for every peer in `nvtxMemCudaSetPeerAccess`.
 */
#define NVTX_MEM_CUDA_PEER_ALL_DEVICES -1

/**
 * A box within an array of the CUDA runtime API.
 */
typedef struct nvtxMemCudaArrayRangeDesc_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    uint32_t reserved0;
    cudaArray_t src;
    size_t offset[3];
    size_t extent[3];
} nvtxMemCudaArrayRangeDesc_v1;

typedef struct nvtxMemCudaArrayRangeDesc_v1 nvtxMemCudaArrayRangeDesc_t;

/**
 * A box within an array of the CUDA driver API.
 */
typedef struct nvtxMemCuArrayRangeDesc_v1 {
    /**
     * `NVTX_EXT_COMPATID_MEM`.
     */
    uint16_t extCompatID;
    uint16_t structSize;
    uint32_t reserved0;
    CUarray src;
    size_t offset[3];
    size_t extent[3];
} nvtxMemCuArrayRangeDesc_v1;

typedef struct nvtxMemCuArrayRangeDesc_v1 nvtxMemCuArrayRangeDesc_t;

/**
 * Memory that holds valid data.
 */
typedef struct nvtxMemMarkInitializedBatch_v1 {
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
} nvtxMemMarkInitializedBatch_v1;

typedef struct nvtxMemMarkInitializedBatch_v1 nvtxMemMarkInitializedBatch_t;

/**
 * Returns the permission set that holds on every CUDA device.
 */
NVTX_DECLSPEC nvtxMemPermissionsHandle_t NVTX_API nvtxMemCudaGetProcessWidePermissions(nvtxDomainHandle_t domain);

/**
 * Returns the permission set that holds on one CUDA device.
 */
NVTX_DECLSPEC nvtxMemPermissionsHandle_t NVTX_API nvtxMemCudaGetDeviceWidePermissions(nvtxDomainHandle_t domain, int device);

/**
 * Sets the rights on another device's memory.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemCudaSetPeerAccess(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions, int devicePeer, uint32_t flags);

/**
 * Says that memory holds valid data from this point of a stream on.
 */
NVTX_DECLSPEC void NVTX_API nvtxMemCudaMarkInitialized(nvtxDomainHandle_t domain, cudaStream_t stream, uint8_t isPerThreadStream, const nvtxMemMarkInitializedBatch_t *desc);

#ifndef NVTX_NO_IMPL
typedef nvtxMemPermissionsHandle_t (*nvtxMemCudaGetProcessWidePermissions_impl_fntype)(nvtxDomainHandle_t domain);
typedef nvtxMemPermissionsHandle_t (*nvtxMemCudaGetDeviceWidePermissions_impl_fntype)(nvtxDomainHandle_t domain, int device);
typedef void (*nvtxMemCudaSetPeerAccess_impl_fntype)(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions, int devicePeer, uint32_t flags);
typedef void (*nvtxMemCudaMarkInitialized_impl_fntype)(nvtxDomainHandle_t domain, cudaStream_t stream, uint8_t isPerThreadStream, const nvtxMemMarkInitializedBatch_t *desc);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC nvtxMemPermissionsHandle_t NVTX_API nvtxMemCudaGetProcessWidePermissions(nvtxDomainHandle_t domain) {
    (void)domain;
    NVTXIDE_RETURN(NVTXIDE_MODULE_MEM, 13, nvtxMemCudaGetProcessWidePermissions_impl_fntype, (domain), NVTX_NULLPTR)
}

NVTX_DECLSPEC nvtxMemPermissionsHandle_t NVTX_API nvtxMemCudaGetDeviceWidePermissions(nvtxDomainHandle_t domain, int device) {
    (void)domain;
    (void)device;
    NVTXIDE_RETURN(NVTXIDE_MODULE_MEM, 14, nvtxMemCudaGetDeviceWidePermissions_impl_fntype, (domain, device), NVTX_NULLPTR)
}

NVTX_DECLSPEC void NVTX_API nvtxMemCudaSetPeerAccess(nvtxDomainHandle_t domain, nvtxMemPermissionsHandle_t permissions, int devicePeer, uint32_t flags) {
    (void)domain;
    (void)permissions;
    (void)devicePeer;
    (void)flags;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 15, nvtxMemCudaSetPeerAccess_impl_fntype, (domain, permissions, devicePeer, flags))
}

NVTX_DECLSPEC void NVTX_API nvtxMemCudaMarkInitialized(nvtxDomainHandle_t domain, cudaStream_t stream, uint8_t isPerThreadStream, const nvtxMemMarkInitializedBatch_t *desc) {
    (void)domain;
    (void)stream;
    (void)isPerThreadStream;
    (void)desc;
    NVTXIDE_CALL(NVTXIDE_MODULE_MEM, 16, nvtxMemCudaMarkInitialized_impl_fntype, (domain, stream, isPerThreadStream, desc))
}
#endif

#ifdef __cplusplus
}
#endif

#endif
