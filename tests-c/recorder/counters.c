/* Counters with scopes and semantics. */
#include "schemas.h"
#include <math.h>
#include <nvtx3/nvToolsExtSemanticsScope.h>
#include <sched.h>

#define UNIT(flag, name, denominator)                                                              \
    &(nvtxSemanticsCounter_t){{sizeof(nvtxSemanticsCounter_t), NVTX_SEMANTIC_ID_COUNTERS_V1,       \
                               NVTX_COUNTER_SEMANTIC_VERSION, 0},                                  \
                              .flags = flag,                                                       \
                              name,                                                                \
                              1,                                                                   \
                              denominator}                                                         \
         .header

#define WITHIN(path)                                                                               \
    &(nvtxSemanticsScope_t){                                                                       \
        {sizeof(nvtxSemanticsScope_t), NVTX_SEMANTIC_ID_SCOPE_V1, NVTX_SCOPE_SEMANTIC_VERSION, 0}, \
        scope(path, NVTX_SCOPE_ROOT)}                                                              \
         .header

static uint64_t counter(const char* name, uint64_t type, uint64_t scope,
                        const nvtxSemanticsHeader_t* unit) {
    return nvtxCounterRegister(
        domain, &(nvtxCounterAttr_t){sizeof(nvtxCounterAttr_t), type, name, NULL, scope, unit, 0});
}

static uint64_t changing(const char* name, uint64_t type) {
    return counter(name, type, 0, UNIT(NVTX_COUNTER_FLAG_VALUETYPE_DELTA, "bytes", 1));
}

static void control(const char* command) {
    nvtxDomainMarkEx(nvtxDomainCreateA("nvtxide.control"), named(command));
}

static void semantics(void) {
    nvtxCounterSampleInt64(domain,
                           counter("heat", TYPE(INT64), scope("gpu 0", NVTX_SCOPE_ROOT), NULL), 30);
    nvtxCounterSampleInt64(domain,
                           counter("heat", TYPE(INT64), scope("gpu 1", NVTX_SCOPE_ROOT), NULL), 90);
    nvtxCounterSampleInt64(domain, counter("power", TYPE(INT64), 0, UNIT(0, "W", 1000)), 250000);

    uint64_t heap =
        counter("heap", TYPE(INT64), 0, UNIT(NVTX_COUNTER_FLAG_VALUETYPE_DELTA, "bytes", 1));
    nvtxCounterSampleInt64(domain, heap, 100);
    nvtxCounterSampleInt64(domain, heap, 100);
    nvtxCounterSampleFloat64(domain, heap, NAN);
    nvtxCounterSampleInt64(domain, heap, -50);

    uint8_t fifth = 51;
    nvtxCounterSample(domain,
                      counter("load", TYPE(UINT8), 0, UNIT(NVTX_COUNTER_FLAG_NORMALIZE, NULL, 1)),
                      &fifth, 1);

    uint64_t fields =
        FLAGGED(STATIC, COUNTER_GROUP,
                ENTRY(FLAG(COUNTER), TYPE(UINT64), "received", .semantics = UNIT(0, "bytes", 1)),
                ENTRY(FLAG(COUNTER), TYPE(UINT64), "count", .semantics = UNIT(0, "packets", 1)));
    uint64_t net = counter("net", fields, 0, NULL), sample[] = {5, 6};
    nvtxCounterSample(domain, net, sample, sizeof sample);
    nvtxCounterSampleNoValue(domain, net, NVTX_COUNTER_SAMPLE_ZERO);

    uint64_t timed = FLAGGED(STATIC, COUNTER_GROUP, ENTRY(FLAG(TIMESTAMP), TYPE(INT64), "at"),
                             ENTRY(FLAG(COUNTER), TYPE(UINT64), "length"));
    nvtxCounterSample(domain, counter("queue", timed, 0, NULL), sample, sizeof sample);
}

static void units(void) {
    uint64_t watts = counter("draw", TYPE(INT64), 0, UNIT(0, "W", 1));
    nvtxCounterSampleInt64(domain, watts, 200);
    nvtxCounterSampleNoValue(domain, watts, NVTX_COUNTER_SAMPLE_UNAVAILABLE);
    nvtxCounterSampleInt64(domain, counter("draw", TYPE(INT64), 0, UNIT(0, "A", 1)), 16);
}

