/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Names for objects of the CUDA runtime API. */

#include "nvToolsExt.h"
#include "cuda.h"
#include "driver_types.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTOOLSEXT_CUDART_V3
#define NVTOOLSEXT_CUDART_V3
#define NVTOOLSEXT_CUDART_H_

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define NVTX_RESOURCE_CLASS_CUDART 5

/**
 * Objects of the CUDA runtime API, as resource types.
 */
typedef enum nvtxResourceCUDARTType_t {
    NVTX_RESOURCE_TYPE_CUDART_DEVICE = 327680,
    NVTX_RESOURCE_TYPE_CUDART_STREAM = 327681,
    NVTX_RESOURCE_TYPE_CUDART_EVENT = 327682
} nvtxResourceCUDARTType_t;

/**
 * Names a CUDA runtime device.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCudaDeviceA(int device, const char *name);

/**
 * `nvtxNameCudaDeviceA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCudaDeviceW(int device, const wchar_t *name);

/**
 * Names a CUDA runtime stream.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCudaStreamA(cudaStream_t stream, const char *name);

/**
 * `nvtxNameCudaStreamA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCudaStreamW(cudaStream_t stream, const wchar_t *name);

/**
 * Names a CUDA runtime event.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCudaEventA(cudaEvent_t event, const char *name);

/**
 * `nvtxNameCudaEventA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCudaEventW(cudaEvent_t event, const wchar_t *name);

#ifdef UNICODE
#define nvtxNameCudaDevice nvtxNameCudaDeviceW
#define nvtxNameCudaStream nvtxNameCudaStreamW
#define nvtxNameCudaEvent nvtxNameCudaEventW
#else
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#endif

#ifndef NVTX_NO_IMPL
typedef void (NVTX_API *nvtxNameCudaDeviceA_impl_fntype)(int device, const char *name);
typedef void (NVTX_API *nvtxNameCudaDeviceW_impl_fntype)(int device, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCudaStreamA_impl_fntype)(cudaStream_t stream, const char *name);
typedef void (NVTX_API *nvtxNameCudaStreamW_impl_fntype)(cudaStream_t stream, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCudaEventA_impl_fntype)(cudaEvent_t event, const char *name);
typedef void (NVTX_API *nvtxNameCudaEventW_impl_fntype)(cudaEvent_t event, const wchar_t *name);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC void NVTX_API nvtxNameCudaDeviceA(int device, const char *name) {
    (void)device;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDART, 1, nvtxNameCudaDeviceA_impl_fntype, (device, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCudaDeviceW(int device, const wchar_t *name) {
    (void)device;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDART, 2, nvtxNameCudaDeviceW_impl_fntype, (device, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCudaStreamA(cudaStream_t stream, const char *name) {
    (void)stream;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDART, 3, nvtxNameCudaStreamA_impl_fntype, (stream, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCudaStreamW(cudaStream_t stream, const wchar_t *name) {
    (void)stream;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDART, 4, nvtxNameCudaStreamW_impl_fntype, (stream, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCudaEventA(cudaEvent_t event, const char *name) {
    (void)event;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDART, 5, nvtxNameCudaEventA_impl_fntype, (event, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCudaEventW(cudaEvent_t event, const wchar_t *name) {
    (void)event;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDART, 6, nvtxNameCudaEventW_impl_fntype, (event, name))
}
#endif

#ifdef __cplusplus
}
#endif

#endif
