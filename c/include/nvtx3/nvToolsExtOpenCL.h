/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* Names for OpenCL objects. */

#include "nvToolsExt.h"
#include <CL/cl.h>

/* The guards are those of NVIDIA's header, so that either may come first. */
#ifndef NVTOOLSEXT_OPENCL_V3
#define NVTOOLSEXT_OPENCL_V3
#define NVTOOLSEXT_OPENCL_H_

#ifndef NVTX_NO_IMPL
#include "nvtxDetail/nvtxideBinding.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define NVTX_RESOURCE_CLASS_OPENCL 6

/**
 * OpenCL objects, as resource types.
 */
typedef enum nvtxResourceOpenCLType_t {
    NVTX_RESOURCE_TYPE_OPENCL_DEVICE = 393217,
    NVTX_RESOURCE_TYPE_OPENCL_CONTEXT = 393218,
    NVTX_RESOURCE_TYPE_OPENCL_COMMANDQUEUE = 393219,
    NVTX_RESOURCE_TYPE_OPENCL_MEMOBJECT = 393220,
    NVTX_RESOURCE_TYPE_OPENCL_SAMPLER = 393221,
    NVTX_RESOURCE_TYPE_OPENCL_PROGRAM = 393222,
    NVTX_RESOURCE_TYPE_OPENCL_EVENT = 393223
} nvtxResourceOpenCLType_t;

/**
 * Names an OpenCL device.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClDeviceA(cl_device_id device, const char *name);

/**
 * `nvtxNameClDeviceA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClDeviceW(cl_device_id device, const wchar_t *name);

/**
 * Names an OpenCL context.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClContextA(cl_context context, const char *name);

/**
 * `nvtxNameClContextA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClContextW(cl_context context, const wchar_t *name);

/**
 * Names an OpenCL command queue.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClCommandQueueA(cl_command_queue queue, const char *name);

/**
 * `nvtxNameClCommandQueueA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClCommandQueueW(cl_command_queue queue, const wchar_t *name);

/**
 * Names an OpenCL memory object.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClMemObjectA(cl_mem memory, const char *name);

/**
 * `nvtxNameClMemObjectA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClMemObjectW(cl_mem memory, const wchar_t *name);

/**
 * Names an OpenCL sampler.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClSamplerA(cl_sampler sampler, const char *name);

/**
 * `nvtxNameClSamplerA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClSamplerW(cl_sampler sampler, const wchar_t *name);

/**
 * Names an OpenCL program.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClProgramA(cl_program program, const char *name);

/**
 * `nvtxNameClProgramA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClProgramW(cl_program program, const wchar_t *name);

/**
 * Names an OpenCL event.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClEventA(cl_event event, const char *name);

/**
 * `nvtxNameClEventA` for a wide string.
 */
NVTX_DECLSPEC void NVTX_API nvtxNameClEventW(cl_event event, const wchar_t *name);

#ifdef UNICODE
#define nvtxNameClDevice nvtxNameClDeviceW
#define nvtxNameClContext nvtxNameClContextW
#define nvtxNameClCommandQueue nvtxNameClCommandQueueW
#define nvtxNameClMemObject nvtxNameClMemObjectW
#define nvtxNameClSampler nvtxNameClSamplerW
#define nvtxNameClProgram nvtxNameClProgramW
#define nvtxNameClEvent nvtxNameClEventW
#else
#define nvtxNameClDevice nvtxNameClDeviceA
#define nvtxNameClContext nvtxNameClContextA
#define nvtxNameClCommandQueue nvtxNameClCommandQueueA
#define nvtxNameClMemObject nvtxNameClMemObjectA
#define nvtxNameClSampler nvtxNameClSamplerA
#define nvtxNameClProgram nvtxNameClProgramA
#define nvtxNameClEvent nvtxNameClEventA
#endif

#ifndef NVTX_NO_IMPL
typedef void (NVTX_API *nvtxNameClDeviceA_impl_fntype)(cl_device_id device, const char *name);
typedef void (NVTX_API *nvtxNameClDeviceW_impl_fntype)(cl_device_id device, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClContextA_impl_fntype)(cl_context context, const char *name);
typedef void (NVTX_API *nvtxNameClContextW_impl_fntype)(cl_context context, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClCommandQueueA_impl_fntype)(cl_command_queue queue, const char *name);
typedef void (NVTX_API *nvtxNameClCommandQueueW_impl_fntype)(cl_command_queue queue, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClMemObjectA_impl_fntype)(cl_mem memory, const char *name);
typedef void (NVTX_API *nvtxNameClMemObjectW_impl_fntype)(cl_mem memory, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClSamplerA_impl_fntype)(cl_sampler sampler, const char *name);
typedef void (NVTX_API *nvtxNameClSamplerW_impl_fntype)(cl_sampler sampler, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClProgramA_impl_fntype)(cl_program program, const char *name);
typedef void (NVTX_API *nvtxNameClProgramW_impl_fntype)(cl_program program, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClEventA_impl_fntype)(cl_event event, const char *name);
typedef void (NVTX_API *nvtxNameClEventW_impl_fntype)(cl_event event, const wchar_t *name);
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif


NVTX_DECLSPEC void NVTX_API nvtxNameClDeviceA(cl_device_id device, const char *name) {
    (void)device;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 1, nvtxNameClDeviceA_impl_fntype, (device, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClDeviceW(cl_device_id device, const wchar_t *name) {
    (void)device;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 2, nvtxNameClDeviceW_impl_fntype, (device, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClContextA(cl_context context, const char *name) {
    (void)context;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 3, nvtxNameClContextA_impl_fntype, (context, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClContextW(cl_context context, const wchar_t *name) {
    (void)context;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 4, nvtxNameClContextW_impl_fntype, (context, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClCommandQueueA(cl_command_queue queue, const char *name) {
    (void)queue;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 5, nvtxNameClCommandQueueA_impl_fntype, (queue, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClCommandQueueW(cl_command_queue queue, const wchar_t *name) {
    (void)queue;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 6, nvtxNameClCommandQueueW_impl_fntype, (queue, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClMemObjectA(cl_mem memory, const char *name) {
    (void)memory;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 7, nvtxNameClMemObjectA_impl_fntype, (memory, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClMemObjectW(cl_mem memory, const wchar_t *name) {
    (void)memory;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 8, nvtxNameClMemObjectW_impl_fntype, (memory, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClSamplerA(cl_sampler sampler, const char *name) {
    (void)sampler;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 9, nvtxNameClSamplerA_impl_fntype, (sampler, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClSamplerW(cl_sampler sampler, const wchar_t *name) {
    (void)sampler;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 10, nvtxNameClSamplerW_impl_fntype, (sampler, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClProgramA(cl_program program, const char *name) {
    (void)program;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 11, nvtxNameClProgramA_impl_fntype, (program, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClProgramW(cl_program program, const wchar_t *name) {
    (void)program;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 12, nvtxNameClProgramW_impl_fntype, (program, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClEventA(cl_event event, const char *name) {
    (void)event;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 13, nvtxNameClEventA_impl_fntype, (event, name))
}

NVTX_DECLSPEC void NVTX_API nvtxNameClEventW(cl_event event, const wchar_t *name) {
    (void)event;
    (void)name;
    NVTXIDE_CALL(NVTXIDE_MODULE_OPENCL, 14, nvtxNameClEventW_impl_fntype, (event, name))
}
#endif

#ifdef __cplusplus
}
#endif

#endif