/* Groups that get samples with no value, and bare numbers. */
static void sparse(void) {
    int64_t sample[] = {1, 2};
    uint64_t two = FLAGGED(STATIC, COUNTER_GROUP, ENTRY(0, TYPE(INT64), "in", ),
                           ENTRY(0, TYPE(INT64), "out", ));
    uint64_t net = counter("net", two, 0, NULL);
    nvtxCounterSampleNoValue(domain, net, NVTX_COUNTER_SAMPLE_UNAVAILABLE);
    nvtxCounterSample(domain, net, sample, sizeof sample);

    uint64_t one = FLAGGED(STATIC, COUNTER_GROUP,
                           ENTRY(0, TYPE(INT64), "power", .semantics = UNIT(0, "W", 10)));
    uint64_t board = counter("board", one, 0, NULL);
    nvtxCounterSample(domain, board, sample, sizeof *sample);
    nvtxCounterSampleInt64(domain, board, 30);
    nvtxCounterSampleNoValue(domain, board, NVTX_COUNTER_SAMPLE_UNCHANGED);

    uint64_t used = FLAGGED(STATIC, COUNTER_GROUP,
                            ENTRY(0, TYPE(INT64), "used",
                                  .semantics = UNIT(NVTX_COUNTER_FLAG_VALUETYPE_DELTA, "B", 1)));
    uint64_t heap = counter("heap", used, 0, NULL);
    for (int step = 0; step < 3; step++) {
        control(step == 1 ? "pause" : "resume");
        nvtxCounterSample(domain, heap, sample, sizeof *sample);
        nvtxCounterSampleInt64(domain, heap, 10);
    }
}

static void taken_id(void) {
    const uint64_t id = NVTX_COUNTER_ID_STATIC_START;
    nvtxCounterAttr_t first = {sizeof first, TYPE(INT64), "first", .counterId = id};
    nvtxCounterAttr_t second = {sizeof second, TYPE(INT64), "second", .counterId = id};
    assert(nvtxCounterRegister(domain, &first) == id);
    assert(nvtxCounterRegister(domain, &first) == id);
    assert(nvtxCounterRegister(domain, &second) == NVTX_COUNTER_ID_NONE);
    nvtxDomainHandle_t other = nvtxDomainCreateA("other");
    assert(nvtxCounterRegister(other, &second) == id);
    nvtxCounterSampleInt64(domain, id, 1);
    nvtxCounterSampleInt64(other, id, 2);
}

static void described(void) {
    struct {
        uint32_t pid, tid;
        uint64_t range, value;
    } sample = {1, 2, 3, 4};
    uint64_t fields = FLAGGED(STATIC, COUNTER_GROUP, ENTRY(0, TYPE(PID_UINT32), "pid", ),
                              ENTRY(0, TYPE(TID_UINT32), "tid", ), ENTRY(0, TYPE(RANGE_ID), "id", ),
                              ENTRY(FLAG(COUNTER), TYPE(UINT64), "value", ));
    nvtxCounterSample(domain, counter("live", fields, 0, NULL), &sample, sizeof sample);

    int64_t late[] = {nvtxTimestampGet(), 77, 5};
    uint64_t timed =
        FLAGGED(STATIC, COUNTER_GROUP, ENTRY(FLAG(TIMESTAMP), TYPE(INT64), "at", ),
                ENTRY(0, TYPE(TID_UINT64), "tid", ), ENTRY(FLAG(COUNTER), TYPE(INT64), "late", ));
    nvtxEventSubmit(domain, DATA(timed, late));
}

static void fields(void) {
    int64_t sample[] = {nvtxTimestampGet(), 30, 9000};
    uint64_t unnamed = FLAGGED(STATIC, COUNTER_GROUP, ENTRY(FLAG(TIMESTAMP), TYPE(INT64), NULL, ),
                               ENTRY(0, TYPE(INT64), NULL, .semantics = UNIT(0, "W", 10)),
                               ENTRY(0, TYPE(INT64), NULL, .semantics = UNIT(0, "V", 1000)));
    nvtxCounterSample(domain, counter("board", unnamed, 0, NULL), sample, sizeof sample);

    uint64_t scoped =
        FLAGGED(STATIC, COUNTER_GROUP, ENTRY(0, TYPE(INT64), "heat", .semantics = WITHIN("gpu 0")),
                ENTRY(0, TYPE(INT64), "heat", .semantics = WITHIN("gpu 1")));
    nvtxCounterSample(domain, counter("node", scoped, 0, NULL), sample + 1, 2 * sizeof *sample);

    int8_t lowest = -128;
    nvtxCounterSample(domain,
                      counter("tilt", TYPE(INT8), 0, UNIT(NVTX_COUNTER_FLAG_NORMALIZE, NULL, 1)),
                      &lowest, 1);
}

