/* Loads a backend of NVTXW, and writes two sessions and the program's own events at once. All three
 * choose the same ids in one domain, and mean other things by them. */
#include "schemas.h"
#include <nvtxw3/nvtxw3_helpers.h>
#include <sys/wait.h>

#define OK(call) assert((call) == NVTXW_RESULT_SUCCESS)
#define REFUSED(call) assert((call) == NVTXW_RESULT_INVALID_ARGUMENT)
#define ID (1 << 24)
#define ENUM_ID (ID + 1)
#define TOOL NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED
#define GPU NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER

static const nvtxwInterface_t* backend;
static int64_t zero;

typedef struct {
    nvtxwSessionHandle_t session;
    nvtxDomainHandle_t domain;
    nvtxwEventWriter_t writer, on_gpu;
} Log;

/* Its clock takes `tick_ns` for a tick, and starts `start_ns` after the mark "zero". */
static Log begin(const char* name, int64_t tick_ns, int64_t start_ns) {
    Log log;
    OK(backend->SessionBegin(&(nvtxwSessionAttributes_t){sizeof(nvtxwSessionAttributes_t), name, 0},
                             &log.session));
    OK(nvtxwDomainRegister(backend, log.session, "data", &log.domain));
    OK(backend->CategoryRegister(log.domain, 1, name));
    OK(backend->ScopeRegister(
        log.domain, &(nvtxScopeAttr_t){sizeof(nvtxScopeAttr_t), name, NVTX_SCOPE_ROOT, ID}, NULL));
    OK(backend->TimeDomainRegister(
        log.domain, &(nvtxTimeDomainAttr_t){ID, 0, ID, 0, 1000000000 / tick_ns, 0}, NULL));

    nvtxPayloadEnumAttr_t states = {.entries = &(nvtxPayloadEnum_t){name, 1, 0},
                                    .numEntries = 1,
                                    .sizeOfEnum = 8,
                                    .schemaId = ENUM_ID};
    states.fieldMask = NVTX_PAYLOAD_ENUM_ATTR_FIELD_ENTRIES |
                       NVTX_PAYLOAD_ENUM_ATTR_FIELD_NUM_ENTRIES |
                       NVTX_PAYLOAD_ENUM_ATTR_FIELD_SIZE | NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID;
    OK(backend->EnumRegister(log.domain, &states, NULL));
    nvtxPayloadSchemaAttr_t marks = schema_attributes(
        NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, NVTX_PAYLOAD_SCHEMA_FLAG_MARK, ID,
        ENTRIES(ENTRY(FLAG(TIMESTAMP), TYPE(INT64), "at", ), ENTRY(0, ENUM_ID, name, )));
    OK(backend->SchemaRegister(log.domain, &marks, NULL));
    OK(backend->CounterRegister(
        log.domain, &(nvtxCounterAttr_t){sizeof(nvtxCounterAttr_t), TYPE(INT64), name, 0, 0, 0, ID},
        NULL));
    REFUSED(backend->CounterRegister(
        log.domain, &(nvtxCounterAttr_t){sizeof(nvtxCounterAttr_t), TYPE(INT64), "2", 0, 0, 0, ID},
        NULL));

    /* The stream names no clock, so it has that of its scope. */
    nvtxwStreamHandle_t stream;
    nvtxwStreamAttributes_t attributes = {.structSize = sizeof attributes, "log", log.domain, ID};
    OK(backend->StreamOpen(log.session, &attributes, &stream));
    OK(nvtxwEventWriterOpen(backend, log.session, "gpu", log.domain, "gpu", GPU, &log.on_gpu));
    log.writer = log.on_gpu;
    log.writer.stream = stream;
    OK(backend->TimeSyncPointWrite(stream, ID, TOOL, 0, zero + start_ns));
    OK(backend->TimeSyncPointWrite(stream, GPU, TOOL, 0, zero + start_ns));
    return log;
}

static void write_events(Log* log) {
    const nvtxwEventAttributesUtf8_t copy = {0, 1, 0, "copy"}, kernel = {0, 0, 0, "kernel"};
    int64_t mark[] = {1, 1};
    OK(backend->EventWrite(log->writer.stream, DATA(ID, mark)));
    OK(nvtxwRangeStartWriteUtf8(&log->writer, 2, 7, copy));
    OK(nvtxwCounterInt64Write(backend, log->writer.stream, 3, ID, 42));
    OK(nvtxwRangeEndWrite(&log->writer, 100, 7));
    OK(nvtxwRangePushPopWriteUtf8(&log->on_gpu, 5000, 5100, kernel));
}

