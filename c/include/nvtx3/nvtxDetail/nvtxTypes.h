/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* For tool authors: how a tool attaches to the core modules. nvToolsExt.h includes this. */

#ifndef NVTXIDE_TOOL_TYPES
#define NVTXIDE_TOOL_TYPES

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Which of a tool's entry points the CUDA driver is asked for.
 */
typedef enum NvtxInjectionInitializerKind {
    NVTX_INJECTION_INITIALIZER_INVALID = 0,
    NVTX_INJECTION_INITIALIZER_CORE = 1,
    NVTX_INJECTION_INITIALIZER_EXTENSION = 2,
    NVTX_INJECTION_INITIALIZER_SIZE = 3,
    NVTX_INJECTION_INITIALIZER_FORCE_INT = 2147483647
} NvtxInjectionInitializerKind;

/**
 * The groups of functions that have a function table each.
 */
typedef enum NvtxCallbackModule {
    NVTX_CB_MODULE_INVALID = 0,
    NVTX_CB_MODULE_CORE = 1,
    NVTX_CB_MODULE_CUDA = 2,
    NVTX_CB_MODULE_OPENCL = 3,
    NVTX_CB_MODULE_CUDART = 4,
    NVTX_CB_MODULE_CORE2 = 5,
    NVTX_CB_MODULE_SYNC = 6,
    NVTX_CB_MODULE_SIZE = 7,
    NVTX_CB_MODULE_FORCE_INT = 2147483647
} NvtxCallbackModule;

typedef enum NvtxExportTableID {
    NVTX_ETID_INVALID = 0,
    /**
     * An `NvtxExportTableCallbacks`.
     */
    NVTX_ETID_CALLBACKS = 1,
    NVTX_ETID_RESERVED0 = 2,
    /**
     * An `NvtxExportTableVersionInfo`.
     */
    NVTX_ETID_VERSIONINFO = 3,
    NVTX_ETID_SIZE = 4,
    NVTX_ETID_FORCE_INT = 2147483647
} NvtxExportTableID;

/**
 * Stand-ins that let a tool name its callbacks without the CUDA, OpenCL and sync headers.
 */
typedef int nvtx_CUdevice;

typedef void *nvtx_CUcontext;

typedef void *nvtx_CUstream;

typedef void *nvtx_CUevent;

typedef void *nvtx_cudaStream_t;

typedef void *nvtx_cudaEvent_t;

typedef void *nvtx_cl_platform_id;

typedef void *nvtx_cl_device_id;

typedef void *nvtx_cl_context;

typedef void *nvtx_cl_command_queue;

typedef void *nvtx_cl_mem;

typedef void *nvtx_cl_program;

typedef void *nvtx_cl_kernel;

typedef void *nvtx_cl_event;

typedef void *nvtx_cl_sampler;

typedef void *nvtx_nvtxSyncUser_t;

typedef void nvtx_nvtxSyncUserAttributes_t;

/**
 * Returns the table with this `NvtxExportTableID`, or NULL.
 */
typedef const void *(NVTX_API *NvtxGetExportTableFunc_t)(uint32_t exportTableId);

/**
 * A tool's `InitializeInjectionNvtx2`. It returns 0 to refuse.
 */
typedef int (NVTX_API *NvtxInitializeInjectionNvtxFunc_t)(NvtxGetExportTableFunc_t exportTable);

/**
 * An entry point, cast to a common type.
 */
typedef void (*NvtxInjectionGenericFunc_t)(void);

/**
 * The CUDA driver's `cuNvtxGetInjectionInitializer`. It returns 0 for success.
 */
typedef int (*NvtxGetInjectionInitializerFunc_t)(enum NvtxInjectionInitializerKind kind, NvtxInjectionGenericFunc_t *initializer);

/**
 * A callback, cast to a common type. NULL turns the call into a no-op.
 */
typedef void (*NvtxFunctionPointer)(void);

/**
 * Pointers to the slots of one module, by callback id. A tool writes `*table[id]`.
 */
typedef NvtxFunctionPointer **NvtxFunctionTable;

typedef struct NvtxExportTableCallbacks {
    size_t struct_size;
    /**
     * Gives a module's table and its number of ids. Either output may be NULL.
     * Returns 0 for an unknown module.
     */
    int (NVTX_API *GetModuleFunctionTable)(enum NvtxCallbackModule callback_module, NvtxFunctionTable *out_table, unsigned int *out_size);
} NvtxExportTableCallbacks;

typedef struct NvtxExportTableVersionInfo {
    size_t struct_size;
    /**
     * The client's `NVTX_VERSION`.
     */
    uint32_t version;
    uint32_t reserved0;
    /**
     * Lets the tool state its own version. Nothing depends on it.
     */
    void (NVTX_API *SetInjectionNvtxVersion)(uint32_t version);
} NvtxExportTableVersionInfo;

