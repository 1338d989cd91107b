/* Short ways to register schemas and scopes in one domain. */
#include "common.h"
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvToolsExtSemanticsCounters.h>
#include <nvtx3/nvToolsExtSemanticsTime.h>

#define FLAG(name) NVTX_PAYLOAD_ENTRY_FLAG_##name
#define TYPE(name) NVTX_PAYLOAD_ENTRY_TYPE_##name
#define ENTRY(flag, of, label, ...)                                                                \
    { .flags = flag, .type = of, .name = label, __VA_ARGS__ }
#define LENGTH(n) .arrayOrUnionDetail = n
#define ENTRIES(...)                                                                               \
    (nvtxPayloadSchemaEntry_t[]){__VA_ARGS__},                                                     \
        sizeof((nvtxPayloadSchemaEntry_t[]){__VA_ARGS__}) / sizeof(nvtxPayloadSchemaEntry_t)
#define SCHEMA(kind, id, ...) schema(NVTX_PAYLOAD_SCHEMA_TYPE_##kind, 0, id, ENTRIES(__VA_ARGS__))
#define FLAGGED(kind, flag, ...)                                                                   \
    schema(NVTX_PAYLOAD_SCHEMA_TYPE_##kind, NVTX_PAYLOAD_SCHEMA_FLAG_##flag, 0,                    \
           ENTRIES(__VA_ARGS__))
#define DATA(id, value) &(nvtxPayloadData_t){id, sizeof value, &value}, 1

static nvtxDomainHandle_t domain;

static inline nvtxPayloadSchemaAttr_t schema_attributes(uint64_t kind, uint64_t flags, uint64_t id,
                                                        nvtxPayloadSchemaEntry_t* entries,
                                                        size_t count) {
    nvtxPayloadSchemaAttr_t attributes = {
        .type = kind, .flags = flags, .entries = entries, .numEntries = count, .schemaId = id};
    attributes.fieldMask =
        NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS |
        NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES | NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES |
        NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID;
    return attributes;
}

static inline uint64_t schema(uint64_t kind, uint64_t flags, uint64_t id,
                              nvtxPayloadSchemaEntry_t* entries, size_t count) {
    nvtxPayloadSchemaAttr_t attributes = schema_attributes(kind, flags, id, entries, count);
    return nvtxPayloadSchemaRegister(domain, &attributes);
}

static inline uint64_t scope(const char* path, uint64_t parent) {
    return nvtxScopeRegister(domain, &(nvtxScopeAttr_t){sizeof(nvtxScopeAttr_t), path, parent, 0});
}
