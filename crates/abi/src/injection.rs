//! `nvtxDetail/nvtxTypes.h`: how a tool attaches to the core modules.

use super::*;

/// Stand-ins that let a tool name its callbacks without the CUDA, OpenCL and sync headers.
pub type nvtx_CUdevice = c_int;
pub type nvtx_CUcontext = *mut c_void;
pub type nvtx_CUstream = *mut c_void;
pub type nvtx_CUevent = *mut c_void;
pub type nvtx_cudaStream_t = *mut c_void;
pub type nvtx_cudaEvent_t = *mut c_void;
pub type nvtx_cl_platform_id = *mut c_void;
pub type nvtx_cl_device_id = *mut c_void;
pub type nvtx_cl_context = *mut c_void;
pub type nvtx_cl_command_queue = *mut c_void;
pub type nvtx_cl_mem = *mut c_void;
pub type nvtx_cl_program = *mut c_void;
pub type nvtx_cl_kernel = *mut c_void;
pub type nvtx_cl_event = *mut c_void;
pub type nvtx_cl_sampler = *mut c_void;
pub type nvtx_nvtxSyncUser_t = *mut c_void;
pub type nvtx_nvtxSyncUserAttributes_t = c_void;

/// Returns the table with this `NvtxExportTableID`, or NULL.
pub type NvtxGetExportTableFunc_t =
    Option<unsafe extern "C" fn(exportTableId: u32) -> *const c_void>;

/// A tool's `InitializeInjectionNvtx2`. It returns 0 to refuse.
pub type NvtxInitializeInjectionNvtxFunc_t =
    Option<unsafe extern "C" fn(exportTable: NvtxGetExportTableFunc_t) -> c_int>;

/// Which of a tool's entry points the CUDA driver is asked for.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NvtxInjectionInitializerKind {
    NVTX_INJECTION_INITIALIZER_INVALID = 0,
    NVTX_INJECTION_INITIALIZER_CORE = 1,
    NVTX_INJECTION_INITIALIZER_EXTENSION = 2,
    NVTX_INJECTION_INITIALIZER_SIZE = 3,
    NVTX_INJECTION_INITIALIZER_FORCE_INT = 0x7fff_ffff,
}

/// An entry point, cast to a common type.
pub type NvtxInjectionGenericFunc_t = Option<unsafe extern "C" fn()>;

/// The CUDA driver's `cuNvtxGetInjectionInitializer`. It returns 0 for success.
pub type NvtxGetInjectionInitializerFunc_t = Option<
    unsafe extern "C" fn(
        kind: NvtxInjectionInitializerKind,
        initializer: *mut NvtxInjectionGenericFunc_t,
    ) -> c_int,
>;

/// The groups of functions that have a function table each.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NvtxCallbackModule {
    NVTX_CB_MODULE_INVALID = 0,
    NVTX_CB_MODULE_CORE = 1,
    NVTX_CB_MODULE_CUDA = 2,
    NVTX_CB_MODULE_OPENCL = 3,
    NVTX_CB_MODULE_CUDART = 4,
    NVTX_CB_MODULE_CORE2 = 5,
    NVTX_CB_MODULE_SYNC = 6,
    NVTX_CB_MODULE_SIZE = 7,
    NVTX_CB_MODULE_FORCE_INT = 0x7fff_ffff,
}

#[repr(C)]
pub enum NvtxExportTableID {
    NVTX_ETID_INVALID = 0,
    /// An `NvtxExportTableCallbacks`.
    NVTX_ETID_CALLBACKS = 1,
    NVTX_ETID_RESERVED0 = 2,
    /// An `NvtxExportTableVersionInfo`.
    NVTX_ETID_VERSIONINFO = 3,
    NVTX_ETID_SIZE = 4,
    NVTX_ETID_FORCE_INT = 0x7fff_ffff,
}

/// A callback, cast to a common type. NULL turns the call into a no-op.
pub type NvtxFunctionPointer = Option<unsafe extern "C" fn()>;

/// Pointers to the slots of one module, by callback id. A tool writes `*table[id]`.
pub type NvtxFunctionTable = *mut *mut NvtxFunctionPointer;

#[repr(C)]
pub struct NvtxExportTableCallbacks {
    pub struct_size: size_t,
    /// Gives a module's table and its number of ids. Either output may be NULL.
    /// Returns 0 for an unknown module.
    pub GetModuleFunctionTable: Option<
        unsafe extern "C" fn(
            callback_module: NvtxCallbackModule,
            out_table: *mut NvtxFunctionTable,
            out_size: *mut c_uint,
        ) -> c_int,
    >,
}

#[repr(C)]
pub struct NvtxExportTableVersionInfo {
    pub struct_size: size_t,
    /// The client's `NVTX_VERSION`.
    pub version: u32,
    pub reserved0: u32,
    /// Lets the tool state its own version. Nothing depends on it.
    pub SetInjectionNvtxVersion: Option<unsafe extern "C" fn(version: u32)>,
}