typedef enum NvtxCallbackIdCore {
    NVTX_CBID_CORE_INVALID = 0,
    NVTX_CBID_CORE_MarkEx = 1,
    NVTX_CBID_CORE_MarkA = 2,
    NVTX_CBID_CORE_MarkW = 3,
    NVTX_CBID_CORE_RangeStartEx = 4,
    NVTX_CBID_CORE_RangeStartA = 5,
    NVTX_CBID_CORE_RangeStartW = 6,
    NVTX_CBID_CORE_RangeEnd = 7,
    NVTX_CBID_CORE_RangePushEx = 8,
    NVTX_CBID_CORE_RangePushA = 9,
    NVTX_CBID_CORE_RangePushW = 10,
    NVTX_CBID_CORE_RangePop = 11,
    NVTX_CBID_CORE_NameCategoryA = 12,
    NVTX_CBID_CORE_NameCategoryW = 13,
    NVTX_CBID_CORE_NameOsThreadA = 14,
    NVTX_CBID_CORE_NameOsThreadW = 15,
    NVTX_CBID_CORE_SIZE = 16,
    NVTX_CBID_CORE_FORCE_INT = 2147483647
} NvtxCallbackIdCore;

typedef enum NvtxCallbackIdCore2 {
    NVTX_CBID_CORE2_INVALID = 0,
    NVTX_CBID_CORE2_DomainMarkEx = 1,
    NVTX_CBID_CORE2_DomainRangeStartEx = 2,
    NVTX_CBID_CORE2_DomainRangeEnd = 3,
    NVTX_CBID_CORE2_DomainRangePushEx = 4,
    NVTX_CBID_CORE2_DomainRangePop = 5,
    NVTX_CBID_CORE2_DomainResourceCreate = 6,
    NVTX_CBID_CORE2_DomainResourceDestroy = 7,
    NVTX_CBID_CORE2_DomainNameCategoryA = 8,
    NVTX_CBID_CORE2_DomainNameCategoryW = 9,
    NVTX_CBID_CORE2_DomainRegisterStringA = 10,
    NVTX_CBID_CORE2_DomainRegisterStringW = 11,
    NVTX_CBID_CORE2_DomainCreateA = 12,
    NVTX_CBID_CORE2_DomainCreateW = 13,
    NVTX_CBID_CORE2_DomainDestroy = 14,
    NVTX_CBID_CORE2_Initialize = 15,
    NVTX_CBID_CORE2_SIZE = 16,
    NVTX_CBID_CORE2_FORCE_INT = 2147483647
} NvtxCallbackIdCore2;

typedef enum NvtxCallbackIdCuda {
    NVTX_CBID_CUDA_INVALID = 0,
    NVTX_CBID_CUDA_NameCuDeviceA = 1,
    NVTX_CBID_CUDA_NameCuDeviceW = 2,
    NVTX_CBID_CUDA_NameCuContextA = 3,
    NVTX_CBID_CUDA_NameCuContextW = 4,
    NVTX_CBID_CUDA_NameCuStreamA = 5,
    NVTX_CBID_CUDA_NameCuStreamW = 6,
    NVTX_CBID_CUDA_NameCuEventA = 7,
    NVTX_CBID_CUDA_NameCuEventW = 8,
    NVTX_CBID_CUDA_SIZE = 9,
    NVTX_CBID_CUDA_FORCE_INT = 2147483647
} NvtxCallbackIdCuda;

typedef enum NvtxCallbackIdCudaRt {
    NVTX_CBID_CUDART_INVALID = 0,
    NVTX_CBID_CUDART_NameCudaDeviceA = 1,
    NVTX_CBID_CUDART_NameCudaDeviceW = 2,
    NVTX_CBID_CUDART_NameCudaStreamA = 3,
    NVTX_CBID_CUDART_NameCudaStreamW = 4,
    NVTX_CBID_CUDART_NameCudaEventA = 5,
    NVTX_CBID_CUDART_NameCudaEventW = 6,
    NVTX_CBID_CUDART_SIZE = 7,
    NVTX_CBID_CUDART_FORCE_INT = 2147483647
} NvtxCallbackIdCudaRt;

