//! The one list of NVTX functions. Exports, slots, callbacks, fan-out and the C headers derive
//! from it. `nvtxGetExportTable` has no slot, so it is not here.

/// Calls `$consumer!` with `Module { /// docs CALLBACK_ID name(argument: Type) -> Type; }` for
/// every module.
#[macro_export]
macro_rules! for_each_function {
    ($consumer:ident) => { $consumer! {
        Core {
            /// Notes an instant, with attributes.
            1 nvtxMarkEx(eventAttrib: *const nvtxEventAttributes_t);
            /// Notes an instant.
            2 nvtxMarkA(message: *const c_char);
            /// `nvtxMarkA` for a wide string.
            3 nvtxMarkW(message: *const wchar_t);
            /// `nvtxRangeStartA` with attributes.
            4 nvtxRangeStartEx(eventAttrib: *const nvtxEventAttributes_t) -> nvtxRangeId_t;
            /// Opens a range that may overlap others and end on any thread.
            /// Returns the id to end it with.
            5 nvtxRangeStartA(message: *const c_char) -> nvtxRangeId_t;
            /// `nvtxRangeStartA` for a wide string.
            6 nvtxRangeStartW(message: *const wchar_t) -> nvtxRangeId_t;
            /// Closes a range that was started.
            7 nvtxRangeEnd(id: nvtxRangeId_t);
            /// `nvtxRangePushA` with attributes.
            8 nvtxRangePushEx(eventAttrib: *const nvtxEventAttributes_t) -> c_int;
            /// Opens a range nested in the thread's current one.
            /// Returns its depth from 0, or a negative number if no tool counts.
            9 nvtxRangePushA(message: *const c_char) -> c_int;
            /// `nvtxRangePushA` for a wide string.
            10 nvtxRangePushW(message: *const wchar_t) -> c_int;
            /// Closes the thread's innermost range. Returns its depth, or a negative number.
            11 nvtxRangePop() -> c_int;
            /// Names a category of the default domain.
            12 nvtxNameCategoryA(category: u32, name: *const c_char);
            /// `nvtxNameCategoryA` for a wide string.
            13 nvtxNameCategoryW(category: u32, name: *const wchar_t);
            /// Names the thread with this kernel id.
            14 nvtxNameOsThreadA(threadId: u32, name: *const c_char);
            /// `nvtxNameOsThreadA` for a wide string.
            15 nvtxNameOsThreadW(threadId: u32, name: *const wchar_t);
        }
        Core2 {
            /// `nvtxMarkEx` in a domain.
            1 nvtxDomainMarkEx(domain: nvtxDomainHandle_t, eventAttrib: *const nvtxEventAttributes_t);
            /// `nvtxRangeStartEx` in a domain.
            2 nvtxDomainRangeStartEx(domain: nvtxDomainHandle_t, eventAttrib: *const nvtxEventAttributes_t) -> nvtxRangeId_t;
            /// `nvtxRangeEnd` in a domain.
            3 nvtxDomainRangeEnd(domain: nvtxDomainHandle_t, id: nvtxRangeId_t);
            /// `nvtxRangePushEx` in a domain. Each domain nests on its own.
            4 nvtxDomainRangePushEx(domain: nvtxDomainHandle_t, eventAttrib: *const nvtxEventAttributes_t) -> c_int;
            /// `nvtxRangePop` in a domain.
            5 nvtxDomainRangePop(domain: nvtxDomainHandle_t) -> c_int;
            /// Names an object of the program.
            6 nvtxDomainResourceCreate(domain: nvtxDomainHandle_t, attribs: *mut nvtxResourceAttributes_t) -> nvtxResourceHandle_t;
            /// Takes that name back.
            7 nvtxDomainResourceDestroy(resource: nvtxResourceHandle_t);
            /// Names a category of a domain.
            8 nvtxDomainNameCategoryA(domain: nvtxDomainHandle_t, category: u32, name: *const c_char);
            /// `nvtxDomainNameCategoryA` for a wide string.
            9 nvtxDomainNameCategoryW(domain: nvtxDomainHandle_t, category: u32, name: *const wchar_t);
            /// Hands a string to the tool once, so that events can use the handle instead.
            10 nvtxDomainRegisterStringA(domain: nvtxDomainHandle_t, string: *const c_char) -> nvtxStringHandle_t;
            /// `nvtxDomainRegisterStringA` for a wide string.
            11 nvtxDomainRegisterStringW(domain: nvtxDomainHandle_t, string: *const wchar_t) -> nvtxStringHandle_t;
            /// Makes a domain, which keeps a library's annotations apart from the rest.
            12 nvtxDomainCreateA(name: *const c_char) -> nvtxDomainHandle_t;
            /// `nvtxDomainCreateA` for a wide string.
            13 nvtxDomainCreateW(name: *const wchar_t) -> nvtxDomainHandle_t;
            /// Ends the use of a domain.
            14 nvtxDomainDestroy(domain: nvtxDomainHandle_t);
            /// Attaches the tool now, which else happens in the first call. Pass NULL.
            15 nvtxInitialize(reserved: *const c_void);
        }
        Cuda {
            /// Names a CUDA driver device.
            1 nvtxNameCuDeviceA(device: CUdevice, name: *const c_char);
            /// `nvtxNameCuDeviceA` for a wide string.
            2 nvtxNameCuDeviceW(device: CUdevice, name: *const wchar_t);
            /// Names a CUDA driver context.
            3 nvtxNameCuContextA(context: CUcontext, name: *const c_char);
            /// `nvtxNameCuContextA` for a wide string.
            4 nvtxNameCuContextW(context: CUcontext, name: *const wchar_t);
            /// Names a CUDA driver stream.
            5 nvtxNameCuStreamA(stream: CUstream, name: *const c_char);
            /// `nvtxNameCuStreamA` for a wide string.
            6 nvtxNameCuStreamW(stream: CUstream, name: *const wchar_t);
            /// Names a CUDA driver event.
            7 nvtxNameCuEventA(event: CUevent, name: *const c_char);
            /// `nvtxNameCuEventA` for a wide string.
            8 nvtxNameCuEventW(event: CUevent, name: *const wchar_t);
        }
        CudaRt {
            /// Names a CUDA runtime device.
            1 nvtxNameCudaDeviceA(device: c_int, name: *const c_char);
            /// `nvtxNameCudaDeviceA` for a wide string.
            2 nvtxNameCudaDeviceW(device: c_int, name: *const wchar_t);
            /// Names a CUDA runtime stream.
            3 nvtxNameCudaStreamA(stream: cudaStream_t, name: *const c_char);
            /// `nvtxNameCudaStreamA` for a wide string.
            4 nvtxNameCudaStreamW(stream: cudaStream_t, name: *const wchar_t);
            /// Names a CUDA runtime event.
            5 nvtxNameCudaEventA(event: cudaEvent_t, name: *const c_char);
            /// `nvtxNameCudaEventA` for a wide string.
            6 nvtxNameCudaEventW(event: cudaEvent_t, name: *const wchar_t);
        }
        OpenCl {
            /// Names an OpenCL device.
            1 nvtxNameClDeviceA(device: cl_device_id, name: *const c_char);
            /// `nvtxNameClDeviceA` for a wide string.
            2 nvtxNameClDeviceW(device: cl_device_id, name: *const wchar_t);
            /// Names an OpenCL context.
            3 nvtxNameClContextA(context: cl_context, name: *const c_char);
            /// `nvtxNameClContextA` for a wide string.
            4 nvtxNameClContextW(context: cl_context, name: *const wchar_t);
            /// Names an OpenCL command queue.
            5 nvtxNameClCommandQueueA(queue: cl_command_queue, name: *const c_char);
            /// `nvtxNameClCommandQueueA` for a wide string.
            6 nvtxNameClCommandQueueW(queue: cl_command_queue, name: *const wchar_t);
            /// Names an OpenCL memory object.
            7 nvtxNameClMemObjectA(memory: cl_mem, name: *const c_char);
            /// `nvtxNameClMemObjectA` for a wide string.
            8 nvtxNameClMemObjectW(memory: cl_mem, name: *const wchar_t);
            /// Names an OpenCL sampler.
            9 nvtxNameClSamplerA(sampler: cl_sampler, name: *const c_char);
            /// `nvtxNameClSamplerA` for a wide string.
            10 nvtxNameClSamplerW(sampler: cl_sampler, name: *const wchar_t);
            /// Names an OpenCL program.
            11 nvtxNameClProgramA(program: cl_program, name: *const c_char);
            /// `nvtxNameClProgramA` for a wide string.
            12 nvtxNameClProgramW(program: cl_program, name: *const wchar_t);
            /// Names an OpenCL event.
            13 nvtxNameClEventA(event: cl_event, name: *const c_char);
            /// `nvtxNameClEventA` for a wide string.
            14 nvtxNameClEventW(event: cl_event, name: *const wchar_t);
        }
        Sync {
            /// Introduces a lock of the program's own making.
            1 nvtxDomainSyncUserCreate(domain: nvtxDomainHandle_t, attribs: *const nvtxSyncUserAttributes_t) -> nvtxSyncUser_t;
            /// The lock is gone.
            2 nvtxDomainSyncUserDestroy(handle: nvtxSyncUser_t);
            /// This thread begins to wait for the lock.
            3 nvtxDomainSyncUserAcquireStart(handle: nvtxSyncUser_t);
            /// This thread gave up waiting.
            4 nvtxDomainSyncUserAcquireFailed(handle: nvtxSyncUser_t);
            /// This thread now holds the lock.
            5 nvtxDomainSyncUserAcquireSuccess(handle: nvtxSyncUser_t);
            /// This thread is about to let the lock go.
            6 nvtxDomainSyncUserReleasing(handle: nvtxSyncUser_t);
        }
        Payload {
            /// Describes the layout of a payload. Returns the schema id, or 0.
            0 nvtxPayloadSchemaRegister(domain: nvtxDomainHandle_t, attr: *const nvtxPayloadSchemaAttr_t) -> u64;
            /// Describes an enum. Returns an id to use as an entry type, or 0.
            1 nvtxPayloadEnumRegister(domain: nvtxDomainHandle_t, attr: *const nvtxPayloadEnumAttr_t) -> u64;
            /// Notes an instant that takes its name and attributes from payloads.
            2 nvtxMarkPayload(domain: nvtxDomainHandle_t, payloadData: *const nvtxPayloadData_t, count: size_t);
            /// Pushes a range that takes its name and attributes from payloads.
            3 nvtxRangePushPayload(domain: nvtxDomainHandle_t, payloadData: *const nvtxPayloadData_t, count: size_t) -> c_int;
            /// Pops a range and adds payloads to it. A name or colour in them replaces the old.
            4 nvtxRangePopPayload(domain: nvtxDomainHandle_t, payloadData: *const nvtxPayloadData_t, count: size_t) -> c_int;
            /// Starts a range that takes its name and attributes from payloads.
            5 nvtxRangeStartPayload(domain: nvtxDomainHandle_t, payloadData: *const nvtxPayloadData_t, count: size_t) -> nvtxRangeId_t;
            /// Ends a range and adds payloads to it. A name or colour in them replaces the old.
            6 nvtxRangeEndPayload(domain: nvtxDomainHandle_t, id: nvtxRangeId_t, payloadData: *const nvtxPayloadData_t, count: size_t);
            /// Returns 0 if no tool listens to the domain, so that costly names can be skipped.
            7 nvtxDomainIsEnabled(domain: nvtxDomainHandle_t) -> u8;
            /// Reads the tool's clock, for events that are submitted later. 0 with no tool.
            8 nvtxTimestampGet() -> i64;
            /// Describes a clock. Returns the time domain id, or 0.
            9 nvtxTimeDomainRegister(domain: nvtxDomainHandle_t, attr: *const nvtxTimeDomainAttr_t) -> u64;
            /// Gives the tool a function that reads a clock.
            10 nvtxTimerSource(domain: nvtxDomainHandle_t, timeDomainId: u64, flags: u64, timestampProviderFn: Option<unsafe extern "C" fn() -> i64>);
            /// `nvtxTimerSource` for a function that takes an argument.
            11 nvtxTimerSourceWithData(domain: nvtxDomainHandle_t, timeDomainId: u64, flags: u64, timestampProviderFn: Option<unsafe extern "C" fn(data: *mut c_void) -> i64>, data: *mut c_void);
            /// Describes a scope. Returns its id, or `NVTX_SCOPE_NONE`.
            12 nvtxScopeRegister(domain: nvtxDomainHandle_t, attr: *const nvtxScopeAttr_t) -> u64;
            /// Tells what two clocks read at one moment. Two such points relate the clocks.
            13 nvtxTimeSyncPoint(domain: nvtxDomainHandle_t, timeDomainId1: u64, timeDomainId2: u64, timestamp1: i64, timestamp2: i64);
            /// `nvtxTimeSyncPoint` for several moments.
            14 nvtxTimeSyncPointTable(domain: nvtxDomainHandle_t, timeDomainIdSrc: u64, timeDomainIdDst: u64, syncPoints: *const nvtxSyncPoint_t, count: size_t);
            /// Relates two clocks by one moment and the ratio of their rates.
            15 nvtxTimestampConversionFactor(domain: nvtxDomainHandle_t, timeDomainIdSrc: u64, timeDomainIdDst: u64, slope: f64, timestampSrc: i64, timestampDst: i64);
            /// Reports a past event, whose times are in its payloads.
            16 nvtxEventSubmit(domain: nvtxDomainHandle_t, payloadData: *const nvtxPayloadData_t, count: size_t);
            /// Reports many past events.
            17 nvtxEventBatchSubmit(domain: nvtxDomainHandle_t, eventBatch: *const nvtxEventBatch_t);
        }
        Counters {
            /// Describes a counter or a group. Returns its id, or 0.
            0 nvtxCounterRegister(domain: nvtxDomainHandle_t, attr: *const nvtxCounterAttr_t) -> u64;
            /// Notes an integer counter's value now.
            1 nvtxCounterSampleInt64(domain: nvtxDomainHandle_t, counterId: u64, value: i64);
            /// Notes a floating-point counter's value now.
            2 nvtxCounterSampleFloat64(domain: nvtxDomainHandle_t, counterId: u64, value: f64);
            /// Notes a sample, laid out as the counter's schema says.
            3 nvtxCounterSample(domain: nvtxDomainHandle_t, counterId: u64, value: *const c_void, size: size_t);
            /// Notes a sample with no value. `reason` is one of `NVTX_COUNTER_SAMPLE_*`.
            4 nvtxCounterSampleNoValue(domain: nvtxDomainHandle_t, counterId: u64, reason: u8);
            /// Reports many past samples.
            5 nvtxCounterBatchSubmit(domain: nvtxDomainHandle_t, counterData: *const nvtxCounterBatch_t);
        }
        Mem {
            /// Introduces a block of memory that the program divides itself.
            0 nvtxMemHeapRegister(domain: nvtxDomainHandle_t, desc: *const nvtxMemHeapDesc_t) -> nvtxMemHeapHandle_t;
            /// The heap is gone.
            1 nvtxMemHeapUnregister(domain: nvtxDomainHandle_t, heap: nvtxMemHeapHandle_t);
            /// Every region of the heap is free again.
            2 nvtxMemHeapReset(domain: nvtxDomainHandle_t, heap: nvtxMemHeapHandle_t);
            /// Reports allocations in a heap.
            3 nvtxMemRegionsRegister(domain: nvtxDomainHandle_t, desc: *const nvtxMemRegionsRegisterBatch_t);
            /// Reports regions that changed size in place.
            4 nvtxMemRegionsResize(domain: nvtxDomainHandle_t, desc: *const nvtxMemRegionsResizeBatch_t);
            /// Reports freed regions.
            5 nvtxMemRegionsUnregister(domain: nvtxDomainHandle_t, desc: *const nvtxMemRegionsUnregisterBatch_t);
            /// Names regions.
            6 nvtxMemRegionsName(domain: nvtxDomainHandle_t, desc: *const nvtxMemRegionsNameBatch_t);
            /// Sets the rights on regions.
            7 nvtxMemPermissionsAssign(domain: nvtxDomainHandle_t, desc: *const nvtxMemPermissionsAssignBatch_t);
            /// Makes a permission set.
            8 nvtxMemPermissionsCreate(domain: nvtxDomainHandle_t, creationflags: i32) -> nvtxMemPermissionsHandle_t;
            /// The permission set is gone.
            9 nvtxMemPermissionsDestroy(domain: nvtxDomainHandle_t, permissions: nvtxMemPermissionsHandle_t);
            /// Empties a permission set.
            10 nvtxMemPermissionsReset(domain: nvtxDomainHandle_t, permissions: nvtxMemPermissionsHandle_t);
            /// Applies a permission set to this thread's accesses or CUDA launches.
            11 nvtxMemPermissionsBind(domain: nvtxDomainHandle_t, permissions: nvtxMemPermissionsHandle_t, bindScope: u32, bindFlags: u32);
            /// Undoes `nvtxMemPermissionsBind`.
            12 nvtxMemPermissionsUnbind(domain: nvtxDomainHandle_t, bindScope: u32);
            /// Returns the permission set that holds on every CUDA device.
            13 nvtxMemCudaGetProcessWidePermissions(domain: nvtxDomainHandle_t) -> nvtxMemPermissionsHandle_t;
            /// Returns the permission set that holds on one CUDA device.
            14 nvtxMemCudaGetDeviceWidePermissions(domain: nvtxDomainHandle_t, device: c_int) -> nvtxMemPermissionsHandle_t;
            /// Sets the rights on another device's memory.
            15 nvtxMemCudaSetPeerAccess(domain: nvtxDomainHandle_t, permissions: nvtxMemPermissionsHandle_t, devicePeer: c_int, flags: u32);
            /// Says that memory holds valid data from this point of a stream on.
            16 nvtxMemCudaMarkInitialized(domain: nvtxDomainHandle_t, stream: cudaStream_t, isPerThreadStream: u8, desc: *const nvtxMemMarkInitializedBatch_t);
        }
    } };
}
