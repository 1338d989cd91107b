/* Payload structs and counters. */
#include "attributes.h"
#include "harness.h"

#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtPayload.h>

struct collective {
    uint64_t communicator, bytes;
    int32_t root, operation;
};

static nvtxDomainHandle_t domain;
static uint64_t schema, counter;

void prepare(void) {
    static const nvtxPayloadSchemaEntry_t fields[] = {
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_UINT64, .name = "communicator"},
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_UINT64, .name = "bytes"},
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT32, .name = "root"},
        {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT32, .name = "operation"},
    };
    nvtxPayloadSchemaAttr_t layout = {.type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, .entries = fields};
    layout.numEntries = sizeof fields / sizeof *fields;
    layout.payloadStaticSize = sizeof(struct collective);
    layout.fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE |
                       NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES |
                       NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE;
    const nvtxCounterAttr_t queued = {.structSize = sizeof queued, .name = "queued"};
    domain = nvtxDomainCreateA("bench");
    schema = nvtxPayloadSchemaRegister(domain, &layout);
    counter = nvtxCounterRegister(domain, &queued);
}

WORKLOAD(push_struct) {
    const struct collective fields = {(uintptr_t)name, 1 << 20, 0, 2};
    const nvtxPayloadData_t payload = {schema, sizeof fields, &fields};
    nvtxEventAttributes_t attributes = NAMED(name);
    attributes.payloadType = NVTX_PAYLOAD_TYPE_EXT;
    attributes.reserved0 = 1;
    attributes.payload.ullValue = (uintptr_t)&payload;
    nvtxDomainRangePushEx(domain, &attributes);
    WORK();
    nvtxDomainRangePop(domain);
}

WORKLOAD(sample) { nvtxCounterSampleInt64(domain, counter, (intptr_t)name); }