typedef enum NvtxCallbackIdOpenCL {
    NVTX_CBID_OPENCL_INVALID = 0,
    NVTX_CBID_OPENCL_NameClDeviceA = 1,
    NVTX_CBID_OPENCL_NameClDeviceW = 2,
    NVTX_CBID_OPENCL_NameClContextA = 3,
    NVTX_CBID_OPENCL_NameClContextW = 4,
    NVTX_CBID_OPENCL_NameClCommandQueueA = 5,
    NVTX_CBID_OPENCL_NameClCommandQueueW = 6,
    NVTX_CBID_OPENCL_NameClMemObjectA = 7,
    NVTX_CBID_OPENCL_NameClMemObjectW = 8,
    NVTX_CBID_OPENCL_NameClSamplerA = 9,
    NVTX_CBID_OPENCL_NameClSamplerW = 10,
    NVTX_CBID_OPENCL_NameClProgramA = 11,
    NVTX_CBID_OPENCL_NameClProgramW = 12,
    NVTX_CBID_OPENCL_NameClEventA = 13,
    NVTX_CBID_OPENCL_NameClEventW = 14,
    NVTX_CBID_OPENCL_SIZE = 15,
    NVTX_CBID_OPENCL_FORCE_INT = 2147483647
} NvtxCallbackIdOpenCL;

typedef enum NvtxCallbackIdSync {
    NVTX_CBID_SYNC_INVALID = 0,
    NVTX_CBID_SYNC_DomainSyncUserCreate = 1,
    NVTX_CBID_SYNC_DomainSyncUserDestroy = 2,
    NVTX_CBID_SYNC_DomainSyncUserAcquireStart = 3,
    NVTX_CBID_SYNC_DomainSyncUserAcquireFailed = 4,
    NVTX_CBID_SYNC_DomainSyncUserAcquireSuccess = 5,
    NVTX_CBID_SYNC_DomainSyncUserReleasing = 6,
    NVTX_CBID_SYNC_SIZE = 7,
    NVTX_CBID_SYNC_FORCE_INT = 2147483647
} NvtxCallbackIdSync;

typedef void (NVTX_API *nvtxMarkEx_impl_fntype)(const nvtxEventAttributes_t *eventAttrib);
typedef void (NVTX_API *nvtxMarkA_impl_fntype)(const char *message);
typedef void (NVTX_API *nvtxMarkW_impl_fntype)(const wchar_t *message);
typedef nvtxRangeId_t (NVTX_API *nvtxRangeStartEx_impl_fntype)(const nvtxEventAttributes_t *eventAttrib);
typedef nvtxRangeId_t (NVTX_API *nvtxRangeStartA_impl_fntype)(const char *message);
typedef nvtxRangeId_t (NVTX_API *nvtxRangeStartW_impl_fntype)(const wchar_t *message);
typedef void (NVTX_API *nvtxRangeEnd_impl_fntype)(nvtxRangeId_t id);
typedef int (NVTX_API *nvtxRangePushEx_impl_fntype)(const nvtxEventAttributes_t *eventAttrib);
typedef int (NVTX_API *nvtxRangePushA_impl_fntype)(const char *message);
typedef int (NVTX_API *nvtxRangePushW_impl_fntype)(const wchar_t *message);
typedef int (NVTX_API *nvtxRangePop_impl_fntype)(void);
typedef void (NVTX_API *nvtxNameCategoryA_impl_fntype)(uint32_t category, const char *name);
typedef void (NVTX_API *nvtxNameCategoryW_impl_fntype)(uint32_t category, const wchar_t *name);
typedef void (NVTX_API *nvtxNameOsThreadA_impl_fntype)(uint32_t threadId, const char *name);
typedef void (NVTX_API *nvtxNameOsThreadW_impl_fntype)(uint32_t threadId, const wchar_t *name);
typedef void (NVTX_API *nvtxDomainMarkEx_impl_fntype)(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib);
typedef nvtxRangeId_t (NVTX_API *nvtxDomainRangeStartEx_impl_fntype)(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib);
typedef void (NVTX_API *nvtxDomainRangeEnd_impl_fntype)(nvtxDomainHandle_t domain, nvtxRangeId_t id);
typedef int (NVTX_API *nvtxDomainRangePushEx_impl_fntype)(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *eventAttrib);
typedef int (NVTX_API *nvtxDomainRangePop_impl_fntype)(nvtxDomainHandle_t domain);
typedef nvtxResourceHandle_t (NVTX_API *nvtxDomainResourceCreate_impl_fntype)(nvtxDomainHandle_t domain, nvtxResourceAttributes_t *attribs);
typedef void (NVTX_API *nvtxDomainResourceDestroy_impl_fntype)(nvtxResourceHandle_t resource);
typedef void (NVTX_API *nvtxDomainNameCategoryA_impl_fntype)(nvtxDomainHandle_t domain, uint32_t category, const char *name);
typedef void (NVTX_API *nvtxDomainNameCategoryW_impl_fntype)(nvtxDomainHandle_t domain, uint32_t category, const wchar_t *name);
typedef nvtxStringHandle_t (NVTX_API *nvtxDomainRegisterStringA_impl_fntype)(nvtxDomainHandle_t domain, const char *string);
typedef nvtxStringHandle_t (NVTX_API *nvtxDomainRegisterStringW_impl_fntype)(nvtxDomainHandle_t domain, const wchar_t *string);
typedef nvtxDomainHandle_t (NVTX_API *nvtxDomainCreateA_impl_fntype)(const char *name);
typedef nvtxDomainHandle_t (NVTX_API *nvtxDomainCreateW_impl_fntype)(const wchar_t *name);
typedef void (NVTX_API *nvtxDomainDestroy_impl_fntype)(nvtxDomainHandle_t domain);
typedef void (NVTX_API *nvtxInitialize_impl_fntype)(const void *reserved);

