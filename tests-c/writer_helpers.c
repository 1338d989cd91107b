/* Calls every helper of NVTXW, rightly and wrongly, on a backend that prints what it receives.
 * It brings a loader of its own, as a program that is built with NVIDIA's headers must. */
#include <nvtxw3/nvtxw3_helpers.h>
#include <stdio.h>

#define SHOW(call) printf("%s -> %d\n", #call, (int)(call))
#define NUMBER(value) printf(" %llx", (unsigned long long)(value))
#define TEXT(value) printf(" '%s'", (value) ? (value) : "NULL")

static uint64_t last_id = 100;
/* The backend's calls fail from this one on. */
static uint64_t failing_id = UINT64_MAX;

static nvtxwResultCode_t give(uint64_t* id) {
    puts("");
    if (last_id + 1 >= failing_id)
        return NVTXW_RESULT_FAILED;
    *id = ++last_id;
    return NVTXW_RESULT_SUCCESS;
}

static void show_bytes(const void* bytes, size_t size) {
    printf(" [");
    for (size_t index = 0; index < size; index++)
        printf("%02x", ((const unsigned char*)bytes)[index]);
    printf("]");
}

static nvtxwResultCode_t on_domain(nvtxwSessionHandle_t session, const nvtxwDomainAttributes_t* it,
                                   nvtxDomainHandle_t* out) {
    NUMBER(session), NUMBER(it->structSize), TEXT(it->name);
    *out = (nvtxDomainHandle_t)7;
    return give(&(uint64_t){0});
}

static nvtxwResultCode_t on_category(nvtxDomainHandle_t domain, uint32_t number, const char* name) {
    NUMBER(domain), NUMBER(number), TEXT(name);
    return give(&(uint64_t){0});
}

static nvtxwResultCode_t on_scope(nvtxDomainHandle_t domain, const nvtxScopeAttr_t* it,
                                  uint64_t* id) {
    NUMBER(domain), NUMBER(it->structSize), TEXT(it->path), NUMBER(it->parentScope),
        NUMBER(it->scopeId);
    return give(id);
}

static nvtxwResultCode_t on_schema(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t* it,
                                   uint64_t* id) {
    NUMBER(domain), NUMBER(it->fieldMask), NUMBER(it->type), NUMBER(it->flags),
        NUMBER(it->payloadStaticSize);
    for (const nvtxPayloadSchemaEntry_t* entry = it->entries; entry < it->entries + it->numEntries;
         entry++) {
        TEXT(entry->name), NUMBER(entry->flags), NUMBER(entry->type), NUMBER(entry->offset);
        NUMBER(entry->arrayOrUnionDetail), NUMBER(entry->semantics), TEXT(entry->description);
    }
    return give(id);
}

static nvtxwResultCode_t on_counter(nvtxDomainHandle_t domain, const nvtxCounterAttr_t* it,
                                    uint64_t* id) {
    NUMBER(domain), NUMBER(it->structSize), NUMBER(it->schemaId), TEXT(it->name),
        TEXT(it->description);
    NUMBER(it->scopeId), NUMBER(it->semantics), NUMBER(it->counterId);
    return give(id);
}

static nvtxwResultCode_t on_clock(nvtxDomainHandle_t domain, const nvtxTimeDomainAttr_t* it,
                                  uint64_t* id) {
    NUMBER(domain), show_bytes(it, sizeof *it);
    return give(id);
}

static nvtxwResultCode_t on_stream(nvtxwSessionHandle_t session, const nvtxwStreamAttributes_t* it,
                                   nvtxwStreamHandle_t* out) {
    NUMBER(session), NUMBER(it->structSize), TEXT(it->name);
    show_bytes(&it->domain, sizeof *it - offsetof(nvtxwStreamAttributes_t, domain));
    *out = (nvtxwStreamHandle_t)8;
    return give(&(uint64_t){0});
}

static nvtxwResultCode_t on_event(nvtxwStreamHandle_t stream, const nvtxPayloadData_t* list,
                                  size_t count) {
    NUMBER(stream);
    for (; count--; list++)
        NUMBER(list->schemaId), show_bytes(list->payload, list->size);
    return give(&(uint64_t){0});
}

static nvtxwResultCode_t on_sample(nvtxwStreamHandle_t stream, int64_t time, uint64_t counter,
                                   const void* value, size_t size) {
    NUMBER(stream), NUMBER(time), NUMBER(counter), show_bytes(value, size);
    return give(&(uint64_t){0});
}

static const nvtxwInterface_t empty, printing = {.DomainRegister = on_domain,
                                                 .CategoryRegister = on_category,
                                                 .ScopeRegister = on_scope,
                                                 .SchemaRegister = on_schema,
                                                 .CounterRegister = on_counter,
                                                 .TimeDomainRegister = on_clock,
                                                 .StreamOpen = on_stream,
                                                 .EventWrite = on_event,
                                                 .CounterWrite = on_sample};

nvtxwResultCode_t nvtxwLoad(const char* library, nvtxwGetInterface_t* entry,
                            nvtxwModuleHandle_t* module) {
    (void)library, (void)entry, (void)module;
    return NVTXW_RESULT_LIBRARY_NOT_FOUND;
}

