//! CUDA and OpenCL types in NVTX signatures. C takes them from those APIs' own headers.

use super::*;

pub type CUdevice = c_int;
pub type CUcontext = *mut c_void;
pub type CUstream = *mut c_void;
pub type CUevent = *mut c_void;
pub type CUarray = *mut c_void;
pub type cudaStream_t = *mut c_void;
pub type cudaEvent_t = *mut c_void;
pub type cudaArray_t = *mut c_void;
pub type cl_device_id = *mut c_void;
pub type cl_context = *mut c_void;
pub type cl_command_queue = *mut c_void;
pub type cl_mem = *mut c_void;
pub type cl_sampler = *mut c_void;
pub type cl_program = *mut c_void;
pub type cl_event = *mut c_void;