typedef void (NVTX_API *nvtxNameCuDeviceA_fakeimpl_fntype)(nvtx_CUdevice device, const char *name);
typedef void (NVTX_API *nvtxNameCuDeviceW_fakeimpl_fntype)(nvtx_CUdevice device, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCuContextA_fakeimpl_fntype)(nvtx_CUcontext context, const char *name);
typedef void (NVTX_API *nvtxNameCuContextW_fakeimpl_fntype)(nvtx_CUcontext context, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCuStreamA_fakeimpl_fntype)(nvtx_CUstream stream, const char *name);
typedef void (NVTX_API *nvtxNameCuStreamW_fakeimpl_fntype)(nvtx_CUstream stream, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCuEventA_fakeimpl_fntype)(nvtx_CUevent event, const char *name);
typedef void (NVTX_API *nvtxNameCuEventW_fakeimpl_fntype)(nvtx_CUevent event, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCudaDeviceA_fakeimpl_fntype)(int device, const char *name);
typedef void (NVTX_API *nvtxNameCudaDeviceW_fakeimpl_fntype)(int device, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCudaStreamA_fakeimpl_fntype)(nvtx_cudaStream_t stream, const char *name);
typedef void (NVTX_API *nvtxNameCudaStreamW_fakeimpl_fntype)(nvtx_cudaStream_t stream, const wchar_t *name);
typedef void (NVTX_API *nvtxNameCudaEventA_fakeimpl_fntype)(nvtx_cudaEvent_t event, const char *name);
typedef void (NVTX_API *nvtxNameCudaEventW_fakeimpl_fntype)(nvtx_cudaEvent_t event, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClDeviceA_fakeimpl_fntype)(nvtx_cl_device_id device, const char *name);
typedef void (NVTX_API *nvtxNameClDeviceW_fakeimpl_fntype)(nvtx_cl_device_id device, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClContextA_fakeimpl_fntype)(nvtx_cl_context context, const char *name);
typedef void (NVTX_API *nvtxNameClContextW_fakeimpl_fntype)(nvtx_cl_context context, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClCommandQueueA_fakeimpl_fntype)(nvtx_cl_command_queue queue, const char *name);
typedef void (NVTX_API *nvtxNameClCommandQueueW_fakeimpl_fntype)(nvtx_cl_command_queue queue, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClMemObjectA_fakeimpl_fntype)(nvtx_cl_mem memory, const char *name);
typedef void (NVTX_API *nvtxNameClMemObjectW_fakeimpl_fntype)(nvtx_cl_mem memory, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClSamplerA_fakeimpl_fntype)(nvtx_cl_sampler sampler, const char *name);
typedef void (NVTX_API *nvtxNameClSamplerW_fakeimpl_fntype)(nvtx_cl_sampler sampler, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClProgramA_fakeimpl_fntype)(nvtx_cl_program program, const char *name);
typedef void (NVTX_API *nvtxNameClProgramW_fakeimpl_fntype)(nvtx_cl_program program, const wchar_t *name);
typedef void (NVTX_API *nvtxNameClEventA_fakeimpl_fntype)(nvtx_cl_event event, const char *name);
typedef void (NVTX_API *nvtxNameClEventW_fakeimpl_fntype)(nvtx_cl_event event, const wchar_t *name);
typedef nvtx_nvtxSyncUser_t (NVTX_API *nvtxDomainSyncUserCreate_fakeimpl_fntype)(nvtxDomainHandle_t domain, const nvtx_nvtxSyncUserAttributes_t *attribs);
typedef void (NVTX_API *nvtxDomainSyncUserDestroy_fakeimpl_fntype)(nvtx_nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserAcquireStart_fakeimpl_fntype)(nvtx_nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserAcquireFailed_fakeimpl_fntype)(nvtx_nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserAcquireSuccess_fakeimpl_fntype)(nvtx_nvtxSyncUser_t handle);
typedef void (NVTX_API *nvtxDomainSyncUserReleasing_fakeimpl_fntype)(nvtx_nvtxSyncUser_t handle);

#ifdef __cplusplus
}
#endif

#endif