void nvtxwUnload(nvtxwModuleHandle_t module) { (void)module; }

static void events(const nvtxwEventWriter_t* writer) {
    const nvtxwEventAttributes_t handle = {1, 2, (nvtxStringHandle_t)3};
    const nvtxwEventAttributesUtf8_t text = {4, 5, 0, "whole"}, part = {6, 7, 2, "part"},
                                     none = {0, 0, 3, NULL}, blank = {0, 0, 0, ""};
    SHOW(nvtxwMarkWrite(writer, 10, handle));
    SHOW(nvtxwMarkWriteUtf8(writer, 11, text));
    SHOW(nvtxwRangePushPopWrite(writer, 12, 13, handle));
    SHOW(nvtxwRangePushPopWriteUtf8(writer, 14, 15, part));
    SHOW(nvtxwRangeStartEndWrite(writer, 16, 17, handle));
    SHOW(nvtxwRangeStartEndWriteUtf8(writer, 18, 19, none));
    SHOW(nvtxwRangePushWrite(writer, 20, handle));
    SHOW(nvtxwRangePushWriteUtf8(writer, 21, blank));
    SHOW(nvtxwRangePopWrite(writer, 22));
    SHOW(nvtxwRangeStartWrite(writer, 23, 24, handle));
    SHOW(nvtxwRangeStartWriteUtf8(writer, 25, 26, text));
    SHOW(nvtxwRangeEndWrite(writer, 27, 28));
}

static void everything(const nvtxwInterface_t* iface, nvtxwSessionHandle_t session,
                       nvtxDomainHandle_t domain) {
    nvtxwEventWriter_t writer = {0};
    nvtxwEventHelperSchemaIds_t ids = {0};
    nvtxwStreamHandle_t stream = NULL;
    nvtxDomainHandle_t named = NULL;
    uint64_t id = 1;
    SHOW(nvtxwDomainRegister(iface, session, "domain", &named));
    SHOW(nvtxwCategoryRegister(iface, domain, 1, "category"));
    SHOW(nvtxwCategoryRegister(iface, domain, 0, "none"));
    SHOW(nvtxwScopeRegister(iface, domain, "a/b", &id));
    SHOW(nvtxwTimeDomainRegister(iface, domain, NVTX_TIMESTAMP_TYPE_CPU_TSC, &id));
    SHOW(nvtxwStreamOpen(iface, session, "plain", domain, "", 0, &stream));
    SHOW(nvtxwStreamOpen(iface, session, "placed", domain, "c", id, &stream));
    SHOW(nvtxwCounterRegister(iface, domain, "no type", 0, NULL, &id));
    SHOW(nvtxwCounterInt64Register(iface, domain, "whole", NULL, &id));
    SHOW(nvtxwCounterFloat64Register(iface, domain, "real", (nvtxSemanticsHeader_t*)16, &id));
    SHOW(nvtxwCounterInt64Write(iface, stream, 1, id, -2));
    SHOW(nvtxwCounterFloat64Write(iface, stream, 3, id, 0.5));
    for (uint32_t mask = 0; mask <= 0x1000; mask = mask ? mask * 2 : 1) {
        SHOW(nvtxwEventSchemasRegister(iface, domain, mask, &ids));
        show_bytes(&ids, sizeof ids);
    }
    SHOW(nvtxwEventWriterInit(&writer, iface, stream, &ids));
    events(&writer);
    SHOW(nvtxwEventWriterOpen(iface, session, "writer", domain, "d", 5, &writer));
    show_bytes(&writer.stream, sizeof writer - sizeof writer.iface);
    events(&writer);
    SHOW(nvtxwEventWriterInit(&writer, iface, stream, NULL));
    events(&writer);
}

static int on_option(void* left, const char* key, const char* key_end, const char* value,
                     const char* value_end) {
    printf("'%.*s' is '%.*s'\n", (int)(key_end - key), key, (int)(value_end - value), value);
    return !--*(int*)left;
}

int main(void) {
    const nvtxwInterface_t* tables[] = {&printing, &empty, NULL};
    for (int table = 0; table < 3; table++)
        for (size_t handles = 0; handles < 4; handles++)
            everything(tables[table], (nvtxwSessionHandle_t)(handles & 1),
                       (nvtxDomainHandle_t)(handles & 2));
    for (int calls = 1; calls < 70; calls += 4) {
        failing_id = last_id + calls;
        everything(&printing, (nvtxwSessionHandle_t)1, (nvtxDomainHandle_t)2);
    }
    events(NULL);

    nvtxwSessionAttributes_t session;
    SHOW(nvtxwSessionAttributesInit(&session));
    show_bytes(&session, sizeof session);
    SHOW(nvtxwSessionAttributesInit(NULL) + nvtxwDomainAttributesInit(NULL) +
         nvtxwStreamAttributesInit(NULL));
    SHOW(nvtxwLoadInterfaceDefault(NULL, NULL));
    for (int limit = 2; limit < 20; limit += 10)
        nvtxwConsumeConfigString(" a = b c \t|#d=e\r\n\n=f| =g|h|i=| j=\v|k==l= |m=#\n a=n",
                                 on_option, &(int){limit});
    nvtxwConsumeConfigString(NULL, on_option, NULL);
    return 0;
}
