/* Calls every NVTX function, and prints what comes back. With -DCORE_ONLY, those of NVTX 2. */

#include <inttypes.h>
#include <stdio.h>

#ifdef CORE_ONLY
#include <nvToolsExt.h>
#include <nvToolsExtCuda.h>
#include <nvToolsExtCudaRt.h>
#include <nvToolsExtOpenCL.h>
#include <nvToolsExtSync.h>
#else
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvToolsExtMemCudaRt.h>
#include <nvtx3/nvToolsExtOpenCL.h>
#include <nvtx3/nvToolsExtSemanticsScope.h>
#include <nvtx3/nvToolsExtSemanticsTime.h>
#include <nvtx3/nvToolsExtSync.h>
#endif

#define GOT(call)                                                                                  \
    __extension__({                                                                                \
        __auto_type result = call;                                                                 \
        printf("= %" PRId64 "\n", (int64_t)result);                                                \
        result;                                                                                    \
    })

/* Both variants of a naming function. */
#define NAME(function, ...) function##A(__VA_ARGS__, #function), function##W(__VA_ARGS__, L"\u00e9")

static nvtxDomainHandle_t domain;
static nvtxMessageValue_t registered;

static void call_core(void) {
    nvtxEventAttributes_t event = {.version = 2, .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    nvtxResourceAttributes_t resource = {.size = NVTX_RESOURCE_ATTRIB_STRUCT_SIZE};

    domain = GOT(nvtxDomainCreateA("narrow"));
    nvtxDomainDestroy(GOT(nvtxDomainCreateW(L"wide")));
    registered.registered = GOT(nvtxDomainRegisterStringA(domain, "narrow"));
    GOT(nvtxDomainRegisterStringW(NULL, L"wide"));
    NAME(nvtxNameCategory, 1);
    NAME(nvtxDomainNameCategory, domain, 2);
    NAME(nvtxNameOsThread, 0xfffffffe);

    event.category = 2;
    event.colorType = NVTX_COLOR_ARGB;
    event.color = 0x80102030;
    event.payloadType = NVTX_PAYLOAD_TYPE_DOUBLE;
    event.payload.dValue = 1.5;
    event.messageType = resource.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message = resource.message = registered;

    nvtxMarkA("mark");
    nvtxMarkA(NULL);
    nvtxMarkW(L"mark");
    nvtxMarkEx(&event);
    nvtxMarkEx(NULL);
    nvtxDomainMarkEx(domain, &event);

    nvtxRangeId_t first = GOT(nvtxRangeStartA("start"));
    nvtxRangeId_t second = GOT(nvtxRangeStartW(L"start"));
    nvtxRangeEnd(first);
    nvtxDomainRangeEnd(NULL, second);
    nvtxRangeEnd(GOT(nvtxRangeStartEx(&event)));
    nvtxDomainRangeEnd(domain, GOT(nvtxDomainRangeStartEx(domain, &event)));

    GOT(nvtxRangePushA("push"));
    GOT(nvtxRangePushW(L"push"));
    GOT(nvtxRangePushEx(&event));
    GOT(nvtxDomainRangePushEx(domain, &event));
    GOT(nvtxDomainRangePop(domain));
    for (int i = 0; i < 4; i++)
        GOT(nvtxRangePop());

    resource.identifierType = NVTX_RESOURCE_TYPE_GENERIC_HANDLE;
    resource.identifier.ullValue = 99;
    nvtxDomainResourceDestroy(GOT(nvtxDomainResourceCreate(domain, &resource)));
}

static void call_naming(void) {
    NAME(nvtxNameCuDevice, -1);
    NAME(nvtxNameCuContext, (CUcontext)2);
    NAME(nvtxNameCuStream, (CUstream)3);
    NAME(nvtxNameCuEvent, (CUevent)4);
    NAME(nvtxNameCudaDevice, 5);
    NAME(nvtxNameCudaStream, (cudaStream_t)6);
    NAME(nvtxNameCudaEvent, (cudaEvent_t)7);
    NAME(nvtxNameClDevice, (cl_device_id)8);
    NAME(nvtxNameClContext, (cl_context)9);
    NAME(nvtxNameClCommandQueue, (cl_command_queue)10);
    NAME(nvtxNameClMemObject, (cl_mem)11);
    NAME(nvtxNameClSampler, (cl_sampler)12);
    NAME(nvtxNameClProgram, (cl_program)13);
    NAME(nvtxNameClEvent, (cl_event)14);
}

static void call_sync(void) {
    nvtxSyncUserAttributes_t attributes = {2, NVTX_SYNCUSER_ATTRIB_STRUCT_SIZE,
                                           NVTX_MESSAGE_TYPE_REGISTERED, registered};
    nvtxSyncUser_t lock = GOT(nvtxDomainSyncUserCreate(domain, &attributes));
    nvtxDomainSyncUserAcquireStart(lock);
    nvtxDomainSyncUserAcquireFailed(lock);
    nvtxDomainSyncUserAcquireSuccess(lock);
    nvtxDomainSyncUserReleasing(lock);
    nvtxDomainSyncUserDestroy(lock);
}

#ifndef CORE_ONLY
static int64_t read_clock(void) { return 1234; }
static int64_t read_clock_at(void* value) { return *(int64_t*)value; }

static uint64_t scope, clock_id, schema;

static void call_time(void) {
    static int64_t now = 5678;
    nvtxScopeAttr_t place = {sizeof place, "node", NVTX_SCOPE_ROOT, NVTX_SCOPE_NONE};
    place.parentScope = GOT(nvtxScopeRegister(domain, &place));
    scope = GOT(nvtxScopeRegister(domain, &place));
    clock_id = GOT(nvtxTimeDomainRegister(domain, &(nvtxTimeDomainAttr_t){.scopeId = scope}));

    GOT(nvtxTimestampGet());
    nvtxTimerSource(domain, clock_id, 1, read_clock);
    nvtxTimerSourceWithData(domain, clock_id, 0, read_clock_at, &now);
    nvtxTimeSyncPoint(domain, clock_id, NVTX_TIMESTAMP_TYPE_CPU_TSC, -1, 2);
    nvtxTimeSyncPointTable(domain, 1, clock_id, (nvtxSyncPoint_t[]){{1, 2}, {3, 4}}, 2);
    nvtxTimestampConversionFactor(domain, clock_id, 1, 0.25, 5, 6);
}

static void call_payloads(void) {
    nvtxPayloadEnumAttr_t colours = {
        .entries = (nvtxPayloadEnum_t[]){{"red", 1, 0}}, .numEntries = 1, .sizeOfEnum = 8};
    nvtxSemanticsScope_t where = {{sizeof where, NVTX_SEMANTIC_ID_SCOPE_V1, 1, NULL}, scope};
    nvtxSemanticsTime_t when = {{sizeof when, NVTX_SEMANTIC_ID_TIME_V1, 1, &where.header},
                                clock_id};
    nvtxPayloadSchemaEntry_t entries[] = {
        {.type = GOT(nvtxPayloadEnumRegister(domain, &colours)), .name = "colour"},
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT64, .name = "time", .semantics = &when.header}};
    nvtxPayloadSchemaAttr_t layout = {
        .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, .entries = entries, .numEntries = 2};
    schema = GOT(nvtxPayloadSchemaRegister(domain, &layout));

    int64_t values[] = {1, 2, 3, 4};
    nvtxPayloadData_t list[] = {{schema, 16, values}, {NVTX_TYPE_PAYLOAD_SCHEMA_RAW, 3, "raw"}};
    GOT(nvtxDomainIsEnabled(domain));
    nvtxMarkPayload(domain, list, 2);
    GOT(nvtxRangePushPayload(domain, list, 1));
    GOT(nvtxRangePopPayload(domain, NULL, 0));
    nvtxRangeEndPayload(domain, GOT(nvtxRangeStartPayload(domain, list, 2)), list, 1);
    nvtxEventSubmit(domain, list, 2);
    nvtxEventBatchSubmit(domain, &(nvtxEventBatch_t){schema, 32, values, scope, 0, NULL, 0, 0});

    nvtxEventAttributes_t event = {.version = NVTX_VERSION, .size = sizeof event};
    NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE(event, list)
    nvtxMarkEx(&event);
    NVTX_PAYLOAD_EVTATTR_SET_DATA(event, &list[1], schema, values + 2, 16)
    nvtxMarkEx(&event);
    nvtxPayloadMark(domain, &event, schema, values, 16);
    nvtxPayloadRangePush(domain, &event, schema, values + 1, 16);
    GOT(nvtxDomainRangePop(domain));
}