static void clashing(void) {
    int64_t own = 9;
    domain = nvtxDomainCreateA("data");
    nvtxDomainNameCategoryA(domain, 1, "own");
    SCHEMA(STATIC, ID, ENTRY(0, TYPE(INT64), "own", ));
    nvtxCounterRegister(
        domain, &(nvtxCounterAttr_t){sizeof(nvtxCounterAttr_t), TYPE(INT64), "own", 0, 0, 0, ID});

    Log first = begin("first", 10, 0), second = begin("second", 20, 100);
    write_events(&first);
    write_events(&second);

    nvtxEventAttributes_t* attributes = named("live");
    attributes->category = 1;
    nvtxPayloadData_t data = {ID, sizeof own, &own};
    attributes->payloadType = NVTX_PAYLOAD_TYPE_EXT;
    attributes->reserved0 = 1;
    attributes->payload.ullValue = (uintptr_t)&data;
    usleep(100);
    nvtxDomainMarkEx(domain, attributes);
    nvtxCounterSampleInt64(domain, ID, own);

    /* A handle holds only in its session, and only as long. */
    nvtxwStreamHandle_t stream;
    REFUSED(nvtxwStreamOpen(backend, first.session, "other", second.domain, NULL, 0, &stream));
    OK(backend->SessionEnd(first.session));
    REFUSED(backend->CategoryRegister(first.domain, 2, "late"));
    REFUSED(nvtxwRangeEndWrite(&first.writer, 200, 7));
    OK(backend->StreamClose(second.writer.stream));
    OK(backend->SessionEnd(second.session));
}

/* The last session gives the category no name. */
static void categories(void) {
    const char* names[] = {"first", "second", "first", NULL};
    for (int index = 0; index < 4; index++) {
        nvtxwSessionHandle_t session;
        nvtxwEventWriter_t writer;
        OK(backend->SessionBegin(NULL, &session));
        OK(nvtxwDomainRegister(backend, session, "data", &domain));
        if (names[index])
            OK(backend->CategoryRegister(domain, 1, names[index]));
        OK(nvtxwEventWriterOpen(backend, session, "log", domain, NULL, TOOL, &writer));
        OK(nvtxwRangePushPopWriteUtf8(&writer, zero + index, zero + index + 1,
                                      (nvtxwEventAttributesUtf8_t){0, 1, 0, "copy"}));
    }
}

/* Three sessions change one counter by turns. The last describes it differently. */
static void changes(void) {
    nvtxSemanticsCounter_t delta = {
        {sizeof delta, NVTX_SEMANTIC_ID_COUNTERS_V1, NVTX_COUNTER_SEMANTIC_VERSION, 0},
        .flags = NVTX_COUNTER_FLAG_VALUETYPE_DELTA};
    for (int index = 0, change = 1; index < 3; index++, change *= 10) {
        nvtxwSessionHandle_t session;
        nvtxwStreamHandle_t stream;
        nvtxCounterAttr_t heap = {sizeof heap,
                                  TYPE(INT64),
                                  "heap",
                                  index == 2 ? "in use" : NULL,
                                  .semantics = &delta.header,
                                  ID};
        OK(backend->SessionBegin(NULL, &session));
        OK(nvtxwDomainRegister(backend, session, "data", &domain));
        OK(backend->CounterRegister(domain, &heap, NULL));
        OK(nvtxwStreamOpen(backend, session, "log", domain, "gpu", TOOL, &stream));
        if (getenv("PAUSE"))
            nvtxDomainMarkEx(nvtxDomainCreateA("nvtxide.control"),
                             named(index ? "resume" : "pause"));
        OK(nvtxwCounterInt64Write(backend, stream, zero + index, ID, change));
        OK(nvtxwCounterInt64Write(backend, stream, zero + index + 3, ID, change));
        OK(backend->SessionEnd(session));
    }
}

static void forked(void) {
    Log log = begin("first", 10, 0);
    if (!fork()) {
        write_events(&log);
        exit(0);
    }
    wait(NULL);
}

/* More sessions than a process can have domains. */
static void many(void) {
    for (int index = 0; index < 4200; index++) {
        nvtxwSessionHandle_t session;
        nvtxwStreamHandle_t stream;
        uint64_t counter;
        OK(backend->SessionBegin(NULL, &session));
        OK(nvtxwDomainRegister(backend, session, "data", &domain));
        OK(nvtxwCounterInt64Register(backend, domain, "index", NULL, &counter));
        OK(nvtxwStreamOpen(backend, session, "log", domain, NULL, TOOL, &stream));
        OK(nvtxwCounterInt64Write(backend, stream, zero + index, counter, index));
        OK(backend->SessionEnd(session));
    }
}

int main(int argc, char** argv) {
    OK(nvtxwLoadInterfaceDefault(&backend, NULL));
    nvtxMarkA("zero");
    zero = now_ns(CLOCK_MONOTONIC);
    SCENARIO(clashing);
    SCENARIO(categories);
    SCENARIO(changes);
    SCENARIO(forked);
    SCENARIO(many);
    return 2;
}