/* A group that is only a schema, whose samples are events. The first batch is not recorded. */
static void as_events(void) {
    nvtxPayloadSchemaAttr_t group = schema_attributes(
        NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, NVTX_PAYLOAD_SCHEMA_FLAG_COUNTER_GROUP, 0,
        ENTRIES(ENTRY(FLAG(TIMESTAMP), TYPE(INT64), "at", ),
                ENTRY(FLAG(COUNTER), TYPE(INT64), "sent",
                      .semantics = UNIT(NVTX_COUNTER_FLAG_VALUETYPE_DELTA, "kB", 1000))));
    group.name = "net";
    group.fieldMask |= NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NAME;
    uint64_t id = nvtxPayloadSchemaRegister(domain, &group);
    for (int batch = 0; batch < 3; batch++) {
        control(batch ? "resume" : "pause");
        int64_t samples[] = {nvtxTimestampGet(), 1000, nvtxTimestampGet(), 2000};
        nvtxEventBatchSubmit(
            domain, &(nvtxEventBatch_t){.eventSchemaId = id,
                                        sizeof samples,
                                        samples,
                                        scope(batch < 2 ? "eth0" : "eth1", NVTX_SCOPE_ROOT)});
    }
}

/* Prints the core that it keeps to. */
static void hardware(void) {
    cpu_set_t only;
    int cpu = sched_getcpu();
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    assert(!sched_setaffinity(0, sizeof only, &only));
    printf("%d", cpu);
    const uint64_t scopes[] = {NVTX_SCOPE_CURRENT_HW_SOCKET, NVTX_SCOPE_CURRENT_HW_CPU_PHYSICAL,
                               NVTX_SCOPE_CURRENT_HW_CPU_LOGICAL,
                               scope("L3", NVTX_SCOPE_CURRENT_HW_SOCKET)};
    for (int index = 0; index < 4; index++)
        nvtxCounterSampleInt64(domain, counter("heat", TYPE(INT64), scopes[index], NULL), 1);
}

/* Each step changes a plain counter, a group, and a counter whose batches are in reverse order. */
static void steps(void) {
    uint64_t fields = FLAGGED(STATIC, COUNTER_GROUP, ENTRY(0, TYPE(INT64), "level", ),
                              ENTRY(FLAG(ARRAY_FIXED_SIZE), TYPE(INT64), "sent", LENGTH(2),
                                    .semantics = UNIT(NVTX_COUNTER_FLAG_VALUETYPE_DELTA, "B", 1)));
    uint64_t heap = changing("heap", TYPE(INT64)), net = counter("net", fields, 0, NULL);
    uint64_t late = changing("late", TYPE(INT64));
    for (int step = 0; step < 3; step++) {
        if (getenv("PAUSE"))
            control(step == 1 ? "pause" : "resume");
        nvtxRangePushA("step");
        int64_t sample[] = {7, 1, 10}, changes[] = {5, 1};
        nvtxCounterSampleInt64(domain, heap, 100);
        nvtxCounterSample(domain, net, sample, sizeof sample);
        int64_t earlier = nvtxTimestampGet();
        usleep(1000);
        int64_t times[] = {nvtxTimestampGet(), earlier};
        nvtxCounterBatchSubmit(domain, &(nvtxCounterBatch_t){.counterId = late,
                                                             .counters = changes,
                                                             .countersSize = sizeof changes,
                                                             .timestamps = times,
                                                             .timestampsSize = sizeof times});
        nvtxRangePop();
    }
}

static void* count_up(void* heap) {
    for (int sample = 0; sample < 10000; sample++)
        nvtxCounterSampleInt64(domain, *(uint64_t*)heap, 1);
    return NULL;
}

static void flood(void) {
    uint64_t heap = changing("heap", TYPE(INT64));
    pthread_t other;
    assert(!pthread_create(&other, NULL, count_up, &heap));
    count_up(&heap);
    pthread_join(other, NULL);
}

int main(int argc, char** argv) {
    domain = nvtxDomainCreateA("data");
    SCENARIO(semantics);
    SCENARIO(units);
    SCENARIO(sparse);
    SCENARIO(taken_id);
    SCENARIO(described);
    SCENARIO(fields);
    SCENARIO(as_events);
    SCENARIO(hardware);
    SCENARIO(steps);
    SCENARIO(flood);
    return 2;
}
