//! The recorder's callback for each NVTX function. Their pointers are NULL, or as valid as NVTX
//! demands for the length of the call.
#![allow(non_snake_case)]

mod arguments;
mod counters;
mod deferred;
mod names;
mod ranges;
mod schemas;
mod writer;

pub use writer::INTERFACE as WRITER_INTERFACE;

use super::file::Unkept;
use crate::abi::*;
use names::{name_device, name_pointer};
use nvtxResourceCUDARTType_t::*;
use nvtxResourceCUDAType_t::*;
use nvtxResourceOpenCLType_t::*;

macro_rules! define_counting {
    ($($module:ident { $(
        $(#[$doc:meta])* $id:literal $name:ident($($arg:ident: $type:ty),*) $(-> $ret:ty)?;
    )* })*) => {
        /// Callbacks that only count their calls.
        const COUNTING: Callbacks = Callbacks { $($($name: {
            extern "C-unwind" fn count($(_: $type),*) $(-> $ret)? {
                Unkept::Call(Function::$name).count();
                Unhandled::RESULT
            }
            Some(count)
        },)*)* };
    };
}
for_each_function!(define_counting);

pub static CALLBACKS: Callbacks = Callbacks {
    nvtxMarkEx: Some(ranges::mark_attributes),
    nvtxMarkA: Some(ranges::mark),
    nvtxMarkW: Some(ranges::mark),
    nvtxRangeStartEx: Some(ranges::start_attributes),
    nvtxRangeStartA: Some(ranges::start),
    nvtxRangeStartW: Some(ranges::start),
    nvtxRangeEnd: Some(ranges::end),
    nvtxRangePushEx: Some(ranges::push_attributes),
    nvtxRangePushA: Some(ranges::push),
    nvtxRangePushW: Some(ranges::push),
    nvtxRangePop: Some(ranges::pop),
    nvtxDomainMarkEx: Some(ranges::mark_in),
    nvtxDomainRangeStartEx: Some(ranges::start_in),
    nvtxDomainRangeEnd: Some(ranges::end_in),
    nvtxDomainRangePushEx: Some(ranges::push_in),
    nvtxDomainRangePop: Some(ranges::pop_in),
    nvtxMarkPayload: Some(ranges::mark_payloads),
    nvtxRangePushPayload: Some(ranges::push_payloads),
    nvtxRangePopPayload: Some(ranges::pop_payloads),
    nvtxRangeStartPayload: Some(ranges::start_payloads),
    nvtxRangeEndPayload: Some(ranges::end_payloads),

    nvtxNameCategoryA: Some(names::name_category),
    nvtxNameCategoryW: Some(names::name_category),
    nvtxDomainNameCategoryA: Some(names::name_category_in),
    nvtxDomainNameCategoryW: Some(names::name_category_in),
    nvtxNameOsThreadA: Some(names::name_thread),
    nvtxNameOsThreadW: Some(names::name_thread),
    nvtxDomainRegisterStringA: Some(names::register_string),
    nvtxDomainRegisterStringW: Some(names::register_string),
    nvtxDomainCreateA: Some(names::create_domain),
    nvtxDomainCreateW: Some(names::create_domain),
    nvtxDomainIsEnabled: Some(names::is_enabled),
    nvtxDomainResourceCreate: Some(names::create_resource),
    // Names outlive their objects, since the trace still speaks of them.
    nvtxDomainDestroy: Some(ignore),
    nvtxDomainResourceDestroy: Some(ignore),
    nvtxDomainSyncUserDestroy: Some(ignore),
    nvtxInitialize: Some(initialize),

    nvtxNameCuDeviceA: Some(name_device::<{ NVTX_RESOURCE_TYPE_CUDA_DEVICE as u32 }, _>),
    nvtxNameCuDeviceW: Some(name_device::<{ NVTX_RESOURCE_TYPE_CUDA_DEVICE as u32 }, _>),
    nvtxNameCudaDeviceA: Some(name_device::<{ NVTX_RESOURCE_TYPE_CUDART_DEVICE as u32 }, _>),
    nvtxNameCudaDeviceW: Some(name_device::<{ NVTX_RESOURCE_TYPE_CUDART_DEVICE as u32 }, _>),
    nvtxNameCuContextA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDA_CONTEXT as u32 }, _>),
    nvtxNameCuContextW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDA_CONTEXT as u32 }, _>),
    nvtxNameCuStreamA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDA_STREAM as u32 }, _>),
    nvtxNameCuStreamW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDA_STREAM as u32 }, _>),
    nvtxNameCuEventA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDA_EVENT as u32 }, _>),
    nvtxNameCuEventW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDA_EVENT as u32 }, _>),
    nvtxNameCudaStreamA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDART_STREAM as u32 }, _>),
    nvtxNameCudaStreamW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDART_STREAM as u32 }, _>),
    nvtxNameCudaEventA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDART_EVENT as u32 }, _>),
    nvtxNameCudaEventW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_CUDART_EVENT as u32 }, _>),
    nvtxNameClDeviceA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_DEVICE as u32 }, _>),
    nvtxNameClDeviceW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_DEVICE as u32 }, _>),
    nvtxNameClContextA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_CONTEXT as u32 }, _>),
    nvtxNameClContextW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_CONTEXT as u32 }, _>),
    nvtxNameClCommandQueueA: Some(
        name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_COMMANDQUEUE as u32 }, _>,
    ),
    nvtxNameClCommandQueueW: Some(
        name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_COMMANDQUEUE as u32 }, _>,
    ),
    nvtxNameClMemObjectA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_MEMOBJECT as u32 }, _>),
    nvtxNameClMemObjectW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_MEMOBJECT as u32 }, _>),
    nvtxNameClSamplerA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_SAMPLER as u32 }, _>),
    nvtxNameClSamplerW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_SAMPLER as u32 }, _>),
    nvtxNameClProgramA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_PROGRAM as u32 }, _>),
    nvtxNameClProgramW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_PROGRAM as u32 }, _>),
    nvtxNameClEventA: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_EVENT as u32 }, _>),
    nvtxNameClEventW: Some(name_pointer::<{ NVTX_RESOURCE_TYPE_OPENCL_EVENT as u32 }, _>),

    nvtxDomainSyncUserCreate: Some(names::create_sync_object),
    nvtxDomainSyncUserAcquireStart: Some(ranges::sync::<0>),
    nvtxDomainSyncUserAcquireFailed: Some(ranges::sync::<1>),
    nvtxDomainSyncUserAcquireSuccess: Some(ranges::sync::<2>),
    nvtxDomainSyncUserReleasing: Some(ranges::sync::<3>),

    nvtxPayloadSchemaRegister: Some(schemas::register_schema),
    nvtxPayloadEnumRegister: Some(schemas::register_enum),
    nvtxScopeRegister: Some(schemas::register_scope),

    nvtxTimestampGet: Some(deferred::timestamp),
    nvtxTimeDomainRegister: Some(deferred::register_time_domain),
    nvtxTimerSource: Some(deferred::timer_source),
    nvtxTimerSourceWithData: Some(deferred::timer_source_with_data),
    nvtxTimeSyncPoint: Some(deferred::sync_point),
    nvtxTimeSyncPointTable: Some(deferred::sync_points),
    nvtxTimestampConversionFactor: Some(deferred::conversion_factor),
    nvtxEventSubmit: Some(deferred::submit),
    nvtxEventBatchSubmit: Some(deferred::submit_batch),

    nvtxCounterRegister: Some(counters::register),
    nvtxCounterSampleInt64: Some(counters::sample_integer),
    nvtxCounterSampleFloat64: Some(counters::sample_double),
    nvtxCounterSample: Some(counters::sample),
    nvtxCounterSampleNoValue: Some(counters::sample_nothing),
    nvtxCounterBatchSubmit: Some(counters::submit_batch),

    ..COUNTING
};

extern "C-unwind" fn ignore<Handle>(_: Handle) {}

/// A forked child has no file until a call needs one.
extern "C-unwind" fn initialize(_: *const c_void) {
    crate::edge::guard(None, || super::process::with(|_| Some(())));
}
