//! What the recorder does with each function, in the words of `docs/functions.md`.

use crate::abi::Function::{self, *};

/// The match has no catch-all arm, so a new function does not compile until it is described.
pub fn recorder_effect(function: Function) -> &'static str {
    match function {
        nvtxMarkEx | nvtxMarkA | nvtxMarkW | nvtxDomainMarkEx | nvtxMarkPayload => "Keeps a mark",
        nvtxRangeStartEx
        | nvtxRangeStartA
        | nvtxRangeStartW
        | nvtxDomainRangeStartEx
        | nvtxRangeStartPayload => "Keeps the start, and returns an id",
        nvtxRangeEnd | nvtxDomainRangeEnd | nvtxRangeEndPayload => {
            "Keeps the end, and the thread that made it"
        }
        nvtxRangePushEx
        | nvtxRangePushA
        | nvtxRangePushW
        | nvtxDomainRangePushEx
        | nvtxRangePushPayload => "Keeps the start, and returns the depth",
        nvtxRangePop | nvtxDomainRangePop | nvtxRangePopPayload => {
            "Keeps the end, and returns the depth, or -1"
        }
        nvtxNameCategoryA
        | nvtxNameCategoryW
        | nvtxNameOsThreadA
        | nvtxNameOsThreadW
        | nvtxDomainNameCategoryA
        | nvtxDomainNameCategoryW => "Keeps the last name, for earlier events too",
        nvtxDomainResourceCreate
        | nvtxNameCuDeviceA
        | nvtxNameCuDeviceW
        | nvtxNameCuContextA
        | nvtxNameCuContextW
        | nvtxNameCuStreamA
        | nvtxNameCuStreamW
        | nvtxNameCuEventA
        | nvtxNameCuEventW
        | nvtxNameCudaDeviceA
        | nvtxNameCudaDeviceW
        | nvtxNameCudaStreamA
        | nvtxNameCudaStreamW
        | nvtxNameCudaEventA
        | nvtxNameCudaEventW
        | nvtxNameClDeviceA
        | nvtxNameClDeviceW
        | nvtxNameClContextA
        | nvtxNameClContextW
        | nvtxNameClCommandQueueA
        | nvtxNameClCommandQueueW
        | nvtxNameClMemObjectA
        | nvtxNameClMemObjectW
        | nvtxNameClSamplerA
        | nvtxNameClSamplerW
        | nvtxNameClProgramA
        | nvtxNameClProgramW
        | nvtxNameClEventA
        | nvtxNameClEventW => "Lists the name among the process's resources",
        nvtxDomainResourceDestroy | nvtxDomainDestroy | nvtxDomainSyncUserDestroy => {
            "Nothing: names stay valid, since the trace still speaks of them"
        }
        nvtxDomainRegisterStringA | nvtxDomainRegisterStringW => {
            "Keeps the text; equal texts get one handle"
        }
        nvtxDomainCreateA | nvtxDomainCreateW => "Keeps the name; equal names get one handle",
        nvtxInitialize => "Creates the trace file, as any first call does",
        nvtxDomainSyncUserCreate => "Keeps the name for the lock's marks",
        nvtxDomainSyncUserAcquireStart
        | nvtxDomainSyncUserAcquireFailed
        | nvtxDomainSyncUserAcquireSuccess
        | nvtxDomainSyncUserReleasing => "Keeps a mark named after the lock, with the field `sync`",
        nvtxPayloadSchemaRegister => "Decodes later payloads by it",
        nvtxPayloadEnumRegister => "Shows later values by their names",
        nvtxDomainIsEnabled => "Returns 0 for a domain that is left out, else 1, even while paused",
        nvtxTimestampGet => "Returns the monotonic clock in nanoseconds",
        nvtxTimeDomainRegister => "Keeps its type, resolution and scope",
        nvtxTimerSource | nvtxTimerSourceWithData => "Reads the clock now and at each submission",
        nvtxScopeRegister => "Keeps the path, for the events and counters in it",
        nvtxTimeSyncPoint | nvtxTimeSyncPointTable => {
            "Keeps every point, to convert earlier and later timestamps"
        }
        nvtxTimestampConversionFactor => "Keeps it, to convert earlier and later timestamps",
        nvtxEventSubmit | nvtxEventBatchSubmit => "Keeps marks and ranges, at their own times",
        nvtxCounterRegister => "Keeps the name, description, scope and semantics",
        nvtxCounterSampleInt64
        | nvtxCounterSampleFloat64
        | nvtxCounterSample
        | nvtxCounterSampleNoValue => "Keeps a sample",
        nvtxCounterBatchSubmit => "Keeps the samples, at their own times",
        nvtxMemHeapRegister
        | nvtxMemHeapUnregister
        | nvtxMemHeapReset
        | nvtxMemRegionsRegister
        | nvtxMemRegionsResize
        | nvtxMemRegionsUnregister
        | nvtxMemRegionsName
        | nvtxMemPermissionsAssign
        | nvtxMemPermissionsCreate
        | nvtxMemPermissionsDestroy
        | nvtxMemPermissionsReset
        | nvtxMemPermissionsBind
        | nvtxMemPermissionsUnbind
        | nvtxMemCudaGetProcessWidePermissions
        | nvtxMemCudaGetDeviceWidePermissions
        | nvtxMemCudaSetPeerAccess
        | nvtxMemCudaMarkInitialized => "Counts the call, and keeps nothing of it",
    }
}
