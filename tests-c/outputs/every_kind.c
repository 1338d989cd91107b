/* One event of every kind that an export has to carry. */
#define _GNU_SOURCE
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <nvtx3/nvToolsExtSync.h>
#include <pthread.h>
#include <stddef.h>
#include <unistd.h>

static nvtxEventAttributes_t named(const char* name) {
    nvtxEventAttributes_t attributes = {0};
    attributes.version = NVTX_VERSION;
    attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes.message.ascii = name;
    return attributes;
}

#define MARK_WITH_PAYLOAD(type, member, value)                                                     \
    do {                                                                                           \
        nvtxEventAttributes_t attributes = named(#member);                                         \
        attributes.payloadType = NVTX_PAYLOAD_TYPE_##type;                                         \
        attributes.payload.member = value;                                                         \
        nvtxMarkEx(&attributes);                                                                   \
    } while (0)

static void mark_every_scalar(void) {
    MARK_WITH_PAYLOAD(UNSIGNED_INT64, ullValue, 18446744073709551615u);
    MARK_WITH_PAYLOAD(INT64, llValue, -5000000000);
    MARK_WITH_PAYLOAD(DOUBLE, dValue, 2.5);
    MARK_WITH_PAYLOAD(UNSIGNED_INT32, uiValue, 4000000000u);
    MARK_WITH_PAYLOAD(INT32, iValue, -7);
    MARK_WITH_PAYLOAD(FLOAT, fValue, 0.25f);
}

struct transfer {
    uint64_t bytes;
    int32_t peer;
};

static void send_with_fields(nvtxDomainHandle_t domain) {
    const nvtxPayloadSchemaEntry_t entries[] = {
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_UINT64, .name = "bytes"},
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT32, .name = "peer"},
    };
    const nvtxPayloadSchemaAttr_t schema = {
        .fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES |
                     NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES |
                     NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE,
        .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC,
        .entries = entries,
        .numEntries = 2,
        .payloadStaticSize = sizeof(struct transfer),
    };
    const struct transfer transfer = {4096, 3};
    const nvtxPayloadData_t data = {nvtxPayloadSchemaRegister(domain, &schema), sizeof transfer,
                                    &transfer};
    nvtxEventAttributes_t attributes = named("send");
    attributes.payloadType = NVTX_PAYLOAD_TYPE_EXT;
    attributes.reserved0 = 1;
    attributes.payload.ullValue = (uintptr_t)&data;
    nvtxDomainRangePushEx(domain, &attributes);
    nvtxDomainRangePop(domain);
}

static void sample_counters(nvtxDomainHandle_t domain) {
    nvtxCounterAttr_t counter = {.structSize = sizeof counter, .name = "queued"};
    const uint64_t queued = nvtxCounterRegister(domain, &counter);
    nvtxCounterSampleInt64(domain, queued, 3);
    nvtxCounterSampleInt64(domain, queued, 5);
    counter.name = "loss";
    nvtxCounterSampleFloat64(domain, nvtxCounterRegister(domain, &counter), 0.5);
}

static void* worker(void* request) {
    nvtxNameOsThreadA(gettid(), "worker");
    nvtxRangePushW(L"wide");
    nvtxRangeEnd(*(nvtxRangeId_t*)request);
    nvtxRangePop();
    return NULL;
}

int main(void) {
    nvtxNameOsThreadA(gettid(), "main");
    nvtxDomainHandle_t net = nvtxDomainCreateA("net");
    nvtxNameCategoryA(1, "compute");
    nvtxDomainNameCategoryA(net, 1, "wire");

    nvtxRangePushA("step");
    for (int layer = 0; layer < 3; ++layer) {
        nvtxEventAttributes_t attributes = named("layer");
        attributes.category = 1;
        attributes.colorType = NVTX_COLOR_ARGB;
        attributes.color = 0xff76b900;
        attributes.payloadType = NVTX_PAYLOAD_TYPE_INT64;
        attributes.payload.llValue = layer;
        nvtxRangePushEx(&attributes);
        nvtxRangePop();
    }

    /* It outlives "step": ranges of different domains need not nest. */
    nvtxEventAttributes_t attributes = named(NULL);
    attributes.category = 1;
    attributes.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    attributes.message.registered = nvtxDomainRegisterStringA(net, "exchange");
    nvtxDomainRangePushEx(net, &attributes);
    nvtxRangePop();
    send_with_fields(net);
    attributes = named("sent");
    attributes.category = 9;
    nvtxDomainMarkEx(net, &attributes);
    nvtxDomainRangePop(net);

    nvtxRangeId_t first = nvtxRangeStartA("first request");
    nvtxRangeId_t second = nvtxRangeStartA("second request");
    nvtxRangeEnd(first);
    pthread_t thread;
    pthread_create(&thread, NULL, worker, &second);
    pthread_join(thread, NULL);

    mark_every_scalar();
    sample_counters(net);

    nvtxRangeStartA("never ended");
    nvtxRangePushA("never popped");
    nvtxMarkA("last");
    return 0;
}
