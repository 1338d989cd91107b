/* Ids inside the bytes of payloads, where a fan-out can only find them through the schema. */

#include <nvtx3/nvToolsExtCounters.h>

typedef struct {
    int64_t plain;
    nvtxStringHandle_t names[2];
    uint64_t scope;
} Inner;

typedef struct {
    int64_t plain;
    Inner inner;
} Outer;

static uint64_t describe(nvtxDomainHandle_t domain, nvtxPayloadSchemaEntry_t* entries, size_t count,
                         size_t size) {
    nvtxPayloadSchemaAttr_t schema = {.fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE |
                                                   NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES |
                                                   NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES |
                                                   NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE,
                                      .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC,
                                      .entries = entries,
                                      .numEntries = count,
                                      .payloadStaticSize = size};
    return nvtxPayloadSchemaRegister(domain, &schema);
}

int main(void) {
    const uint64_t handle = NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE;
    nvtxDomainHandle_t domain = nvtxDomainCreateA("domain");
    nvtxStringHandle_t first = nvtxDomainRegisterStringA(domain, "first");
    nvtxStringHandle_t second = nvtxDomainRegisterStringA(domain, "second");
    nvtxScopeAttr_t place = {sizeof place, "place", NVTX_SCOPE_ROOT, NVTX_SCOPE_NONE};
    uint64_t scope = nvtxScopeRegister(domain, &place);

    nvtxPayloadSchemaEntry_t inner[] = {{.type = NVTX_PAYLOAD_ENTRY_TYPE_INT64},
                                        {.type = handle,
                                         .flags = NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE,
                                         .arrayOrUnionDetail = 2},
                                        {.type = NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID}};
    nvtxPayloadSchemaEntry_t outer[] = {{.type = NVTX_PAYLOAD_ENTRY_TYPE_INT64},
                                        {.type = describe(domain, inner, 3, sizeof(Inner))}};
    uint64_t schema = describe(domain, outer, 2, sizeof(Outer));

    /* The plain numbers look like ids of the fan-out, and must stay as they are. */
    const int64_t lookalike = 0x4e00000000000100;
    const Outer values[] = {{lookalike, {lookalike, {first, second}, scope}},
                            {2, {3, {second, NULL}, NVTX_SCOPE_ROOT}}};
    nvtxPayloadData_t list[] = {{schema, sizeof *values, values}, {handle, sizeof first, &first}};
    nvtxMarkPayload(domain, list, 2);
    nvtxEventBatchSubmit(domain,
                         &(nvtxEventBatch_t){schema, sizeof values, values, scope, 0, NULL, 0, 0});

    nvtxCounterAttr_t counter = {sizeof counter, schema, "counter", NULL, scope, NULL, 0};
    uint64_t id = nvtxCounterRegister(domain, &counter);
    nvtxCounterSample(domain, id, values, sizeof *values);
    nvtxCounterBatchSubmit(domain, &(nvtxCounterBatch_t){id, values, sizeof values, 0, NULL, 0});
    return 0;
}