static void call_counters(void) {
    int64_t values[] = {5, 6};
    nvtxCounterAttr_t attributes = {sizeof attributes, schema, "load", NULL, scope, NULL, 0};
    uint64_t counter = GOT(nvtxCounterRegister(domain, &attributes));
    nvtxCounterSampleInt64(domain, counter, -7);
    nvtxCounterSampleFloat64(domain, counter, 0.125);
    nvtxCounterSample(domain, counter, values, sizeof values);
    nvtxCounterSampleNoValue(domain, counter, NVTX_COUNTER_SAMPLE_UNCHANGED);
    nvtxCounterBatchSubmit(domain, &(nvtxCounterBatch_t){counter, values, 16, 0, values, 8});
}

#define BATCH(type, ...)                                                                           \
    &(type) { .extCompatID = NVTX_EXT_COMPATID_MEM, .structSize = sizeof(type), __VA_ARGS__ }

static void call_memory(void) {
    const uint32_t by_handle = NVTX_MEM_REGION_REF_TYPE_HANDLE;
    nvtxMemHeapHandle_t heap = GOT(nvtxMemHeapRegister(
        domain, BATCH(nvtxMemHeapDesc_t, .usage = 1, .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
                      .message = registered)));
    nvtxMemRegionRef_t regions[2] = {{0}};
    nvtxMemRegionsRegister(domain, BATCH(nvtxMemRegionsRegisterBatch_t, .heap = heap));
    nvtxMemRegionsRegister(domain,
                           BATCH(nvtxMemRegionsRegisterBatch_t, .heap = heap, .regionCount = 2,
                                 .regionHandleElementsOut = &regions->handle));
    nvtxMemRegionsResize(domain, BATCH(nvtxMemRegionsResizeBatch_t, .regionDescCount = 0));
    nvtxMemRegionNameDesc_t name = {
        by_handle, NVTX_MESSAGE_TYPE_REGISTERED, regions[1], registered, 0, 0};
    nvtxMemRegionsName(domain, BATCH(nvtxMemRegionsNameBatch_t, .regionCount = 1,
                                     .regionElementSize = sizeof name, .regionElements = &name));

    nvtxMemPermissionsHandle_t set = GOT(nvtxMemPermissionsCreate(domain, 3));
    nvtxMemPermissionsAssignRegionDesc_t rights = {1, by_handle, regions[0]};
    nvtxMemPermissionsAssign(domain, BATCH(nvtxMemPermissionsAssignBatch_t, .permissions = set,
                                           .regionCount = 1, .regionElementSize = sizeof rights,
                                           .regionElements = &rights));
    nvtxMemPermissionsBind(domain, set, 1, 2);
    nvtxMemPermissionsUnbind(domain, 1);
    nvtxMemPermissionsReset(domain, set);
    nvtxMemPermissionsDestroy(domain, set);
    GOT(nvtxMemCudaGetProcessWidePermissions(domain));
    nvtxMemCudaSetPeerAccess(domain, GOT(nvtxMemCudaGetDeviceWidePermissions(domain, 1)),
                             NVTX_MEM_CUDA_PEER_ALL_DEVICES, 3);
    nvtxMemCudaMarkInitialized(domain, (cudaStream_t)6, 1,
                               BATCH(nvtxMemMarkInitializedBatch_t, .regionDescCount = 0));

    nvtxMemRegionsUnregister(domain, BATCH(nvtxMemRegionsUnregisterBatch_t, .refType = by_handle,
                                           .refCount = 2, .refElementSize = sizeof *regions,
                                           .refElements = regions));
    nvtxMemHeapReset(domain, heap);
    nvtxMemHeapUnregister(domain, heap);
}
#endif

int main(void) {
    call_core();
    call_naming();
    call_sync();
#ifndef CORE_ONLY
    nvtxInitialize(NULL);
    call_time();
    call_payloads();
    call_counters();
    call_memory();
#endif
    return 0;
}
