/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Names for objects of the CUDA driver API. */

#include "nvToolsExt.h"
#include "cuda.h"

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTOOLSEXT_CUDA_V3
#define NVTOOLSEXT_CUDA_V3
#define NVTOOLSEXT_CUDA_H_

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define NVTX_RESOURCE_CLASS_CUDA 4

/**
 * Objects of the CUDA driver API, as resource types.
 */
typedef enum nvtxResourceCUDAType_t {
    NVTX_RESOURCE_TYPE_CUDA_DEVICE = 262145,
    NVTX_RESOURCE_TYPE_CUDA_CONTEXT = 262146,
    NVTX_RESOURCE_TYPE_CUDA_STREAM = 262147,
    NVTX_RESOURCE_TYPE_CUDA_EVENT = 262148
} nvtxResourceCUDAType_t;

/**
 * Names a CUDA driver device.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuDeviceA(CUdevice device, const char *name);

/**
 * `nvtxNameCuDeviceA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuDeviceW(CUdevice device, const wchar_t *name);

/**
 * Names a CUDA driver context.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuContextA(CUcontext context, const char *name);

/**
 * `nvtxNameCuContextA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuContextW(CUcontext context, const wchar_t *name);

/**
 * Names a CUDA driver stream.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuStreamA(CUstream stream, const char *name);

/**
 * `nvtxNameCuStreamA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuStreamW(CUstream stream, const wchar_t *name);

/**
 * Names a CUDA driver event.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuEventA(CUevent event, const char *name);

/**
 * `nvtxNameCuEventA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameCuEventW(CUevent event, const wchar_t *name);

#ifdef UNICODE
#define nvtxNameCuDevice nvtxNameCuDeviceW
#define nvtxNameCuContext nvtxNameCuContextW
#define nvtxNameCuStream nvtxNameCuStreamW
#define nvtxNameCuEvent nvtxNameCuEventW
#else
#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
#endif

#ifndef NVTX_NO_IMPL
typedef void (NVTX_API *nvtxNameCuDeviceA_impl_fntype)(CUdevice device, const char *name);
typedef void (NVTX_API *nvtxNameCuDeviceW_impl_fntype)(CUdevice device, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCuContextA_impl_fntype)(CUcontext context, const char *name);
typedef void (NVTX_API *nvtxNameCuContextW_impl_fntype)(CUcontext context, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCuStreamA_impl_fntype)(CUstream stream, const char *name);
typedef void (NVTX_API *nvtxNameCuStreamW_impl_fntype)(CUstream stream, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCuEventA_impl_fntype)(CUevent event, const char *name);
typedef void (NVTX_API *nvtxNameCuEventW_impl_fntype)(CUevent event, const wchar_t *name);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC void NVTX_API nvtxNameCuDeviceA(CUdevice device, const char *name) {
    (void)device;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 1, nvtxNameCuDeviceA_impl_fntype, (device, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuDeviceW(CUdevice device, const wchar_t *name) {
    (void)device;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 2, nvtxNameCuDeviceW_impl_fntype, (device, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuContextA(CUcontext context, const char *name) {
    (void)context;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 3, nvtxNameCuContextA_impl_fntype, (context, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuContextW(CUcontext context, const wchar_t *name) {
    (void)context;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 4, nvtxNameCuContextW_impl_fntype, (context, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuStreamA(CUstream stream, const char *name) {
    (void)stream;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 5, nvtxNameCuStreamA_impl_fntype, (stream, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuStreamW(CUstream stream, const wchar_t *name) {
    (void)stream;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 6, nvtxNameCuStreamW_impl_fntype, (stream, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuEventA(CUevent event, const char *name) {
    (void)event;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 7, nvtxNameCuEventA_impl_fntype, (event, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameCuEventW(CUevent event, const wchar_t *name) {
    (void)event;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_CUDA, 8, nvtxNameCuEventW_impl_fntype, (event, name))
}
#endif

#ifdef __cplusplus
}
#endif

#endif
