/* Ranges, and one deferred range of 30 ms timed by nvtxTimestampGet, inside the range "around". */

#include <nvtx3/nvToolsExtSemanticsTime.h>

typedef struct {
    int64_t begin, end;
    char name[16];
} Deferred;

static uint64_t register_deferred(nvtxDomainHandle_t domain) {
    const uint64_t time = NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP;
    nvtxSemanticsTime_t clock = {{sizeof clock, NVTX_SEMANTIC_ID_TIME_V1, 1, NULL},
                                 NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED};
    nvtxPayloadSchemaEntry_t entries[] = {
        {time | NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN, NVTX_PAYLOAD_ENTRY_TYPE_INT64,
         .semantics = &clock.header},
        {time | NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END, NVTX_PAYLOAD_ENTRY_TYPE_INT64,
         .semantics = &clock.header},
        {NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE, NVTX_PAYLOAD_ENTRY_TYPE_CSTRING,
         .arrayOrUnionDetail = 16}};
    nvtxPayloadSchemaAttr_t schema = {.fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE |
                                                   NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES |
                                                   NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES,
                                      .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC,
                                      .entries = entries,
                                      .numEntries = 3};
    return nvtxPayloadSchemaRegister(domain, &schema);
}

int main(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
    nvtxEventAttributes_t event = {.version = NVTX_VERSION, .size = sizeof event};
    event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message.registered = nvtxDomainRegisterStringA(domain, "registered");
    nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(domain, &event));

    nvtxRangePushA("around");
    Deferred past = {.name = "deferred"};
    nvtxPayloadData_t data = {register_deferred(domain), sizeof past, &past};
    usleep(1000);
    past.begin = nvtxTimestampGet();
    usleep(30000);
    past.end = nvtxTimestampGet();
    usleep(1000);
    nvtxRangePop();
    nvtxEventSubmit(domain, &data, 1);
    return 0;
}
